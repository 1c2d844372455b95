// Programs of many functions, and programs with little or no source.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { range, sum } from "d3";
import { bench, exported, folder, report } from "./runs.js";
import { open, rows, saved, sectionText, text, texts, visit } from "./support.js";

const MARKUP = "<img/src=x/onerror=alert`1`>&amp";
const names = range(5000).map((index) => (index === 77 ? MARKUP : `step_${index}`));

// It calls each of the first 500 functions once, and one of them a thousand times more.
writeFileSync(
  join(folder, "many.wat"),
  `(module (table funcref (elem ${names.map((name) => `$${name}`).join(" ")}))
    ${names
      .map(
        (name, index) => `(func $${name} (param i32) (result i32)
          (i32.clz (i32.xor (i32.mul (local.get 0) (local.get 0)) (i32.const ${index + 1}))))`,
      )
      .join("\n")}
    (func (export "_start") (local $i i32) (loop $again
      (drop (call_indirect (param i32) (result i32) (local.get $i)
        (select (local.get $i) (i32.const 77) (i32.lt_u (local.get $i) (i32.const 500)))))
      (br_if $again
        (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1500))))))`,
);
execFileSync("wat2wasm", ["--debug-names", "many.wat"], { cwd: folder });
writeFileSync(
  join(folder, "halve.c"),
  `#include <stdio.h>
int main(int count, char **words) {
    double x = count;
    for (int i = 0; i < 9000 * count; i++) x = x * 0.3 + i; // </script>
    printf("%g", x);
}
`,
);
bench("functions.db", ["many.wasm", "halve.c", "--on", "r32:nofuse,s16:nofuse"]);
const path = report("functions.db");

const listed = (page) => texts(page, "#functions tbody th");
const statuses = (page) => texts(page, ".machines header > span");

async function find(page, name) {
  await page.$eval("#find", (input) => input.select());
  await page.type("#find", name);
}

test("the hottest functions lead, and the rest are counted", async (context) => {
  const page = await open(context, path, "view=workloads");
  assert.equal((await listed(page)).length, 10);
  assert.equal((await listed(page))[1], MARKUP);
  assert.equal((await texts(page, "#code-0 .heading"))[1], MARKUP);
  assert.equal(await page.$("main img"), null);
  assert.match((await rows(page, "Functions"))[MARKUP]["Steps on r32:nofuse"], /^5,005 /);
  assert.match(await sectionText(page, "Functions"), /And 4,991 more, of which 4,500 never ran/);
  await page.focus("#code-0");
  await page.keyboard.press("End");
  assert.match((await texts(page, "#code-0 .gap")).at(-1), /^[\d,]+ colder functions not listed$/);
});

test("a function is found by name, and every machine goes to it", async (context) => {
  const page = await open(context, path, "view=workloads");
  assert.equal(await page.$("#source"), null);
  await find(page, "STEP_90");
  assert.equal((await listed(page))[0], "step_90");
  await page.click("#functions button");
  assert.deepEqual(await statuses(page), ["step_90", "step_90"]);
  assert.ok((await texts(page, "#code-1 .heading")).includes("step_90"));

  await page.reload();
  await page.waitForSelector("#code-1 .heading");
  assert.deepEqual(await statuses(page), ["step_90", "step_90"]);
  await find(page, "step_4999");
  assert.equal((await rows(page, "Functions")).step_4999["Steps on s16:nofuse"], "never ran");
  assert.equal(await page.$("#functions button"), null);
  await find(page, "absent");
  assert.match(await text(page, "#functions"), /No function has that in its name/);
});

test("C has its source, and each escaped operation its own count", async (context) => {
  const page = await open(context, path, "view=workloads");
  await page.click("#case-1");
  await page.waitForSelector("#source [aria-selected=true]");
  assert.match(await text(page, "#source [aria-selected=true]"), /x \* 0\.3 \+ i; \/\/ <\/script>/);
  assert.equal((await texts(page, "#source .heading"))[0], "halve.c");
  assert.ok(
    (await texts(page, "#code-0 [aria-selected=true]")).some((row) => /f64\.mul/.test(row)),
  );

  await visit(page, { view: "why" });
  const counts = (await saved(page, "opcodes", "CSV")).filter(
    ({ engine }) => engine === "r32:nofuse",
  );
  const ran = exported("functions.db").results.filter(({ engine }) => engine === "r32:nofuse");
  assert.equal(
    Number(counts.find(({ row }) => row === "OP f64.mul").executions),
    sum(ran, ({ opcodes }) => opcodes["OP f64.mul"]),
  );
});
