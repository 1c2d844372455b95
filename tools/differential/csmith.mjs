// A Csmith program, compiled for WASI. Its answer is its output and how it ends.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { WASI } from "node:wasi";
import { run, trapsOf } from "./shared.mjs";

// Most programs end at once, and most of the others never.
const MOST_MILLISECONDS = 150;

const SIZE = ["--max-funcs", "6", "--max-block-depth", "4"];
const LINK = ["-Wl,-z,stack-size=1048576", "-Wl,--strip-debug"];
const HEADERS = fs
  .readdirSync("/usr/include")
  .filter((name) => name.startsWith("csmith"))
  .map((name) => `-I/usr/include/${name}`);

/**
 * The link has no -O, which would make clang run wasm-opt.
 * @param {number} seed
 * @param {string} scratch
 */
async function build(seed, scratch) {
  const clang = [process.env.CLANG || "clang", "--target=wasm32-wasi"];
  const flags = [`-O${seed % 4}`, ...(seed % 8 < 4 ? [] : ["-mbulk-memory"]), "-w", ...HEADERS];
  await run(scratch, ["csmith", "--seed", `${seed}`, ...SIZE, "--output", "program.c"]);
  await run(scratch, [...clang, ...flags, "-c", "program.c"]);
  await run(scratch, [...clang, ...LINK, "program.o", "-o", "module.wasm"]);
}

/**
 * @param {WebAssembly.Module} module
 * @param {string} file Takes the output.
 * @param {number} timeout
 * @returns {object | null} Null if the time ran out.
 */
function execute(module, file, timeout) {
  const stdout = fs.openSync(file, "w");
  const options = { version: "preview1", args: ["program"], stdout, returnOnExit: true };
  const wasi = new WASI(options);
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport });
  let ending;
  try {
    const status = vm.runInNewContext(
      "start()",
      { start: () => wasi.start(instance) },
      { timeout },
    );
    ending = { status };
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return null;
    ending = { traps: trapsOf(error) };
  } finally {
    fs.closeSync(stdout);
  }
  return { ...ending, output: fs.readFileSync(file, "utf8") };
}

/**
 * The limit is on processor time, so a busy machine passes over the same programs as an idle one.
 * @param {BufferSource} bytes
 * @param {number} _seed
 * @param {string} scratch
 */
function answer(bytes, _seed, scratch) {
  const module = new WebAssembly.Module(bytes);
  for (let timeout = 1.2 * MOST_MILLISECONDS; ; timeout *= 2) {
    const before = process.cpuUsage();
    const result = execute(module, path.join(scratch, "output"), timeout);
    if (result || process.cpuUsage(before).user > 1000 * MOST_MILLISECONDS) return result;
  }
}

export const csmith = { build, answer };
