// Reports of runs that are small, large, unfinished, merged or oddly named.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { bench, exported, folder, PROGRAM, QUICK, report, tinyWorkload, vmduel } from "./runs.js";
import {
  assertShows,
  bars,
  click,
  labelled,
  open,
  resize,
  rows,
  saved,
  select,
  text,
  tour,
  visit,
} from "./support.js";

const [first, second] = [tinyWorkload("first"), tinyWorkload("second")];

test("one engine has times and no winner", async (context) => {
  bench("one.db", [first, "--on", "r32"]);
  const page = await open(context, report("one.db"));
  assert.match(await text(page, "h1"), /^r32 has no other engine/);
  assertShows(
    (await rows(page, "Time by workload")).first.r32,
    exported("one.db").results[0].time_ns,
  );
  await tour(page);
  await visit(page, { view: "comparison", study: "on" });
  assert.match(await text(page, "figcaption"), /between its machines, and only one of them/);
});

test("engines without bytecode have no steps", async (context) => {
  bench("plain.db", [first, "--on", "tree,native"]);
  const page = await open(context, report("plain.db"));
  assert.match(await text(page, "h1"), /native .* as fast as tree/);
  assert.ok(!("Instruction sets" in (await tour(page))));
});

test("a workload's page gives every counter that perf measured", async (context) => {
  bench("counted.db", [first, "--on", "tree", "--events", "task-clock"]);
  const counter = exported("counted.db").results[0].counters?.["task-clock"];
  if (!counter) return context.skip("perf counts nothing here");
  const page = await open(context, report("counted.db"), "view=workloads");
  const shown = await text(page, labelled("Counters for one execution"));
  assert.ok(shown.includes(`${counter.value.toPrecision(3)} ${counter.unit}`), shown);
});

test("twenty engines keep their own colours, and each option's effect is shown", async (context) => {
  const levels = ["s8", "s16", "r16", "r32"].flatMap((name) => [name, `${name}:O1`, `${name}:O0`]);
  const names = [
    ...levels,
    "r32:goto",
    "r32:nofuse",
    "r32:guard",
    "r32",
    "s8",
    "tree",
    "native",
    "native:O1",
  ];
  bench("twenty.db", [first, "--on", names.join(), "--trials", "2"]);
  const page = await open(context, report("twenty.db"));
  const fills = () =>
    page.$eval('figure [aria-label="bar"]', (mark) =>
      [...mark.children].map((bar) => getComputedStyle(bar).fill),
    );
  const colours = await fills();
  assert.equal(new Set(colours).size, 20);
  await click(page, "Comparison");
  await click(page, "s8:O1");
  assert.deepEqual(await fills(), [colours[0], ...colours.slice(2)]);

  await click(page, "Why");
  const { summary } = exported("twenty.db", "--baseline", "r32").run;
  for (const [panel, option] of [
    ["Dispatch", "goto"],
    ["Fusion", "nofuse"],
    ["Memory checks", "guard"],
  ]) {
    const { time } = summary.find((mean) => mean.engine === `r32:${option}`);
    assertShows((await bars(page, "effects", panel))[`r32 → ${option}`], time.value);
  }
  assert.ok("s8 → r32" in (await bars(page, "effects", "Machine")));
  await resize(page, 360);
  await tour(page);
});

test("an incomplete run says so", async (context) => {
  const words = [
    "bench",
    "--db",
    "cut.db",
    ...QUICK,
    first,
    second,
    "--on",
    "s8,r32",
    "--pause",
    "600",
  ];
  const child = spawn(PROGRAM, words, { cwd: folder, stdio: "ignore" });
  const ended = once(child, "exit");
  const stored = () =>
    spawnSync(PROGRAM, ["export", "--db", "cut.db", "--format", "json"], { cwd: folder });
  while (child.exitCode === null && !`${stored().stdout}`.includes('"incomplete"'))
    await setTimeout(100);
  child.kill("SIGKILL");
  await ended;

  const page = await open(context, report("cut.db"));
  assert.match(await text(page, ".doubts"), /incomplete/);
  assert.match((await tour(page)).Summary, /not run/);
});

test("merged shards name those missing, and keep times with their hosts", async (context) => {
  for (const shard of [1, 2])
    bench(`shard${shard}.db`, [first, second, "--on", "s8,r32", "--shard", `${shard}/2`]);
  vmduel(["merge", "shard1.db", "--db", "merged.db"]);
  const half = await open(context, report("merged.db"));
  assert.match((await tour(half)).Summary, /this one program.*Missing shard 2 of 2/s);

  vmduel(["merge", "shard2.db", "--db", "merged.db"]);
  const { run, results } = exported("merged.db");
  const page = await open(context, report("merged.db"));
  assert.match((await tour(page)).Summary, /these 2 programs.*Shard 1.*Shard 2/s);
  await click(page, "Comparison");
  await click(page, "Absolute");
  for (const cell of results) {
    assertShows((await bars(page, "time-absolute", cell.workload))[cell.engine], cell.time_ns);
    const { shard } = run.hosts.find((host) => host.id === cell.host);
    assert.ok((await text(page, labelled(cell.workload))).includes(`shard ${shard}`));
  }
  assert.equal(await page.$(labelled("Geometric mean")), null);
});

test("markup, quotes and any script stay text, on the page and in saved files", async (context) => {
  const markup = `</script><!--<script><img src=x onerror=alert(1)> "q" 'q' & \\ $& Привет 世界`;
  const name = `=1+1 <b>"世界"&`;
  const picture = `{ kind = "tree", caption = [=[${markup}]=], parents = { -1, 0 }, labels = { "=A1", "b" } }`;
  const script = tinyWorkload(
    name,
    `about = [=[${markup}]=], picture = function() return ${picture} end`,
    markup,
  );
  const engine = `<i>'ж'`;
  writeFileSync(join(folder, `<i>'ж'.isa`), vmduel(["isa", "source", "r32"]));
  bench("text.db", [script, "--on", `r32,./${engine}.isa:nofuse:as=${engine}`, "--note", markup]);

  const page = await open(context, report("text.db"), "view=workloads");
  assert.equal(await text(page, "h1"), name);
  assert.equal(await text(page, ".lede"), markup);
  assert.ok((await text(page, "#source")).includes(markup));
  assert.equal((await saved(page, "picture", "CSV"))[0].label, "'=A1");
  const { Summary, History } = await tour(page);
  assert.ok(Summary.includes(markup) && Summary.includes(engine) && History.includes(markup));
  assert.equal(await page.$("img, b, i"), null);

  await click(page, "Comparison");
  await select(page, "Baseline", engine);
  assert.equal((await saved(page, "time-relative", "CSV"))[0].panel, `'${name}`);
  assert.ok((await saved(page, "time-relative", "SVG")).includes(`=1+1 &lt;b&gt;"世界"&amp;`));
});

test("the report never replaces its database or a folder", () => {
  bench("kept.db", [first, "--on", "tree"]);
  const before = readFileSync(join(folder, "kept.db"));
  vmduel(["report", "--db", "kept.db", "-o", "./kept.db"], 2);
  vmduel(["report", "--db", "kept.db", "-o", "."], 1);
  vmduel(["report", "--db", "kept.db", "-o", "missing/report.html"], 1);
  assert.deepEqual(readFileSync(join(folder, "kept.db")), before);
});
