// Makes real runs with the built program, in a folder that goes when the tests end.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROGRAM =
  process.env.VMDUEL ?? fileURLToPath(new URL("../../build/vmduel", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "vmduel-report-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A `status` of null allows both success and failed cells. */
function execute(program, words, status) {
  const outcome = spawnSync(program, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  const allowed = status === null ? [0, 1] : [status];
  const complaint = `${program} ${words.join(" ")} gave ${outcome.status}\n${outcome.stderr}`;
  assert.ok(allowed.includes(outcome.status), complaint);
  return outcome.stdout;
}

export const vmduel = (words, status = 0) => execute(PROGRAM, words, status);
export const sql = (db, statements) => execute("sqlite3", [db, statements], 0);

// One seed draws the same layouts each time, so the VMs are built once.
export const QUICK = ["--quick", "--trials", "3", "--executions", "2", "--seed", "1"];
export const bench = (db, words, status) =>
  vmduel(["bench", "--db", db, ...QUICK, ...words], status);
export const exported = (db, ...words) =>
  JSON.parse(vmduel(["export", "--db", db, "--format", "json", ...words]));

/** Runs a command that a report shows, as a reader would paste it into a shell. */
export const paste = (command, db) =>
  execute("sh", ["-ec", `vmduel() { "$0" "$@" --db ${db}; }\n${command}`, PROGRAM], 0);

export function report(db, ...words) {
  const path = join(folder, `${db}${words.join("")}.html`);
  vmduel(["report", "--db", db, "-o", path, ...words]);
  return path;
}

/** Marks a cell of the latest run as crashed. `subject` is "workload" or "workload/case". */
export const failCell = (db, subject, engine) =>
  sql(
    db,
    `UPDATE cells SET status = 'crash: killed by signal 11' WHERE (run, case_id, engine_id) IN (
       SELECT run, case_id, engine_id FROM results WHERE run = (SELECT max(id) FROM runs)
         AND engine = '${engine}' AND '${subject}' IN (workload, workload || '/' || case_name))`,
  );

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
