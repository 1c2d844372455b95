// What each value model spends on tags, references and boxes.

import { sum } from "d3";
import { barPanels, ratioBar } from "../charts/ratios.js";
import { absenceNotes } from "../data/coverage.js";
import { count, plural } from "../data/format.js";
import { resultOf } from "../data/run.js";
import { figure } from "../ui/figure.js";

/** @import {Case, Engine} from "../data/run.js" */

/** @type {{key: import("../data/types.js").ValueCount, title: string}[]} */
const COUNTS = [
  { key: "tag_tests", title: "Tag tests" },
  { key: "references_taken", title: "References taken" },
  { key: "references_dropped", title: "References dropped" },
  { key: "allocations", title: "Allocations" },
];

/** @type {(subject: Case, engine: Engine) => import("../ui/save.js").Datum} */
const datum = (subject, engine) => ({
  workload: subject.workload,
  case: subject.case,
  engine: engine.name,
  ...Object.fromEntries(COUNTS.map(({ key }) => [key, resultOf(subject, engine)?.[key]])),
});

/**
 * There is no figure unless some engine has a value model, and a case that they have all run.
 * @type {(engines: Engine[], subjects: Case[]) => Node | false}
 */
export function valueCosts(engines, subjects) {
  const priced = engines.filter((engine) => engine.value_model);
  const common = subjects.filter((subject) =>
    priced.every((engine) => resultOf(subject, engine)?.steps),
  );
  if (priced.length === 0 || common.length === 0) return false;

  const panels = COUNTS.map(({ key, title }) => ({
    title,
    bars: priced.map((engine) => {
      const value = sum(common, (subject) => resultOf(subject, engine)?.[key]);
      return { ...ratioBar(engine, { value }), text: count(value) };
    }),
  })).filter(({ bars }) => bars.some((bar) => bar.value));
  const plain = engines.filter((engine) => !engine.value_model);
  const totals = `Totals over the ${plural(common.length, "case")} that all of these ran, so a long one weighs more. `;
  return figure({
    name: "values",
    title: "What the values cost",
    caption: `${subjects.length > 1 ? totals : ""}A value model prices a representation on the same program. It does not make the guest dynamically typed: every tag test passes.`,
    notes: absenceNotes(plain.map((engine) => ({ engine, reason: "plain values" }))),
    subjects: common,
    draw: barPanels(panels, {}).draw,
    data: common.flatMap((subject) => priced.map((engine) => datum(subject, engine))),
  });
}
