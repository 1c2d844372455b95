// History: any two runs, what is left out and why, and edits to an ISA.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bench, exported, failCell, folder, report, sql, tinyWorkload, vmduel } from "./runs.js";
import {
  assertShows,
  bars,
  click,
  labelled,
  open,
  rows,
  saved,
  select,
  text,
  texts,
  tour,
} from "./support.js";

const first = tinyWorkload("first");
const second = tinyWorkload("second", "", "another");
const ENGINES = ["--on", "s8,r32"];

const history = (context, db, options) => open(context, report(db), "view=history", options);
const compared = (db, ...runs) =>
  JSON.parse(vmduel(["compare", "--db", db, "--format", "json", ...runs]));
const sentences = (page, label) => texts(page, `${labelled(label)} li`);

/** The runs in which the trend has a point for this engine. */
const plotted = async (page, engine) =>
  (await saved(page, "trend", "CSV")).filter((row) => row.engine === engine).map((row) => row.run);

test("any two runs are compared, in the command line's words", async (context) => {
  for (const note of ["before", "between", "after"])
    bench("past.db", [first, second, ...ENGINES, "--note", note]);
  sql(
    "past.db",
    `UPDATE trials SET time_ns = 10000 + round;
     UPDATE trials SET time_ns = 3 * time_ns WHERE run = 2 AND engine_id = 1`,
  );
  const page = await history(context, "past.db");
  const notes = Object.values(await rows(page, "Runs")).map((row) => row.Note);
  assert.deepEqual(notes, ["before", "between", "after"]);
  assert.deepEqual(await sentences(page, "What moved"), compared("past.db", "2", "3").findings);

  await select(page, "Later run", "Run 2: between");
  const { findings, cells } = compared("past.db", "1", "2");
  assert.deepEqual(await sentences(page, "What moved"), findings);
  assert.match(findings[0], /2 of 4 cells moved beyond noise.*Slower: first\/only on r32/);
  const shown = await bars(page, "change", "first/only");
  for (const cell of cells.slice(0, 2)) assertShows(shown[cell.engine], cell.time.ratio.value);
  assertShows((await bars(page, "change", "Geometric mean")).r32, 3);

  await select(page, "Later run", "Run 3: after");
  await select(page, "Earlier run", "Run 1: before");
  assert.match((await sentences(page, "What moved"))[0], /0 of 4 cells moved beyond noise/);

  const trend = (await saved(page, "trend", "CSV")).filter((row) => row.engine === "r32");
  assert.deepEqual(
    trend.slice(0, 3).map((row) => Number(row.time_ns)),
    ["1", "2", "3"].map((id) => exported("past.db", id).results[1].time_ns),
  );
});

test("a run on another input or processor is left out, and said to be", async (context) => {
  writeFileSync(join(folder, "cat.vmc"), "fn main() { while (read() < 256) write(46); }");
  writeFileSync(join(folder, "large"), "x".repeat(30_000));
  writeFileSync(join(folder, "small"), "x".repeat(1000));
  for (const input of ["large", "small", "small"])
    bench("inputs.db", ["cat.vmc", "--input", input, ...ENGINES]);
  sql("inputs.db", "UPDATE hosts SET processor = 'Abacus' WHERE run = 2");
  const page = await history(context, "inputs.db");
  assert.deepEqual(await plotted(page, "r32"), ["3"]);
  assert.match(await text(page, "main"), /Run 1 is left out for all 2 cells: another input/);
  assert.match(await text(page, "main"), /Run 2 is left out for all 2 cells: another processor/);
  assert.match((await sentences(page, "Not compared"))[0], /of time .* another processor/);
  assert.deepEqual(await texts(page, '[data-name="change"]'), []);

  await click(page, "Steps");
  assert.deepEqual(await plotted(page, "r32"), ["2", "3"]);
  await select(page, "Earlier run", "Run 1");
  assert.match((await sentences(page, "Not compared"))[0], /steps and time .* another input/);
  await click(page, "Code size");
  assert.deepEqual(await plotted(page, "r32"), ["1", "2", "3"]);
});

test("a failure is named, and the good run stays in the trend", async (context) => {
  for (let run = 1; run <= 2; run++) bench("failed.db", [first, second, ...ENGINES]);
  failCell("failed.db", "first", "r32");
  let page = await history(context, "failed.db");
  assert.deepEqual(await sentences(page, "Not compared"), [
    "No comparison for first/only on r32: failed in run 2 (crash: killed by signal 11).",
  ]);
  assert.equal((await bars(page, "change", "first/only")).r32, "failed in run 2");
  assert.match((await bars(page, "change", "Geometric mean")).r32, /\(1 of 2 cases\)$/);
  assert.equal((await rows(page, "Runs"))[2].State, "1 cell failed");

  sql("failed.db", "UPDATE cells SET status = 'time-out', output_hash = NULL WHERE run = 2");
  page = await history(context, "failed.db");
  assert.match((await sentences(page, "Not compared"))[0], /all 4 cells: failed .*time-out/);
  assert.deepEqual(await plotted(page, "s8"), ["1", "1"]);
});

test("an edit to an ISA is shown as rows, and fits a phone", async (context) => {
  const describe = (edits) => writeFileSync(join(folder, "my.isa"), `isa lean from r32\n${edits}`);
  describe("TWICE d:reg a:reg d = a + a\nSTEP d:reg d = d + 2\n");
  bench("edit.db", [first, "--on", "my.isa:nofuse"]);
  describe("STEP d:reg d = d + 3\nXORMUL d:reg a:reg b:reg c:reg d = (a ^ b) * c\n");
  bench("edit.db", [first, "--on", "./my.isa:nofuse"]);
  const page = await history(context, "edit.db", { width: 390 });
  const table = await rows(page, "The edit to the ISA of lean:nofuse");
  assert.deepEqual(
    Object.values(table).map((row) => Object.values(row)),
    [
      ["STEP", "row changed", "d:reg  d = d + 2", "d:reg  d = d + 3"],
      ["XORMUL", "row added", "–", "d:reg a:reg b:reg c:reg  d = (a ^ b) * c"],
      ["TWICE", "row removed", "d:reg a:reg  d = a + a", "–"],
    ],
  );
  assert.ok(
    (await sentences(page, "What moved")).includes(
      "The ISA of lean:nofuse differs: 1 row added, 1 row removed and 1 row changed.",
    ),
  );

  // Every table keeps its first column in sight, however far it is scrolled.
  const hidden = await page.$$eval("main .table", (tables) =>
    tables.filter((scroller) => {
      scroller.scrollLeft = scroller.scrollWidth;
      const { left, right } = scroller.querySelector("tbody th").getBoundingClientRect();
      return left < 0 || right > innerWidth;
    }),
  );
  assert.equal(hidden.length, 0);
  await tour(page);
});
