// Usage: node screenshot.js REPORT.html PICTURE.png
// Photographs a report's first screen, down to the end of the verdict's evidence.

import { launch, show } from "./browser.js";

const [report, path] = process.argv.slice(2);
const width = 1240;

const browser = await launch();
const page = await browser.newPage();
await page.setViewport({ width, height: 900, deviceScaleFactor: 1.5 });
await show(page, report);
const next = await (await page.$("main > section"))?.boundingBox();
await page.screenshot({ path, clip: { x: 0, y: 0, width, height: (next?.y ?? 900) - 8 } });
await browser.close();
