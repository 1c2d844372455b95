// Unpacks a program's source and its bytecode into rows that know their source line.

import { rollup } from "d3";
import { unpack } from "./run.js";

/**
 * @typedef {object} SourceLine
 * @property {number} line through all files, as instructions count it; 0 for a file's name
 * @property {number} [number] in its own file
 * @property {string} text
 *
 * @typedef {"assemblies" | "meanings" | "encodings"} Notation
 *
 * @typedef {object} CodeRow
 * @property {string} [heading] a function's name, in place of an instruction
 * @property {number} address
 * @property {number} form its index among the listing's texts
 * @property {number} line 0 if it has none
 * @property {number[]} shared other lines, whose work was combined into it
 * @property {number} executions
 *
 * @typedef {Record<Notation, string[]> & {rows: CodeRow[]}} Listing
 */

/**
 * @param {string} hash
 * @returns {Promise<SourceLine[]>}
 */
export async function loadSource(hash) {
  /** @type {{name: string, text: string}[]} */
  const files = await unpack(hash);
  let line = 0;
  return files.flatMap(({ name, text }) => [
    { line: 0, text: name },
    ...text.split("\n").map((content, index) => ({
      line: ++line,
      number: index + 1,
      text: content.trimEnd().replaceAll("\t", "    "),
    })),
  ]);
}

/**
 * @param {string} hash
 * @returns {Promise<Listing>}
 */
export async function loadListing(hash) {
  const { functions, forms, lines, executions, units, shared, ...texts } = await unpack(hash);
  /** @type {[number, number][]} */
  const pairs = shared ?? [];
  const others = rollup(
    pairs,
    (all) => all.map(([, other]) => other),
    ([instruction]) => instruction,
  );
  /** @type {CodeRow[]} */
  const rows = [];
  let index = 0;
  let line = 0;
  for (const { name, entry, count } of functions) {
    rows.push({ heading: name, address: entry, form: 0, line: 0, shared: [], executions: 0 });
    let address = entry;
    for (const end = index + count; index < end; index++) {
      line += lines[index];
      rows.push({
        address,
        form: forms[index],
        line,
        shared: others.get(index) ?? [],
        executions: executions[index],
      });
      address += units[forms[index]];
    }
  }
  return { ...texts, rows };
}
