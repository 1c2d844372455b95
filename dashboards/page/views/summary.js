// The first screen: the verdict, the four means and the reasons for doubt.

import { barPanels, meanBar } from "../charts/ratios.js";
import { MISSING, plural, span, times } from "../data/format.js";
import { HEADLINE, isRecorded, METRICS, ratioOf, valueOf, whyMissing } from "../data/metrics.js";
import { cases, engines, exported, meanOf, run } from "../data/run.js";
import { verdict } from "../data/verdict.js";
import { addressWith } from "../ui/address.js";
import { toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, selection } from "../ui/selection.js";
import { engineName, table } from "../ui/table.js";
import { doubts, setUp } from "./set-up.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {Mean} from "../data/types.js" */

// With more engines than this, the chart would push the doubts off the first screen.
const FEW_ENGINES = 6;

/** @param {Engine} baseline */
function means(baseline) {
  const panels = HEADLINE.filter(isRecorded).map((metric) => ({
    title: metric.label,
    subtitle: metric.about,
    bars: engines.map((engine) => ({
      ...meanBar(metric, engine, baseline),
      across: meanOf(metric.key, engine, baseline)?.across,
    })),
  }));
  /** @type {import("../charts/layout.js").Key[]} */
  const keys = [
    { shape: "whisker", label: "95% interval for these programs" },
    { shape: "line", label: "95% interval across programs" },
  ];
  return figure({
    name: "means",
    title: `Geometric means, relative to ${baseline.name}`,
    caption: "Shorter is better. Every workload weighs the same.",
    ...barPanels(panels, { reference: 1, keys, rowHeight: engines.length > FEW_ENGINES ? 22 : 32 }),
  });
}

/** @param {Engine} baseline */
function timeTable(baseline) {
  /** @type {(title: string, text: (mean: Mean) => string, kind?: "number") => import("../ui/table.js").Column<Engine>} */
  const column = (title, text, kind) => ({
    title,
    kind,
    cell(engine) {
      const mean = meanOf("time", engine, baseline);
      return (mean && text(mean)) || MISSING;
    },
  });
  return table(
    "Mean times",
    [
      { title: "Engine", cell: engineName },
      column("Time", (mean) => times(mean.value), "number"),
      column("95% interval", span, "number"),
      column("Verdict", (mean) => mean.verdict ?? ""),
      column("Clear wins", (mean) => `${mean.wins} of ${mean.workloads}`, "number"),
      column("Clear losses", (mean) => `${mean.losses} of ${mean.workloads}`, "number"),
      column("Range", (mean) => span({ low: mean.min, high: mean.max }), "number"),
      column("Across programs", (mean) => span(mean.across), "number"),
    ],
    engines.filter((engine) => engine !== baseline),
  );
}

/** @param {Case} subject */
const workloadLink = (subject) =>
  html(
    "a",
    { href: addressWith({ view: "workloads", case: subject.key, line: null }) },
    subject.label,
  );

/** @param {Engine} baseline */
function workloadTable(baseline) {
  /** @type {(subject: Case, engine: Engine) => import("../ui/dom.js").Content} */
  function cell(subject, engine) {
    const time = valueOf(METRICS.time, subject, engine);
    if (time === null)
      return html("span", { class: "failed" }, whyMissing(METRICS.time, subject, engine));
    const relative = engine === baseline ? null : ratioOf(METRICS.time, subject, engine, baseline);
    if (!relative) return METRICS.time.format(time);
    return [times(relative.value), " ", html("small", {}, span(relative))];
  }
  /** @type {import("../ui/table.js").Column<Case>[]} */
  const columns = engines.map((engine) => ({
    title: engineName(engine),
    kind: "number",
    cell: (subject) => cell(subject, engine),
  }));
  return table("Time by workload", [{ title: "Workload", cell: workloadLink }, ...columns], cases);
}

function failures() {
  const failed = exported.results.filter(
    ({ status }) => status !== "ok" && status !== "incomplete",
  );
  /** @type {import("../ui/table.js").Column<(typeof failed)[number]>[]} */
  const columns = [
    { title: "Case", cell: (result) => `${result.workload}/${result.case}` },
    { title: "Engine", cell: (result) => result.engine },
    { title: "Reason", kind: "prose", cell: (result) => result.status },
  ];
  return failed.length > 0 && section("Failed cells", table("Failed cells", columns, failed));
}

export function summaryView() {
  if (cases.length === 0 || engines.length === 0)
    return [html("h1", {}, "No verdict: the run has measured nothing."), doubts(), setUp()];
  const current = selection();
  const { baseline } = current;
  const { headline, detail, scope } = verdict(baseline);
  const why = html("a", { href: addressWith({ view: "why" }) }, "See where the time goes.");
  const isCompared = engines.length > 1;
  const isDoubtFirst = engines.length > FEW_ENGINES || run.doubts.length === 0;
  const warning = ` Mind the ${plural(run.doubts.length, "reason")} for doubt below.`;
  const evidence = [means(baseline), doubts()];
  return [
    html("h1", {}, headline),
    detail && html("p", { class: "lede" }, detail, " ", why),
    html("p", { class: "scope" }, scope, !isDoubtFirst && warning),
    run.note && html("p", { class: "note" }, run.note),
    isDoubtFirst ? evidence.reverse() : evidence,
    failures(),
    section(
      isCompared ? `Time against ${baseline.name}` : "Time",
      isCompared && [toolbar(baselineMenu(current)), timeTable(baseline)],
      html("h3", {}, "By workload"),
      isCompared &&
        remark(
          "The baseline's median time, and each other engine's ratio to it with a 95% interval.",
        ),
      workloadTable(baseline),
    ),
    setUp(),
  ];
}
