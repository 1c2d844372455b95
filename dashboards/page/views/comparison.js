// Each metric by workload, size against speed, and the samples.

import { absoluteBar, barPanels, meanBar, RELATIVE, relativeBar } from "../charts/ratios.js";
import { scatter } from "../charts/scatter.js";
import { isRecorded, METRICS, ratioOf } from "../data/metrics.js";
import { cases, hostOf, meanOf, run } from "../data/run.js";
import { counterpart, STUDY, studyMean, studyRatio } from "../data/study.js";
import { chosen, chosenFrom } from "../ui/address.js";
import { menu, segments, toggle, toolbar } from "../ui/controls.js";
import { html, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, engineChips, selection } from "../ui/selection.js";
import { samplesFigure } from "./samples.js";

/** @import {Metric} from "../data/metrics.js" */
/** @import {Selection} from "../ui/selection.js" */

const SCALES = [
  { key: "relative", label: "Relative" },
  { key: "absolute", label: "Absolute" },
];

/** @param {Metric} metric */
const whiskers = (metric) => (metric.key.startsWith("time") ? " Whiskers are 95% intervals." : "");

/** @type {(metric: Metric, current: Selection, isDrawn: boolean) => string} */
function studyCaption(metric, { baseline }, isDrawn) {
  if (isDrawn)
    return ` Diamonds are the ratios published in ${STUDY}; its programs and its processor differ from these.`;
  if (!counterpart(baseline)) return ` ${STUDY} has no machine like the baseline.`;
  if (metric === METRICS.ittage || metric === METRICS.btb)
    return ` ${STUDY} measured its mispredictions, so they are not laid over a model.`;
  return ` ${STUDY} published no such ratios.`;
}

/** @type {(metric: Metric, current: Selection) => Node} */
function relativeFigure(metric, current) {
  const { baseline, shown } = current;
  const withStudy = chosen("study") !== null;
  const panels = cases.map((subject) => ({
    title: subject.label,
    bars: shown.map((engine) => ({
      ...relativeBar(metric, subject, engine, baseline),
      marker: withStudy ? studyRatio(metric.key, subject, engine, baseline) : undefined,
    })),
  }));
  const means = shown.map((engine) => {
    const covered = cases.filter((subject) => ratioOf(metric, subject, engine, baseline));
    const marker = withStudy ? studyMean(metric.key, covered, engine, baseline) : undefined;
    return { ...meanBar(metric, engine, baseline), marker };
  });
  if (cases.length > 1) panels.unshift({ title: "Geometric mean", bars: means });
  const isDrawn = panels.some(({ bars }) => bars.some((bar) => bar.marker));
  const study = withStudy ? studyCaption(metric, current, isDrawn) : "";
  return figure({
    name: `${metric.key}-relative`,
    title: `${metric.label}, relative to ${baseline.name}`,
    caption: `Shorter is better; ${metric.about}.${whiskers(metric)}${study}`,
    ...barPanels(panels, {
      ...RELATIVE,
      keys: isDrawn ? [{ shape: "diamond", label: STUDY }] : [],
    }),
  });
}

/** @type {(metric: Metric, current: Selection) => Node} */
function absoluteFigure(metric, { shown }) {
  const panels = cases.map((subject) => {
    const host = run.hosts.length > 1 ? hostOf(subject) : undefined;
    return {
      title: subject.label,
      subtitle: host && `shard ${host.shard}, ${host.name}`,
      bars: shown.map((engine) => absoluteBar(metric, subject, engine)),
    };
  });
  return figure({
    name: `${metric.key}-absolute`,
    title: metric.label,
    caption: `Shorter is better; ${metric.about}. Each workload has its own scale.${whiskers(metric)}`,
    ...barPanels(panels, {}),
  });
}

/** @param {Selection} current */
function sizeAgainstSpeed({ baseline, shown }) {
  const points = shown.flatMap((engine) => {
    const size = meanOf("code_bytes", engine, baseline);
    const time = meanOf("time", engine, baseline);
    if (!size || !time) return [];
    const { label, colour } = engine;
    return {
      label,
      colour,
      x: size.value,
      y: time.value,
      low: time.low ?? time.value,
      high: time.high ?? time.value,
    };
  });
  return (
    points.length > 1 &&
    figure({
      name: "size-against-speed",
      title: "Size against speed",
      caption: `Geometric means relative to ${baseline.name}, with the time's 95% interval. Lower left is better.`,
      data: points.map(({ label, x, y, low, high }) => ({
        engine: label,
        code_size: x,
        time: y,
        low,
        high,
      })),
      draw: (width) => scatter(points, width, { x: "Code size", y: "Time" }),
    })
  );
}

export function comparisonView() {
  const current = selection();
  const metrics = Object.values(METRICS).filter(
    (metric) => metric === METRICS.time || isRecorded(metric),
  );
  const metric = chosenFrom("metric", metrics);
  const scale = chosenFrom("scale", SCALES);
  const isRelative = scale.key === "relative";
  const subject = chosenFrom("case", cases);
  return [
    html("h1", {}, "Comparison"),
    toolbar(
      menu("Metric", "metric", metrics, metric),
      segments("Scale", "scale", SCALES, scale),
      baselineMenu(current),
      engineChips(current),
      isRelative && toggle("Lay the study's ratios over ours", "study"),
    ),
    (isRelative ? relativeFigure : absoluteFigure)(metric, current),
    sizeAgainstSpeed(current),
    section(
      "Samples",
      toolbar(menu("Workload", "case", cases, subject, { line: null })),
      samplesFigure(subject, current.shown),
    ),
  ];
}
