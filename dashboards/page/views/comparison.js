// Each metric by workload, size against speed, and the samples.

import { absoluteBar, barPanels, ratioBar, RELATIVE } from "../charts/ratios.js";
import { scatter } from "../charts/scatter.js";
import { absenceNotes, gapNotes, MEANS, WHISKERS } from "../data/coverage.js";
import { times } from "../data/format.js";
import { isRecorded, METRICS, RANKED } from "../data/metrics.js";
import { cases, hostOf, isTimed, ratioOf, run } from "../data/run.js";
import { counterpart, isPublished, STUDY, studyMean, studyRatio } from "../data/study.js";
import { chosen, chosenFrom } from "../ui/address.js";
import { menu, segments, toggle, toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { baselineMenu, engineChips, selection } from "../ui/selection.js";
import { samplesFigure } from "./samples.js";

/** @import {Metric} from "../data/metrics.js" */
/** @import {Bar} from "../charts/bars.js" */
/** @import {Selection} from "../ui/selection.js" */

const SCALES = [
  { key: "relative", label: "Relative" },
  { key: "absolute", label: "Absolute" },
];

/** @param {Metric} metric */
const whiskers = (metric) => (metric.key.startsWith("time") ? WHISKERS : "");

/** @type {(metric: Metric, current: Selection) => string} */
function whyNoStudy(metric, { baseline, shown }) {
  if (metric === METRICS.ittage || metric === METRICS.btb)
    return "measured its mispredictions, so they are not laid over a model.";
  if (!isPublished(metric.key)) return "published no such ratios.";
  if (!counterpart(baseline)) return "has no machine like the baseline.";
  if (new Set(shown.flatMap((engine) => counterpart(engine) ?? [])).size < 2)
    return "gives ratios between its machines, and only one of them is shown here.";
  return "has none of these workloads.";
}

/** @type {(bar: Bar, published: number | undefined) => Bar} */
function withPublished(bar, published) {
  if (!published) return bar;
  const marker = { value: published, title: `${bar.label} in ${STUDY}: ${times(published)}` };
  return { ...bar, marker, text: `${bar.text} ◇ ${times(published)}` };
}

/** @type {(metric: Metric, current: Selection) => Node} */
function relativeFigure(metric, current) {
  const { key } = metric;
  const { baseline, shown } = current;
  const withStudy = chosen("study") !== null;
  const panels = cases.map((subject) => ({
    title: subject.label,
    bars: shown.map((engine) =>
      withPublished(
        ratioBar(engine, ratioOf(key, subject, engine, baseline)),
        withStudy ? studyRatio(key, subject, engine, baseline) : undefined,
      ),
    ),
  }));
  const means = shown.map((engine) => ratioOf(key, undefined, engine, baseline));
  const meanBars = shown.map((engine, index) => {
    const covered = cases.filter(
      (subject) => typeof ratioOf(key, subject, engine, baseline) !== "string",
    );
    const published = withStudy ? studyMean(key, covered, engine, baseline) : undefined;
    return withPublished(ratioBar(engine, means[index]), published);
  });
  const title = run.covers ? "Geometric mean, all groups" : "Geometric mean";
  if (cases.length > 1) panels.unshift({ title, bars: meanBars });
  const isDrawn = panels.some(({ bars }) => bars.some((bar) => bar.marker));
  const study = isDrawn
    ? ` Diamonds are the ratios published in ${STUDY}; its programs and its processor differ from these.`
    : ` ${STUDY} ${whyNoStudy(metric, current)}`;
  return figure({
    name: `${key}-relative`,
    title: `${metric.label}, relative to ${baseline.name}`,
    caption: `Shorter is better; ${metric.about}.${whiskers(metric)}${withStudy ? study : ""}`,
    notes: gapNotes(means),
    subjects: cases,
    about: { baseline: baseline.name },
    ...barPanels(panels, {
      ...RELATIVE,
      keys: isDrawn ? [{ shape: "diamond", label: STUDY }] : [],
      axis: isDrawn ? (value) => `${value}×` : undefined,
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
    subjects: cases,
    ...barPanels(panels, {}),
  });
}

/**
 * A place in the plane is a comparison with every other point, so a partial mean has none.
 * @param {Selection} current
 */
function sizeAgainstSpeed({ baseline, shown }) {
  const title = isTimed ? "Size against speed" : "Size against steps";
  /** @type {import("../charts/scatter.js").Point[]} */
  const points = [];
  /** @type {Parameters<typeof absenceNotes>[0]} */
  const absent = [];
  for (const engine of shown) {
    const size = ratioOf("code_bytes", undefined, engine, baseline);
    const cost = ratioOf(RANKED.key, undefined, engine, baseline);
    if (typeof size === "string" || typeof cost === "string") {
      absent.push({ engine, reason: String(typeof cost === "string" ? cost : size) });
    } else if (cost.partial) {
      absent.push({ engine, reason: `the means cover ${cost.coverage}` });
    } else {
      const label = cost.coverage ? `${engine.label} (${cost.coverage})` : engine.label;
      points.push({
        label,
        colour: engine.colour,
        x: size.value,
        y: cost.value,
        low: cost.low,
        high: cost.high,
      });
    }
  }
  const means = shown.map((engine) => ratioOf(RANKED.key, undefined, engine, baseline));
  const notes = [...absenceNotes(absent), ...gapNotes(means)];
  if (shown.filter((engine) => engine.isa).length < 2) return null;
  if (points.length < 2) return remark([`${title} needs two engines.`, ...notes].join(" "));
  return figure({
    name: isTimed ? "size-against-speed" : "size-against-steps",
    title,
    caption: `${MEANS}, relative to ${baseline.name}. Lower left is better.${WHISKERS}`,
    notes,
    subjects: cases,
    about: { baseline: baseline.name },
    data: points.map(({ label, x, y, low, high }) => ({
      engine: label,
      code_size: x,
      [RANKED.key]: y,
      low,
      high,
    })),
    draw: (width) => scatter(points, width, { x: "Code size", y: RANKED.label }),
  });
}

export function comparisonView() {
  const current = selection();
  const metrics = Object.values(METRICS).filter(
    (metric) => metric === RANKED || isRecorded(metric),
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
    isTimed &&
      section(
        "Samples",
        toolbar(menu("Workload", "case", cases, subject, { line: null })),
        samplesFigure(subject, current.shown),
      ),
  ];
}
