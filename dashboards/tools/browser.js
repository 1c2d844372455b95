// Opens reports in a headless browser, for the tests, the screenshot and the timings.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @import {LaunchOptions, Page} from "puppeteer-core" */
/** @typedef {{dark?: boolean, downloads?: string}} Setting the system's theme; a folder for files */

// A report needs no network, so neither browser may look up a name.
/** @type {Record<string, {program: string, options: (setting: Setting) => LaunchOptions}>} */
const BROWSERS = {
  chromium: {
    program: process.env.CHROMIUM ?? "chromium",
    options: ({ dark, downloads }) => ({
      browser: "chrome",
      pipe: true,
      downloadBehavior: downloads ? { policy: "allow", downloadPath: downloads } : undefined,
      args: [
        "--no-sandbox", // which root and containers cannot set up
        "--disable-gpu",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        `--blink-settings=preferredColorScheme=${dark ? 0 : 1}`,
      ],
    }),
  },
  firefox: {
    program: process.env.FIREFOX ?? "firefox-esr",
    options: ({ dark, downloads }) => ({
      browser: "firefox",
      extraPrefsFirefox: {
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1,
        "browser.download.alwaysOpenPanel": false,
        "browser.download.viewableInternally.enabledTypes": "",
        ...(downloads && { "browser.download.folderList": 2, "browser.download.dir": downloads }),
      },
    }),
  },
};

const BROWSER = process.env.VMDUEL_BROWSER ?? "chromium";

/** @param {Setting} setting */
export function launch(setting = {}) {
  if (!(BROWSER in BROWSERS)) throw new Error("VMDUEL_BROWSER is chromium or firefox");
  const { program, options } = BROWSERS[BROWSER];
  const folders = program.includes("/") ? [""] : (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => join(folder, program)).find(existsSync);
  if (!executablePath)
    throw new Error(`${program} is missing: run make setup, or set ${BROWSER.toUpperCase()}`);
  return puppeteer.launch({ ...options(setting), executablePath, timeout: 120_000 });
}

/**
 * Waits until the page has drawn the view that its address names.
 * @param {Page} page
 */
export const settled = (page) =>
  page.waitForFunction(() => document.body?.dataset.drawn === location.hash, {
    polling: 20,
  });

/**
 * @param {Page} page
 * @param {string} path
 * @param {string} address what follows the "#"
 */
export async function show(page, path, address = "") {
  await page.goto(`${pathToFileURL(path)}#${address}`);
  await settled(page);
}
