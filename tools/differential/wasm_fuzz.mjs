// A module that wasm-opt makes of random bytes. Its answer is a list of calls, each with what it
// logs and how it ends, and then a hash of its memory. Values are their bits, in decimal.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { run, trapsOf } from "./shared.mjs";

const FEATURES = [
  "--mvp-features",
  "--enable-sign-ext",
  "--enable-nontrapping-float-to-int",
  "--enable-bulk-memory",
  "--enable-multivalue",
  "--enable-mutable-globals",
];

/** @typedef {"i32" | "i64" | "f32" | "f64"} Type */
/** @typedef {{parameters: Type[], results: Type[]}} Signature */

/**
 * @param {string} seed
 * @param {number} count
 */
function randomBytes(seed, count) {
  return createHash("shake128", { outputLength: count }).update(seed).digest();
}

/**
 * Which NaN an operation gives is left open, so --denan makes each a 0.
 * @param {number} seed
 * @param {string} scratch
 */
async function build(seed, scratch) {
  const size = 4096 << (seed % 5);
  fs.writeFileSync(path.join(scratch, "random"), randomBytes(`${seed}`, size));
  const command = ["wasm-opt", "random", "--translate-to-fuzz", "--denan", ...FEATURES];
  await run(scratch, [...command, "-o", "module.wasm"]);
}

/**
 * @param {Type} type
 * @param {number | bigint} value
 */
function bitsOf(type, value) {
  const cell = new DataView(new ArrayBuffer(8));
  if (type === "i64") cell.setBigInt64(0, BigInt(value), true);
  else if (type === "i32") cell.setInt32(0, Number(value), true);
  else if (type === "f32") cell.setFloat32(0, Number(value), true);
  else cell.setFloat64(0, Number(value), true);
  return `${cell.getBigUint64(0, true)}`;
}

/**
 * A number of either sign and of any length.
 * @param {Type} type
 * @param {string} seed
 */
function randomValue(type, seed) {
  const bytes = randomBytes(seed, 9);
  const number = bytes.readBigInt64LE() >> BigInt(bytes[8] % 64);
  if (type === "i64") return number;
  return type === "i32" ? Number(BigInt.asIntN(32, number)) : Number(number) / 16;
}

/**
 * The exported functions. Their types need --experimental-wasm-type-reflection.
 * @param {WebAssembly.Module} module
 */
function functionsOf(module) {
  return WebAssembly.Module.exports(module)
    .filter(({ kind }) => kind === "function")
    .map((entry) => /** @type {{name: string, type: Signature}} */ (Object(entry)));
}

/**
 * @param {Function} exported
 * @param {Signature} signature
 * @param {string} seed
 */
function invoke(exported, { parameters, results }, seed) {
  const values = parameters.map((type, i) => randomValue(type, `${seed} ${i}`));
  const given = { arguments: parameters.map((type, i) => bitsOf(type, values[i])) };
  try {
    const returned = [exported(...values)].flat();
    return { ...given, results: results.map((type, i) => bitsOf(type, returned[i])) };
  } catch (error) {
    return { ...given, traps: trapsOf(error) };
  }
}

/**
 * @param {BufferSource} bytes
 * @param {number} seed
 */
function answer(bytes, seed) {
  /** @type {string[]} */
  const log = [];
  const loggers = /** @type {Type[]} */ (["i32", "i64", "f32", "f64"]).map((type) => [
    `log-${type}`,
    (/** @type {number | bigint} */ value) => log.push(bitsOf(type, value)),
  ]);
  const module = new WebAssembly.Module(bytes);
  const imports = { "fuzzing-support": Object.fromEntries(loggers) };
  const { exports } = new WebAssembly.Instance(module, imports);
  const functions = functionsOf(module);
  // The module's loops and calls use up a counter, which this renews.
  const renewal = functions.filter(({ name }) => name === "hangLimitInitializer");
  const calls = functions
    .flatMap((each) => [...renewal, each])
    .map(({ name, type }) => ({
      name,
      ...invoke(/** @type {Function} */ (exports[name]), type, `${seed} ${name}`),
      log: log.splice(0),
    }));
  const memory = new Uint8Array(/** @type {WebAssembly.Memory} */ (exports.memory).buffer);
  return { calls, memory: createHash("md5").update(memory).digest("hex") };
}

export const wasmFuzz = { build, answer };
