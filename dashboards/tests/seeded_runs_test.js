// Builds unusual runs from a seed, and holds every view of each to three rules: a mean shows what
// it covers, no engine is left out silently, and a verdict is the command line's.
// VMDUEL_SEED and VMDUEL_RUNS choose other runs, and more of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { range } from "d3";
import { oddRun } from "./odd_runs.js";
import { exported, report, vmduel } from "./runs.js";
import {
  assertShows,
  assertSound,
  bars,
  figure,
  labelled,
  open,
  panels,
  rows,
  saved,
  text,
  texts,
  visit,
} from "./support.js";

const FIRST_SEED = Number(process.env.VMDUEL_SEED ?? 1);
const RUNS = Number(process.env.VMDUEL_RUNS ?? 12);

const KEYS = {
  Time: "time",
  Steps: "steps",
  "Time per step": "time_per_step",
  "Code size": "code_bytes",
  "Measured mispredictions": "branch_misses",
  "Modelled mispredictions (ittage)": "ittage",
};

/** What the command line says of a run, with each engine as the baseline. */
function commandLine(db) {
  const { run, results } = exported(db);
  const engines = run.engines.map(({ name }) => name);
  const documents = new Map(engines.map((name) => [name, exported(db, "--baseline", name)]));

  /** An engine's mean, or the reason why it has none. */
  function mean(key, engine, baseline) {
    const means = documents.get(baseline).run.summary.find((one) => one.engine === engine);
    const isShort =
      run.missing_shards.length > 0 ||
      results.some((cell) => [engine, baseline].includes(cell.engine) && cell.status !== "ok");
    if (means[key] && ["time", "steps"].includes(key))
      assert.equal(means[key].coverage !== null, isShort, `${engine} against ${baseline}`);
    return means[key] ?? means.missing[key];
  }
  return { db, run, engines, documents, mean };
}

const withCoverage = (name, { coverage }) => (coverage ? `${name} (${coverage})` : name);

function assertMean(shown, mean) {
  if (typeof mean === "string") return assert.equal(shown, mean);
  assertShows(shown, mean.value);
  assert.equal(shown, withCoverage(shown.split(" ")[0], mean));
}

async function assertMeanPanel(page, name, panel, { engines, mean }, key, baseline) {
  const shown = await bars(page, name, panel);
  assert.deepEqual(Object.keys(shown), engines);
  for (const engine of engines) assertMean(shown[engine], mean(key, engine, baseline));
}

/** Each of these parts of the page must draw every engine, or say why it does not. */
async function assertAllNamed(page, selector, engines) {
  const parts = await page.$$eval(selector, (nodes) =>
    nodes.map((node) => {
      const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
      const pieces = [];
      while (walker.nextNode())
        if (!walker.currentNode.parentNode.closest(".toolbar, figcaption"))
          pieces.push(walker.currentNode.data);
      return pieces.join(" ");
    }),
  );
  for (const part of parts.filter((one) => !one.includes("No results to draw"))) {
    const words = part.match(/\w+([:#]\w+)*/g);
    for (const engine of engines) assert.ok(words.includes(engine), `no ${engine} in: ${part}`);
  }
}

/** The verdicts in the first table that `export --format markdown` writes. */
function tabledVerdicts(db, baseline) {
  const lines = vmduel(["export", "--db", db, "--format", "markdown", "--baseline", baseline]);
  const [titles, , ...body] = (lines.match(/^\| engine .*\n(\|.*\n)+/m)?.[0] ?? "")
    .split("\n")
    .map((line) => line.split("|").map((cell) => cell.trim().replaceAll("\\", "")));
  return new Map(body.map((cells) => [cells[1], cells[titles.indexOf("verdict")]]));
}

async function checkSummary(page, said, baseline) {
  const { db, engines, documents, mean } = said;
  const { verdict, doubts } = documents.get(baseline).run;
  assert.equal(await text(page, "h1"), verdict.headline);
  assert.ok((await text(page, "main")).includes(verdict.detail ?? ""));
  assert.deepEqual(await texts(page, ".doubts li"), doubts);
  await assertAllNamed(page, labelled("Time by workload"), engines);
  if (engines.length === 1) return;

  for (const panel of await panels(page, "means"))
    await assertMeanPanel(page, "means", panel, said, KEYS[panel], baseline);
  const table = await rows(page, "Mean times");
  const verdicts = tabledVerdicts(db, baseline);
  for (const engine of engines.filter((name) => name !== baseline)) {
    const time = mean("time", engine, baseline);
    assertMean(table[engine].Time, time);
    if (time.verdict) assert.equal(table[engine].Verdict, verdicts.get(engine));
  }
}

async function checkComparison(page, said, baseline) {
  const { run, engines, mean } = said;
  await assertAllNamed(page, "figure", engines);
  if (run.cases.length > 1)
    await assertMeanPanel(page, "time-relative", "Geometric mean", said, "time", baseline);
  const points = await texts(page, `${figure("size-against-speed")} ${labelled("text")} text`);
  for (const point of points) {
    const [engine] = point.split(" ");
    const time = mean("time", engine, baseline);
    assert.equal(point, withCoverage(engine, time));
    assert.ok(!time.partial, `${engine} has a place though it lacks a case`);
  }
}

async function checkWhy(page, said, baseline) {
  const { engines, documents, mean } = said;
  const ofPairs = `${figure("distance")}, ${figure("effects")}`;
  await assertAllNamed(page, `figure:not(${ofPairs}), section:has(.idle)`, engines);
  for (const panel of await panels(page, "steps-and-cost"))
    await assertMeanPanel(page, "steps-and-cost", panel, said, KEYS[panel], baseline);
  for (const name of ["opcodes", "fusions"])
    for (const panel of await panels(page, name)) {
      const [engine] = panel.split(" ");
      assert.equal(panel, withCoverage(engine, mean("steps", engine, engine)));
    }
  if (engines.length === 1) return;

  const rival = await page.$eval("#rival", (menu) => menu.value);
  const fastest = documents.get(baseline).run.verdict.ranking.find((name) => name !== baseline);
  assert.equal(rival, fastest ?? rival);
  const time = mean("time", rival, baseline);
  const lede = await text(page, ".lede");
  assert.equal(lede.match(/\(([a-z ]+)[;)]/)?.[1], time.partial ? undefined : time.verdict, lede);
  assert.ok(lede.includes(time.coverage ?? ""), lede);
  if (await page.$(figure("distance")))
    for (const shown of Object.values(await bars(page, "distance", "Time")))
      assert.equal(shown, withCoverage(shown.split(" ")[0], time));
  if (await page.$(figure("effects"))) {
    const pairs = await saved(page, "effects", "CSV");
    for (const pair of pairs) assertMean(pair.shown, mean("time", pair.engine, pair.baseline));
    const paired = pairs.flatMap((pair) => [pair.baseline, pair.engine]);
    assert.deepEqual(new Set(paired), new Set(engines));
  }
}

async function checkWorkloads(page, { run, engines, documents }) {
  const { results } = documents.get(run.baseline);
  for (const [index, subject] of run.cases.entries()) {
    await visit(page, { view: "workloads", case: `${subject.workload}/${subject.case}` });
    await assertSound(page);
    await assertAllNamed(page, "section:has(.listing)", engines);
    const table = await rows(page, `Figures for ${await text(page, "h1")}`);
    for (const cell of results.slice(index * engines.length, (index + 1) * engines.length)) {
      const outcome = Object.values(table[cell.engine])[1].replace(/^[\d.,×– ]+/, "");
      if (cell.status === "ok" && !cell.ratio) assert.match(outcome, /^baseline (failed|not run)/);
      else assert.equal(outcome, cell.ratio?.verdict ?? cell.status);
    }
  }
}

async function checkMachines(page, { run, mean }) {
  for (const { name, description } of run.engines.filter((engine) => engine.isa)) {
    const alike = run.engines.filter((engine) => engine.description === description);
    if (alike[0].name !== name) continue;
    await visit(page, { view: "machines", machine: name });
    await assertSound(page);
    const counted = (await texts(page, "section:first-of-type thead th")).flatMap(
      (title) => title.match(/^Executed by (.*)/)?.[1] ?? [],
    );
    const remarks = (await texts(page, "main > .remark")).join();
    for (const engine of alike.map((one) => one.name)) {
      const steps = mean("steps", engine, engine);
      assert.ok(counted.includes(withCoverage(engine, steps)) || remarks.includes(engine), engine);
    }
  }
}

async function checkHistory(page, { db, engines }) {
  const { findings, gaps, means } = JSON.parse(
    vmduel(["compare", "1", "2", "--db", db, "--format", "json"]),
  );
  for (const tracked of ["time", "steps"]) {
    await visit(page, { view: "history", tracked });
    await assertSound(page);
    assert.deepEqual(await texts(page, `${labelled("What moved")} li`), findings);
    assert.deepEqual(await texts(page, `${labelled("Not compared")} li`), gaps);
    await assertAllNamed(page, `${figure("change")}, section:has(${figure("trend")})`, engines);
    if (!(await panels(page, "change")).includes("Geometric mean")) continue;
    const shown = await bars(page, "change", "Geometric mean");
    for (const mean of means) assertMean(shown[mean.engine], mean[tracked] ?? "not compared");
  }
}

const WITH_MEANS = { summary: checkSummary, comparison: checkComparison, why: checkWhy };

for (const seed of range(FIRST_SEED, FIRST_SEED + RUNS)) {
  const { oddities, build } = oddRun(seed);
  test(`seed ${seed}: ${oddities.join(", ")}`, async (context) => {
    const { db, printed } = build();
    const said = commandLine(db);
    const page = await open(context, report(db));
    if (printed && said.engines.length > 1) assert.ok(printed.includes(await text(page, "h1")));
    for (const baseline of new Set([said.run.baseline, said.engines.at(-1)]))
      for (const [view, check] of Object.entries(WITH_MEANS)) {
        await visit(page, { view, baseline });
        await assertSound(page);
        await check(page, said, baseline);
      }
    await checkWorkloads(page, said);
    await checkMachines(page, said);
    await checkHistory(page, said);
  });
}
