// How the run was made: its command, its machines, its compilers and the reasons to doubt it.

import { groups } from "d3";
import { date, list, percent, plural } from "../data/format.js";
import { cases, engines, run } from "../data/run.js";
import { facts, html, section } from "../ui/dom.js";

/** @param {import("../data/types.js").Host} host */
function hostFacts(host) {
  const kind = host.core_kind === "uniform" ? "" : `, a core of the ${host.core_kind} kind`;
  const pinned = host.cpu === null ? "" : `, pinned to CPU ${host.cpu}${kind}`;
  const state = facts(
    host.facts.map(({ name, value, problem, remedy }) => [
      name,
      [
        value,
        problem && html("div", { class: "failed" }, problem),
        remedy && html("code", {}, remedy),
      ],
    ]),
  );
  return [
    `${host.processor}${pinned}; ${host.system}`,
    host.facts.length > 0 &&
      html("details", {}, html("summary", {}, `The state of ${host.name}`), state),
  ];
}

function peers() {
  return engines
    .filter((engine) => engine.version)
    .map(({ name, version, flags }) =>
      html("div", {}, `${name} is ${version} `, html("code", {}, flags)),
    );
}

function compilers() {
  const built = engines.filter((engine) => engine.compiler);
  return groups(
    built,
    (engine) => engine.compiler,
    (engine) => engine.flags,
  ).flatMap(([compiler, byFlags]) =>
    byFlags.map(([flags, users]) =>
      html(
        "div",
        {},
        `${compiler} for ${list(users.map(({ name }) => name))} `,
        html("code", {}, flags),
      ),
    ),
  );
}

/** @param {"compiler" | "packages"} key */
const ofPrograms = (key) =>
  [...new Set(cases.flatMap((subject) => subject[key]?.split(", ") ?? []))].join(", ");

function fullNames() {
  const renamed = engines.filter(({ name, given }) => name !== given);
  return (
    renamed.length > 0 && renamed.map(({ name, given }) => html("div", {}, `${name} is ${given}`))
  );
}

/** @param {import("../data/types.js").Settings} settings */
function sampling({ trials, executions, quick }) {
  const each = executions ? ` of ${plural(executions, "execution")}` : "";
  const which = quick ? ", on the quick cases" : "";
  if (trials === 0) return `counts only${which}; nothing was timed`;
  return `${plural(trials, "trial")}${each}${which}; engines shuffled with seed ${run.seed}`;
}

export const doubts = () =>
  run.doubts.length > 0 &&
  html(
    "aside",
    { class: "doubts" },
    html("h2", {}, "Reasons for doubt"),
    html(
      "ul",
      {},
      run.doubts.map((doubt) => html("li", {}, doubt)),
    ),
  );

export function setUp() {
  const { noise_floor: noise, hosts, settings } = run;
  /** @type {[string, import("../ui/dom.js").Content][]} */
  const machines = hosts.map((host) => [
    hosts.length > 1 ? `Shard ${host.shard}` : "Machine",
    hostFacts(host),
  ]);
  return section(
    "Reproduce this run",
    html("pre", { id: "command" }, run.command),
    facts([
      ["Run", `${run.id}, started ${date(run.started)}, by vmduel ${run.version}`],
      ...machines,
      ["Engines", fullNames()],
      ["Built by", engines.some((engine) => engine.compiler) && compilers()],
      ["Peers", engines.some((engine) => engine.version) && peers()],
      ["C compiled by", ofPrograms("compiler")],
      ["Packages", ofPrograms("packages")],
      ["Sampling", settings && sampling(settings)],
      [
        "Noise floor",
        noise &&
          `${noise.engine} against itself differs by ${percent(noise.typical)} typically, and ${percent(noise.worst)} at worst`,
      ],
      ["Training set", engines.find((engine) => engine.training)?.training],
      ["Fusions mined on", settings?.training && list(settings.training, Infinity)],
    ]),
  );
}
