// Makes test modules and asks Node what they do. It prints the path of each answer.
// Usage: prepare.mjs csmith|wasm-fuzz FOLDER FROM COUNT
//
// FOLDER keeps SEED.wasm and its answer, SEED.json, for the next time. A module that Node has no
// answer for is passed over, and not counted.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { csmith } from "./csmith.mjs";
import { wasmFuzz } from "./wasm_fuzz.mjs";

/**
 * @typedef {object} Kind
 * @property {(seed: number, scratch: string) => Promise<void>} build Writes module.wasm there.
 * @property {(bytes: BufferSource, seed: number, scratch: string) => object | null} answer
 */

/**
 * The answer is moved in last, so an interrupted run leaves nothing half made.
 * @param {Kind} kind
 * @param {string} folder
 * @param {number} seed
 */
async function make(kind, folder, seed) {
  const scratch = fs.mkdtempSync(path.join(folder, "scratch-"));
  try {
    await kind.build(seed, scratch);
    const module = path.join(scratch, "module.wasm");
    const answer = kind.answer(new Uint8Array(fs.readFileSync(module)), seed, scratch);
    fs.writeFileSync(path.join(scratch, "answer.json"), JSON.stringify(answer));
    fs.renameSync(module, path.join(folder, `${seed}.wasm`));
    fs.renameSync(path.join(scratch, "answer.json"), path.join(folder, `${seed}.json`));
  } catch (cause) {
    throw new Error(`cannot prepare seed ${seed}`, { cause });
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

/**
 * Prints the answers of the first `count` seeds that have one.
 * @param {Kind} kind
 * @param {string} folder
 * @param {number} seed
 * @param {number} count
 */
async function prepare(kind, folder, seed, count) {
  fs.mkdirSync(folder, { recursive: true });
  const worker = async () => {
    for (let answer = ""; count > 0;) {
      count--;
      do {
        const own = seed++;
        answer = path.join(folder, `${own}.json`);
        if (!fs.existsSync(answer)) await make(kind, folder, own);
      } while (fs.readFileSync(answer, "utf8") === "null");
      console.log(answer);
    }
  };
  await Promise.all(Array.from({ length: os.availableParallelism?.() ?? 1 }, worker));
}

/** @type {Record<string, Kind | undefined>} */
const kinds = { csmith, "wasm-fuzz": wasmFuzz };
const [name, folder, from, count] = process.argv.slice(2);
const kind = kinds[name];
if (!kind || !/^\d+$/.test(from) || !/^[1-9]\d*$/.test(count)) {
  console.error("usage: make csmith|wasm-fuzz [FROM=SEED] [COUNT=N] [ENGINES=ENGINE,...]");
  process.exit(2);
}
await prepare(kind, path.resolve(folder), Number(from), Number(count));
