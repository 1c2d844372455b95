// One workload: its figures, its source beside the bytecode, and its picture.

import { pictureDrawing } from "../charts/pictures.js";
import { bytes, count, duration, orMissing, size, span, times, whole } from "../data/format.js";
import { METRICS, RANKED } from "../data/metrics.js";
import { cases, ratioOf, resultOf, unpack } from "../data/run.js";
import { addressWith, chosenFrom } from "../ui/address.js";
import { toolbar } from "../ui/controls.js";
import { html, remark } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, engineChips, selection } from "../ui/selection.js";
import { engineName, table } from "../ui/table.js";
import { codeSections } from "./code.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {Result} from "../data/types.js" */
/** @typedef {import("../ui/table.js").Column<Engine>} Column */

/** @param {Case} current */
function caseLinks(current) {
  const links = cases.map(({ key, label }, index) =>
    html(
      "a",
      {
        id: `case-${index}`,
        href: addressWith({ case: key, line: null, function: null, find: null }),
        "aria-current": key === current.key && "page",
      },
      label,
    ),
  );
  return html("nav", { class: "cases", "aria-label": "Workloads" }, links);
}

/** @type {(subject: Case, current: import("../ui/selection.js").Selection) => Node} */
function figures(subject, { baseline, shown }) {
  /** @type {(title: string, of: (result: Result) => number | null | undefined, format: (value: number) => string) => Column[]} */
  function column(title, of, format) {
    /** @param {Engine} engine */
    function value(engine) {
      const result = resultOf(subject, engine);
      return result && of(result);
    }
    if (shown.every((engine) => value(engine) == null)) return [];
    return [{ title, kind: "number", cell: (engine) => orMissing(value(engine), format) }];
  }
  /** @param {Engine} engine */
  function outcome(engine) {
    const status = resultOf(subject, engine)?.status ?? "incomplete";
    if (status !== "ok") return html("span", { class: "failed" }, status);
    const ratio = ratioOf(RANKED.key, subject, engine, baseline);
    if (typeof ratio === "string") return ratio;
    if (engine === baseline) return "baseline";
    if (!ratio.verdict) return `${times(ratio.value)} the steps`;
    return [times(ratio.value), " ", html("small", {}, span(ratio)), ` ${ratio.verdict}`];
  }

  const hasFailures = shown.some((engine) => resultOf(subject, engine)?.status !== "ok");
  /** @type {Column[]} */
  const columns = [
    { title: "Engine", cell: engineName },
    {
      title: hasFailures ? "Outcome" : `Against ${baseline.name}`,
      kind: hasFailures ? "prose" : undefined,
      cell: outcome,
    },
    ...column("Time", METRICS.time.of, duration),
    ...column("Steps", METRICS.steps.of, whole),
    ...column("Per step", METRICS.time_per_step.of, duration),
    ...column("Code", METRICS.code_bytes.of, bytes),
    ...column(
      "Loaded",
      (result) => (result.loaded_bytes === result.code_bytes ? null : result.loaded_bytes),
      bytes,
    ),
    ...column(METRICS.branch_misses.label, METRICS.branch_misses.of, count),
    ...column("Dispatch misses (ittage model)", METRICS.ittage.of, count),
    ...column(
      "Guest branch misses (ittage model)",
      (result) => result.modelled_branch_misses?.ittage,
      count,
    ),
    ...column("Calls", (result) => result.calls, count),
    ...column("Loads", (result) => result.loads, count),
    ...column("Stores", (result) => result.stores, count),
    ...column("Compiling", (result) => result.compile_ns, duration),
    ...column("Start-up", (result) => result.startup_ns, duration),
    ...column("First execution", (result) => result.first_ns, duration),
  ];
  return html("div", { class: "figures" }, table(`Figures for ${subject.label}`, columns, shown));
}

/** @type {(subject: Case, engines: Engine[]) => Node | null} */
function counters(subject, engines) {
  /** @param {Engine} engine */
  const counted = (engine) => resultOf(subject, engine)?.counters ?? {};
  const events = new Set(engines.flatMap((engine) => Object.keys(counted(engine))));
  if (events.size === 0) return null;
  /** @type {(event: string) => Column} */
  const column = (event) => ({
    title: event,
    kind: "number",
    cell(engine) {
      const counter = counted(engine)[event];
      const text = orMissing(counter?.value, (value) =>
        counter.unit ? `${value.toPrecision(3)} ${counter.unit}` : count(value),
      );
      return [text, counter?.running < 1 && html("small", {}, " scaled")];
    },
  });
  const columns = [{ title: "Measured by perf", cell: engineName }, ...[...events].map(column)];
  return html("div", { class: "figures" }, table("Counters for one execution", columns, engines));
}

/** @param {Case} subject */
function provenance({ case: name, input_bytes, memory_bytes, checked_against: reference }) {
  const check = reference === "expect" ? "the script's own answer" : reference;
  return remark(
    `Case “${name}”: ${orMissing(input_bytes, size)} of input and ${orMissing(memory_bytes, size)} of memory.`,
    check && ` Outputs are checked against ${check}.`,
  );
}

/** @param {Case} subject */
async function pictureFigure(subject) {
  if (!subject.picture) return null;
  /** @type {import("../charts/pictures.js").Picture} */
  const picture = await unpack(subject.picture);
  const titles = {
    name: "picture",
    title: `A picture of ${subject.label}`,
    caption: picture.caption ?? "",
    about: { workload: subject.label },
  };
  return figure({ ...titles, ...pictureDrawing(picture) });
}

export async function workloadsView() {
  const current = selection();
  const subject = chosenFrom("case", cases);
  const [code, picture] = await Promise.all([
    codeSections(subject, current),
    pictureFigure(subject),
  ]);
  return [
    caseLinks(subject),
    html("h1", {}, subject.label),
    subject.about && html("p", { class: "lede" }, subject.about),
    toolbar(baselineMenu(current), engineChips(current)),
    figures(subject, current),
    counters(subject, current.shown),
    provenance(subject),
    ...code,
    picture,
  ];
}
