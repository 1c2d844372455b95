// `vmduel isa`: looks at instruction sets, checks them, and mines their fused rows.
#include "compiler/back/backend.h"
#include "compiler/back/needs.h"
#include "compiler/isa/catalog.h"
#include "runner/advise/advice.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "support/suggest.h"
#include "vms/conformance/conformance.h"
#include "vms/emit/emit.h"
#include "vms/engine/compiler.h"
#include "vms/engine/name.h"
#include "vms/interpreter/interpreter.h"

#include <stdio.h>

static char *input_path;

static const GOptionEntry options[] = {
    TEXT_OPTION("input", input_path, "For advise: the input for a bare program", "FILE"),
    {0},
};

static bool list(GError **error) {
    g_auto(GStrv) names = catalog_names();
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "name");
    table_column(table, ALIGN_RIGHT, "rows");
    table_column(table, ALIGN_RIGHT, "free opcodes");
    table_column(table, ALIGN_LEFT, "about");
    for (char **name = names; *name; name++) {
        g_autoptr(Isa) isa = isa_load(*name, error);
        if (!isa)
            return false;
        table_cell(table, STYLE_PLAIN, "%s", *name);
        table_cell(table, STYLE_PLAIN, "%u", isa->row_count);
        table_cell(table, STYLE_PLAIN, "%u", (1U << isa->opcode_bits) - isa->opcodes_used);
        table_cell(table, STYLE_PLAIN, "%s", isa->about);
    }
    table_print(table);
    return true;
}

static bool source(const char *name, GError **error) {
    g_autoptr(Isa) isa = engine_load_isa(name, error);
    if (isa)
        fputs(isa->text, stdout);
    return isa != NULL;
}

static bool show(const Engine *engine, GError **error G_GNUC_UNUSED) {
    const Isa *isa = engine_isa(engine);
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_RIGHT, "opcodes");
    table_column(table, ALIGN_LEFT, "row");
    table_column(table, ALIGN_LEFT, "operands");
    table_column(table, ALIGN_LEFT, "encoding");
    table_column(table, ALIGN_LEFT, "effect");
    unsigned mined = 0;
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *row = isa->rows[i];
        if (row->opcode_count > 1)
            table_cell(table, STYLE_PLAIN, "%u-%u", row->opcode,
                       row->opcode + row->opcode_count - 1);
        else
            table_cell(table, STYLE_PLAIN, "%u", row->opcode);
        table_cell(table, STYLE_PLAIN, "%s%s", row->name, row->is_mined ? " *" : "");
        table_cell(table, STYLE_PLAIN, "%s", row->operands_text);
        table_take(table, STYLE_PLAIN, row_describe_encoding(isa, row));
        table_cell(table, STYLE_PLAIN, "%s", row->effect_text);
        mined += row->is_mined ? row->opcode_count : 0;
    }
    printf("%s: a %s machine with %u-bit units\n\n", isa->name,
           isa->family == FAMILY_STACK ? "stack" : "register", isa->unit_bits);
    table_print(table);
    printf(
        "\nOf %u opcodes, %u are used by the description, %u by mined rows (*), and %u are free.\n",
        1U << isa->opcode_bits, isa->opcodes_used - mined, mined,
        (1U << isa->opcode_bits) - isa->opcodes_used);
    return true;
}

static bool emit(const Engine *engine, GError **error) {
    bool has_offsets = engine->settings.languages == LANGUAGE_WEBASSEMBLY;
    g_autofree char *text = emit_vm(has_offsets ? interpreter_with_offsets(engine) : engine, error);
    if (text)
        fputs(text, stdout);
    return text != NULL;
}

static bool mine(const Engine *engine, GError **error G_GNUC_UNUSED) {
    fputs(engine_isa(engine)->mined_text, stdout);
    if (!*engine_isa(engine)->mined_text)
        fprintf(stderr, "vmduel: %s takes no mined rows\n", engine->name);
    return true;
}

typedef struct {
    const Engine *engine;
    bool *chosen; // for each row
} Usage;

static bool note_rows(const Usage *usage, const IrProgram *ir, GError **error) {
    const Engine *engine =
        ir->has_offsets ? interpreter_with_offsets(usage->engine) : usage->engine;
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(ir, interpreter_of(engine)->target, NULL, error);
    for (uint32_t i = 0; bytecode && i < bytecode->instruction_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        usage->chosen[row->index] = usage->chosen[(row->prefix ?: row)->index] = true;
    }
    return bytecode != NULL;
}

static bool note_example(const TrainingExample *example, void *usage, GError **error) {
    return note_rows(usage, example->ir, error);
}

static bool check_program(const Usage *usage, const ConformanceCase *test, const Engine *tree,
                          GError **error) {
    g_autoptr(IrProgram) ir = engine_optimise(usage->engine, test->module, NULL, error);
    return ir && note_rows(usage, ir, error) && conformance_check(test, tree, error) &&
           conformance_check(test, usage->engine, error);
}

static bool check_programs(const Usage *usage, GError **error) {
    g_autoptr(Engine) tree = engine_new("tree", NULL, error);
    g_autoptr(GPtrArray) cases = tree ? conformance_cases(error) : NULL;
    g_autoptr(GString) beyond = g_string_new(NULL);
    unsigned agreeing = 0;
    for (guint i = 0; cases && i < cases->len; i++) {
        const ConformanceCase *test = cases->pdata[i];
        g_autoptr(GError) failure = NULL;
        if (check_program(usage, test, tree, &failure)) {
            agreeing++;
        } else if (failure->code == ERROR_BEYOND_ISA) {
            g_string_append_printf(beyond, "%s%s", beyond->len ? ", " : "", test->name);
        } else {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    if (cases)
        printf("conformance  %s%u programs agree with tree%s%s\n", beyond->len ? "" : "all ",
               agreeing, beyond->len ? "; beyond its limits are " : "", beyond->str);
    return cases != NULL;
}

static void print_unchosen(const Usage *usage) {
    const Isa *isa = engine_isa(usage->engine);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < isa->row_count; i++)
        if (!usage->chosen[i] && !isa->rows[i]->is_mined && !isa->rows[i]->is_optional)
            g_string_append_printf(names, " %s", isa->rows[i]->name);
    printf("never chosen%s\n", names->len ? names->str : " none");
}

// Programs that have offsets run on a VM of their own, except under direct dispatch.
static bool check_handlers(const Engine *engine, GError **error) {
    g_autofree char *verdict = interpreter_check(engine, 0, error);
    if (!verdict)
        return false;
    const Engine *twin = interpreter_with_offsets(engine);
    if (!interpreter_of(twin)->lender) {
        g_autofree char *again = interpreter_check(twin, 0, error);
        if (!again) {
            g_prefix_error(error, "with offsets that do not wrap, ");
            return false;
        }
    }
    printf("handlers     %s\n", verdict);
    return true;
}

static void print_limits(const Target *target) {
    g_autofree char *lacking = needs_summarise(target), *rewritten = needs_list_rewritten(target);
    g_autofree char *limits = needs_list_limits(target);
    printf("limits       %s\n", limits);
    printf("beyond core  %s\n", lacking);
    printf("written out  %s\n", rewritten);
}

static bool check(const Engine *engine, GError **error) {
    printf("core         %s is complete\n", engine_isa(engine)->name);
    print_limits(interpreter_of(engine)->target);
    g_autofree bool *chosen = g_new0(bool, engine_isa(engine)->row_count);
    Usage usage = {engine, chosen};
    TrainingSet set = engine->settings.training;
    if (!training_set_settle(&set, false, error) || !check_handlers(engine, error) ||
        !check_programs(&usage, error) ||
        !training_visit(&set, engine->lacks, note_example, &usage, error))
        return false;
    print_unchosen(&usage);
    return true;
}

typedef bool Action(const Engine *engine, GError **error);

// The first three are not an Action on an engine.
enum { LIST, SOURCE, ADVISE };
static const char *const action_names[] = {"list",  "source", "advise", "show", "emit",
                                           "check", "mine",   "build",  NULL};
static Action *const actions[] = {NULL, NULL, NULL, show, emit, check, mine, engine_prebuild};

// With no program to go by, the training set says whose VMs are meant.
static Languages languages_of(const TrainingSet *set) {
    return set->kind == TRAINING_NAMED   ? LANGUAGE_VMC | LANGUAGE_WEBASSEMBLY
           : set->kind == TRAINING_MIXED ? LANGUAGE_WEBASSEMBLY
                                         : LANGUAGE_VMC;
}

static Engine *open_machine(const char *name, Languages languages, GError **error) {
    g_autoptr(Engine) engine = engine_options_open(name, languages, error);
    if (!engine || engine_isa(engine))
        return g_steal_pointer(&engine);
    (void)FAIL_USAGE(error, "%s is no ISA; 'vmduel isa list' names them", name);
    return NULL;
}

static bool act(Action *action, const char *name, GError **error) {
    const EngineSettings *settings = engine_options_settings(error);
    g_autoptr(Engine) engine =
        settings ? open_machine(name, languages_of(&settings->training), error) : NULL;
    return engine && action(engine, error);
}

static bool advise(const char *name, const char *const *workloads, GError **error) {
    g_autoptr(GPtrArray) programs = advised_programs_load(workloads, input_path, error);
    g_autoptr(Engine) engine =
        programs ? open_machine(name, advised_programs_languages(programs), error) : NULL;
    g_auto(Advice) advice = {0};
    if (!engine || !advice_make(&advice, engine, programs, error))
        return false;
    advice_print(&advice);
    return true;
}

static bool perform(char **operands, GError **error) {
    unsigned index = 0;
    while (action_names[index] && !g_str_equal(action_names[index], operands[0]))
        index++;
    if (!action_names[index]) {
        g_autofree char *hint = suggest_hint(operands[0], action_names);
        return FAIL_USAGE(error, "unknown action 'isa %s'%s", operands[0],
                          *hint ? hint : "; 'vmduel isa --help' lists them");
    }
    if ((index == LIST) != (operands[1] == NULL))
        return FAIL_USAGE(error, "'isa %s' takes %s", operands[0],
                          index == LIST ? "no operand" : "an ISA's name or path");
    if (index == ADVISE)
        return advise(operands[1], (const char *const *)operands + 2, error);
    if (input_path || (operands[1] && operands[2]))
        return FAIL_USAGE(error,
                          "unexpected '%s'; only 'isa advise' takes programs and their input",
                          input_path ? "--input" : operands[2]);
    return index == LIST     ? list(error)
           : index == SOURCE ? source(operands[1], error)
                             : act(actions[index], operands[1], error);
}

static ExitStatus run(char **operands, GError **error) {
    return perform(operands, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command isa_command = {
    .name = "isa",
    .operands = "list | show ISA | source ISA | emit ENGINE | check ISA | mine ISA | build ENGINE"
                " | advise ISA [WORKLOAD|PROG]...",
    .summary = "List, show, check and mine instruction sets, and advise on their rows.",
    .examples = "  vmduel isa list\n"
                "  vmduel isa show s8                  # encodings, effects and opcodes\n"
                "  vmduel isa source r16 > mine.isa    # a description to edit\n"
                "  vmduel isa check mine.isa           # is it complete, and does it work?\n"
                "  vmduel isa mine mine.isa            # the fused rows that it gets\n"
                "  vmduel isa mine s8 --train mixed    # those for C and WebAssembly\n"
                "  vmduel isa advise mine.isa mine.c   # rows to add, and rows that can go\n"
                "  vmduel isa emit r32:goto > vm.c     # the VM's C\n"
                "  vmduel isa build s16:direct         # build its VMs now, not on first use\n",
    .options = options,
    .shared = SHARED_ENGINES,
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};
