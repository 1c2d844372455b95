// Break-even, against what `vmduel breakeven` prints and stores.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { bench, exported, folder, paste, report, sql, tinyWorkload, vmduel } from "./runs.js";
import { figure, labelled, open, rows, saved, select, text, texts, tour } from "./support.js";

const printed = vmduel(["breakeven", "--db", "even.db", "--nodes", "7,15", "--rows", "1000"]);
const { breakeven } = exported("even.db").run;
const path = report("even.db");

/** A copy of the database, after these statements. */
function edited(db, statements) {
  sql("even.db", `VACUUM INTO '${db}'`);
  sql(db, statements);
  return db;
}

test("the curves are the stored ones, and are the report's only view", async (context) => {
  const page = await open(context, path);
  await select(page, "Expression", "15 nodes");
  const points = breakeven.filter((one) => one.nodes === 15).flatMap((one) => one.points);
  const curves = await saved(page, "breakeven", "CSV");
  assert.deepEqual(
    curves.map((row) => Number(row.total_ns)),
    points.map((point) => point.total_ns),
  );
  assert.deepEqual(Object.keys(await tour(page)), ["Break-even"]);
});

test("the table has the command's names for machines, and its words for gaps", async (context) => {
  const page = await open(context, path);
  const table = await rows(page, "Break-even");
  const rivals = Object.values(table).filter((row) => row.Overtakes !== "–");
  assert.match(rivals.map((row) => row.Evaluator).join(), /^stack \(s\d+\),register \(r\d+\),jit/);
  const gap = (cell) => cell.replace(/\d.*/, "a number");
  for (const row of rivals) {
    const line = printed.split("\n").find((one) => one.startsWith(`${row.Evaluator}  `));
    const [predicted, observed] = line.trim().split(/ {2,}/).slice(-2);
    assert.deepEqual(
      [row["Predicted at"], row["Observed at"]].map(gap),
      [predicted, observed].map(gap),
    );
  }
  assert.equal(table.jit["Observed at"], "not seen");
  assert.equal(table.auto.Preparation, "varies");
});

test("a line that stops early is named where it stops", async (context) => {
  const db = edited(
    "short.db",
    `UPDATE curves SET curve = json_remove(curve, '$.points[#-1]', '$.points[#-1]')
     WHERE json_extract(curve, '$.evaluator') = 'tree'`,
  );
  const page = await open(context, report(db));
  const places = (selector) =>
    page.$$eval(`${figure("breakeven")} ${selector}`, (nodes) =>
      nodes.map((node) => ({ text: node.textContent, x: node.getBoundingClientRect().x })),
    );
  const [dots, names] = [await places("circle"), await places(`${labelled("text")} text`)];
  const ends = names.map((name) => dots.findLast((dot) => dot.text.startsWith(`${name.text}:`)).x);
  assert.ok(Math.max(...ends) - Math.min(...ends) > 100);
  for (const [index, { text: name, x }] of names.entries())
    assert.ok(x > ends[index] && x < ends[index] + 40, name);
});

test("an interrupted run does not show the curves of the run before", async (context) => {
  const db = edited(
    "cut.db",
    `INSERT INTO runs (id, kind, version, command, shards, note)
       SELECT 2, kind, version, command, shards, note FROM runs;
     INSERT INTO hosts (run, shard, uuid, started, seed, name, processor, facts)
       SELECT 2, shard, 'cut', started, seed, name, processor, facts FROM hosts`,
  );
  const page = await open(context, report(db));
  assert.match(await text(page, "main"), /ended before it had measured anything.*is incomplete/s);
  assert.deepEqual(await texts(page, "figure"), []);
});

test("the commands that an empty view gives add curves to the same report", async (context) => {
  bench("later.db", [tinyWorkload("first"), "--on", "s8,r32"]);
  const page = await open(context, report("later.db"), "view=breakeven");
  const views = await texts(page, "#masthead nav a");
  const [measure, write] = (await text(page, "main pre")).split("\n");
  paste(`${measure} --nodes 7 --rows 10\n${write}`, "later.db");

  const whole = await tour(await open(context, join(folder, "report.html")));
  assert.deepEqual(Object.keys(whole), views);
  assert.match(whole["Break-even"], /from run 2.*Total time/s);
});
