// The report of the default machines and workloads, against `vmduel export`.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { least, sum } from "d3";
import { bench, exported, report } from "./runs.js";
import {
  assertShows,
  back,
  bars,
  click,
  figure,
  labelled,
  open,
  saved,
  select,
  text,
  texts,
  tour,
} from "./support.js";
import { settled } from "../tools/browser.js";

const DB = "default.db";
bench(DB, []);
const path = report(DB);
const { run, results } = exported(DB, "--samples");

const isAlone = (workload) => run.cases.filter((one) => one.workload === workload).length === 1;
const labelOf = (cell) =>
  isAlone(cell.workload) ? cell.workload : `${cell.workload}/${cell.case}`;
const cellOf = (workload, engine) =>
  results.find((cell) => cell.workload === workload && cell.engine === engine);
const isMeasured = results.some((cell) => cell.branch_misses !== null);

test("the file is under 3 MB and carries its libraries' licences", async (context) => {
  assert.ok(statSync(path).size < 3e6);
  const page = await open(context, path);
  assert.match(await text(page, "footer"), /@observablehq\/plot.*Permission to use/s);
});

test("the verdict names the fastest engine, its margin and its scope", async (context) => {
  const page = await open(context, path);
  const [, winner, margin, rival] = (await text(page, "h1")).match(
    /(\w+) (?:is fastest: it runs|runs|ran) (\S+) as fast as (\w+)/,
  );
  assert.equal(winner, least(run.summary, (mean) => mean.time.value).engine);
  const { summary } = exported(DB, "--baseline", winner).run;
  assertShows(margin, summary.find((mean) => mean.engine === rival).time.value);
  const scope = `these 6 programs, on ${run.hosts[0].processor}, with untagged values`;
  assert.ok((await text(page, ".scope")).includes(scope));
  assert.deepEqual(await texts(page, ".doubts li"), run.doubts);
  assert.equal(await text(page, "#command"), run.command);
});

test("the four means are the exported ones, and a model is called a model", async (context) => {
  const page = await open(context, path);
  const misses = isMeasured
    ? { "Measured mispredictions": "branch_misses" }
    : { "Modelled mispredictions (ittage)": "ittage" };
  const rows = await saved(page, "means", "CSV");
  for (const [panel, key] of Object.entries({
    Time: "time",
    Steps: "steps",
    "Code size": "code_bytes",
    ...misses,
  })) {
    const shown = await bars(page, "means", panel);
    for (const { engine, [key]: mean } of run.summary) {
      assertShows(shown[engine], mean.value);
      const row = rows.find((one) => one.panel === panel && one.bar === engine);
      assert.deepEqual(
        [row.low, row.across_high],
        [`${mean.low ?? ""}`, `${mean.across?.high ?? ""}`],
      );
    }
  }
});

test("another baseline gives what export gives for it", async (context) => {
  const page = await open(context, path, "view=comparison");
  await select(page, "Baseline", "r16");
  for (const cell of exported(DB, "--baseline", "r16").results)
    assertShows((await bars(page, "time-relative", labelOf(cell)))[cell.engine], cell.ratio.value);
});

test("--baseline sets the one that the page opens with", async (context) => {
  const page = await open(context, report(DB, "--baseline", "r32"));
  assert.equal((await bars(page, "means", "Steps")).r32, "1.00×");
});

test("absolute figures are the exported ones", async (context) => {
  const page = await open(context, path, "view=comparison");
  await click(page, "Absolute");
  const metrics = [
    ["Time", "time", (cell) => cell.time_ns],
    ["Steps", "steps", (cell) => cell.steps],
    ["Code size", "code_bytes", (cell) => cell.code_bytes],
    ["Modelled mispredictions (btb)", "btb", (cell) => cell.modelled_misses.btb],
  ];
  for (const [label, key, value] of metrics) {
    await select(page, "Metric", label);
    for (const cell of results.filter(({ workload }) => workload === "maze"))
      assertShows((await bars(page, `${key}-absolute`, labelOf(cell)))[cell.engine], value(cell));
  }
});

test("the samples are the exported ones", async (context) => {
  const page = await open(context, path, "view=comparison");
  await select(page, "Workload", labelOf(cellOf("maze", "r32")));
  const rows = (await saved(page, "samples", "CSV")).filter((row) => row.engine === "r32");
  assert.deepEqual(
    rows.map((row) => Number(row.time_ns)),
    cellOf("maze", "r32").samples.flatMap((trial) => trial.executions),
  );
});

test("the study's ratios are credited, rebased, and kept off the models", async (context) => {
  const page = await open(context, path, "view=comparison&metric=steps&baseline=s16");
  await click(page, "Lay the study's ratios over ours");
  assert.match(
    await text(page, "figcaption"),
    /VM Showdown: Redux.*programs and its processor differ/,
  );
  const rows = await saved(page, "steps-relative", "CSV");
  const { published } = rows.find((row) => row.panel.startsWith("maze") && row.bar === "r32");
  assert.ok(Math.abs(published - 0.353 / 0.6013) < 1e-9);
  const maze = `${figure("steps-relative")} ${labelled(labelOf(cellOf("maze", "r32")))}`;
  assert.match(await text(page, maze), /◇ 0\.59×/);
  assert.ok((await texts(page, `${maze} title`)).includes("r32 in “VM Showdown: Redux”: 0.59×"));
  assert.ok((await texts(page, `${maze} ${labelled("x-axis tick label")} text`)).includes("0×"));
  await select(page, "Metric", "Modelled mispredictions (ittage)");
  assert.match(await text(page, "figcaption"), /not laid over a model/);
  assert.ok(!(await saved(page, "ittage-relative", "CSV")).columns.includes("published"));
});

test("the address restores the view, and Back undoes a choice", async (context) => {
  const page = await open(context, path);
  await click(page, "Comparison");
  await select(page, "Metric", "Steps");
  await click(page, "s16");
  const copy = await open(context, path, await page.evaluate(() => location.hash.slice(1)));
  assert.deepEqual(Object.keys(await bars(copy, "steps-relative", "Geometric mean")), [
    "s8",
    "r16",
    "r32",
  ]);
  await page.bringToFront();
  await back(page);
  assert.ok("s16" in (await bars(page, "steps-relative", "Geometric mean")));
});

test("a damaged address falls back to the defaults", async (context) => {
  const page = await open(
    context,
    path,
    "view=comparison&baseline=x&metric=x&hide=x.0&case=%ZZ&theme=x",
  );
  assert.equal(Object.keys(await bars(page, "time-relative", "Geometric mean")).length, 4);
});

test("the controls work from the keyboard and keep the focus", async (context) => {
  const page = await open(context, path, "view=comparison");
  await page.focus("#metric");
  for (const key of ["ArrowDown", "ArrowDown", "Tab", "ArrowRight"]) {
    await page.keyboard.press(key);
    await settled(page);
  }
  assert.equal(await page.$eval("figure", (node) => node.dataset.name), "code_bytes-absolute");
});

test("the reasons are the exported counts", async (context) => {
  const page = await open(context, path, "view=why");
  const costs = await bars(page, "steps-and-cost", "Time per step");
  for (const mean of run.summary) assertShows(costs[mean.engine], mean.time_per_step.value);

  const cell = cellOf("pbkdf2", "r32");
  await select(page, "Workload", labelOf(cell));
  const rowsOf = async (name) =>
    (await saved(page, name, "CSV")).filter((row) => row.engine === "r32");
  const counts = (rows, key) =>
    Object.fromEntries(
      rows.filter((row) => row[key] > 0).map((row) => [row.row, Number(row[key])]),
    );
  const opcodes = await rowsOf("opcodes");
  assert.deepEqual(counts(opcodes, "executions"), cell.opcodes);
  assert.deepEqual(counts(await rowsOf("fusions"), "dispatches_saved"), cell.fusions);
  const [{ work, movement, control }] = await rowsOf("roles");
  assert.deepEqual({ work: +work, movement: +movement, control: +control }, cell.steps_by_role);
  const idle = await texts(page, ".idle:last-of-type code");
  assert.deepEqual(
    idle,
    opcodes.map(({ row }) => row).filter((row) => !(row in cell.opcodes)),
  );
});

test("choosing a line lights its instructions in every machine", async (context) => {
  const page = await open(context, path, "view=workloads");
  await page.click("#source ::-p-text('write(')");
  await select(page, "Baseline", "s16");
  await click(page, "Meaning");
  assert.match(await text(page, "#source [aria-selected=true]"), /write\(/);
  for (const machine of [0, 1, 2, 3])
    assert.match((await texts(page, `#code-${machine} [aria-selected=true]`)).join(), /write/);

  const before = await text(page, "#source [aria-selected=true] .place");
  await page.focus("#source");
  await page.keyboard.press("ArrowUp");
  assert.equal(await text(page, "#source [aria-selected=true] .place"), `${before - 1}`);
});

test("a long listing holds few rows, and reaches its end", async (context) => {
  const page = await open(context, path, "view=workloads");
  const cell = cellOf("ratsnest", "r32");
  await click(page, labelOf(cell));
  await page.focus("#code-3");
  await page.keyboard.press("End");
  const ids = await page.$$eval("#code-3 [role=option]", (rows) => rows.map(({ id }) => id));
  assert.ok(ids.length < 100);
  const full = exported(DB, "--full");
  const blob = full.blobs[full.results[results.indexOf(cell)].listing];
  const { forms, functions } = JSON.parse(gunzipSync(Buffer.from(blob, "base64")));
  assert.equal(ids.at(-1), `code-3-${forms.length + functions.length - 1}`);
});

test("a tree has every node, and names them where there is room", async (context) => {
  const page = await open(context, path, "view=workloads");
  await click(page, labelOf(cellOf("ratsnest", "r32")));
  const nodes = await saved(page, "picture", "CSV");
  assert.equal((await texts(page, `${figure("picture")} circle`)).length, nodes.length);
  const names = await texts(page, `${figure("picture")} ${labelled("text")} text`);
  assert.equal(names[0], nodes[0].label);
  assert.ok(names.length > 20 && names.length < nodes.length);
});

test("the maze's path crosses no wall", async (context) => {
  const page = await open(context, path, "view=workloads");
  await click(page, labelOf(cellOf("maze", "r32")));
  const [length, crossings] = await page.$eval(`${figure("picture")} .chart svg`, (chart) => {
    const [walls, walk] = chart.querySelectorAll("path");
    const steps = Array.from({ length: Math.min(walk.getTotalLength(), 300) }, (_, step) =>
      walk.getPointAtLength(step),
    );
    return [steps.length, steps.filter((point) => walls.isPointInStroke(point)).length];
  });
  assert.ok(length > 10);
  assert.equal(crossings, 0);
});

test("the reference lists every row of an instruction set", async (context) => {
  const page = await open(context, path, "view=machines");
  await click(page, "r16");
  const { rows } = exported(DB, "--full").isas[run.engines[2].description];
  assert.deepEqual(
    await texts(page, "tbody th"),
    rows.map((row) => row.name),
  );
  const shares = await texts(page, "tbody td:first-of-type");
  assert.ok(Math.abs(sum(shares, (share) => parseFloat(share)) - 100) < 5);
});

test("a saved chart stands alone, in light colours whatever the theme", async (context) => {
  const page = await open(context, path, "", { dark: true });
  const file = await saved(page, "means", "SVG");
  assert.doesNotMatch(file, /var\(/);
  const [title, background, rectangles] = await page.evaluate((markup) => {
    const root = new DOMParser().parseFromString(markup, "image/svg+xml");
    const rects = root.querySelectorAll("rect");
    return [root.querySelector("text").textContent, rects[0].getAttribute("fill"), rects.length];
  }, file);
  assert.deepEqual(
    [title, background, rectangles],
    ["Geometric means, relative to s8", "rgb(255, 255, 255)", 17],
  );
});

test("the theme follows the system and the button", async (context) => {
  const page = await open(context, path, "", { dark: true });
  const isLight = () =>
    page.evaluate(
      () => getComputedStyle(document.documentElement).backgroundColor === "rgb(255, 255, 255)",
    );
  assert.equal(await isLight(), false);
  await click(page, "Light");
  assert.equal(await isLight(), true);
});

for (const width of [1280, 360])
  test(`every view draws ${width} pixels wide`, async (context) => {
    const page = await open(context, path, "", { width });
    assert.equal(Object.keys(await tour(page)).length, 7);
  });
