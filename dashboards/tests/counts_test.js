// A run that timed nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, exported, failCell, report, tinyWorkload, vmduel } from "./runs.js";
import { assertShows, open, rows, text, tour } from "./support.js";

test("a report of counts claims nothing about time", async (context) => {
  const words = [tinyWorkload("first"), tinyWorkload("second"), "--on", "s8,s16,r32"];
  bench("counts.db", words);
  vmduel(["bench", "--db", "counts.db", "--counts", ...words]);
  failCell("counts.db", "second", "s16");
  const { verdict, summary } = exported("counts.db").run;

  const page = await open(context, report("counts.db"));
  assert.equal(await text(page, "h1"), verdict.headline);
  assertShows((await rows(page, "Mean steps")).r32.Steps, summary[2].steps.value);
  for (const [name, shown] of Object.entries(await tour(page)))
    if (name !== "Break-even" && name !== "History")
      assert.doesNotMatch(shown, /\b(time|faster|fastest|slower|noise)\b/i, name);

  bench("counts.db", words);
  const later = await tour(await open(context, report("counts.db", "3")));
  assert.match(later.History, /not timed/);
});
