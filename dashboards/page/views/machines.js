// The reference for each instruction set, from the descriptions stored with the run.

import { groups } from "d3";
import { list, MISSING, percent, plural } from "../data/format.js";
import { rowUses } from "../data/opcodes.js";
import { cases, engines } from "../data/run.js";
import { chosenFrom } from "../ui/address.js";
import { segments, toolbar } from "../ui/controls.js";
import { facts, html, remark, section } from "../ui/dom.js";
import { table } from "../ui/table.js";

/** @import {Isa, IsaRow} from "../data/types.js" */

export const machines = groups(engines, (engine) => engine.isa).flatMap(([isa, users]) =>
  isa ? { isa, users, key: users[0].key, label: users[0].label } : [],
);

/** @param {IsaRow} row */
const opcodeRange = ({ opcode, opcodes }) =>
  opcodes > 1 ? `${opcode}–${opcode + opcodes - 1}` : `${opcode}`;

/** @type {(title: string, about: string, rows: IsaRow[], shares: Map<IsaRow, number>) => Node | false} */
function rowSection(title, about, rows, shares) {
  /** @param {IsaRow} row */
  function executed(row) {
    const share = shares.get(row);
    return share ? percent(share) : html("small", {}, share === 0 ? "never" : MISSING);
  }
  /** @type {import("../ui/table.js").Column<IsaRow>[]} */
  const columns = [
    { title: "Row", kind: "code", cell: (row) => row.name },
    { title: "Opcodes", kind: "number", cell: opcodeRange },
    { title: "Operands", kind: "code", cell: (row) => row.operands },
    { title: "Effect", kind: "prose", cell: (row) => html("code", {}, row.effect) },
    { title: "Encoding", kind: "code", cell: (row) => row.encoding },
    { title: "Role", cell: (row) => row.role },
    { title: "Executed", kind: "number", cell: executed },
  ];
  return rows.length > 0 && section(title, remark(about), table(title, columns, rows));
}

export function machinesView() {
  const machine = chosenFrom("machine", machines);
  const { isa, users } = machine;
  const shares = new Map(rowUses(users[0], cases).map(({ row, share }) => [row, share]));
  const base = isa.rows.filter((row) => row.replaces === 0);
  const fused = isa.rows.filter((row) => row.replaces > 0);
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
        `${isa.opcodes_used} of ${2 ** isa.opcode_bits} used, by ${plural(base.length, "base row")} and ${plural(fused.length, "fused row")}`,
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
    rowSection(
      "Base rows",
      "Encodings give each field's bits, lowest first. Shares are of the instructions executed; every workload weighs the same.",
      base,
      shares,
    ),
    rowSection(
      "Fused rows",
      isa.mined_text
        ? "Mined by one rule for every machine, on the training programs, unless the description lists them."
        : "Chosen by the description's author; none was mined.",
      fused,
      shares,
    ),
  ];
}
