// Where the time goes: steps and their cost, what the steps do, and which choice mattered.

import { absoluteBar, barPanels, ratioBar, RELATIVE } from "../charts/ratios.js";
import { absenceNotes, gapNotes, MEANS, subjectsOf, WHISKERS } from "../data/coverage.js";
import { count, list, percent, plural, times } from "../data/format.js";
import { FACTORS } from "../data/factors.js";
import { METRICS } from "../data/metrics.js";
import { isTimed, ratioOf, resultOf, routeOf, verdictOf } from "../data/run.js";
import { chosen } from "../ui/address.js";
import { menu, toolbar } from "../ui/controls.js";
import { html } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, chosenScope, engineChips, scopeMenu, selection } from "../ui/selection.js";
import { distance, effects } from "./changes.js";
import { instructionSections } from "./instructions.js";
import { valueCosts } from "./values.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {Selection} from "../ui/selection.js" */

const SPLIT = [METRICS.steps, METRICS.time_per_step, METRICS.time];

/** @type {{key: import("../data/types.js").Role, label: string, colour: string}[]} */
const ROLES = [
  { key: "work", label: "work", colour: "var(--part-0)" },
  { key: "movement", label: "data movement", colour: "var(--part-1)" },
  { key: "control", label: "control", colour: "var(--part-2)" },
];

/** @type {(current: Selection, subject?: Case) => Node} */
function stepsAndCost({ baseline, shown }, subject) {
  /** @type {(metric: import("../data/metrics.js").Metric, engine: Engine) => import("../charts/bars.js").Bar} */
  function bar(metric, engine) {
    const relative = ratioBar(engine, ratioOf(metric.key, subject, engine, baseline));
    if (!subject || relative.value === null) return relative;
    return { ...relative, text: `${relative.text} (${absoluteBar(metric, subject, engine).text})` };
  }
  const panels = SPLIT.map((metric) => ({
    title: metric.label,
    subtitle: metric.about,
    bars: shown.map((engine) => bar(metric, engine)),
  }));
  return figure({
    name: "steps-and-cost",
    title: "Steps × time per step = time",
    caption: `${subject ? "Relative" : `${MEANS}, relative`} to ${baseline.name}. An engine gains by dispatching less often, or by spending less on each dispatch.${WHISKERS}`,
    notes: gapNotes(shown.map((engine) => ratioOf("time", subject, engine, baseline))),
    subjects: subjectsOf(subject),
    about: { baseline: baseline.name },
    ...barPanels(panels, RELATIVE),
  });
}

/** @type {(subject: Case, engine: Engine) => import("../charts/bars.js").Bar} */
function roleBar(subject, engine) {
  const { steps, steps_by_role: byRole } = resultOf(subject, engine) ?? {};
  if (!steps || !byRole) return ratioBar(engine, ratioOf("steps", subject, engine, engine));
  const parts = ROLES.map(({ key, label, colour }) => ({
    colour,
    value: byRole[key],
    title: `${label}: ${plural(byRole[key], "step", count)}, ${percent(byRole[key] / steps)}`,
  }));
  return { ...ratioBar(engine, { value: steps }), parts, text: count(steps) };
}

/** @type {(engines: Engine[], subjects: Case[]) => Node} */
function roles(engines, subjects) {
  const machines = engines.filter((engine) => engine.isa);
  const others = engines.filter((engine) => !engine.isa);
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
    notes: absenceNotes(others.map((engine) => ({ engine, reason: "no bytecode" }))),
    subjects,
    draw: barPanels(panels, { keys: ROLES }).draw,
    data,
  });
}

/**
 * One engine's time against the baseline's, as the product of its two causes.
 * @type {(engine: Engine, baseline: Engine, subject?: Case) => string}
 */
function explanation(engine, baseline, subject) {
  const [steps, cost, time] = SPLIT.map(({ key }) => ratioOf(key, subject, engine, baseline));
  if (typeof time === "string")
    return `${engine.name} has no time against ${baseline.name}: ${time}.`;
  if (time.partial)
    return `${engine.name} cannot be set against ${baseline.name} over the whole run, since their mean covers only ${time.coverage}.`;
  const verdict = `(${time.verdict}${time.coverage ? `; covers ${time.coverage}` : ""})`;
  const cause =
    typeof steps === "string" || typeof cost === "string"
      ? ""
      : `${times(steps.value)} the steps, at ${times(cost.value)} the time for each: `;
  return `Against ${baseline.name}, ${engine.name} takes ${cause}${times(time.value)} the time${cause && " in all"} ${verdict}.`;
}

/** @type {(engine: Engine, baseline: Engine, subject?: Case) => string} */
function countedExplanation(engine, baseline, subject) {
  const steps = ratioOf("steps", subject, engine, baseline);
  return typeof steps === "string"
    ? `${engine.name} has no steps against ${baseline.name}: ${steps}.`
    : `Against ${baseline.name}, ${engine.name} takes ${times(steps.value)} the steps${steps.coverage ? ` (covers ${steps.coverage})` : ""}.`;
}

/** @type {(engine: Engine, baseline: Engine) => string} */
function difference(engine, baseline) {
  const changes = routeOf(baseline, engine).changes.map((factor) => FACTORS[factor]);
  if (changes.length === 0)
    return `They are the same engine${isTimed ? ", so any difference is chance" : ""}.`;
  return `They differ ${changes.length === 1 ? "only " : ""}in the ${list(changes)}.`;
}

/**
 * The engine that the reader chose, or else the fastest that is ranked.
 * @type {(rivals: Engine[], baseline: Engine) => Engine | undefined}
 */
function rivalOf(rivals, baseline) {
  const names = [chosen("rival"), ...verdictOf(baseline).ranking];
  return names.flatMap((name) => rivals.filter((engine) => engine.name === name))[0] ?? rivals[0];
}

export function whyView() {
  const current = selection();
  const { baseline, shown } = current;
  const subject = chosenScope();
  const rivals = shown.filter((engine) => engine !== baseline);
  const rival = rivalOf(rivals, baseline);
  return [
    html("h1", {}, isTimed ? "Where the time goes" : "Where the steps go"),
    rival &&
      html(
        "p",
        { class: "lede" },
        (isTimed ? explanation : countedExplanation)(rival, baseline, subject),
        " ",
        difference(rival, baseline),
      ),
    toolbar(
      scopeMenu(subject),
      baselineMenu(current),
      rival && menu("Explain", "rival", rivals, rival),
      engineChips(current),
    ),
    isTimed && rival && distance(baseline, rival, subject),
    isTimed && stepsAndCost(current, subject),
    isTimed && rival && effects(current, rival, subject),
    shown.some((engine) => engine.isa) && [
      roles(shown, subjectsOf(subject)),
      valueCosts(shown, subjectsOf(subject)),
      ...instructionSections(shown, subject),
    ],
  ];
}
