// What a report may say once cells have failed, or when one trial gives no interval.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, exported, failCell, report, tinyWorkload } from "./runs.js";
import {
  bars,
  click,
  figure,
  labelled,
  notes,
  open,
  rows,
  saved,
  sectionText,
  select,
  text,
  texts,
  tour,
} from "./support.js";

const [first, second] = [tinyWorkload("first"), tinyWorkload("second")];
const wrong = tinyWorkload("wrong", 'expect = function() return "B" end');
const pair = tinyWorkload("pair", "cases = { one = {}, two = {} }");
const divides = tinyWorkload(
  "divides",
  'program = function() return "fn main() { write(65 + 7 / read()); }" end',
);

test("an engine that overflows is not ranked, in the command line's words", async (context) => {
  // The tree engine's frames are far larger than those of bytecode.
  const deep = tinyWorkload(
    "deep",
    `program = function() return [[
       fn sum(n) { return n ? (sum(n - 1) ^ 5) + n : 0; }
       fn main() { write(sum(1500000) == 1 ? 66 : 65); }]] end`,
  );
  const printed = bench("deep.db", [first, deep, "--on", "s8,r32,tree"], 1);
  const page = await open(context, report("deep.db"));
  assert.ok(printed.includes(`\n${await text(page, "h1")}\n`));
  assert.match(await text(page, ".lede"), /tree is not ranked: it failed on deep\/only/);
  assert.equal((await rows(page, "Failed cells"))["deep/only"].Reason, "trap: stack overflow");
  await tour(page);
});

test("no engine gains by failing", async (context) => {
  bench("gain.db", [first, second, "--on", "s8,s16,r32"]);
  failCell("gain.db", "second", "r32");
  const page = await open(context, report("gain.db"), "view=why");
  assert.match(await text(page, ".lede"), /^Against s8, s16 takes/);
  assert.match((await bars(page, "steps-and-cost", "Steps")).r32, /× \(1 of 2\)$/);
  assert.match(await text(page, figure("steps-and-cost")), /so it is not comparable/);
  assert.match(await notes(page, "steps-and-cost"), /second on r32 \(failed\)/);
  await select(page, "Explain", "r32");
  assert.match(await text(page, ".lede"), /^r32 cannot be set against s8 .* only 1 of 2\./);

  await click(page, "Comparison");
  const points = await saved(page, "size-against-speed", "CSV");
  assert.deepEqual(
    points.map(({ engine }) => engine),
    ["s8", "s16"],
  );
  assert.match(await notes(page, "size-against-speed"), /Not shown: r32 \(.* 1 of 2\)/);

  await select(page, "Workload", "second");
  const named = await texts(page, `${figure("samples")} ${labelled("y-axis tick label")} text`);
  assert.deepEqual(named, ["s8", "s16"]);
  assert.equal(await notes(page, "samples"), "Not shown: r32 (failed).");
});

test("one failed case of a workload's two marks every mean", async (context) => {
  bench("pair.db", [first, pair, "--on", "r32,r32:goto"]);
  failCell("pair.db", "pair/two", "r32:goto");
  const page = await open(context, report("pair.db"));
  const marked = /× \(2 of 3 cases\)$/;
  assert.match((await bars(page, "means", "Time"))["r32:goto"], marked);
  assert.equal((await rows(page, "Mean times"))["r32:goto"].Verdict, "incomplete");
  await click(page, "Why");
  assert.match((await bars(page, "effects", "Dispatch"))["r32 → goto"], marked);
});

test("a row that only a failed program uses is not said never to have run", async (context) => {
  bench("idle.db", [first, divides, "--on", "s16,r32"]);
  const used = exported("idle.db").results.map(({ opcodes }) => opcodes);
  const row = Object.keys(used[3]).find((name) => name.includes("DIV"));
  assert.ok(row && !(row in used[1]));
  failCell("idle.db", "divides", "r32");

  const page = await open(context, report("idle.db"), "view=why");
  const idle = await sectionText(page, "Rows that never ran");
  assert.match(idle, /s16: \d+ of \d+ base rows/);
  assert.match(idle, /r32: unknown, since its counts cover only 1 of 2/);
  await click(page, "Instruction sets");
  await click(page, "r32");
  const all = { ...(await rows(page, "Base rows")), ...(await rows(page, "Mined rows")) };
  assert.equal(all[row]["Executed by r32 (1 of 2)"], "unknown");
  assert.ok(!(await texts(page, "td")).includes("never"));
});

test("a case that every engine failed leaves the verdict's scope", async (context) => {
  bench("failed.db", [first, wrong, "--on", "s8,r32"], 1);
  const page = await open(context, report("failed.db"));
  assert.match(await text(page, ".scope"), /this one program \(first\)/);
  assert.match(await text(page, ".doubts"), /failed/);
  const reasons = await texts(page, `${labelled("Failed cells")} td.prose`);
  const statuses = exported("failed.db").results.map((cell) => cell.status);
  assert.deepEqual(reasons, statuses.slice(2));
  assert.match((await bars(page, "means", "Time")).r32, /\(1 of 2\)/);
  await click(page, "Comparison");
  assert.deepEqual(await bars(page, "time-relative", "wrong"), { s8: "failed", r32: "failed" });
});

test("a run in which everything failed has no verdict", async (context) => {
  bench("hopeless.db", [wrong, "--on", "s8,r32"], 1);
  const page = await open(context, report("hopeless.db"));
  assert.match(await text(page, "h1"), /^No verdict/);
  await tour(page);
});

test("a failed baseline is blamed for the gaps that it leaves", async (context) => {
  bench("base.db", [first, "--on", "s8,r32"]);
  failCell("base.db", "first", "s8");
  const page = await open(context, report("base.db"));
  assert.match(await text(page, ".lede"), /The baseline, s8, is not ranked: it failed on first/);
  assert.deepEqual(await bars(page, "means", "Time"), { s8: "failed", r32: "baseline failed" });
  const views = await tour(page);
  assert.doesNotMatch(views.Summary, /no other engine to be compared with/);
  assert.match(views.Why, /r32 has no time against s8: baseline failed/);
});

test("one trial gives no interval, and no word on what is clear", async (context) => {
  bench("once.db", [first, second, "--on", "s8,r32,r32:goto", "--trials", "1"]);
  const page = await open(context, report("once.db"));
  assert.match(await text(page, "h1"), /too few trials/);
  for (const { low, high } of await saved(page, "means", "CSV")) assert.equal(low + high, "");
  for (const [name, view] of Object.entries(await tour(page)))
    assert.doesNotMatch(view, /\bclear|95% interval(?! across programs)|whisker/i, name);
});
