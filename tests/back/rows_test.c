// A row that is added is used, and one that is deleted is missed only if it is in the core, or if a
// program needs its reach.
#include "compiler/isa/match.h"
#include "support/error.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "tests/support/observe.h"
#include "vms/interpreter/interpreter.h"

TestSuite(rows, .fini = cli_clean_up);

static const char hashing[] = "// input: \"\\x1f0123456789\"\n"
                              "fn main() { let h = 1; let prime = read();\n"
                              "for (let c = read(); c < 256; c = read()) h = (h ^ c) * prime;\n"
                              "write(h); }";

Test(rows, a_new_row_lowers_the_steps_with_no_other_edit) {
    g_autoptr(Observation) before = observe("r32:nofuse", hashing);
    g_autofree char *copy = g_strconcat(engine_isa(before->engine)->text,
                                        "XORMUL d:reg a:reg b:reg c:reg  d = (a ^ b) * c\n", NULL);
    g_autoptr(Observation) after = observe(copy, hashing);
    expect_runs(after, "XORMUL *", 10);
    cr_expect_eq(after->profile->counts.steps, before->profile->counts.steps - 10);
}

static const char fusing[] =
    "isa t from r32\n"
    "fused 2 LOAD_ADD   d:reg a:reg b:reg        d = load8(a) + b\n"
    "fused 2 EXCHANGE   d:reg a:reg b:reg v:reg  let t = load8(a); store8(b, v); d = t\n"
    "fused 2 DIVIDE_OUT a:reg b:reg              write(a / b)\n";

static void expect_fused(const char *body, const char *row, unsigned runs, Trap trap) {
    g_autofree char *program =
        g_strdup_printf("// input: \"\\x01\\x01\\x09\"\nu8 t[] = {3, 4, 5};\n"
                        "fn main() { let p = read(); let q = read(); let v = read(); %s }",
                        body);
    g_autoptr(Observation) plain = observe("r32:nofuse", program), seen = observe(fusing, program);
    expect_runs(seen, row, runs);
    cr_expect_eq(seen->profile->trap, trap, "%s", body);
    cr_expect(seen->profile->counts.loads == plain->profile->counts.loads &&
                  seen->profile->counts.stores == plain->profile->counts.stores,
              "%s", body);
}

Test(rows, fusion_moves_no_load_past_a_store) {
    expect_fused("write(load8(p) + v);", "LOAD_ADD *", 1, TRAP_NONE);
    expect_fused("let x = load8(p); store8(q, v); write(x + v);", "LOAD_ADD *", 0, TRAP_NONE);
    expect_fused("let x = load8(p); store8(q, v); write(x);", "EXCHANGE *", 1, TRAP_NONE);
    expect_fused("store8(q, v); write(load8(p));", "EXCHANGE *", 0, TRAP_NONE);
}

Test(rows, fusion_loses_and_reorders_no_trap) {
    expect_fused("write(v / (p - q));", "DIVIDE_OUT *", 1, TRAP_DIVISION);
    expect_fused("let x = v / (p - q); write(v); write(x);", "DIVIDE_OUT *", 0, TRAP_DIVISION);
    expect_fused("let x = v / p; load8(0 - q); write(x);", "DIVIDE_OUT *", 0, TRAP_MEMORY);
}

// The engine's VM, with one row hidden from the compiler and from the verifier. So are the optional
// ones, since an escape would stand in for any operation.
static bool works_without(const Engine *engine, const Row *hidden, const GPtrArray *cases) {
    Isa isa = *engine_isa(engine);
    isa.rows = ARENA_NEW(isa.arena, Row *, isa.row_count);
    isa.by_opcode = ARENA_NEW(isa.arena, const Row *, 1U << isa.opcode_bits);
    isa.row_count = 0;
    for (unsigned i = 0; i < engine_isa(engine)->row_count; i++) {
        Row *row = engine_isa(engine)->rows[i];
        if (row == hidden || row->is_optional)
            continue;
        for (unsigned k = 0; k < row->opcode_count; k++)
            isa.by_opcode[row->opcode + k] = row;
        isa.rows[isa.row_count++] = row;
    }
    isa.index = isa_index_new(&isa);

    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target = target_new(&isa, &error);
    if (!target) {
        cli_expect_text(error->message, "is not complete; it has\n  no way to ");
        return false;
    }
    Interpreter interpreter = *interpreter_of(engine);
    interpreter.target = target;
    Engine reduced = *engine;
    reduced.state = &interpreter;
    reduced.lacks = target->lacks;
    for (guint i = 0; i < cases->len && !error; i++)
        if (!conformance_check(cases->pdata[i], &reduced, &error))
            cr_expect_eq(error->code, ERROR_BEYOND_ISA, "without %s: %s", hidden->name,
                         error->message);
    return !error;
}

// Between them, these use every operation, large constants, far slots and long jumps.
static GPtrArray *load_cases(void) {
    static const char *const names[] = {"arithmetic", "comparisons",  "shifts",      "branches",
                                        "constants",  "memory",       "functions",   "loop-values",
                                        "statics",    "input-output", "live-values", "jump-lengths",
                                        NULL};
    GError *error = NULL;
    GPtrArray *cases = conformance_cases(&error);
    cr_assert(cases, "%s", error ? error->message : "");
    for (guint i = cases->len; i-- > 0;)
        if (!g_strv_contains(names, ((ConformanceCase *)cases->pdata[i])->name))
            g_ptr_array_remove_index(cases, i);
    cr_assert_eq(cases->len, G_N_ELEMENTS(names) - 1);
    return cases;
}

static void delete_each_row(const char *name, const char *own_core) {
    g_autofree char *core =
        g_strconcat("ADD SUB MUL DIV AND OR XOR SHL SHR READ WRITE RET ", own_core, NULL);
    g_auto(GStrv) needed = g_strsplit(core, " ", -1);
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    g_autoptr(GPtrArray) cases = load_cases();
    MUST(conformance_check, cases->pdata[0], engine); // loads the VM that the rest share
    for (unsigned i = 0; i < engine_isa(engine)->row_count; i++) {
        const Row *row = engine_isa(engine)->rows[i];
        if (row->is_optional)
            continue;
        bool is_core = g_strv_contains((const char *const *)needed, row->name);
        cr_expect_neq(works_without(engine, row, cases), is_core, "%s %s do without %s", name,
                      is_core ? "can" : "cannot", row->name);
    }
}

Test(rows, s8_needs_only_its_core) {
    delete_each_row("s8:nofuse", "LIT DROP PICK_FAR PUT_FAR JUMP JUMP_BACK CALL CALL_BACK "
                                 "LOAD8 LOAD16 LOAD32 STORE8 STORE16 STORE32");
}

Test(rows, s16_needs_only_its_core) {
    delete_each_row("s16:nofuse", "LIT DROP GET_FAR SET_FAR JUMP_FAR");
}

Test(rows, r16_needs_only_its_core) {
    delete_each_row("r16:nofuse", "LOAD_FAR STORE_FAR JUMP_FAR CALL_FAR");
}

Test(rows, r32_needs_only_its_core) {
    delete_each_row("r32:nofuse", "LOAD_FRAME STORE_FRAME JUMP CALL_FAR");
}
