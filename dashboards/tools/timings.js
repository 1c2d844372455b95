// Usage: node timings.js REPORT.html
// Prints how long each view takes from opening the file to its first frame, and how long the
// frames are while each workload's listing scrolls.

import { statSync } from "node:fs";
import { launch, show } from "./browser.js";

const [report] = process.argv.slice(2);
const browser = await launch();

/**
 * @template T
 * @param {string} address
 * @param {() => T | Promise<T>} probe runs in a fresh page
 */
async function inPage(address, probe) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 1400 });
  await show(page, report, address);
  const result = await page.evaluate(probe);
  await page.close();
  return result;
}

const addresses = () =>
  [...document.querySelectorAll("nav a")].map((link) => link.getAttribute("href")?.slice(1) ?? "");

async function drawAndScroll() {
  const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
  const drawn = await frame();
  const list = document.getElementById("code-0");
  if (!list) return `drawn in ${drawn.toFixed(0)} ms`;
  const stamps = [await frame()];
  for (let step = 1; step <= 100; step++) {
    list.scrollTop = (step * list.scrollHeight) / 100;
    stamps.push(await frame());
  }
  const frames = stamps
    .slice(1)
    .map((stamp, index) => stamp - stamps[index])
    .sort((a, b) => a - b);
  return `drawn in ${drawn.toFixed(0)} ms; 95% of scrolled frames within ${frames[94].toFixed(0)} ms`;
}

console.log(`${report}: ${(statSync(report).size / 1e6).toFixed(2)} MB`);
for (const address of await inPage("view=workloads", addresses))
  console.log(`${decodeURIComponent(address).padEnd(48)} ${await inPage(address, drawAndScroll)}`);
await browser.close();
