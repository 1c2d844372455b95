// Unusual runs, drawn from a seed. Each is run 2 of its database, so that it has a history.

import { randomInt, randomLcg, shuffler } from "d3";
import { bench, exported, failCell, tinyWorkload, vmduel } from "./runs.js";

const ODDITIES = [
  "failed cells",
  "a failed baseline",
  "one trial",
  "one engine",
  "shards",
  "a missing shard",
  "other inputs",
  "one ISA twice",
  "a program that is wrong everywhere",
];

const ENGINES = ["s8", "s16", "r32", "r32:goto", "r32:O0", "r32:direct:guard", "tree", "native"];
const CHANCE = 0.2;

/** The seed picks one oddity in turn, and others by chance. */
export function oddRun(seed) {
  const random = randomLcg(Math.sin(seed) ** 2);
  const between = (least, most) => randomInt.source(random)(least, most + 1)();
  const some = (items, count) => shuffler(random)([...items]).slice(0, count);
  const certain = ODDITIES[seed % ODDITIES.length];
  const oddities = ODDITIES.filter(
    // One engine would leave the other oddities little to show.
    (oddity) => oddity === certain || (random() < CHANCE && oddity !== "one engine"),
  );
  const has = (oddity) => oddities.includes(oddity);
  const db = `seed${seed}.db`;

  function workloads(input) {
    const wrong = has("a program that is wrong everywhere");
    return [
      tinyWorkload("first", `input = function() return "${input}" end`),
      tinyWorkload("pair", "cases = { one = {}, two = {} }", "two cases"),
      tinyWorkload("last", wrong ? 'expect = function() return "B" end' : "", "the last"),
    ];
  }

  function chooseEngines() {
    const engines = some(ENGINES, has("one engine") ? 1 : between(2, 4));
    if (has("one ISA twice") && !has("one engine")) engines.push("r32", "r32");
    return engines;
  }

  /** Gives what `bench` printed, unless the run was made in shards. */
  function measure(words) {
    if (!has("shards") && !has("a missing shard")) return bench(db, words, null);
    const shards = some([1, 2], has("a missing shard") ? 1 : 2);
    for (const shard of shards) bench(`${shard}-${db}`, [...words, "--shard", `${shard}/2`], null);
    vmduel(["merge", ...shards.map((shard) => `${shard}-${db}`), "--db", db]);
    return null;
  }

  function chooseFailures() {
    const { run, results } = exported(db);
    const ofBaseline = results.filter(({ engine }) => engine === run.baseline);
    const ofOthers = results.filter(({ engine }) => engine !== run.baseline);
    return [
      ...(has("failed cells") ? some(ofOthers, between(1, 4)) : []),
      ...(has("a failed baseline") ? some(ofBaseline, random() < 0.5 ? 1 : Infinity) : []),
    ];
  }

  function build() {
    const options = ["--on", chooseEngines().join(), "--trials", has("one trial") ? "1" : "2"];
    bench(db, [...workloads(has("other inputs") ? "other" : ""), ...options], null);
    const printed = measure([...workloads(""), ...options]);
    const failures = chooseFailures();
    for (const cell of failures) failCell(db, `${cell.workload}/${cell.case}`, cell.engine);
    return { db, printed: failures.length === 0 && printed };
  }
  return { oddities, build };
}
