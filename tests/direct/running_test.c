// WebAssembly programs that lean on what only `direct` does. Each says how it went by its status.
#include "tests/direct/text_module.h"
#include "vms/generate/skeleton/cells.h"

#include <criterion/criterion.h>

TestSuite(running, .fini = cli_clean_up);

static void expect_end(const char *fields, int status, const char *message) {
    static const char *const engines[] = {"r32:direct:guard", "s16:direct:guard",
                                          "s16:direct:nofuse:check"};
    const char *path = text_module(fields);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        cli_expect_text(cli_expect(status, cli_run("run", path, "--on", engines[i])).err, message);
}

Test(running, an_offset_does_not_wrap) {
    expect_end("(data (i32.const 0) \"\\fc\\ff\\ff\\ff\")\n"
               "(func $main (call $exit (i32.load offset=8 (i32.load (i32.const 0)))))",
               3, "memory out of bounds");
}

Test(running, a_call_through_the_table_passes_its_arguments) {
    expect_end("(type $t (func (param i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))\n"
               "(table funcref (elem $early $late))\n"
               "(func $early (type $t) (i32.sub (local.get 1) (local.get 0)))\n"
               "(func $late (type $t)\n"
               "    (loop (local.set 7 (i32.add (local.get 7) (local.get 5)))\n"
               "          (br_if 0 (local.tee 6 (i32.sub (local.get 6) (i32.const 1)))))\n"
               "    (i32.add (i32.add (i32.add (local.get 0) (local.get 1)) (local.get 2))\n"
               "             (i32.add (i32.add (local.get 3) (local.get 4)) (local.get 7))))\n"
               "(func $main (local $i i32) (local $sum i32)\n"
               "    (loop (local.set $sum (i32.add (local.get $sum)\n"
               "              (call_indirect (type $t) (i32.const 1) (i32.const 3) (i32.const 4)\n"
               "                  (i32.const 5) (i32.const 6) (i32.const 7) (i32.const 8)\n"
               "                  (i32.const 9) (local.get $i))))\n"
               "          (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))\n"
               "                           (i32.const 2))))\n"
               "    (call $exit (local.get $sum)))",
               2 + 19 + 9 + 8 * 7, "");
}

Test(running, memory_that_has_grown_is_in_bounds) {
    expect_end("(func $main (local $top i32)\n"
               "    (local.set $top (i32.shl (memory.grow (i32.const 1)) (i32.const 16)))\n"
               "    (i64.store offset=8 (local.get $top) (i64.const 0x2a00000000))\n"
               "    (call $exit (i32.load8_s offset=12 (local.get $top))))",
               42, "");
}

// Case i adds i + 1 to the sum, and falls into the next. It goes past those that have handlers.
Test(running, every_case_of_a_long_switch_leads_to_its_own_code) {
    enum { CASES = CELL_CASES + 20 };
    g_autoptr(GString) fields =
        g_string_new("(func $main (local $i i32) (local $sum i32) (loop $next\n");
    for (unsigned i = 0; i < CASES; i++)
        g_string_append(fields, "block ");
    g_string_append(fields, "local.get $i br_table");
    for (unsigned i = 0; i < CASES; i++)
        g_string_append_printf(fields, " %u", i);
    unsigned expected = 0;
    for (unsigned i = 0; i < CASES; i++) {
        g_string_append_printf(
            fields, "\nend (local.set $sum (i32.add (local.get $sum) (i32.const %u)))", i + 1);
        expected += (i + 1) * (i + 1);
    }
    g_string_append_printf(
        fields,
        "(br_if $next (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))\n"
        "    (i32.const %u))))\n"
        "(call $exit (i32.eq (local.get $sum) (i32.const %u))))",
        CASES, expected);
    expect_end(fields->str, 1, "");
}

Test(running, five_thousand_functions_load) {
    enum { FUNCTIONS = 5000 };
    g_autoptr(GString) fields = g_string_new("(table funcref (elem");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        g_string_append_printf(fields, " $f%u", i);
    g_string_append(fields, "))\n");
    unsigned expected = 0;
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        g_string_append_printf(fields,
                               "(func $f%u (param i32) (result i32)\n"
                               "    (i32.rem_u (i32.add (local.get 0) (i32.const %u)) "
                               "(i32.const 113)))\n",
                               i, i);
        expected = (expected + i) % 113;
    }
    g_string_append_printf(
        fields,
        "(func $main (local $i i32) (local $x i32)\n"
        "    (loop (local.set $x (call_indirect (param i32) (result i32) (local.get $x) "
        "(local.get $i)))\n"
        "          (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))\n"
        "                           (i32.const %u))))\n"
        "    (call $exit (local.get $x)))",
        FUNCTIONS);
    expect_end(fields->str, (int)expected, "");
}

Test(running, another_isa_needs_no_new_vm) {
    cli_write("mine.isa", "isa mine from r32\nremove RSUBI\n");
    cli_write("a.vmc", "fn main() { write(97); }");
    cli_expect(0, cli_shell("set -e; export VMDUEL_CACHE=$PWD/cache\n"
                            "count() { ls cache | grep -c '^direct-.*so$' || true; }\n"
                            "vmduel run a.vmc --on r32:direct:guard; before=$(count)\n"
                            "vmduel run a.vmc --on ./mine.isa:direct:guard:nofuse\n"
                            "[ $(count) = $before ]"));
}
