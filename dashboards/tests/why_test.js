// Why accounts for the whole distance between any two engines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, exported, paste, report, tinyWorkload } from "./runs.js";
import {
  assertShows,
  bars,
  figure,
  notes,
  open,
  panels,
  saved,
  text,
  texts,
  visit,
} from "./support.js";

const ENGINES = "r32,r32:goto,r32:nofuse,r32:direct:guard,s16,s16:goto:guard,native".split(",");
bench("why.db", [tinyWorkload("first"), tinyWorkload("second"), "--on", ENGINES.join()]);
const path = report("why.db");

test("the changes between any two engines multiply to the whole", async (context) => {
  const page = await open(context, path);
  const { baselines } = exported("why.db", "--full");
  for (const [index, baseline] of ENGINES.entries()) {
    // The next three, round the ring of seven, give every pair once.
    for (const rival of [...ENGINES, ...ENGINES].slice(index + 1, index + 4)) {
      await visit(page, { view: "why", baseline, rival });
      const { summary, routes } = baselines[baseline];
      const whole = summary[ENGINES.indexOf(rival)].time.value;
      const { changes, legs } = routes[ENGINES.indexOf(rival)];
      const lede = await text(page, ".lede");
      assertShows(lede.match(/(\S+) the time (in all )?\(/)[1], whole);
      assert.match(lede, changes.length === 1 ? /differ only in the/ : /differ in the .* and/);
      if (changes.length === 1) continue;

      const shown = Object.values(await bars(page, "distance", "Time"));
      const parts = legs.map((leg) => leg.time.value);
      const noise = parts.reduce((left, part) => left / part, whole);
      const expected = legs.length > 1 ? [...parts, noise, whole] : [whole];
      assert.equal(shown.length, expected.length, `${baseline} to ${rival}`);
      for (const [place, value] of expected.entries()) assertShows(shown[place], value);
      const commands = await texts(page, ".separation pre");
      for (const leg of legs) assert.equal(commands.includes(leg.command), leg.changes.length > 1);
    }
  }
});

test("every engine is in some change, even with several options at once", async (context) => {
  const page = await open(context, path, "view=why");
  const pairs = await saved(page, "effects", "CSV");
  assert.deepEqual(
    new Set(pairs.flatMap((pair) => [pair.baseline, pair.engine])),
    new Set(ENGINES),
  );
  assert.ok("r32 → r32:direct:guard" in (await bars(page, "effects", "Several changes at once")));
  assert.ok("r32 → native" in (await bars(page, "effects", "Machine")));
  assert.equal((await bars(page, "steps-and-cost", "Steps")).native, "no bytecode");
});

test("the command beside a combined effect separates it", async (context) => {
  const address = "view=why&baseline=r32:direct:guard&rival=r32";
  const page = await open(context, path, address);
  assert.match(await text(page, figure("distance")), /their combined effect/);
  assert.deepEqual(Object.keys(await bars(page, "distance", "Time")), [
    "dispatch and memory checks",
  ]);
  paste(`${await text(page, ".separation pre")} --seed 1`, "apart.db");

  const apart = await open(context, report("apart.db"), address);
  assert.deepEqual(Object.keys(await bars(apart, "distance", "Time")), [
    "dispatch",
    "memory checks",
    "noise",
    "in all",
  ]);
  assert.deepEqual(await texts(apart, ".separation"), []);
});

test("a direct engine is not credited with the savings of another", async (context) => {
  const page = await open(context, path, "view=why");
  assert.deepEqual(await panels(page, "fusions"), ["r32", "s16"]);
  assert.match(await notes(page, "fusions"), /Not shown: r32:direct:guard \(direct/);

  await visit(page, { view: "why", baseline: "r32:direct:guard", hide: "0.1.2.4.5.6" });
  assert.equal(await page.$(figure("fusions")), null);
  assert.match(await text(page, "main"), /no savings by fusion.*r32:direct:guard \(direct/);
});
