// The source beside each machine's bytecode. Choosing a line, or an instruction, lights that
// line's instructions in every machine.

import { greatest, max, maxIndex, rollup, sum } from "d3";
import { distinctBytecodes } from "../data/bytecodes.js";
import { absenceNotes } from "../data/coverage.js";
import { count, plural } from "../data/format.js";
import { loadListing, loadSource } from "../data/listing.js";
import { resultOf } from "../data/run.js";
import { chosen, chosenFrom, remember } from "../ui/address.js";
import { segments, toolbar } from "../ui/controls.js";
import { html, remark, section, whenPlaced } from "../ui/dom.js";
import { scroller } from "../ui/scroller.js";
import { engineName } from "../ui/table.js";

/** @import {CodeRow, Listing, Notation, SourceLine} from "../data/listing.js" */
/** @import {Case, Engine} from "../data/run.js" */
/** @typedef {{line: number, pick: (line: number, from: Pane) => void}} Choice */
/** @typedef {{element: HTMLElement, show: (scroll: boolean) => void}} Pane */

/** @type {{key: Notation, label: string}[]} */
const NOTATIONS = [
  { key: "assemblies", label: "Assembly" },
  { key: "meanings", label: "Meaning" },
  { key: "encodings", label: "Encoding" },
];

/**
 * The shade grows as a square root, or all but the innermost loop would be blank.
 * @type {(place: number | undefined, text: string, executions: number, most: number) => HTMLElement}
 */
const row = (place, text, executions, most) =>
  html(
    "div",
    { style: `--share: ${Math.sqrt(executions / most).toFixed(3)}` },
    html("span", { class: "place" }, String(place)),
    html("span", { class: "runs" }, executions > 0 && count(executions)),
    html("span", {}, text),
  );

/** @param {string} text */
const heading = (text) => html("div", { class: "heading" }, text);

/** @param {string[]} texts with room for a row's place and count */
const columnsFor = (texts) => 17 + (max(texts, (text) => text.length) ?? 0);

/** @type {(title: Node | string, status: Node, list: Node) => HTMLElement} */
const frame = (title, status, list) =>
  html("div", { class: "pane" }, html("header", {}, html("h3", {}, title), status), list);

/** @param {CodeRow} instruction the lines whose work it does */
const linesOf = ({ line, shared }) => (line > 0 ? [...new Set([line, ...shared])] : []);

/**
 * A line without instructions may still have run: the compiler can fold or move its work.
 * @param {CodeRow[]} lit
 */
function tally(lit) {
  if (lit.length === 0) return "no instruction of its own";
  const shared = lit.filter((one) => one.shared.length > 0).length;
  const executions = plural(
    sum(lit, (one) => one.executions),
    "execution",
    count,
  );
  return `${plural(lit.length, "instruction")}${shared > 0 ? ` (${shared} shared)` : ""}, ${executions}`;
}

/** @type {(lines: SourceLine[], heat: Map<number, number>, note: string, choice: Choice) => Pane} */
function sourcePane(lines, heat, note, choice) {
  const most = max(heat.values()) || 1;
  const list = scroller({
    id: "source",
    label: "Source",
    length: lines.length,
    columns: columnsFor(lines.map(({ text }) => text)),
    render(index) {
      const { line, number, text } = lines[index];
      return line === 0 ? heading(text) : row(number, text, heat.get(line) ?? 0, most);
    },
    isLit: (index) => choice.line > 0 && lines[index].line === choice.line,
    pick: (index) => choice.pick(lines[index].line, pane),
  });
  /** @type {Pane} */
  const pane = {
    element: frame("Source", html("span", {}, note), list.element),
    show: (scroll) =>
      list.reveal(
        scroll && choice.line > 0 ? lines.findIndex(({ line }) => line === choice.line) : -1,
      ),
  };
  return pane;
}

/** @type {(engine: Engine, id: string, listing: Listing, notation: Notation, choice: Choice) => Pane} */
function machinePane(engine, id, listing, notation, choice) {
  const { rows, [notation]: texts } = listing;
  const most = max(rows, ({ executions }) => executions) || 1;
  const isLit = (/** @type {number} */ index) => linesOf(rows[index]).includes(choice.line);
  const list = scroller({
    id,
    label: `Bytecode of ${engine.name}`,
    length: rows.length,
    columns: columnsFor(texts),
    render(index) {
      const { heading: name, address, form, executions } = rows[index];
      return name === undefined ? row(address, texts[form], executions, most) : heading(name);
    },
    isLit,
    pick: (index) => choice.pick(rows[index].line, pane),
  });
  const status = html("span");
  /** @type {Pane} */
  const pane = {
    element: frame(engineName(engine), status, list.element),
    show(scroll) {
      const lit = rows.filter((_, index) => isLit(index));
      status.textContent = tally(lit);
      // Inlining copies a line, so go to the copy that ran most.
      list.reveal(
        scroll && lit.length > 0 ? rows.indexOf(lit[maxIndex(lit, (one) => one.executions)]) : -1,
      );
    },
  };
  return pane;
}

/** @param {Engine} engine the one whose executions shade the source */
const guide = (engine) =>
  `Rows are shaded by executions, counted in the second column. The line lit at first is the hottest on ${engine.name}. Choose a line or an instruction, by a click or the arrow keys, to light up that line in every machine. A shared instruction does the work of several lines, and counts for each. `;

/** @type {(subject: Case, current: import("../ui/selection.js").Selection) => Promise<Node | null>} */
export async function codeSection(subject, { baseline, shown }) {
  if (!subject.source) return null;
  const { machines: listed, absent } = distinctBytecodes(
    [...new Set([baseline, ...shown])],
    subject,
  );
  const loading = shown
    .filter((engine) => listed.includes(engine))
    .flatMap((engine) => {
      const hash = resultOf(subject, engine)?.listing;
      return hash ? loadListing(hash).then((listing) => ({ engine, listing })) : [];
    });
  const [lines, machines] = await Promise.all([loadSource(subject.source), Promise.all(loading)]);
  const first = machines.find(({ engine }) => engine === baseline) ?? machines.at(0);
  const placed = (first?.listing.rows ?? []).flatMap((one) =>
    linesOf(one).map((line) => ({ line, executions: one.executions })),
  );
  const heat = rollup(
    placed,
    (rows) => sum(rows, (one) => one.executions),
    ({ line }) => line,
  );

  /** @type {Choice} */
  const choice = {
    line: Number(chosen("line")) || (greatest(heat, ([, executions]) => executions)?.[0] ?? 0),
    pick(line, from) {
      choice.line = line;
      remember({ line: String(line) });
      for (const pane of [source, ...panes]) pane.show(pane !== from);
    },
  };
  const notation = chosenFrom("notation", NOTATIONS);
  const source = sourcePane(
    lines,
    heat,
    first ? `instructions run by ${first.engine.name}` : "",
    choice,
  );
  const panes = machines.map(({ engine, listing }, index) =>
    machinePane(engine, `code-${index}`, listing, notation.key, choice),
  );
  for (const pane of [source, ...panes]) whenPlaced(pane.element, () => pane.show(true));
  return section(
    first ? "Source and bytecode" : "Source",
    remark(first && guide(first.engine), absenceNotes(absent)),
    first && toolbar(segments("Show", "notation", NOTATIONS, notation)),
    html(
      "div",
      { class: "listing" },
      source.element,
      first &&
        html(
          "div",
          { class: "machines" },
          panes.map((pane) => pane.element),
        ),
    ),
  );
}
