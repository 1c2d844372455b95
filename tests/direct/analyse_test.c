// What analysis makes of WebAssembly on each machine. No handler is built for these tests.
#include "compiler/back/backend.h"
#include "compiler/opt/optimise.h"
#include "compiler/wasm/wasm.h"
#include "tests/direct/text_module.h"
#include "tests/support/must.h"
#include "vms/direct/analyse.h"
#include "vms/direct/patterns.h"

TestSuite(analyse, .fini = cli_clean_up);

static const char *const machines[] = {"s8", "s16", "r16", "r32"};

// As "i32.load(slot, +8)" or "branch i64.eq(last, 5)". A result's home is left out.
static void describe(GString *out, const Micro *micro) {
    static const char *const actions[ACTION_COUNT] = {[ACTION_BRANCH] = "branch ",
                                                      [ACTION_MOVE] = "move",
                                                      [ACTION_SWITCH] = "switch",
                                                      [ACTION_CALL_TABLE] = "call_table"};
    Form form = micro->form;
    g_string_append_printf(out, "%s%s(", actions[form.action] ?: "",
                           form_is(form, ACTIONS_WITH_OP) ? op_table[form.op].full_name : "");
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++) {
        if (form.where[k] == WHERE_NONE)
            continue;
        g_string_append(out, k == MICRO_FIRST ? "" : ", ");
        g_string_append(out, k == MICRO_THIRD && form_is_access(form) ? "+" : "");
        if (where_is_constant(form.where[k]))
            g_string_append_printf(out, "%" G_GUINT64_FORMAT, micro->values[k]);
        else
            g_string_append(out, form.where[k] == WHERE_LAST ? "last" : "slot");
    }
    g_string_append(out, ")\n");
}

static char *list_micros(const char *machine, const Module *module) {
    g_autoptr(Isa) plain = MUST(isa_load, machine);
    g_autoptr(Isa) isa = isa_with_offsets(plain);
    g_autoptr(Target) target = MUST(target_new, isa);
    g_autoptr(IrProgram) ir = MUST(ir_compile, module, &(OptOptions){.level = OPT_O1});
    g_autoptr(Bytecode) bytecode = MUST(bytecode_compile, ir, target, NULL);
    g_auto(MicroCode) code = micro_analyse(bytecode, true);
    GString *out = g_string_new("\n");
    for (guint i = 0; i < code.micros->len; i++)
        describe(out, &g_array_index(code.micros, Micro, i));
    return g_string_free(out, false);
}

// The micros must hold the pattern `wanted`, and not the text `unwanted`.
static void expect_micros(const char *fields, const char *wanted, const char *unwanted) {
    g_autoptr(Module) module = MUST(wasm_load, text_module(fields));
    g_autofree char *pattern = g_strdup_printf("*\n%s\n*", wanted);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *listing = list_micros(machines[i], module);
        cr_expect(g_pattern_match_simple(pattern, listing) && !strstr(listing, unwanted),
                  "%s has:%s", machines[i], listing);
    }
}

Test(analyse, an_access_takes_its_offset_as_an_operand) {
    expect_micros("(func $main (i64.store offset=70000 (i32.load (i32.const 0))\n"
                  "    (i64.load offset=24 (i32.load (i32.const 4)))))",
                  "i64.load(last, +24)*i64.store(*, +70000)", "add_sat");
}

Test(analyse, a_constant_of_64_bits_is_an_operand) {
    expect_micros("(func $main (i64.store (i32.const 0)\n"
                  "    (i64.mul (i64.load (i32.const 8)) (i64.const 6364136223846793005))))",
                  "i64.mul(last, 6364136223846793005)", "i64.or");
}

Test(analyse, a_member_of_an_escape_row_is_one_micro) {
    expect_micros(
        "(func $main (local $x f64) (local.set $x (f64.load (i32.const 8)))\n"
        "    (f64.store (i32.const 0) (f64.sqrt (f64.mul (local.get $x) (local.get $x)))))",
        "f64.mul(last, last)\nf64.sqrt(last)", "i32.");
}

Test(analyse, a_switch_is_one_micro) {
    expect_micros("(func $main (block (block (block (block (block (block\n"
                  "    (br_table 0 1 2 3 4 0 1 2 5 (i32.load (i32.const 0))))\n"
                  "    (call $exit (i32.const 1))) (call $exit (i32.const 2)))\n"
                  "    (call $exit (i32.const 3))) (call $exit (i32.const 4)))\n"
                  "    (call $exit (i32.const 5))))",
                  "switch(last, 8)", "branch");
}

Test(analyse, a_call_searches_the_table_itself) {
    expect_micros("(table funcref (elem $a $b)) (func $a) (func $b)\n"
                  "(func $main (call_indirect (i32.load (i32.const 0))))",
                  "call_table(last, *)", "table.find");
}

// r1 = 1; r2 = i64.or(i64.shl(r1, 32), 5); return r2
Test(analyse, a_constant_that_is_built_in_slots_is_folded) {
    Micro micros[] = {
        {{ACTION_MOVE, .where = {WHERE_MEMORY, WHERE_CONSTANT}}, .values = {1, 1}},
        {{ACTION_OPERATE, OP_I64_SHL, {WHERE_MEMORY, WHERE_MEMORY, WHERE_CONSTANT}},
         .values = {99, 1, 32}},
        {{ACTION_OPERATE, OP_I64_OR, {WHERE_MEMORY, WHERE_LAST, WHERE_CONSTANT}},
         .values = {2, 99, 5}},
        {{ACTION_RETURN, .where[MICRO_FIRST] = WHERE_MEMORY}, .values[MICRO_FIRST] = 2},
    };
    micro_propagate_constants(micros, G_N_ELEMENTS(micros));
    cr_expect_eq(micros[3].form.where[MICRO_FIRST], WHERE_CONSTANT);
    cr_expect_eq(micros[3].values[MICRO_FIRST], 0x100000005);
}

Test(analyse, a_rare_operation_leaves_its_result_to_a_move) {
    expect_micros("(func $main (local $x i32) (local.set $x (i32.load (i32.const 0)))\n"
                  "    (loop (br_if 0 (i32.load (local.tee $x (i32.popcnt (local.get $x)))))))",
                  "i32.popcnt(slot)\nmove(last)", "i64.");
}

static Micro sum_of_slot(Where result) {
    return (Micro){{ACTION_OPERATE, OP_I32_ADD_SAT_U, {result, WHERE_MEMORY, WHERE_CONSTANT}},
                   .values = {9, 5, 8}};
}

static bool joins(Micro sum, Micro access, Micro after) {
    Micro micros[] = {sum, access, after};
    micro_simplify_offsets(micros, G_N_ELEMENTS(micros));
    return micros[0].form.op != OP_I32_ADD_SAT_U;
}

Test(analyse, a_sum_that_is_needed_again_stays) {
    Micro store = {.form = {ACTION_OPERATE, OP_I32_STORE, {0, WHERE_LAST, WHERE_MEMORY}}};
    Micro store_itself = {.form = {ACTION_OPERATE, OP_I32_STORE, {0, WHERE_LAST, WHERE_LAST}}};
    Micro leave = {.form.action = ACTION_RETURN};
    Micro give = {.form = {ACTION_RETURN, .where[MICRO_FIRST] = WHERE_LAST}};
    cr_expect(joins(sum_of_slot(WHERE_NONE), store, leave));
    cr_expect(!joins(sum_of_slot(WHERE_MEMORY), store, leave));
    cr_expect(!joins(sum_of_slot(WHERE_NONE), store_itself, leave));
    cr_expect(!joins(sum_of_slot(WHERE_NONE), store, give));
}

// The operation that adds the offset in `load(r5); between; load(r5 + offset)`.
static Op second_sum(Micro between, uint32_t offset) {
    Micro micros[] = {
        {{ACTION_OPERATE, OP_I32_LOAD, {0, WHERE_MEMORY}}, .values[MICRO_FIRST] = 5},
        between,
        sum_of_slot(WHERE_NONE),
        {.form = {ACTION_OPERATE, OP_I32_LOAD, {0, WHERE_LAST}}},
    };
    micros[2].values[MICRO_SECOND] = offset;
    micro_simplify_offsets(micros, G_N_ELEMENTS(micros));
    return micros[2].form.op;
}

Test(analyse, a_small_offset_from_a_proven_address_is_a_plain_addition) {
    Micro nothing = {.form.action = ACTION_NOTHING}, label = nothing;
    Micro write = {{ACTION_MOVE, .where = {WHERE_MEMORY, WHERE_LAST}}, .values[MICRO_RESULT] = 5};
    label.is_target = true;
    cr_expect_eq(second_sum(nothing, 65535), OP_I32_ADD);
    cr_expect_eq(second_sum(nothing, 65536), OP_I32_LOAD);
    cr_expect_eq(second_sum(label, 8), OP_I32_LOAD);
    cr_expect_eq(second_sum(write, 8), OP_I32_LOAD);
    cr_expect_eq(second_sum((Micro){.form.action = ACTION_CALL}, 8), OP_I32_LOAD);
}

// Slot 1 starts as 7, and its first reader is reached only by `links` backward branches in a chain
// from a micro that changes it. So each pass of an analysis learns of one more label.
static Micro *make_chain(uint32_t links) {
    Micro *micros = g_new0(Micro, links + 3), *end = &micros[links + 2];
    micros[0] = (Micro){{ACTION_MOVE, .where = {WHERE_MEMORY, WHERE_CONSTANT}}, .values = {1, 7}};
    for (uint32_t i = 1; i <= links + 2; i++)
        micros[i] = (Micro){{ACTION_BRANCH, OP_I32_EQ, {0, WHERE_MEMORY, WHERE_CONSTANT}},
                            .is_target = true,
                            .target = MAX(i - 1, 1)};
    micros[1].values[MICRO_FIRST] = 1;
    end[-1] = (Micro){{ACTION_MOVE, .where = {WHERE_MEMORY, WHERE_CONSTANT}}, .values = {1, 8}};
    end->form = (Form){.action = ACTION_JUMP};
    end->target = links;
    return micros;
}

Test(analyse, facts_that_do_not_settle_are_not_used) {
    enum { LINKS = 3 * MOST_PASSES };
    g_autofree Micro *micros = make_chain(LINKS);
    micro_propagate_constants(micros, LINKS + 3);
    cr_expect_eq(micros[1].form.where[MICRO_FIRST], WHERE_MEMORY, "the slot is taken for 7");
    micro_place_operands(micros, LINKS + 3, (Places){2, 2, 3, 8});
    cr_expect_eq(micros[LINKS + 1].form.action, ACTION_MOVE, "the 8 is taken for dead");
}

Test(analyse, all_operations_together_need_few_more_handlers_than_those_of_vmc) {
    Repertoire all;
    memset(all.has, true, sizeof all.has);
    Handlers *handlers = handlers_new(&all, NULL, 0);
    cr_expect_lt(handlers_count(handlers), 6000, "there are %u", handlers_count(handlers));
    handlers_free(handlers);
}
