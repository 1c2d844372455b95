// What both kinds of module need.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

/**
 * @param {string} folder
 * @param {string[]} command
 */
export async function run(folder, [program, ...words]) {
  await promisify(execFile)(program, words, { cwd: folder });
}

/**
 * V8's messages, and our names for the traps that each may stand for.
 * @type {Record<string, string[] | undefined>}
 */
const TRAPS = {
  unreachable: ["unreachable"],
  "memory access out of bounds": ["memory out of bounds"],
  "divide by zero": ["division by zero"],
  "remainder by zero": ["division by zero"],
  "divide result unrepresentable": ["integer overflow"],
  "float unrepresentable in integer range": ["integer overflow", "invalid conversion to integer"],
  "table index is out of bounds": ["undefined element", "table out of bounds"],
  "null function or function signature mismatch": [
    "uninitialized element",
    "indirect call type mismatch",
  ],
};

/**
 * The traps that agree with what Node threw. Anything but a trap is thrown again.
 * @param {unknown} error
 */
export function trapsOf(error) {
  const traps = error instanceof WebAssembly.RuntimeError && TRAPS[error.message];
  if (!traps) throw error;
  return traps;
}
