// Every timed execution behind one case's times.

import * as Plot from "@observablehq/plot";
import { namedRows } from "../charts/bars.js";
import { legend, plot, stack } from "../charts/layout.js";
import { duration, tickDuration } from "../data/format.js";
import { resultOf } from "../data/run.js";
import { figure } from "../ui/figure.js";

/** @import {Case, Engine} from "../data/run.js" */

const AXIS_HEIGHT = 26;

/** @type {import("../charts/layout.js").Key[]} */
const KEYS = [
  { shape: "tick", colour: "var(--faint)", label: "an execution" },
  { shape: "ring", label: "a trial's median" },
  { shape: "diamond", label: "the median of the trials" },
];

/**
 * @param {Case} subject
 * @param {Engine[]} shown
 */
export function samplesFigure(subject, shown) {
  const rows = shown.map((engine, y) => ({ y, ...engine, result: resultOf(subject, engine) }));
  const trials = rows.flatMap(({ result, ...row }) =>
    (result?.samples ?? []).map((trial) => ({ ...row, ...trial })),
  );
  const executions = trials.flatMap((trial) =>
    trial.executions.map((time_ns) => ({ ...trial, time_ns })),
  );

  /** @param {number} width */
  function draw(width) {
    const frame = namedRows(
      shown.map(({ label }) => label),
      width,
    );
    const chart = plot({
      ...frame,
      height: frame.height * 1.4 + AXIS_HEIGHT,
      marginBottom: AXIS_HEIGHT,
      marginRight: 24,
      x: {
        zero: true,
        nice: true,
        grid: true,
        label: null,
        ticks: width / 130,
        tickSize: 0,
        tickPadding: 8,
        tickFormat: tickDuration,
      },
      color: { type: "identity" },
      marks: [
        Plot.tickX(executions, {
          x: "time_ns",
          y: "y",
          stroke: "colour",
          strokeOpacity: 0.45,
          inset: 4,
        }),
        Plot.dot(trials, {
          x: "time_ns",
          y: "y",
          stroke: "colour",
          r: 4,
          title: (trial) =>
            `Round ${trial.round}, layout ${trial.layout}: ${duration(trial.time_ns)}`,
        }),
        Plot.dot(rows, {
          x: (row) => row.result?.time_ns,
          y: "y",
          symbol: "diamond2",
          r: 4,
          fill: "var(--paper)",
          stroke: "currentColor",
          strokeWidth: 1.2,
        }),
      ],
    });
    return stack(width, [legend(width, KEYS), chart]);
  }
  return figure({
    name: "samples",
    title: `The samples behind ${subject.label}`,
    caption: "Each trial is a fresh process, and trials rotate through the VM's code layouts.",
    data: executions.map(({ name, round, layout, time_ns }) => ({
      engine: name,
      round,
      layout,
      time_ns,
    })),
    draw,
  });
}
