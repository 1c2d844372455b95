// Opens reports in headless Chromium, for the tests, the screenshot and the timings.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** The browser that $CHROMIUM names, or else the chromium on PATH. */
export function launch() {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("chromium is not on PATH: run make setup, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Waits until the page has drawn the view that its address names.
 * @param {import("playwright-core").Page} page
 */
export const settled = (page) =>
  page.waitForFunction(
    () => document.querySelector("main")?.dataset.drawn === location.hash,
    null,
    { polling: 20 },
  );

/**
 * @param {import("playwright-core").Page} page
 * @param {string} path
 * @param {string} address what follows the "#"
 */
export async function show(page, path, address = "") {
  await page.goto(`${pathToFileURL(path)}#${address}`);
  await settled(page);
}
