// A run whose workloads are of several groups.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, exported, report, sql, tinyWorkload } from "./runs.js";
import { open, rows, sectionText, text, texts, tour } from "./support.js";

test("each group has its means, and the verdict says that they disagree", async (context) => {
  bench("groups.db", [tinyWorkload("first"), tinyWorkload("second"), "--on", "s8,r32"]);
  const alone = await open(context, report("groups.db"));
  assert.deepEqual(await texts(alone, ".agreement"), []);

  sql(
    "groups.db",
    `UPDATE cases SET workload_group = 'real' WHERE workload = 'second';
     UPDATE trials SET time_ns = iif(engine_id = 1, iif(case_id = 0, 500, 2000), 1000) + round`,
  );
  const page = await open(context, report("groups.db", "1"));
  const { verdict, groups } = exported("groups.db").run;
  assert.match(verdict.groups, /^The groups disagree on the winner/);
  assert.equal(await text(page, ".agreement"), verdict.groups);
  assert.match(await text(page, ".scope"), /the real programs together/);
  const shown = await sectionText(page, "By group");
  for (const group of groups) assert.ok(shown.includes(group.verdict.headline));
  assert.match(shown, /0\.50×[^]*2\.00×/);
  assert.equal((await rows(page, "Time by workload")).second.Group, "real");
  await tour(page);
});
