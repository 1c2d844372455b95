// Why shows what the value models count, and treats each option as a change of its own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, exported, report, tinyWorkload } from "./runs.js";
import { assertShows, bars, figure, notes, open, panels, saved, text, visit } from "./support.js";

const [PLAIN, TOS, TAGGED, COUNTED] = ["", ":tos", ":values=tagged", ":values=counted"].map(
  (options) => `s16:nofuse:tail${options}`,
);
bench("values.db", [
  tinyWorkload("first"),
  tinyWorkload("second"),
  "--on",
  [PLAIN, TOS, TAGGED, COUNTED].join(),
]);
const path = report("values.db");

test("the counts are the stored ones, and the caption says what they are not", async (context) => {
  const page = await open(context, path, "view=why");
  const results = exported("values.db").results.filter(({ engine }) => engine === COUNTED);
  const titles = {
    tag_tests: "Tag tests",
    references_taken: "References taken",
    references_dropped: "References dropped",
    allocations: "Allocations",
  };
  const rows = (await saved(page, "values", "CSV")).filter(({ engine }) => engine === COUNTED);
  for (const [key, title] of Object.entries(titles)) {
    assert.ok(results[0][key] > 1000, key);
    assertShows((await bars(page, "values", title))[COUNTED], results[0][key] + results[1][key]);
    assert.equal(Number(rows[1][key]), results[1][key]);
  }
  assert.match(await text(page, figure("values")), /does not make the guest dynamically typed/);
  assert.match(await notes(page, "values"), /Not shown: .*:tos \(plain values\)/);

  await visit(page, { view: "why", hide: "3" });
  assert.deepEqual(await panels(page, "values"), ["Tag tests"]);
  await visit(page, { view: "why", hide: "2.3" });
  assert.equal(await page.$(figure("values")), null);
});

test("tos and the value model are changes of their own", async (context) => {
  const page = await open(context, path, "view=why");
  await visit(page, { view: "why", baseline: PLAIN, rival: TOS });
  assert.match(await text(page, ".lede"), /differ only in the stack caching/);
  assert.ok(`${PLAIN} → tagged` in (await bars(page, "effects", "Value model")));
  await visit(page, { view: "why", baseline: TOS, rival: COUNTED });
  assert.match(await text(page, ".lede"), /differ in the stack caching and value model/);
});
