// A run with --sweep.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exported, failCell, report, tinyWorkload, vmduel } from "./runs.js";
import { notes, open, panels, saved, select, tour } from "./support.js";

test("a sweep is drawn as the curves that are exported", async (context) => {
  const words = [tinyWorkload("first"), tinyWorkload("second"), "--on", "s16,r32:as=<b>"];
  vmduel(["bench", "--db", "sweep.db", "--counts", "--sweep", "fuse=0,999", ...words]);
  failCell("sweep.db", "second", "s16:fuse=999");
  const { curves } = exported("sweep.db").run.sweep;

  const page = await open(context, report("sweep.db"));
  assert.deepEqual((await panels(page, "sweep")).slice(0, 2), ["Steps", "Code size"]);
  const steps = async () =>
    (await saved(page, "sweep", "CSV")).filter(({ metric }) => metric === "steps");
  const means = await steps();
  assert.deepEqual(
    means.map(({ engine, fuse }) => `${engine} ${fuse}`),
    ["s16 0", "<b> 0", "<b> 999"],
  );
  assert.ok(Math.abs(means[2].ratio - curves[1].points[1].steps.value) < 1e-4);
  assert.match(await notes(page, "sweep"), /Not shown: s16:fuse=999 \(its mean covers 1 of 2\)/);

  await select(page, "Workload", "first");
  assert.equal((await steps()).length, 4);
  await tour(page);
});
