// The listings of source and bytecode, and the reference for each instruction set.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { greatest } from "d3";
import { bench, exported, folder, report, tinyWorkload, vmduel } from "./runs.js";
import { click, open, rows, saved, select, text, texts, visit } from "./support.js";

bench("code.db", ["merge-sort", "--on", "s8,r16,r32"]);
const path = report("code.db");
const first = tinyWorkload("first");

const statuses = (page) => texts(page, ".machines header > span");
const litLine = (page) => text(page, "#source [aria-selected=true] .place");

/** The rows of a pane that are in the page, without its headings. */
const listed = (page, pane) =>
  page.$$eval(`${pane} [role=option]:not(.heading)`, (options) =>
    options.map(({ children: [place, runs, code] }) => ({
      place: place.textContent,
      runs: runs.textContent,
      code: code.textContent,
    })),
  );

test("a line whose work went into another's instruction has that instruction", async (context) => {
  const page = await open(context, path, "view=workloads&baseline=r32&line=1");
  const stores = (await listed(page, "#source")).filter(({ code }) =>
    /^\s*\w+\[\w+\] =/.test(code),
  );
  assert.ok(stores.length > 1);
  const seen = [];
  for (const { place, runs } of stores) {
    assert.notEqual(runs, "", `line ${place} is not shaded`);
    await visit(page, { view: "workloads", baseline: "r32", line: place });
    seen.push(...(await statuses(page)));
  }
  for (const status of seen) assert.match(status, /^[1-9]\d* instructions?.*, [1-9]/);
  assert.ok(seen.some((status) => status.includes("shared")));

  await visit(page, { view: "workloads", line: 1 });
  assert.equal((await statuses(page))[0], "no instruction of its own");
});

test("the heat is the baseline's, and the line lit at first is its hottest", async (context) => {
  const page = await open(context, path, "view=workloads");
  const amount = ({ runs }) => parseFloat(runs.replace(",", "") || 0) * (/K/.test(runs) ? 1e3 : 1);
  const heats = [];
  for (const baseline of ["r32", "s8"]) {
    await select(page, "Baseline", baseline);
    const lines = await listed(page, "#source");
    assert.equal(await litLine(page), greatest(lines, amount).place);
    assert.match(
      await text(page, "main"),
      new RegExp(`lit at first is the hottest on ${baseline}`),
    );
    assert.equal(await text(page, ".pane header > span"), `instructions run by ${baseline}`);
    heats.push(amount(greatest(lines, amount)));
  }
  assert.notEqual(heats[0], heats[1]);
});

test("the keys move a cursor through a pane, clear of the source on a phone", async (context) => {
  const page = await open(context, path, "view=workloads", { width: 390 });
  const cursor = () =>
    page.$eval(":focus .cursor", (row) => {
      const { left, top, height } = row.getBoundingClientRect();
      return {
        id: row.id,
        isOutlined: getComputedStyle(row).outlineStyle === "solid",
        isInSight: row.contains(document.elementFromPoint(left + 20, top + height / 2)),
      };
    });
  for (const pane of ["code-2", "code-1", "code-0"]) {
    await page.focus(`#${pane}`);
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowDown");
    assert.deepEqual(await cursor(), { id: `${pane}-1`, isOutlined: true, isInSight: true });
  }
});

/** The least contrast, by WCAG's formula, of any count in the listings against its row. */
function leastContrast() {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  function luminance(...layers) {
    for (pen.fillStyle of layers) pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte < 11 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }
  const paper = getComputedStyle(document.documentElement).backgroundColor;
  const contrasts = [...document.querySelectorAll(".runs")].map((count) => {
    const behind = luminance(paper, getComputedStyle(count.parentNode).backgroundColor);
    const ink = luminance(getComputedStyle(count).color);
    return Math.max(ink / behind, behind / ink);
  });
  return contrasts.sort((a, b) => a - b)[0];
}

test("counts can be read on lit and shaded rows, in either theme", async (context) => {
  const page = await open(context, path);
  for (const theme of ["light", "dark"]) {
    await visit(page, { view: "workloads", theme });
    const contrast = await page.evaluate(leastContrast);
    assert.ok(contrast >= 4.5, `${contrast} in ${theme}`);
  }
});

test("a long name leaves a pane its count, which may be of one", async (context) => {
  const name = "a-machine-with-a-name-that-is-much-longer-than-any-pane-is-wide";
  writeFileSync(join(folder, "long.isa"), vmduel(["isa", "source", "r32"]));
  const program = "fn main() {\n  return;\n}";
  const bare = tinyWorkload(
    "bare",
    `program = function() return [[${program}]] end, expect = function() return "" end`,
  );
  bench("long.db", [bare, "--on", `./long.isa:as=${name}`]);
  const page = await open(context, report("long.db"), "view=workloads", { width: 390 });
  await page.click("#code-0 [role=option]:last-child");
  assert.deepEqual(await statuses(page), ["1 instruction, 1 execution"]);
  const isWhole = await page.$eval(".machines header > span", (status) => {
    const { right } = status.parentNode.getBoundingClientRect();
    return status.scrollWidth <= status.clientWidth && status.getBoundingClientRect().right < right;
  });
  assert.ok(isWhole);
});

test("an encoding lists its fields from the highest, as the page says", async (context) => {
  const page = await open(context, path, "view=machines&machine=r32");
  assert.match(await text(page, "main"), /highest first/);
  const reference = { ...(await rows(page, "Base rows")), ...(await rows(page, "Mined rows")) };

  await visit(page, { view: "workloads" });
  const [{ code: assembly }] = await listed(page, "#code-2");
  await click(page, "Encoding");
  const [{ code: encoding }] = await listed(page, "#code-2");
  const { Encoding, Opcodes } = reference[assembly.split(" ")[0]];
  assert.match(Encoding, /^opcode:8 /);
  const highestByte = encoding.split(" ")[3];
  assert.equal(parseInt(highestByte, 16), Number(Opcodes));
});

test("each bytecode of an instruction set is counted by itself", async (context) => {
  bench("levels.db", [first, "--on", "r32:O0,r32"]);
  const page = await open(context, report("levels.db"), "view=machines");
  const reference = { ...(await rows(page, "Base rows")), ...(await rows(page, "Mined rows")) };
  const { results } = exported("levels.db");
  assert.notDeepEqual(Object.keys(results[0].opcodes), Object.keys(results[1].opcodes));
  for (const { engine, opcodes } of results)
    for (const [name, row] of Object.entries(reference))
      assert.equal(row[`Executed by ${engine}`] === "never", !(name in opcodes), name);
});

test("fused rows written by hand are told from mined ones", async (context) => {
  bench("picked.db", [first, "--on", "s8-study,s8"]);
  const { isas, run } = exported("picked.db", "--full");
  const page = await open(context, report("picked.db"), "view=why");
  const savings = await saved(page, "fusions", "CSV");
  for (const [index, title, origin] of [
    [0, "Hand-written fused rows", "by hand"],
    [1, "Mined rows", "mined"],
  ]) {
    const { name, description } = run.engines[index];
    const fused = isas[description].rows.filter((row) => row.replaces > 0).map((row) => row.name);
    assert.deepEqual(
      savings.filter((row) => row.engine === name && row.origin === origin).map(({ row }) => row),
      fused,
    );
    await visit(page, { view: "machines", machine: name });
    assert.deepEqual(await texts(page, "h2"), ["Base rows", title]);
    assert.deepEqual(Object.keys(await rows(page, title)), fused);
  }
});
