// The curves of `bench --sweep`: each metric over the values of one option.

import { grid } from "../charts/layout.js";
import { lineChart } from "../charts/lines.js";
import { widest } from "../charts/text.js";
import { absenceNotes, gapNotes, MEANS, subjectsOf, WHISKERS } from "../data/coverage.js";
import { times } from "../data/format.js";
import { HEADLINE, isRecorded, RANKED } from "../data/metrics.js";
import { cases, colourAt, engineNamed, engines, ratioOf } from "../data/run.js";
import { toolbar } from "../ui/controls.js";
import { section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { chosenScope, scopeMenu } from "../ui/selection.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {MeanKey, Sweep} from "../data/types.js" */

const MOST_TICKS = 9;

/**
 * Values that double are evenly spaced, and so are values that rise by steps.
 * @param {Sweep} sweep
 */
function axisOf({ option, values }) {
  const [first, second] = values;
  const last = values[values.length - 1];
  const isEven = second - first >= (last - first) / (values.length - 1) / 2;
  const place = (/** @type {number} */ value) => (isEven ? value : Math.log2(value + 1));
  const places = values.map(place);
  const stride = Math.ceil(values.length / MOST_TICKS);
  return {
    place,
    label: isEven ? option : `${option}, on a logarithmic scale`,
    ticks: places.filter((_, index) => index % stride === 0),
    domain: [place(first), place(last)],
    format: (/** @type {number} */ x) => String(values[places.indexOf(x)]),
  };
}

/**
 * A partial mean cannot be set against the others, so it is no point of a curve.
 * @type {(key: MeanKey, subject: Case | undefined, name: string, baseline: Engine) => import("../data/types.js").Ratio | string}
 */
function pointOf(key, subject, name, baseline) {
  const ratio = ratioOf(key, subject, engineNamed(name) ?? baseline, baseline);
  return typeof ratio !== "string" && ratio.partial ? `its mean covers ${ratio.coverage}` : ratio;
}

/** @type {(sweep: Sweep, baseline: Engine, subject?: Case) => Node} */
function curves(sweep, baseline, subject) {
  const axis = axisOf(sweep);
  const panels = HEADLINE.filter(isRecorded).map((metric) => ({
    metric,
    series: sweep.curves.map(({ label, points }, index) => ({
      label,
      colour: colourAt(index),
      points: points.flatMap(({ value, engine }) => {
        const ratio = pointOf(metric.key, subject, engine, baseline);
        if (typeof ratio === "string") return [];
        return { value, x: axis.place(value), y: ratio.value, low: ratio.low, high: ratio.high };
      }),
    })),
  }));
  const drawn = panels.map(({ metric, series }) => ({
    title: metric.label,
    draw: (/** @type {number} */ width) =>
      lineChart(series, width, { x: axis, y: { format: times }, height: 200 }),
  }));
  const absent = engines.flatMap((engine) => {
    const reason = pointOf(RANKED.key, subject, engine.name, baseline);
    return typeof reason === "string" ? { engine, reason } : [];
  });
  return figure({
    name: "sweep",
    title: `As ${sweep.option} varies, relative to ${baseline.name}`,
    caption: `${subject ? "" : `${MEANS}. `}Lower is better.${WHISKERS}`,
    notes: [
      ...absenceNotes(absent),
      ...gapNotes(engines.map((engine) => ratioOf(RANKED.key, subject, engine, baseline))),
    ],
    subjects: subjectsOf(subject),
    about: { baseline: baseline.name },
    data: panels.flatMap(({ metric, series }) =>
      series.flatMap(({ label, points }) =>
        points.map(({ value, y, low, high }) => ({
          metric: metric.key,
          engine: label,
          [sweep.option]: value,
          ratio: y,
          low,
          high,
        })),
      ),
    ),
    draw: (width) => grid(width, 340 + widest(sweep.curves.map(({ label }) => label)), drawn),
  });
}

/** @type {(sweep: Sweep, baseline: Engine) => Node} */
export function sweepSection(sweep, baseline) {
  const subject = chosenScope();
  return section(
    "The sweep",
    cases.length > 1 && toolbar(scopeMenu(subject)),
    curves(sweep, baseline, subject),
  );
}
