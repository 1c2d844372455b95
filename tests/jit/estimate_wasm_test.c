// The estimate of what only WebAssembly has.
#include "compiler/opt/optimise.h"
#include "tests/support/modules.h"
#include "vms/jit/auto.h"

TestSuite(estimate_wasm, .fini = cli_clean_up);

#define UNKNOWN "(i32.load8_u (i32.const 0))"

// `start` may call $work, or the table's element 1, with a number of trips. Element 0 does nothing.
static void expect_trips(const char *start, double trips) {
    g_autofree char *text = g_strdup_printf(
        "(memory 1) (global $count (mut i32) (i32.const 3000)) (table funcref (elem $idle $work))"
        "(func $idle (param i32)) (func $work (param $n i32)"
        "  (loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))"
        "(func (export \"_start\") (local $n i32) (local $wide i64) %s)",
        start);
    g_autoptr(Module) module = module_of(text);
    g_autoptr(IrProgram) ir = MUST(ir_compile, module, &(OptOptions){.level = OPT_O0});
    double each = estimate_cost(module, ir, 0) / trips;
    cr_expect(each >= 1.9 && each <= 3.1, "%g for each of %g trips in %s", each, trips, start);
}

Test(estimate_wasm, knows_globals_selects_and_offsets) {
    expect_trips("(call $work (global.get $count))", 3000);
    expect_trips("(global.set $count (i32.const 700)) (call $work (global.get $count))", 700);
    expect_trips("(call $work (select (i32.const 9) (i32.const 5000) (local.get $n)))", 5000);
    expect_trips("(i32.store offset=8 (i32.const 0) (i32.const 800))"
                 "(call $work (i32.load (i32.const 8)))",
                 800);
}

Test(estimate_wasm, counts_wide_counters_and_those_that_wrap) {
    expect_trips("(loop (br_if 0 (i64.ne (i64.const 9000)"
                 "  (local.tee $wide (i64.add (local.get $wide) (i64.const 1))))))",
                 9000);
    expect_trips("(local.set $n (i32.const -8000))"
                 "(loop (br_if 0 (local.tee $n (i32.add (local.get $n) (i32.const 4)))))",
                 2000);
}

#define SWITCH(index) "(block (block (br_table 1 1 0 1 " index ")) (call $work (i32.const 6000)))"

Test(estimate_wasm, follows_a_switch) {
    expect_trips(SWITCH("(i32.const 2)"), 6000);
    expect_trips(SWITCH(UNKNOWN), 3000);
}

Test(estimate_wasm, follows_calls_through_the_table) {
    expect_trips("(call_indirect (param i32) (i32.const 6000) (i32.const 1))", 6000);
    expect_trips("(call_indirect (param i32) (i32.const 6000) " UNKNOWN ")", 3000);
}

Test(estimate_wasm, takes_a_trap_not_to_happen) {
    expect_trips("(if " UNKNOWN " (then unreachable)) (call $work (i32.const 6000))", 6000);
}

Test(estimate_wasm, charges_for_the_bytes_that_are_filled) {
    expect_trips("(memory.fill (i32.const 0) (i32.const 0) (i32.const 64000))", 2000);
}
