// Unpacks a program's source and its bytecode into rows that know their source line.

import { rollup, sort, sum } from "d3";
import { plural } from "./format.js";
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
 * @property {string} owner its function's name
 * @property {string} [heading] in place of an instruction: that name
 * @property {string} [gap] or what is left out here
 * @property {number} address
 * @property {number} form its index among the listing's texts
 * @property {number} line 0 if it has none
 * @property {number[]} shared other lines, whose work was combined into it
 * @property {number} executions
 *
 * @typedef {object} CodeFunction
 * @property {string} name
 * @property {number} instructions
 * @property {number} count of those that are listed
 * @property {number} steps
 *
 * @typedef {object} Code
 * @property {CodeRow[]} rows
 * @property {CodeFunction[]} functions
 * @property {{functions: number, instructions: number, steps: number}} others that are not named
 *
 * @typedef {Record<Notation, string[]> & Code} Listing
 * @typedef {{engine: import("./run.js").Engine, listing: Listing}} Machine
 */

/**
 * The files whose text is not at hand come last, with only the lines that have code.
 * @param {string} hash
 * @param {Set<number>} coded
 * @returns {Promise<SourceLine[]>}
 */
export async function loadSource(hash, coded) {
  /** @type {{name: string, text: string}[]} */
  const files = await unpack(hash);
  let line = 0;
  const numbered = files.map(({ name, text }) => ({
    name,
    hasText: /\S/.test(text),
    lines: text.split("\n").map((content, index) => ({
      line: ++line,
      number: index + 1,
      text: content.trimEnd().replaceAll("\t", "    "),
    })),
  }));
  return sort(numbered, ({ hasText }) => Number(!hasText)).flatMap(({ name, hasText, lines }) => {
    if (hasText) return [{ line: 0, text: name }, ...lines];
    const kept = lines
      .filter((one) => coded.has(one.line))
      .map((one) => ({ ...one, text: `(a line of ${name})` }));
    return kept.length > 0
      ? [{ line: 0, text: `${name}, whose text is not at hand` }, ...kept]
      : [];
  });
}

const NO_CODE = { address: 0, form: 0, line: 0, shared: [], executions: 0 };

/** @type {(owner: string, amount: number, noun: string) => CodeRow[]} */
const gapOf = (owner, amount, noun) =>
  amount > 0 ? [{ ...NO_CODE, owner, gap: `${plural(amount, noun)} not listed` }] : [];

/**
 * A listing that an earlier vmduel stored is whole, and has fewer keys.
 * @param {string} hash
 * @returns {Promise<Listing>}
 */
export async function loadListing(hash) {
  const { functions, others, forms, lines, executions, units, shared, breaks, ...texts } =
    await unpack(hash);
  /** @type {[[number, number][], [number, number, number][]]} */
  const [pairs, triples] = [shared ?? [], breaks ?? []];
  const otherLines = rollup(
    pairs,
    (all) => all.map(([, other]) => other),
    ([instruction]) => instruction,
  );
  const breakAt = new Map(triples.map(([at, address, skipped]) => [at, { address, skipped }]));
  /** @type {CodeRow[]} */
  const rows = [];
  let index = 0;
  let line = 0;
  for (const one of functions) {
    const { name: owner, count } = one;
    one.instructions ??= count;
    one.steps ??= sum(executions.slice(index, index + count));
    if (count === 0) continue;
    rows.push({ ...NO_CODE, owner, heading: owner });
    let address = one.entry;
    let unlisted = one.instructions - count;
    for (const end = index + count; index < end; index++) {
      const { address: resumed = address, skipped = 0 } = breakAt.get(index) ?? {};
      line += lines[index];
      unlisted -= skipped;
      rows.push(...gapOf(owner, skipped, "colder instruction"), {
        owner,
        address: resumed,
        form: forms[index],
        line,
        shared: otherLines.get(index) ?? [],
        executions: executions[index],
      });
      address = resumed + units[forms[index]];
    }
    rows.push(...gapOf(owner, unlisted, "colder instruction"));
  }
  const unnamed = others ?? { functions: 0, instructions: 0, steps: 0 };
  const cold = sum(functions, (/** @type {CodeFunction} */ { count }) => Number(count === 0));
  rows.push(...gapOf("", cold + unnamed.functions, "colder function"));
  return { ...texts, rows, functions, others: unnamed };
}
