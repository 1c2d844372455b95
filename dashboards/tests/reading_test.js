// Saving, printing, phones, and keeping the reader's place.

import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParse } from "d3";
import { bench, report, tinyWorkload, vmduel } from "./runs.js";
import {
  back,
  click,
  download,
  figure,
  open,
  printed,
  resize,
  select,
  text,
  texts,
  visit,
} from "./support.js";

vmduel(["breakeven", "--db", "read.db", "--nodes", "7", "--rows", "10"]);
bench("read.db", ["maze", "--on", "r32"]);
bench("read.db", ["maze", "merge-sort", "pbkdf2"]);
const path = report("read.db");

test("a saved chart names its workload and baseline, and has a file of its own", async (context) => {
  const page = await open(context, path);
  const files = new Set();
  for (const [workload, baseline] of [
    ["maze", "s8"],
    ["maze", "r32"],
    ["pbkdf2", "r32"],
  ]) {
    await visit(page, { view: "why", baseline });
    await select(page, "Workload", workload);
    for (const title of await texts(page, "figure h3")) assert.ok(title.endsWith(`on ${workload}`));
    const { file, content } = await download(page, "steps-and-cost", "CSV");
    files.add(file);
    for (const row of csvParse(content))
      assert.deepEqual([row.run, row.workload, row.baseline], ["3", workload, baseline]);
  }
  assert.equal(files.size, 3);
  assert.match((await download(page, "opcodes", "SVG")).content, /instructions, on pbkdf2</);
});

test("the charts of a run with one workload name it, whatever its cases", async (context) => {
  bench("pair.db", [tinyWorkload("pair", "cases = { one = {}, two = {} }"), "--on", "s8,r32"]);
  const page = await open(context, report("pair.db"));
  for (const view of ["summary", "comparison", "why"]) {
    await visit(page, { view });
    for (const title of await texts(page, "figure h3")) assert.match(title, /, on pair(\/one)?$/);
  }
});

test("on paper a title stays with its chart, and no panel is cut", async (context) => {
  const page = await open(context, path, "view=why&rows=on");
  const figures = await page.$$eval("figure", (nodes) =>
    nodes.map((node) => ({
      title: node.querySelector("h3").textContent,
      panels: [...node.querySelectorAll("svg[role=group]")].map((panel) =>
        [...panel.querySelectorAll('[aria-label="y-axis tick label"] text')].map(
          (label) => label.textContent,
        ),
      ),
    })),
  );
  const sheets = await printed(page);
  for (const heading of await texts(page, "h2"))
    assert.ok(!sheets.some((sheet) => sheet.trim().endsWith(heading)), heading);
  const holds = (sheet, labels) => labels.every((label) => sheet.includes(label));
  for (const { title, panels } of figures) {
    const opening = sheets.find((sheet) => sheet.includes(title));
    assert.ok(holds(opening.slice(opening.indexOf(title)), panels[0]), title);
    for (const labels of panels)
      assert.ok(
        sheets.some((sheet) => holds(sheet, labels)),
        `${title}: ${labels}`,
      );
  }
});

test("closed lists are printed open, and close again", async (context) => {
  const page = await open(context, path, "view=why");
  const idle = await texts(page, ".idle code");
  const whole = (await printed(page)).join(" ");
  const words = new Set(whole.slice(whole.indexOf("Rows that never ran")).split(" "));
  assert.ok(idle.length > 0);
  assert.deepEqual(
    idle.filter((name) => !words.has(name)),
    [],
  );
  assert.deepEqual(await texts(page, "details[open]"), []);
});

test("a scrolled listing is printed where it stands", async (context) => {
  const page = await open(context, path, "view=workloads");
  await click(page, "pbkdf2");
  await page.focus("#code-0");
  await page.keyboard.press("End");
  const last = (await texts(page, "#code-0 .cursor span")).join(" ").replace(/\s+/g, " ");
  const scrolled = () => page.$eval("#code-0", (list) => list.scrollTop);
  const before = await scrolled();
  assert.ok(before > 1000);
  assert.ok((await printed(page)).join().includes(last), last);
  assert.equal(await scrolled(), before);
});

/** How each table stands in a narrow window, before and after it is scrolled to its end. */
const inspectTables = (nodes) =>
  nodes.map(({ children: [hint, scroller] }) => {
    const [name, key] = scroller.querySelector("tbody tr").cells;
    const frame = scroller.getBoundingClientRect();
    const showsKey = key.getBoundingClientRect().right <= frame.right + 1;
    scroller.scrollLeft = scroller.scrollWidth;
    return {
      label: scroller.getAttribute("aria-label"),
      scrolls: scroller.scrollLeft > 1,
      saysSo: hint.checkVisibility(),
      showsKey,
      keepsName: Math.abs(name.getBoundingClientRect().left - frame.left) < 1,
    };
  });

test("on a phone a table says that it scrolls, and keeps its names in sight", async (context) => {
  const page = await open(context, path, "", { width: 390 });
  for (const view of ["summary", "workloads", "machines", "breakeven", "history"]) {
    await visit(page, { view });
    const tables = await page.$$eval(".tabulated", inspectTables);
    assert.ok(
      tables.some(({ scrolls }) => scrolls),
      view,
    );
    for (const table of tables)
      assert.deepEqual(table, { ...table, saysSo: table.scrolls, showsKey: true, keepsName: true });
  }
  await visit(page, { view: "summary" });
  await resize(page, 1280);
  for (const table of await page.$$eval(".tabulated", inspectTables)) assert.ok(!table.saysSo);
});

test("Back, a choice and a new width all keep the reader's place", async (context) => {
  const page = await open(context, path, "view=why");
  const place = async () => ({
    top: await page.evaluate(() => Math.round(scrollY)),
    open: await texts(page, "details[open] summary"),
  });
  await page.click(".idle summary");
  const before = await place();
  assert.ok(before.top > 0 && before.open.length === 1);

  await visit(page, { view: "machines" });
  assert.deepEqual(await place(), { top: 0, open: [] });
  await back(page);
  assert.deepEqual(await place(), before);

  const chartWidth = () =>
    page.$eval(`${figure("roles")} svg`, (chart) => chart.width.baseVal.value);
  await resize(page, 700);
  assert.ok((await chartWidth()) < 700);
  assert.deepEqual((await place()).open, before.open);
  await click(page, "Show every row that ran");
  assert.equal(await text(page, "details[open] summary"), before.open[0]);
});
