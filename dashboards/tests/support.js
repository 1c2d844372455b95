// Opens reports while watching for errors, and reads and works them as a reader would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { csvParse } from "d3";
import { launch, settled, show } from "../tools/browser.js";
import { folder } from "./runs.js";

const PATIENCE = 60_000;

const downloads = join(folder, "downloads");
mkdirSync(downloads);

// Firefox takes the system's theme only as it starts, so each theme has a browser.
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

/** Opens a report for one test, which fails on any console message, dialog or request. */
export async function open(context, path, address = "", { width = 1280, dark = false } = {}) {
  if (!browsers.has(dark)) browsers.set(dark, launch({ dark, downloads }));
  const page = await (await browsers.get(dark)).newPage();
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(data|blob):/.test(request.url()))
      faults.push(request.url());
  });
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport({ width, height: 800 });
  await show(page, path, address);
  return page;
}

export async function resize(page, width) {
  await page.setViewport({ width, height: 800 });
  await page.waitForFunction((wanted) => innerWidth === wanted, {}, width);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(done)));
}

/** Goes to another address in the same report. */
export async function visit(page, choices) {
  await page.evaluate((hash) => (location.hash = hash), `${new URLSearchParams(choices)}`);
  await settled(page);
}

export async function back(page) {
  await page.evaluate(async () => {
    history.back();
    await new Promise((done) => addEventListener("hashchange", done));
  });
  await settled(page);
}

export const texts = (page, selector) =>
  page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));

/** The text of the first element that matches. */
export const text = (page, selector) => page.$eval(selector, (node) => node.textContent);

/** A selector for the table, panel or group with this name. */
export const labelled = (name) => `[aria-label=${JSON.stringify(name)}]`;

/** A selector for the figure with this name. */
export const figure = (name) => `[data-name="${name}"]`;

/** The text of the section with this heading. */
export const sectionText = async (page, title) =>
  (await find(page, "section > h2", title)).evaluate((node) => node.parentNode.innerText);

/** What a figure says beneath its chart. */
export const notes = async (page, name) => (await texts(page, `${figure(name)} > .remark`)).join();

/** The titles of a figure's panels. */
export const panels = (page, name) =>
  page.$$eval(`${figure(name)} .chart svg[role=group]`, (nodes) =>
    nodes.map((node) => node.getAttribute("aria-label")),
  );

async function find(page, selector, wanted) {
  const found = await page.evaluateHandle(
    (...[among, name]) =>
      [...document.querySelectorAll(among)].find((node) => node.textContent.trim() === name),
    selector,
    wanted,
  );
  assert.ok(found.asElement(), `no ${selector} reads "${wanted}"`);
  return found;
}

export async function click(page, name, selector = "a, label, button, summary") {
  await (await find(page, selector, name)).click();
  await settled(page);
}

export async function select(page, label, option) {
  const id = await (await find(page, "label[for]", label)).evaluate((node) => node.htmlFor);
  const chosen = await find(page, `#${id} option`, option);
  await page.select(`#${id}`, await chosen.evaluate((node) => node.value));
  await settled(page);
}

/** A table's rows by the text of their first cell, each as its cells by their column's title. */
export const rows = (page, label) =>
  page.$eval(`${labelled(label)} table`, (table) => {
    const [titles, ...body] = [...table.rows].map((row) =>
      [...row.cells].map((cell) => cell.textContent),
    );
    const byTitle = (cells) => Object.fromEntries(cells.map((cell, i) => [titles[i], cell]));
    return Object.fromEntries(body.map((cells) => [cells[0], byTitle(cells)]));
  });

/** What a bar chart's panel shows: each row's name and the text beside it. */
export const bars = (page, name, panel) =>
  page.$eval(`${figure(name)} .chart ${labelled(panel)}`, (node) => {
    const column = (mark) =>
      [...node.querySelectorAll(`[aria-label="${mark}"] text`)].map((one) => one.textContent);
    const values = column("text");
    return Object.fromEntries(column("y-axis tick label").map((label, i) => [label, values[i]]));
  });

const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9, K: 1e3, M: 1e6, G: 1e9, B: 1, "×": 1, "": 1 };

/** Asserts that a text such as "1.23 ms" is `value`, rounded to the digits shown. */
export function assertShows(shown, value) {
  const [, digits, unit] = shown.replaceAll(",", "").match(/^([\d.]+) ?(ns|µs|ms|[sKMGB×]|)/);
  const lastDigit = 10 ** -(digits.split(".")[1]?.length ?? 0);
  const error = Math.abs(value / UNITS[unit] - Number(digits));
  assert.ok(error <= 0.5001 * lastDigit, `${shown} does not show ${value}`);
}

/** Saves a figure as "SVG" or "CSV", and gives the file's name and text. */
export async function download(page, name, format) {
  for (const stale of readdirSync(downloads)) rmSync(join(downloads, stale));
  await click(page, format, `${figure(name)} button`);
  for (let waited = 0; waited < PATIENCE; waited += 20, await setTimeout(20)) {
    const [file, ...others] = readdirSync(downloads);
    if (!file?.endsWith(format.toLowerCase()) || others.length > 0) continue;
    const path = join(downloads, file);
    if (statSync(path).size === 0) continue; // Firefox reserves the name first
    return { file, content: readFileSync(path, "utf8") };
  }
  assert.fail(`${name} was not saved as ${format}`);
}

export async function saved(page, name, format) {
  const { content } = await download(page, name, format);
  return format === "CSV" ? csvParse(content) : content;
}

/** Prints the view on A4, and gives the text of each sheet. */
export async function printed(page) {
  const margin = { top: 40, bottom: 40, left: 40, right: 40 };
  const input = await page.pdf({ format: "a4", margin });
  const sheets = execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" });
  return sheets.split("\f").map((sheet) => sheet.normalize("NFKC").replace(/\s+/g, " "));
}

const BROKEN = /\bNaN|\bundefined\b|\bnull\b|Infinity|\[object|\b0\.00 ns/;
const MISCOUNTED = /(?<![\d.,])1 (execution|instruction|step|program|workload|trial|row|cell)s/;

/** Asserts that the view has no broken figure or plural, and fits its window. */
export async function assertSound(page) {
  const name = await page.title();
  assert.doesNotMatch(await text(page, "main"), BROKEN, name);
  for (const phrase of await texts(page, "main :is(p, li, span, text, title)"))
    assert.doesNotMatch(phrase, MISCOUNTED, name);
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(excess <= 0, `${name} is ${excess} pixels too wide`);
}

/** Visits every view, which must be sound, and gives the text of each by its name. */
export async function tour(page) {
  const views = {};
  for (const name of await texts(page, "#masthead nav a")) {
    await click(page, name);
    views[name] = await text(page, "main");
    await assertSound(page);
  }
  return views;
}
