// What each change between engines is worth, and how to measure those that the run leaves mixed.

import { groups } from "d3";
import { barPanels, ratioBar, RELATIVE } from "../charts/ratios.js";
import { gapNotes, MEANS, subjectsOf, WHISKERS } from "../data/coverage.js";
import { changesBetween, experiments, FACTORS, isSamePair } from "../data/factors.js";
import { list } from "../data/format.js";
import { ratioOf, routeOf } from "../data/run.js";
import { html, remark } from "../ui/dom.js";
import { figure } from "../ui/figure.js";

/** @import {Change} from "../data/factors.js" */
/** @import {Case, Engine} from "../data/run.js" */
/** @import {Factor, Ratio} from "../data/types.js" */

const STYLE = { ...RELATIVE, diverging: true };

/** @param {Factor[]} changes */
const named = (changes) => list(changes.map((factor) => FACTORS[factor]));

/** @param {Case | undefined} subject */
const reading = (subject) =>
  `${subject ? "" : ` ${MEANS}.`} Left of the line is faster.${WHISKERS}`;

/** @type {(label: string, change: Change, time: Ratio | string) => import("../charts/bars.js").Bar} */
const changeBar = (label, { from, to }, time) => ({
  ...ratioBar({ label, colour: to.colour }, time),
  pair: { baseline: from.name, engine: to.name },
});

/** @param {Change[]} pairs */
const separations = (pairs) =>
  pairs.flatMap(({ from, to, changes, command }) =>
    command
      ? html(
          "div",
          { class: "separation" },
          remark(
            `${from.name} and ${to.name} differ in the ${named(changes)} at once. This measures each change alone:`,
          ),
          html("pre", {}, command),
        )
      : [],
  );

/**
 * The whole distance between two engines, as a product of the changes between them.
 * @type {(from: Engine, to: Engine, subject?: Case) => Node[]}
 */
export function distance(from, to, subject) {
  const route = routeOf(from, to);
  const whole = ratioOf("time", subject, to, from);
  if (route.changes.length < 2 || typeof whole === "string") return [];

  const legs = changesBetween(from, to);
  const { coverage, partial } = whole;
  const bars = legs.map((leg) => {
    const time = subject
      ? ratioOf("time", subject, leg.to, leg.from)
      : { .../** @type {Ratio} */ (leg.time), coverage, partial };
    return changeBar(named(leg.changes), leg, time);
  });
  if (legs.length > 1) {
    const rest = bars.reduce((left, { value }) => left / (value ?? 1), whole.value);
    bars.push(
      ratioBar({ label: "noise", colour: "var(--faint)" }, { value: rest, coverage, partial }),
      ratioBar({ label: "in all", colour: "var(--part-0)" }, whole),
    );
  }
  const path = list(legs.slice(1).map((leg) => leg.from.name));
  const product =
    legs.length > 1
      ? `By way of ${path}. The effects multiply, and another order could divide the whole differently. Noise is what the separate estimates leave over.`
      : "This run cannot tell the changes apart, so this is their combined effect.";
  return [
    figure({
      name: "distance",
      title: `From ${from.name} to ${to.name}`,
      caption: `${product}${reading(subject)}`,
      notes: gapNotes([whole]),
      subjects: subjectsOf(subject),
      about: { baseline: from.name, engine: to.name },
      ...barPanels([{ title: "Time", bars }], STYLE),
    }),
    ...separations(legs),
  ];
}

/** @param {Change} pair */
function panelTitle({ changes }) {
  if (changes.length !== 1) return changes.length === 0 ? "No change" : "Several changes at once";
  return named(changes).replace(/./, (first) => first.toUpperCase());
}

/** @param {Change} pair */
function pairLabel({ from, to, changes: [factor, ...more] }) {
  const settings = {
    ...to,
    machine: to.name,
    compiler: to.name,
    tos: to.stack_caching ?? "no tos",
    values: to.value_model ?? "plain",
  };
  return `${from.name} → ${factor && more.length === 0 ? settings[factor] : to.name}`;
}

/** @type {(current: import("../ui/selection.js").Selection, rival: Engine, subject?: Case) => Node[]} */
export function effects({ baseline, shown }, rival, subject) {
  const pairs = experiments(shown, baseline);
  if (pairs.every(({ changes }) => changes.join() === "machine")) return [];

  /** @param {Change} pair */
  const timeOf = ({ from, to }) => ratioOf("time", subject, to, from);
  const panels = groups(pairs, panelTitle).map(([title, alike]) => ({
    title,
    bars: alike.map((pair) => changeBar(pairLabel(pair), pair, timeOf(pair))),
  }));
  const explained = changesBetween(baseline, rival);
  return [
    figure({
      name: "effects",
      title: "One change at a time",
      caption: `Each bar is the time after a change, over the time before it.${reading(subject)}`,
      notes: gapNotes(pairs.map(timeOf)),
      subjects: subjectsOf(subject),
      ...barPanels(panels, STYLE),
    }),
    ...separations(pairs.filter((pair) => !explained.some((leg) => isSamePair(leg, pair)))),
  ];
}
