// Every timed execution behind one case's times.

import * as Plot from "@observablehq/plot";
import { DIAMOND, namedRows } from "../charts/bars.js";
import { legend, plot, stack } from "../charts/layout.js";
import { widest } from "../charts/text.js";
import { absenceNotes } from "../data/coverage.js";
import { duration, tickDuration } from "../data/format.js";
import { ratioOf, resultOf } from "../data/run.js";
import { figure } from "../ui/figure.js";

/** @import {Case, Engine} from "../data/run.js" */

const ROW_HEIGHT = 32;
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
  const absent = shown.flatMap((engine) => {
    const reason = ratioOf("time", subject, engine, engine);
    return typeof reason === "string" ? { engine, reason } : [];
  });
  const timed = shown.filter((engine) => absent.every((other) => other.engine !== engine));
  const rows = timed.map((engine, y) => ({ y, ...engine, result: resultOf(subject, engine) }));
  const trials = rows.flatMap(({ result, ...row }) =>
    (result?.samples ?? []).map((trial) => ({ ...row, ...trial })),
  );
  const executions = trials.flatMap((trial) =>
    trial.executions.map((time_ns) => ({ ...trial, time_ns })),
  );

  /** @param {number} width */
  function draw(width) {
    const labels = timed.map(({ label }) => label);
    const room = Math.min(widest(labels), width * 0.4);
    const chart = plot({
      width,
      height: labels.length * ROW_HEIGHT + AXIS_HEIGHT,
      y: namedRows(labels, room),
      marginTop: 0,
      marginLeft: room + 12,
      marginBottom: AXIS_HEIGHT,
      marginRight: 24,
      x: {
        inset: 12,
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
          ...DIAMOND,
        }),
      ],
    });
    return stack(width, [legend(width, KEYS), chart]);
  }
  return figure({
    name: "samples",
    title: "Every timed execution",
    subjects: [subject],
    notes: absenceNotes(absent),
    caption: "Each trial is a fresh process, on one of the VM's code layouts.",
    data: executions.map(({ name, round, layout, time_ns }) => ({
      engine: name,
      round,
      layout,
      time_ns,
    })),
    draw,
  });
}
