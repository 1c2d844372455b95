// A program's functions, hottest first, with a search by name.

import { max, rollups, sort, sum } from "d3";
import { MISSING, count, percent, plural, whole } from "../data/format.js";
import { chosen, remember } from "../ui/address.js";
import { toolbar } from "../ui/controls.js";
import { html, place, remark, section } from "../ui/dom.js";
import { table } from "../ui/table.js";

/** @import {CodeFunction, Machine} from "../data/listing.js" */
/** @typedef {{name: string, heat: number, isListed: boolean, on: (Totals | undefined)[]}} Entry */
/** @typedef {{steps: number, share: number, instructions: number}} Totals */

const LEADING_ROWS = 10;

/**
 * Functions of one name count as one.
 * @param {Machine[]} machines
 * @returns {Entry[]}
 */
function entriesOf(machines) {
  const totals = machines.map(
    ({ listing }) => sum(listing.functions, ({ steps }) => steps) + listing.others.steps,
  );
  /** @type {(all: (CodeFunction & {machine: number})[], machine: number) => Totals | undefined} */
  function totalsOn(all, machine) {
    const own = all.filter((one) => one.machine === machine);
    if (own.length === 0) return undefined;
    const steps = sum(own, (one) => one.steps);
    return {
      steps,
      share: steps / totals[machine],
      instructions: sum(own, (one) => one.instructions),
    };
  }
  const byName = rollups(
    machines.flatMap(({ listing }, machine) =>
      listing.functions.map((one) => ({ ...one, machine })),
    ),
    (all) => ({
      isListed: all.some((one) => one.count > 0),
      on: machines.map((_, machine) => totalsOn(all, machine)),
    }),
    ({ name }) => name,
  );
  return sort(
    byName.map(([name, rest]) => ({ name, heat: max(rest.on, (one) => one?.share) ?? 0, ...rest })),
    ({ heat }) => -heat,
  );
}

/** @type {(machines: Machine[], show: (name: string) => void) => import("../ui/table.js").Column<Entry>[]} */
const columnsFor = (machines, show) => [
  {
    title: "Function",
    kind: "code",
    cell: ({ name, isListed }) =>
      isListed
        ? html("button", { class: "name", title: name, click: () => show(name) }, name)
        : html("span", { class: "name", title: name }, name),
  },
  ...machines.map(({ engine }, machine) => ({
    title: `Steps on ${engine.label}`,
    kind: /** @type {const} */ ("number"),
    /** @param {Entry} entry */
    cell({ on: { [machine]: totals } }) {
      if (!totals) return MISSING;
      if (totals.steps === 0) return html("small", {}, "never ran");
      return [count(totals.steps), " ", html("small", {}, percent(totals.share))];
    },
  })),
  ...machines.map(({ engine }, machine) => ({
    title: `Instructions on ${engine.label}`,
    kind: /** @type {const} */ ("number"),
    /** @param {Entry} entry */
    cell: ({ on: { [machine]: totals } }) => (totals ? whole(totals.instructions) : MISSING),
  })),
];

/** @type {(found: Entry[], unnamed: number) => string} */
function restOf(found, unnamed) {
  const rest = found.slice(LEADING_ROWS);
  const idle = rest.filter(({ heat }) => heat === 0).length;
  return [
    found.length === 0 && "No function has that in its name. It may have been inlined.",
    rest.length > 0 && `And ${whole(rest.length)} more, of which ${whole(idle)} never ran.`,
    unnamed > 0 && `The report does not name the coldest ${plural(unnamed, "function")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Machine[]} machines
 * @param {(name: string) => void} show brings a function's code into sight
 */
export function functionSection(machines, show) {
  const entries = entriesOf(machines);
  if (entries.length < 2) return null;
  const columns = columnsFor(machines, show);
  const unnamed = max(machines, ({ listing }) => listing.others.functions) ?? 0;
  const results = html("div", { id: "functions", class: "figures" });

  /** @param {string} text */
  function matches(text) {
    const sought = text.trim().toLowerCase();
    const found = sort(
      entries.filter(({ name }) => name.toLowerCase().includes(sought)),
      ({ name }) => Number(name.toLowerCase() !== sought),
    );
    const rest = restOf(found, unnamed);
    return [
      found.length > 0 && table("Functions", columns, found.slice(0, LEADING_ROWS)),
      rest && remark(rest),
    ];
  }
  const search = html("input", {
    type: "search",
    id: "find",
    value: chosen("find") ?? "",
    spellcheck: "false",
    input() {
      remember({ find: search.value || null });
      place(results, matches(search.value));
    },
  });
  const isSearched = entries.length > LEADING_ROWS;
  place(results, matches(isSearched ? search.value : ""));
  const label = html("label", { class: "label", for: "find" }, "Find by name");
  return section(
    "Functions",
    remark("The hottest first. A function's steps include those of the code inlined into it."),
    isSearched && toolbar(html("div", { class: "control" }, label, search)),
    results,
  );
}
