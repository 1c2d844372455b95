// The source beside each machine's bytecode. Choosing a line, or an instruction, lights that
// line's instructions in every machine. Choosing a function goes to its hottest instruction.

import { greatest, max, rollup, sum } from "d3";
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
import { functionSection } from "./functions.js";

/** @import {CodeRow, Listing, Machine, Notation, SourceLine} from "../data/listing.js" */
/** @import {Case, Engine} from "../data/run.js" */
/** @typedef {{line: number, owner: string | null}} Place a line, or 0; and a function, if any */
/** @typedef {Place & {pick: (place: Place, from?: Pane) => void}} Choice */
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

/** @param {string} text */
const gap = (text) => html("div", { class: "gap" }, text);

/** @param {CodeRow[]} rows */
const hottest = (rows) => greatest(rows, ({ executions }) => executions);

/** @param {string[]} texts with room for a row's place and count */
const columnsFor = (texts) => 18 + (max(texts, (text) => text.length) ?? 0);

/** @type {(title: Node | string, status: Node, list: Node) => HTMLElement} */
const frame = (title, status, list) =>
  html("div", { class: "pane" }, html("header", {}, html("h3", {}, title), status), list);

/** @param {CodeRow} instruction the lines whose work it does */
const linesOf = ({ line, shared }) => (line > 0 ? [...new Set([line, ...shared])] : []);

/**
 * A line without instructions may still have run: the compiler can fold or move its work.
 * @param {CodeRow[]} lit
 * @param {boolean} isWhole the listing
 */
function tally(lit, isWhole) {
  if (lit.length === 0) return isWhole ? "no instruction of its own" : "no listed instruction";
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
    pick: (index) => choice.pick({ line: lines[index].line, owner: null }, pane),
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
  const isWhole = rows.every((one) => !one.gap);
  const isLit = (/** @type {number} */ index) => linesOf(rows[index]).includes(choice.line);
  const list = scroller({
    id,
    label: `Bytecode of ${engine.name}`,
    length: rows.length,
    columns: columnsFor(texts),
    render(index) {
      const { heading: name, gap: omitted, address, form, executions } = rows[index];
      if (name !== undefined) return heading(name);
      return omitted ? gap(omitted) : row(address, texts[form], executions, most);
    },
    isLit,
    pick: (index) => choice.pick(rows[index], pane),
  });
  const status = html("span");
  /** @type {Pane} */
  const pane = {
    element: frame(engineName(engine), status, list.element),
    show(scroll) {
      const lit = rows.filter((_, index) => isLit(index));
      const owned = (/** @type {CodeRow[]} */ all) =>
        all.filter((one) => one.owner === choice.owner);
      // Inlining copies a line, so go to the chosen function's copy, or else the one that ran most.
      const target = hottest(owned(lit)) ?? hottest(lit) ?? hottest(owned(rows));
      const where = target && !isWhole ? `, in ${target.owner}` : "";
      const name = target?.owner ?? (choice.owner && `${choice.owner} is not listed`);
      status.textContent = choice.line > 0 ? tally(lit, isWhole) + where : (name ?? "");
      status.title = status.textContent;
      list.reveal(scroll && target ? rows.indexOf(target) : -1);
    },
  };
  return pane;
}

/** @type {(first: Machine, hasLines: boolean) => string} `first` shades the source */
const guide = ({ engine, listing }, hasLines) =>
  [
    "Rows are shaded by executions, counted in the second column.",
    hasLines
      ? `The line lit at first is the hottest on ${engine.name}. Choose a line or an instruction, by a click or the arrow keys, to light up that line in every machine. A shared instruction does the work of several lines, and counts for each.`
      : "The program does not say which source lines its code came from.",
    listing.rows.some((one) => one.gap)
      ? "The program is large, so only its hottest code is listed; vmduel explain lists any function. "
      : "",
  ].join(" ");

/** @type {(subject: Case, current: import("../ui/selection.js").Selection) => Promise<(Node | null)[]>} */
export async function codeSections(subject, { baseline, shown }) {
  if (!subject.source) return [];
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
  const machines = await Promise.all(loading);
  const rows = machines.flatMap(({ listing }) => listing.rows);
  const coded = new Set(rows.flatMap(linesOf));
  const lines = await loadSource(subject.source, coded);
  const first = machines.find(({ engine }) => engine === baseline) ?? machines.at(0);
  const placed = (first?.listing.rows ?? []).flatMap((one) =>
    linesOf(one).map((line) => ({ line, executions: one.executions })),
  );
  const heat = rollup(
    placed,
    (ofLine) => sum(ofLine, (one) => one.executions),
    ({ line }) => line,
  );

  const hasLines = heat.size > 0;
  const named = chosen("function");
  /** @type {Choice} */
  const choice = {
    line: Number(chosen("line")) || (named ? 0 : (greatest(heat, ([, runs]) => runs)?.[0] ?? 0)),
    owner: named ?? (hasLines ? null : (rows.at(0)?.owner ?? null)),
    pick({ line, owner }, from) {
      Object.assign(choice, { line, owner });
      remember({ line: String(line), function: owner || null });
      for (const pane of all) pane.show(pane !== from);
    },
  };
  const notation = chosenFrom("notation", NOTATIONS);
  const note = first ? `instructions run by ${first.engine.name}` : "";
  const source = lines.length > 0 ? sourcePane(lines, heat, note, choice) : null;
  const panes = machines.map(({ engine, listing }, index) =>
    machinePane(engine, `code-${index}`, listing, notation.key, choice),
  );
  const all = source ? [source, ...panes] : panes;
  if (all.length === 0) return [];
  for (const pane of all) whenPlaced(pane.element, () => pane.show(true));
  const element = html(
    "div",
    { class: "listing" },
    source?.element,
    first &&
      html(
        "div",
        { class: "machines" },
        panes.map((pane) => pane.element),
      ),
  );

  /** @param {string} name */
  function showFunction(name) {
    const line = hottest(rows.filter((one) => one.owner === name && one.line > 0))?.line ?? 0;
    choice.pick({ line, owner: name });
    element.scrollIntoView({ block: "nearest" });
  }
  return [
    functionSection(machines, showFunction),
    section(
      first ? (source ? "Source and bytecode" : "Bytecode") : "Source",
      remark(first && guide(first, hasLines), absenceNotes(absent)),
      first && toolbar(segments("Show", "notation", NOTATIONS, notation)),
      element,
    ),
  ];
}
