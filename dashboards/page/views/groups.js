// The means of each group of workloads, in a run that has several, and whether they agree.

import { barPanels, ratioBar, RELATIVE } from "../charts/ratios.js";
import { gapNotes, WHISKERS } from "../data/coverage.js";
import { plural } from "../data/format.js";
import { HEADLINE, isRecorded } from "../data/metrics.js";
import { cases, engines, groupsOf, verdictOf } from "../data/run.js";
import { facts, html, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";

/** @import {Engine} from "../data/run.js" */
/** @import {Group, MeanKey} from "../data/types.js" */

/** @param {Engine} baseline */
export function agreement(baseline) {
  const { groups: sentence, disagreement } = verdictOf(baseline);
  const text = disagreement ? html("strong", {}, sentence) : sentence;
  return sentence && html("p", { class: "agreement" }, text);
}

/** @param {Group} group */
const titleOf = ({ covers }) => covers[0].toUpperCase() + covers.slice(1);

/** @param {Group} group */
function sizeOf({ name }) {
  const members = cases.filter((subject) => subject.group === name);
  return plural(new Set(members.map(({ workload }) => workload)).size, "workload");
}

/** @type {(group: Group, key: MeanKey, engine: Engine) => import("../data/types.js").Ratio | string} */
const meanIn = ({ summary }, key, { index }) => summary[index][key] ?? summary[index].missing[key];

/**
 * @param {import("../data/metrics.js").Metric} metric
 * @param {Engine} baseline
 */
function means({ key, label }, baseline) {
  const groups = groupsOf(baseline);
  const panels = groups.map((group) => ({
    title: titleOf(group),
    subtitle: sizeOf(group),
    bars: engines.map((engine) => ratioBar(engine, meanIn(group, key, engine))),
  }));
  return figure({
    name: `groups-${key}`,
    title: `${label} by group, relative to ${baseline.name}`,
    caption: `Geometric means, on one scale. Shorter is better.${key === "time" ? WHISKERS : ""}`,
    notes: gapNotes(groups.flatMap((group) => engines.map((engine) => meanIn(group, key, engine)))),
    subjects: cases,
    about: { baseline: baseline.name },
    ...barPanels(panels, RELATIVE),
  });
}

/** @param {Engine} baseline */
export const byGroup = (baseline) =>
  groupsOf(baseline).length > 0 &&
  section(
    "By group",
    facts(groupsOf(baseline).map((group) => [titleOf(group), group.verdict.headline])),
    HEADLINE.filter(isRecorded).map((metric) => means(metric, baseline)),
  );
