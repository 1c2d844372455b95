// The reference for each instruction set, from the descriptions stored with the run.

import { groups } from "d3";
import { distinctBytecodes } from "../data/bytecodes.js";
import { absenceNotes, gapNotes } from "../data/coverage.js";
import { list, percent, plural } from "../data/format.js";
import { ROW_KINDS, usageOf, usageTitle } from "../data/opcodes.js";
import { engines } from "../data/run.js";
import { chosenFrom } from "../ui/address.js";
import { segments, toolbar } from "../ui/controls.js";
import { facts, html, remark, section } from "../ui/dom.js";
import { table } from "../ui/table.js";

/** @import {Usage} from "../data/opcodes.js" */
/** @import {IsaRow} from "../data/types.js" */
/** @typedef {import("../ui/table.js").Column<IsaRow>} Column */

export const machines = groups(engines, (engine) => engine.isa).flatMap(([isa, users]) =>
  isa ? { isa, users, key: users[0].key, label: users[0].label } : [],
);

/** @param {IsaRow} row */
const opcodeRange = ({ opcode, opcodes }) =>
  opcodes > 1 ? `${opcode}–${opcode + opcodes - 1}` : `${opcode}`;

// In the order of ROW_KINDS.
const SECTIONS = [
  { title: "Base rows", about: "" },
  { title: "Hand-written fused rows", about: "Chosen by the description's author." },
  { title: "Mined rows", about: "Mined by one rule for every machine, on the training programs." },
];

/** @type {(usage: Usage) => Column} */
function executedColumn(usage) {
  const shares = new Map(usage.uses.map(({ row, share }) => [row, share]));
  return {
    title: `Executed by ${usageTitle(usage)}`,
    kind: "number",
    cell(row) {
      const share = shares.get(row);
      return share ? percent(share) : html("small", {}, usage.mean?.coverage ? "unknown" : "never");
    },
  };
}

/** @type {(usages: Usage[]) => Column[]} */
const columnsFor = (usages) => [
  { title: "Row", kind: "code", cell: (row) => row.name },
  ...usages.map(executedColumn),
  { title: "Effect", kind: "prose", cell: (row) => html("code", {}, row.effect) },
  { title: "Operands", kind: "code", cell: (row) => row.operands },
  { title: "Encoding", kind: "code", cell: (row) => row.encoding },
  { title: "Opcodes", kind: "number", cell: opcodeRange },
  { title: "Role", cell: (row) => row.role },
];

export function machinesView() {
  const machine = chosenFrom("machine", machines);
  const { isa, users } = machine;
  const { machines: counted, absent } = distinctBytecodes(
    engines.filter((engine) => !engine.isa || users.includes(engine)),
  );
  const usages = counted.map((engine) => usageOf(engine));
  const kinds = ROW_KINDS.map(({ noun, has }, index) => ({
    noun,
    rows: isa.rows.filter(has),
    ...SECTIONS[index],
  })).filter(({ rows }) => rows.length > 0);
  const notes = [...absenceNotes(absent), ...gapNotes(usages.flatMap(({ mean }) => mean ?? []))];
  return [
    machines.length > 1 && toolbar(segments("Instruction set", "machine", machines, machine)),
    html("h1", {}, isa.name),
    isa.about && html("p", { class: "lede" }, isa.about),
    facts([
      [
        "Family",
        isa.registers > 0 ? `${isa.family}, with ${plural(isa.registers, "register")}` : isa.family,
      ],
      ["Unit", `${isa.unit_bits} bits, ${isa.opcode_bits} of them the opcode`],
      [
        "Opcodes",
        `${isa.opcodes_used} of ${2 ** isa.opcode_bits} used, by ${list(kinds.map(({ noun, rows }) => plural(rows.length, noun)))}`,
      ],
      [
        "Run as",
        list(
          users.map(({ name }) => name),
          Infinity,
        ),
      ],
    ]),
    html(
      "details",
      {},
      html("summary", {}, "The description as it was run"),
      html("pre", {}, isa.text),
    ),
    remark(
      "Encodings give each field's width in bits, highest first; what follows a bar is in further units. Shares are of the instructions executed, and every workload weighs the same. ",
      notes.join(" "),
    ),
    kinds.map(({ title, about, rows }) =>
      section(
        title,
        about && remark(about),
        html("div", { class: "figures" }, table(title, columnsFor(usages), rows)),
      ),
    ),
  ];
}
