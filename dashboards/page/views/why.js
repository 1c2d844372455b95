// Where the time goes: steps and their cost, what the steps do, and which choice mattered.

import { least } from "d3";
import {
  absoluteBar,
  barPanels,
  meanBar,
  ratioBar,
  RELATIVE,
  relativeBar,
} from "../charts/ratios.js";
import { experiments } from "../data/factors.js";
import { count, percent, times } from "../data/format.js";
import { METRICS, ratioOf, whyMissing } from "../data/metrics.js";
import { cases, distinctBytecode, meanOf, resultOf, timeRatio } from "../data/run.js";
import { chosen } from "../ui/address.js";
import { menu, toolbar } from "../ui/controls.js";
import { html } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, engineChips, selection } from "../ui/selection.js";
import { instructionSections } from "./instructions.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {Selection} from "../ui/selection.js" */

const SPLIT = [METRICS.steps, METRICS.time_per_step, METRICS.time];
const EVERY_WORKLOAD = { key: "", label: "All workloads" };

/** @type {{key: import("../data/types.js").Role, label: string, colour: string}[]} */
const ROLES = [
  { key: "work", label: "work", colour: "var(--part-0)" },
  { key: "movement", label: "data movement", colour: "var(--part-1)" },
  { key: "control", label: "control", colour: "var(--part-2)" },
];

/** @param {Case | undefined} subject */
const scopeOf = (subject) => (subject ? `On ${subject.label}` : "Geometric means");

/** @type {(current: Selection, subject?: Case) => Node} */
function stepsAndCost({ baseline, shown }, subject) {
  const stepping = shown.filter((engine) => engine.isa || !baseline.isa);
  /** @type {(metric: import("../data/metrics.js").Metric, engine: Engine) => import("../charts/bars.js").Bar} */
  function bar(metric, engine) {
    if (!subject) return meanBar(metric, engine, baseline);
    const relative = relativeBar(metric, subject, engine, baseline);
    if (relative.value === null) return relative;
    return { ...relative, text: `${relative.text} (${absoluteBar(metric, subject, engine).text})` };
  }
  const panels = SPLIT.map((metric) => ({
    title: metric.label,
    subtitle: metric.about,
    bars: stepping.map((engine) => bar(metric, engine)),
  }));
  return figure({
    name: "steps-and-cost",
    title: "Steps × time per step = time",
    caption: `${scopeOf(subject)}, relative to ${baseline.name}. An engine gains by dispatching less often, or by spending less on each dispatch.`,
    ...barPanels(panels, RELATIVE),
  });
}

/** @type {(current: Selection, subject?: Case) => Node | false} */
function effects({ shown }, subject) {
  const found = experiments(shown);
  const panels = found.map(({ key, title, pairs }) => ({
    title,
    bars: pairs.map(({ from, to }) => {
      const isOption = key !== "machine" && key !== "compiler";
      const label = `${from.name} → ${isOption ? to[key] : to.name}`;
      const ratio = subject ? timeRatio(subject, to, from) : meanOf("time", to, from);
      return ratioBar({ label, colour: to.colour }, ratio);
    }),
  }));
  return (
    found.some(({ key }) => key !== "machine") &&
    figure({
      name: "effects",
      title: "One change at a time",
      caption: `${scopeOf(subject)}: the time after a change over the time before, for engines that differ in nothing else. Left of the line is faster; whiskers are 95% intervals.`,
      ...barPanels(panels, { ...RELATIVE, diverging: true }),
    })
  );
}

/** @type {(subject: Case, engine: Engine) => import("../charts/bars.js").Bar} */
function roleBar(subject, engine) {
  const { steps, steps_by_role: byRole } = resultOf(subject, engine) ?? {};
  if (!steps || !byRole) return ratioBar(engine, null, whyMissing(METRICS.steps, subject, engine));
  const parts = ROLES.map(({ key, label, colour }) => ({
    colour,
    value: byRole[key],
    title: `${label}: ${count(byRole[key])} steps, ${percent(byRole[key] / steps)}`,
  }));
  return { ...ratioBar(engine, { value: steps }), parts, text: count(steps) };
}

/** @type {(machines: Engine[], subjects: Case[]) => Node} */
function roles(machines, subjects) {
  const panels = subjects.map((subject) => ({
    title: subject.label,
    bars: machines.map((engine) => roleBar(subject, engine)),
  }));
  const data = subjects.flatMap((subject) =>
    machines.flatMap((engine) => {
      const byRole = resultOf(subject, engine)?.steps_by_role;
      return byRole
        ? { workload: subject.workload, case: subject.case, engine: engine.name, ...byRole }
        : [];
    }),
  );
  return figure({
    name: "roles",
    title: "What the steps are spent on",
    caption:
      "Data movement is shuffles, moves, spills and constants; control is jumps, calls and returns. Each workload has its own scale.",
    draw: barPanels(panels, { keys: ROLES }).draw,
    data,
  });
}

/**
 * The fastest engine's time against the baseline's, as the product of its two causes.
 * @type {(current: Selection, subject?: Case) => Node | undefined}
 */
function explanation({ baseline, shown }, subject) {
  const splits = shown.flatMap((engine) => {
    const [steps, cost, time] = SPLIT.map((metric) =>
      subject ? ratioOf(metric, subject, engine, baseline) : meanOf(metric.key, engine, baseline),
    );
    return engine !== baseline && steps && cost && time ? { engine, steps, cost, time } : [];
  });
  const best = least(splits, ({ time }) => time.value);
  return (
    best &&
    html(
      "p",
      { class: "lede" },
      `Against ${baseline.name}, ${best.engine.name} takes ${times(best.steps.value)} the steps, at ${times(best.cost.value)} the time for each: ${times(best.time.value)} the time in all.`,
    )
  );
}

export function whyView() {
  const current = selection();
  const subject = cases.find(({ key }) => key === chosen("scope"));
  const subjects = subject ? [subject] : cases;
  const machines = current.shown.filter((engine) => engine.isa);
  return [
    html("h1", {}, "Where the time goes"),
    explanation(current, subject),
    toolbar(
      menu("Workload", "scope", [EVERY_WORKLOAD, ...cases], subject ?? EVERY_WORKLOAD),
      baselineMenu(current),
      engineChips(current),
    ),
    stepsAndCost(current, subject),
    effects(current, subject),
    machines.length > 0 && [
      roles(machines, subjects),
      ...instructionSections(distinctBytecode(machines), subjects),
    ],
  ];
}
