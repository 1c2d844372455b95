// Makes real runs with the built program, and opens their reports while watching for errors.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { csvParse } from "d3";
import { launch, settled, show } from "../tools/browser.js";

export const PROGRAM =
  process.env.VMDUEL ?? fileURLToPath(new URL("../../build/vmduel", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "vmduel-report-"));

const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function vmduel(words, status = 0) {
  const outcome = spawnSync(PROGRAM, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(outcome.status, status, `vmduel ${words.join(" ")}\n${outcome.stderr}`);
  return outcome.stdout;
}

export const QUICK = ["--quick", "--trials", "3", "--executions", "2"];
export const bench = (db, words, status) =>
  vmduel(["bench", "--db", db, ...QUICK, ...words], status);
export const exported = (db, ...words) =>
  JSON.parse(vmduel(["export", "--db", db, "--format", "json", ...words]));

export function report(db, ...words) {
  const path = join(folder, `${db}${words.join("")}.html`);
  vmduel(["report", "--db", db, "-o", path, ...words]);
  return path;
}

/** A workload that counts to 5,000 and writes "A"; `fields` is more Lua for its table. */
export function tinyWorkload(name, fields = "", comment = "") {
  const source = `// ${comment}
fn main() {
    let sum = 0;
    for (let i = 0; i < 5000; i++) sum = sum * 3 + i;
    write(sum == 1 ? 66 : 65);
}
`;
  const script = `return {
    about = "Counts.", program = function() return [==[${source}]==] end, cases = { only = {} },
    input = function() return "" end, expect = function() return "A" end, ${fields} }`;
  writeFileSync(join(folder, `${name}.lua`), script);
  return `./${name}.lua`;
}

/** Opens a report for one test, which fails on any console message, dialog or request. */
export async function open(context, path, address = "", options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await show(page, path, address);
  return page;
}

export async function click(page, text) {
  await page.locator("a, label, button").getByText(text, { exact: true }).first().click();
  await settled(page);
}

export async function select(page, label, option) {
  await page.getByLabel(label, { exact: true }).selectOption({ label: option });
  await settled(page);
}

/** What a bar chart's panel shows: each row's name and the text beside it. */
export function bars(page, figure, panel) {
  const chart = page
    .locator(`[data-name="${figure}"]`)
    .getByRole("group", { name: panel, exact: true });
  return chart.evaluate((node) => {
    const texts = (mark) =>
      [...node.querySelectorAll(`[aria-label="${mark}"] text`)].map((text) => text.textContent);
    const values = texts("text");
    return Object.fromEntries(texts("y-axis tick label").map((name, row) => [name, values[row]]));
  });
}

const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9, K: 1e3, M: 1e6, G: 1e9, B: 1, "×": 1, "": 1 };

/** Asserts that a text such as "1.23 ms" is `value`, rounded to the digits shown. */
export function assertShows(text, value) {
  const [, digits, unit] = text.replaceAll(",", "").match(/^([\d.]+) ?(ns|µs|ms|[sKMGB×]|)/);
  const lastDigit = 10 ** -(digits.split(".")[1]?.length ?? 0);
  const error = Math.abs(value / UNITS[unit] - Number(digits));
  assert.ok(error <= 0.5001 * lastDigit, `${text} does not show ${value}`);
}

export async function saved(page, figure, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator(`[data-name="${figure}"]`).getByText(format, { exact: true }).click(),
  ]);
  const text = readFileSync(await download.path(), "utf8");
  return format === "CSV" ? csvParse(text) : text;
}

/** Visits every view, and gives the text of each by its name. None may be broken or too wide. */
export async function tour(page) {
  const texts = {};
  for (const name of await page.locator("#masthead nav a").allTextContents()) {
    await click(page, name);
    texts[name] = await page.locator("main").textContent();
    assert.doesNotMatch(texts[name], /\bNaN|\bundefined\b|\bnull\b|Infinity|\[object/, name);
    const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(excess <= 0, `${name} is ${excess} pixels too wide`);
  }
  return texts;
}
