// Every dispatch style is what its name says, and runs the same work.
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "tests/support/observe.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/loader.h"

#include <dlfcn.h>

TestSuite(dispatch, .fini = cli_clean_up);

// The indirect jumps of each of a module's own functions, by name. The C runtime's start-up code
// and the linker's stubs have some too.
static GHashTable *count_jumps(VmEntry *vm) {
    Dl_info module;
    cr_assert(dladdr((void *)vm, &module));
    g_autofree char *path = g_shell_quote(module.dli_fname);
    const char *code =
        cli_expect(0, cli_shell("objdump -d -j .text --no-show-raw-insn %s | awk '"
                                "/>:$/ { name = $2; jumps[name] = 0 }"
                                "/\\t(notrack )?(jmpq? +\\*|br\\t)/ { jumps[name]++ }"
                                "END { for (name in jumps) print name, jumps[name] }'",
                                path))
            .out;
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        const char *end = strstr(*line, ">: ");
        if (!strstr(*line, "tm_clones") && !strstr(*line, "frame_dummy") && !strstr(*line, "<__"))
            g_hash_table_insert(counts, g_strndup(*line + 1, end - *line - 1),
                                GUINT_TO_POINTER(strtoul(end + 2, NULL, 10)));
    }
    return counts;
}

static unsigned jumps_in(GHashTable *counts, const char *function) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, function));
}

// The opcodes that escapes take, among those with at least so many members.
static unsigned count_escapes(const Isa *isa, unsigned fewest) {
    unsigned count = 0;
    for (unsigned i = 0; i < isa->row_count; i++)
        count += !isa->rows[i]->owner && row_member(isa->rows[i], fewest - 1);
    return count;
}

// Each escape dispatches a second time, which for a handful of members may take only branches.
static void expect_true_label(const char *name) {
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    const Isa *isa = engine_isa(engine);
    g_autoptr(GHashTable) counts = count_jumps(MUST(vm_load, isa, engine->options.vm));
    unsigned jumps = jumps_in(counts, VM_ENTRY_NAME);
    if (engine->options.vm.dispatch == DISPATCH_SWITCH)
        cr_expect(jumps >= 1 + count_escapes(isa, 8) && jumps <= 1 + count_escapes(isa, 1),
                  "%s has %u indirect jumps", name, jumps);
    if (engine->options.vm.dispatch == DISPATCH_GOTO)
        cr_expect_geq(jumps, isa->row_count, "%s has %u indirect jumps for %u handlers", name,
                      jumps, isa->row_count);
    for (unsigned i = 0; engine->options.vm.dispatch == DISPATCH_TAIL && i < isa->row_count; i++) {
        g_autofree char *handler =
            g_strconcat("row_", (isa->rows[i]->owner ?: isa->rows[i])->name, NULL);
        cr_expect_geq(jumps_in(counts, handler), 1, "%s: %s has no jump", name, handler);
    }
}

static void expect_true_labels(const char *const *names) {
    for (; *names; names++)
        expect_true_label(*names);
}

Test(dispatch, switch_has_one_indirect_jump_and_one_for_each_escape) {
    expect_true_labels((const char *[]){"s8", "s16", "r16", "r32", "s8:nofuse", "a8:nofuse",
                                        "wide:nofuse", "s8:nofuse:guard:cc=gcc",
                                        "r32:nofuse:cc=gcc", NULL});
}

Test(dispatch, goto_has_one_for_each_handler) {
    expect_true_labels((const char *[]){"s16:goto:nofuse:guard", "r32:goto", "r16:goto:cc=gcc",
                                        "s8:goto:nofuse:cc=gcc", NULL});
}

Test(dispatch, tail_has_one_in_each_handler) {
    expect_true_labels((const char *[]){"s8:tail:guard", "r16:tail:nofuse", "r32:tail", NULL});
}

static bool ends_the_run(const Engine *engine, const char *function) {
    if (g_str_equal(function, "halt") || g_str_equal(function, VM_ENTRY_NAME))
        return true;
    if (*function != 'h')
        return false;
    uint32_t handler = strtoul(function + 1, NULL, 10);
    Pattern pattern = handlers_pattern(cell_loader_handlers(engine), handler);
    bool traps = false;
    for (unsigned i = 0; i < pattern.length; i++)
        traps |= pattern.forms[i].op == OP_TRAP;
    return traps;
}

Test(dispatch, direct_has_one_in_each_handler) {
    g_autoptr(Engine) engine = MUST(engine_new, "r32:direct:guard", NULL);
    g_autoptr(GHashTable) counts = count_jumps(MUST(interpreter_load, engine, 0)->run);
    cr_expect_gt(g_hash_table_size(counts), 1000);
    GHashTableIter functions;
    g_hash_table_iter_init(&functions, counts);
    for (void *name, *jumps; g_hash_table_iter_next(&functions, &name, &jumps);)
        cr_expect(jumps || ends_the_run(engine, name), "%s has no indirect jump", (char *)name);
}

static const char sorting[] =
    "// input: \"the quick brown fox jumps over the lazy dog\"\n"
    "u8 text[64];\n"
    "fn sort(low, high) {\n"
    "    if (high - low < 2) return;\n"
    "    let pivot = text[low];\n"
    "    let split = low;\n"
    "    for (let i = low + 1; i < high; i++) {\n"
    "        let c = text[i];\n"
    "        if (c >= pivot) continue;\n"
    "        text[split] = c;\n"
    "        split++;\n"
    "        text[i] = text[split];\n"
    "    }\n"
    "    text[split] = pivot;\n"
    "    sort(low, split);\n"
    "    sort(split + 1, high);\n"
    "}\n"
    "fn main() {\n"
    "    let n = 0;\n"
    "    for (let c = read(); c < 256; c = read()) { text[n] = c; n++; }\n"
    "    sort(0, n);\n"
    "    for (let i = 0; i < n; i++) write(text[i]);\n"
    "}\n";

static int64_t steps_of_same_work(const Observation *base, const char *engine) {
    g_autoptr(Observation) seen = observe(engine, sorting);
    MUST(conformance_check, seen->test, seen->engine);
    const Counts *left = &base->profile->counts, *right = &seen->profile->counts;
    cr_assert(left->calls && left->loads && left->stores);
    cr_expect(left->calls == right->calls && left->loads == right->loads &&
                  left->stores == right->stores,
              "%s does other work", engine);
    return right->steps;
}

Test(dispatch, changes_no_work_and_only_direct_changes_the_steps) {
    g_autoptr(Observation) base = observe("r32", sorting);
    cr_expect_eq(steps_of_same_work(base, "r32:goto"), base->profile->counts.steps);
    cr_expect_eq(steps_of_same_work(base, "r32:tail"), base->profile->counts.steps);
    cr_expect_leq(steps_of_same_work(base, "r32:direct:guard"), base->profile->counts.steps);
    cr_expect_gt(steps_of_same_work(base, "r32:nofuse"), base->profile->counts.steps);
    cr_expect_eq(steps_of_same_work(base, "s8:tail:guard"), steps_of_same_work(base, "s8"));
}
