#include "runner/commands/isa_check.h"

#include "compiler/back/backend.h"
#include "vms/conformance/conformance.h"
#include "vms/interpreter/interpreter.h"
#include "vms/mine/training.h"

#include <stdio.h>

typedef struct {
    const Engine *engine;
    bool *chosen; // for each row
} Usage;

static bool check_handlers(const Engine *engine, GError **error) {
    g_autofree char *verdict = interpreter_check(engine, 0, error);
    if (verdict)
        printf("handlers     %s\n", verdict);
    return verdict != NULL;
}

static bool note_rows(const Usage *usage, const IrProgram *ir, GError **error) {
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(ir, interpreter_of(usage->engine)->target, NULL, error);
    for (uint32_t i = 0; bytecode && i < bytecode->instruction_count; i++)
        usage->chosen[bytecode->instructions[i].row->index] = true;
    return bytecode != NULL;
}

static bool note_example(const TrainingExample *example, void *usage, GError **error) {
    return note_rows(usage, example->ir, error);
}

static bool check_programs(const Usage *usage, GError **error) {
    g_autoptr(Engine) tree = engine_new("tree", NULL, error);
    g_autoptr(GPtrArray) cases = tree ? conformance_cases(error) : NULL;
    for (guint i = 0; cases && i < cases->len; i++) {
        const ConformanceCase *test = cases->pdata[i];
        g_autoptr(IrProgram) ir = engine_optimise(usage->engine, test->program, NULL, error);
        if (!ir || !conformance_check(test, tree, error) ||
            !conformance_check(test, usage->engine, error) || !note_rows(usage, ir, error))
            return false;
    }
    if (cases)
        printf("conformance  all %u programs agree with tree\n", cases->len);
    return cases != NULL;
}

static void print_unchosen(const Usage *usage) {
    const Isa *isa = engine_isa(usage->engine);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < isa->row_count; i++)
        if (!usage->chosen[i] && !isa->rows[i]->is_mined)
            g_string_append_printf(names, " %s", isa->rows[i]->name);
    printf("never chosen%s\n", names->len ? names->str : " none");
}

bool isa_check(const Engine *engine, GError **error) {
    printf("core         %s is complete: any constant, slot, jump and call\n",
           engine_isa(engine)->name);
    g_autofree bool *chosen = g_new0(bool, engine_isa(engine)->row_count);
    Usage usage = {engine, chosen};
    if (!check_handlers(engine, error) || !check_programs(&usage, error) ||
        !training_visit(engine->settings.training, note_example, &usage, error))
        return false;
    print_unchosen(&usage);
    return true;
}
