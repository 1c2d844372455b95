// Bundles the page, its styles and its libraries' licences into the file that report.c embeds.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));

/** @param {string} entry */
async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: here,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    loader: { ".csv": "text" },
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  const used = inputs.filter(([, input]) => input.bytesInOutput > 0).map(([path]) => path);
  return { text: outputFiles[0].text, used };
}

/**
 * The licence of each package that has code in the bundle. Packages that share a text share a copy.
 * @param {string[]} paths
 */
async function notices(paths) {
  const packages = paths.flatMap(
    (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  /** @type {Map<string, string[]>} */
  const byText = new Map();
  for (const folder of [...new Set(packages)].sort().map((path) => join(here, path))) {
    const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    const text = (await readFile(join(folder, file), "utf8")).trim();
    const { name, version } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
    byText.set(text, [...(byText.get(text) ?? []), `${name} ${version}`]);
  }
  return [...byText].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join("\n\n\n");
}

const script = await bundle("page/main.js");
/** @type {Record<string, string>} */
const parts = {
  style: `<style>${(await bundle("page/styles/page.css")).text}</style>`,
  script: `<script type="module">${script.text}</script>`,
  notices: (await notices(script.used)).replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
const template = await readFile(join(here, "page/page.html"), "utf8");
await mkdir(join(here, "built"), { recursive: true });
await writeFile(
  join(here, "built/page.html"),
  template.replace(/<!-- (\w+) -->/g, (_, name) => parts[name]),
);
