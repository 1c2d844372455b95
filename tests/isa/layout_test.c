// What the built libraries look like: no run of code straddles a cache line that need not, and the
// layouts of a VM differ without changing what it does.
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/engine/layouts.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/loader.h"

#include <dlfcn.h>

TestSuite(layout, .fini = cli_clean_up);

// Prints each straight run of code in objdump's listing as: its first byte, the byte after it,
// whether it holds padding, and whether it ends in an indirect jump. Runs that call something are
// cold, or are the entry to the VM, and are left out. So are the compiler's own helper functions.
static const char RUNS[] =
    "function number(hex, n, i) {"
    "    for (i = 1; i <= length(hex); i++)"
    "        n = n * 16 + index(\"0123456789abcdef\", substr(hex, i, 1)) - 1;"
    "    return n }"
    "/<vm_run>:$/ { cold = 1 }"
    "/>:$/ { is_helper = /<__/ }"
    "is_helper || !/^ *[0-9a-f]+:\\t/ { next }"
    "{ gsub(/[ :]/, \"\", $1); at = number($1); code = $3 \" \" $4 }"
    "code ~ /nop|xchg +%ax,%ax|int3/ { padded = start > 0; next }"
    "!start { start = at }"
    "code ~ /^(call|bl)/ { cold = 1 }"
    "code ~ /^((notrack )?jmp|ret|br? )/ {"
    "    if (!cold) print start, at + gsub(/[0-9a-f][0-9a-f]/, \"\", $2), padded + 0,"
    "                     code ~ /jmp.*\\*|^br /;"
    "    start = cold = padded = 0 }";

typedef struct {
    unsigned start, end, is_padded, is_indirect;
} Run;

static GArray *runs_of(VmEntry *vm) {
    Dl_info module;
    cr_assert(dladdr((void *)vm, &module));
    g_autofree char *path = g_shell_quote(module.dli_fname);
    CliResult listed = cli_shell("objdump -dw -j .text %s | awk -F '\\t' '%s'", path, RUNS);
    GArray *runs = g_array_new(false, false, sizeof(Run));
    for (char *at = (char *)cli_expect(0, listed).out; *at; at++) {
        Run run;
        run.start = strtoul(at, &at, 10);
        run.end = strtoul(at, &at, 10);
        run.is_padded = strtoul(at, &at, 10);
        run.is_indirect = strtoul(at, &at, 10);
        g_array_append_val(runs, run);
    }
    return runs;
}

static void expect_aligned(const Engine *engine, unsigned layout) {
    g_autoptr(GArray) runs = runs_of(MUST(interpreter_load, engine, layout)->run);
    cr_assert_gt(runs->len, engine_isa(engine)->row_count / 2, "%s", engine->name);
    unsigned dispatches = 0;
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        bool is_in_one_line = run->start / CACHE_LINE == (run->end - 1) / CACHE_LINE;
        bool is_shared_dispatch =
            run->is_indirect && engine->options.vm.dispatch == DISPATCH_SWITCH;
        cr_assert(is_in_one_line || (run->start % CACHE_LINE == 0 && !is_shared_dispatch),
                  "%s, layout %u: %#x to %#x straddles a line", engine->name, layout, run->start,
                  run->end);
        cr_assert(!run->is_padded, "%s executes padding after %#x", engine->name, run->start);
        dispatches += run->is_indirect;
    }
    cr_expect_geq(dispatches, 1, "%s", engine->name);
}

static void expect_sound_layouts(const char *const *names) {
    for (; *names; names++) {
        g_autoptr(Engine) engine = MUST(engine_new, *names, NULL);
        unsigned last = layouts_count(engine) - 1;
        expect_aligned(engine, 0);
        expect_aligned(engine, last);
        g_free(MUST(interpreter_check, engine, last));
    }
}

Test(layout, clang_straddles_no_line_and_shuffled_handlers_work) {
    expect_sound_layouts(
        (const char *[]){"r16", "s8:nofuse", "s16:goto:nofuse:guard", "r16:tail:nofuse", NULL});
}

Test(layout, gcc_straddles_no_line_and_shuffled_handlers_work) {
    expect_sound_layouts((const char *[]){"r32:nofuse:cc=gcc", "s8:nofuse:guard:cc=gcc",
                                          "s8:goto:nofuse:cc=gcc", NULL});
}

Test(layout, direct_straddles_no_line_and_shuffled_handlers_work) {
    g_autoptr(Engine) engine = MUST(engine_new, "r32:direct:guard", NULL);
    unsigned last = layouts_count(engine) - 1;
    expect_aligned(engine, last);
    const LoadedVm *first = MUST(interpreter_load, engine, 0);
    const LoadedVm *other = MUST(interpreter_load, engine, last);
    g_free(MUST(interpreter_check, engine, last));

    unsigned moved = 0;
    for (unsigned chunk = 1; chunk < CELL_CHUNKS; chunk++)
        moved += (char *)cell_loader_table(first)->chunks[chunk][0] - (char *)first->run !=
                 (char *)cell_loader_table(other)->chunks[chunk][0] - (char *)other->run;
    cr_expect_gt(moved, 0, "the whole VM moved as one");
}

// Runs of the same length at the same place in the order are a sign that nothing was shuffled.
Test(layout, handlers_change_places) {
    g_autoptr(Engine) engine = MUST(engine_new, "s8:nofuse", NULL);
    g_autoptr(GArray) one = runs_of(MUST(interpreter_load, engine, 1)->run);
    g_autoptr(GArray) other = runs_of(MUST(interpreter_load, engine, 2)->run);
    unsigned count = MIN(one->len, other->len), alike = 0;
    for (unsigned i = 0; i < count; i++) {
        const Run *a = &g_array_index(one, Run, i), *b = &g_array_index(other, Run, i);
        alike += a->end - a->start == b->end - b->start;
    }
    cr_expect_lt(alike, count / 2);
}

Test(layout, the_first_leads_a_debugger_to_the_c) {
    g_autoptr(Engine) engine = MUST(engine_new, "s8:nofuse", NULL);
    VmEntry *vm = MUST(interpreter_load, engine, 0)->run;
    Dl_info module;
    cr_assert(dladdr((void *)vm, &module));
    g_autofree char *path = g_shell_quote(module.dli_fname);
    CliResult line =
        cli_shell("addr2line -e %s %tx", path, (char *)module.dli_saddr - (char *)module.dli_fbase);
    cr_expect(g_regex_match_simple("/s8-switch-\\w+\\.c:[1-9]", line.out, 0, 0), "%s", line.out);
}
