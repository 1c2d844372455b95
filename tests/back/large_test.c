// What a large program brings in: threads, packing for the cache, and sets of many live places.
#include "compiler/back/backend.h"
#include "compiler/back/liveness.h"
#include "compiler/back/naive.h"
#include "compiler/bytecode/pack.h"
#include "compiler/front/front.h"
#include "compiler/ir/batches.h"
#include "tests/support/large_program.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"

#include <sched.h>

static IrProgram *optimise(const char *text, OptLevel level, unsigned threads) {
    g_autoptr(Module) module = MUST(vmc_parse, "large.vmc", text, strlen(text));
    return MUST(ir_compile, module, (&(OptOptions){.level = level, .threads = threads}));
}

static GBytes *compile(const Engine *engine, unsigned functions, unsigned threads) {
    g_autofree char *text = large_program(functions, 0);
    g_autoptr(IrProgram) ir = optimise(text, OPT_O2, threads);
    g_autoptr(Bytecode) bytecode = MUST(bytecode_compile, ir, interpreter_of(engine)->target, NULL);
    return bytecode_pack(bytecode);
}

Test(threads, their_number_does_not_change_the_code) {
    static const char *const machines[] = {"s8", "s16", "r16", "r32"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Engine) engine = MUST(engine_new, machines[i], NULL);
        g_autoptr(GBytes) many = compile(engine, 400, 5), one = compile(engine, 400, 1);
        cr_expect(g_bytes_equal(one, many), "%s", machines[i]);
    }
}

static void wait_for_another(G_GNUC_UNUSED const IrBatch *batch, void *arrivals) {
    g_atomic_int_inc((int *)arrivals);
    while (g_atomic_int_get((int *)arrivals) < 2)
        g_thread_yield();
}

Test(threads, batches_are_worked_on_at_the_same_time, .timeout = 60) {
    g_autofree char *text = large_program(200, 0);
    g_autoptr(IrProgram) ir = optimise(text, OPT_O0, 2);
    ir_edit_in_batches(ir, wait_for_another, &(int){0});
}

Test(threads, there_is_one_for_each_core_that_is_allowed_unless_compiling_is_timed) {
    g_autoptr(Engine) engine = MUST(engine_new, "ir", NULL);
    g_autofree char *text = large_program(1, 0);
    g_autoptr(Module) module = MUST(vmc_parse, "large.vmc", text, strlen(text));
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    g_autoptr(IrProgram) timed = MUST(engine_optimise, engine, module, &(Phases){0});
    g_autoptr(IrProgram) untimed = MUST(engine_optimise, engine, module, NULL);
    cr_expect_eq(timed->threads, 1);
    cr_expect_eq(untimed->threads, (unsigned)CPU_COUNT(&allowed));

    CPU_ZERO(&allowed);
    CPU_SET(sched_getcpu(), &allowed);
    cr_assert_eq(sched_setaffinity(0, sizeof allowed, &allowed), 0);
    g_autoptr(IrProgram) pinned = MUST(engine_optimise, engine, module, NULL);
    cr_expect_eq(pinned->threads, 1);
}

static void put_hoarder(GString *text, const char *name, unsigned values) {
    g_string_append_printf(text, "fn %s() {\n", name);
    for (unsigned i = 0; i < values; i++)
        g_string_append_printf(text, "let v%u = read();\n", i);
    for (unsigned i = 0; i < values; i++)
        g_string_append_printf(text, "write(v%u);\n", i);
    g_string_append(text, "}\n");
}

// The larger function is started first.
Test(threads, the_first_function_that_fails_is_the_one_reported) {
    g_autoptr(GString) text = g_string_new("fn main() { first(); second(); }\n");
    put_hoarder(text, "first", 66000);
    put_hoarder(text, "second", 67000);
    g_autoptr(Engine) engine = MUST(engine_new, "s16:nofuse", NULL);
    for (unsigned threads = 1; threads <= 2; threads++) {
        g_autoptr(IrProgram) ir = optimise(text->str, OPT_O0, threads);
        g_autoptr(GError) error = NULL;
        cr_assert_null(bytecode_compile(ir, interpreter_of(engine)->target, NULL, &error));
        cr_expect(g_str_has_prefix(error->message, "first() keeps too many"), "%s", error->message);
    }
}

Test(packing, keeps_all_of_a_program_and_refuses_a_part) {
    g_autoptr(Engine) engine = MUST(engine_new, "s16", NULL);
    const Isa *isa = interpreter_of(engine)->isa;
    g_autoptr(GBytes) packed = compile(engine, 3, 1);
    g_autoptr(Bytecode) bytecode = bytecode_unpack(isa, packed);
    cr_assert_not_null(bytecode);
    cr_expect_str_eq(bytecode->functions[bytecode->main].name, "main");
    cr_expect_gt(bytecode->shared->len, 0);
    cr_expect_neq(bytecode->instructions[bytecode->instruction_count - 1].position, 0);
    g_autoptr(GBytes) again = bytecode_pack(bytecode);
    cr_expect(g_bytes_equal(packed, again));
    for (size_t size = 0; size < g_bytes_get_size(packed); size++) {
        g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(packed, NULL), size);
        cr_assert_null(bytecode_unpack(isa, part), "%zu bytes", size);
    }
}

// The first block sets the places, the last reads them, and the others make a loop.
Test(liveness, places_that_only_pass_through_a_block_share_its_words) {
    enum { PLACES = 1000, BLOCKS = 300 };
    static Block blocks[BLOCKS], *order[BLOCKS], *predecessors[BLOCKS][2];
    for (uint32_t id = 0; id < BLOCKS; id++) {
        predecessors[id][0] = &blocks[MAX(id, 1) - 1];
        predecessors[id][1] = &blocks[BLOCKS - 2];
        blocks[id] = (Block){
            .id = id, .predecessors = predecessors[id], .predecessor_count = id == 1 ? 2 : id > 0};
        order[id] = &blocks[id];
    }
    for (uint32_t place = 0; place < PLACES; place++) {
        block_append(&blocks[0], naive_move(place, operand_constant(0)));
        block_append(&blocks[place % 2 ? BLOCKS - 1 : 1], naive_move(PLACES, operand_place(place)));
    }
    Routine routine = {.blocks = order, .block_count = BLOCKS, .place_count = PLACES + 1};
    g_autoptr(Liveness) liveness = liveness_with_ranges(&routine);
    cr_expect_eq(liveness->sets.starts[BLOCKS], (BLOCKS - 1) * (PLACES / 64 + 1));
    for (uint32_t place = 0; place < PLACES; place++) {
        cr_assert_eq(liveness->ranges[place].count, 1);
        cr_assert(liveness_leaves(liveness, place, &blocks[BLOCKS - 2]));
        cr_assert_eq(liveness_enters(liveness, place, &blocks[BLOCKS - 1]), place % 2);
    }
    cr_expect_not(liveness_leaves(liveness, PLACES, &blocks[1]));
    routine_free(&routine);
}
