// The first screen: the verdict, the four means and the reasons for doubt.

import { barPanels, ratioBar } from "../charts/ratios.js";
import { gapNotes, WORKLOADS } from "../data/coverage.js";
import { covered, MISSING, plural, span, times } from "../data/format.js";
import { HEADLINE, isRecorded, RANKED, valueOf } from "../data/metrics.js";
import {
  cases,
  engines,
  exported,
  hasIntervals,
  isTimed,
  meanOf,
  ratioOf,
  run,
  verdictOf,
} from "../data/run.js";
import { addressWith } from "../ui/address.js";
import { toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, selection } from "../ui/selection.js";
import { engineName, table } from "../ui/table.js";
import { agreement, byGroup } from "./groups.js";
import { doubts, setUp } from "./set-up.js";
import { sweepSection } from "./sweep.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {Mean} from "../data/types.js" */
/** @typedef {import("../ui/table.js").Column<Engine>} Column */

// With more engines than this, the chart would push the doubts off the first screen.
const FEW_ENGINES = 6;

/** @param {Engine} baseline */
function means(baseline) {
  const metrics = HEADLINE.filter(isRecorded);
  const panels = metrics.map((metric) => ({
    title: metric.label,
    subtitle: metric.about,
    bars: engines.map((engine) => ({
      ...ratioBar(engine, ratioOf(metric.key, undefined, engine, baseline)),
      across: meanOf(metric.key, engine, baseline)?.across,
    })),
  }));
  const bars = panels.flatMap((panel) => panel.bars);
  /** @type {import("../charts/layout.js").Key[]} */
  const keys = [];
  if (hasIntervals) keys.push({ shape: "whisker", label: "95% interval for these programs" });
  if (bars.some(({ across }) => across?.low != null))
    keys.push({ shape: "line", label: "95% interval across programs" });
  return figure({
    name: "means",
    title: `Geometric means, relative to ${baseline.name}`,
    caption: `Over ${WORKLOADS}. Shorter is better, and every workload weighs the same.`,
    notes: gapNotes(
      metrics.flatMap(({ key }) =>
        engines.map((engine) => ratioOf(key, undefined, engine, baseline)),
      ),
    ),
    subjects: cases,
    about: { baseline: baseline.name },
    ...barPanels(panels, { reference: 1, keys, rowHeight: engines.length > FEW_ENGINES ? 22 : 32 }),
  });
}

/** @param {Engine} baseline */
function meanTable(baseline) {
  const rivals = engines.filter((engine) => engine !== baseline);
  /** @type {(title: string, text: (mean: Mean) => string, kind?: "number") => Column[]} */
  function column(title, text, kind) {
    /** @param {Engine} engine */
    function shown(engine) {
      const mean = meanOf(RANKED.key, engine, baseline);
      return mean && text(mean);
    }
    return rivals.some(shown) ? [{ title, kind, cell: (engine) => shown(engine) || MISSING }] : [];
  }
  /** @type {(count: number | null, mean: Mean) => string} */
  const tally = (count, { workloads }) => (count === null ? "" : `${count} of ${workloads}`);
  /** @type {Column[]} */
  const columns = [
    { title: "Engine", cell: engineName },
    {
      title: RANKED.label,
      kind: "number",
      cell: (engine) => covered(ratioOf(RANKED.key, undefined, engine, baseline)),
    },
    ...column("Verdict", (mean) => mean.verdict ?? ""),
    ...column("95% interval", span, "number"),
    ...column(isTimed ? "Clear wins" : "Wins", (mean) => tally(mean.wins, mean), "number"),
    ...column(isTimed ? "Clear losses" : "Losses", (mean) => tally(mean.losses, mean), "number"),
    ...column("Range", (mean) => span({ low: mean.min, high: mean.max }), "number"),
    ...column("Across programs", (mean) => span(mean.across), "number"),
  ];
  return table(isTimed ? "Mean times" : "Mean steps", columns, rivals);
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
    const own = valueOf(RANKED, subject, engine);
    const relative = ratioOf(RANKED.key, subject, engine, baseline);
    if (own === null) return html("span", { class: "failed" }, covered(relative));
    if (engine === baseline || typeof relative === "string") return RANKED.format(own);
    return [times(relative.value), " ", html("small", {}, span(relative))];
  }
  /** @type {import("../ui/table.js").Column<Case>[]} */
  const columns = engines.map((engine) => ({
    title: engineName(engine),
    kind: "number",
    cell: (subject) => cell(subject, engine),
  }));
  if (run.covers) columns.unshift({ title: "Group", cell: (subject) => subject.group });
  return table(
    `${RANKED.label} by workload`,
    [{ title: "Workload", cell: workloadLink }, ...columns],
    cases,
  );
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
  const { headline, detail, scope } = verdictOf(baseline);
  const why = html(
    "a",
    { href: addressWith({ view: "why" }) },
    isTimed ? "See where the time goes." : "See where the steps go.",
  );
  const isCompared = engines.length > 1;
  const isDoubtFirst = engines.length > FEW_ENGINES || run.doubts.length === 0;
  const warning = ` Mind the ${plural(run.doubts.length, "reason")} for doubt below.`;
  const evidence = [isCompared && means(baseline), doubts()];
  return [
    html("h1", {}, headline),
    detail && html("p", { class: "lede" }, detail, " ", why),
    html(
      "p",
      { class: "scope" },
      scope,
      run.doubts.length > 0 && (!isDoubtFirst || run.sweep) && warning,
    ),
    agreement(baseline),
    run.note && html("p", { class: "note" }, run.note),
    run.sweep && sweepSection(run.sweep, baseline),
    isDoubtFirst ? evidence.reverse() : evidence,
    isCompared && byGroup(baseline),
    failures(),
    section(
      isCompared ? `${RANKED.label} against ${baseline.name}` : RANKED.label,
      isCompared && [
        toolbar(baselineMenu(current)),
        run.covers && remark(`Over ${WORKLOADS}.`),
        meanTable(baseline),
      ],
      html("h3", {}, "By workload"),
      isCompared &&
        remark(
          `The baseline's ${isTimed ? "median time" : "steps"}, and each other engine's ratio to it${hasIntervals ? " with a 95% interval" : ""}.`,
          meanOf(RANKED.key, baseline, baseline)?.partial !== false &&
            ` Where the baseline has no ${isTimed ? "time" : "count"}, the engine's own is given.`,
        ),
      workloadTable(baseline),
    ),
    setUp(),
  ];
}
