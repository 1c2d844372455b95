#include "runner/commands/isa_check.h"

#include "compiler/back/backend.h"
#include "vms/check/cells.h"
#include "vms/check/rows.h"
#include "vms/conformance/conformance.h"
#include "vms/interpreter/interpreter.h"
#include "vms/mine/training.h"

#include <stdio.h>

typedef struct {
    const Engine *engine;
    bool *chosen; // for each row
} Usage;

static bool check_cells(const Engine *engine, GError **error) {
    const Handlers *handlers = engine->interpreter->direct->handlers;
    const DirectModule *module = direct_module(engine, 0, error);
    if (!module || !cells_check(handlers, module, engine->guard, error))
        return false;
    printf("handlers     all %u of direct dispatch do what their patterns say, in %d trials each\n",
           handlers_count(handlers), CELL_TRIALS);
    return true;
}

static bool check_handlers(const Engine *engine, GError **error) {
    if (engine->dispatch == DISPATCH_DIRECT)
        return check_cells(engine, error);
    VmKind kind = {.isa = engine->isa,
                   .compiler = engine->compiler,
                   .dispatch = engine->dispatch,
                   .guard = engine->guard};
    VmEntry *vm = vm_load(&kind, error);
    if (!vm || !rows_check(engine->interpreter->target, vm, engine->guard, error))
        return false;
    printf("handlers     all %u do what their effects say, in %d trials each\n",
           engine->isa->row_count, ROW_TRIALS);
    return true;
}

static bool note_rows(const Usage *usage, const IrProgram *ir, GError **error) {
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(ir, usage->engine->interpreter->target, NULL, error);
    for (uint32_t i = 0; bytecode && i < bytecode->instruction_count; i++)
        usage->chosen[bytecode->instructions[i].row->index] = true;
    return bytecode != NULL;
}

static bool note_lesson(const Lesson *lesson, void *usage, GError **error) {
    return note_rows(usage, lesson->ir, error);
}

static bool check_programs(const Usage *usage, GError **error) {
    g_autoptr(Engine) tree = engine_new("tree", NULL, error);
    g_autoptr(GPtrArray) cases = tree ? conformance_cases(error) : NULL;
    for (guint i = 0; cases && i < cases->len; i++) {
        const ConformanceCase *test = cases->pdata[i];
        g_autoptr(IrProgram) ir =
            ir_compile(test->program, &(OptOptions){.level = usage->engine->level}, error);
        if (!ir || !conformance_check(test, tree, error) ||
            !conformance_check(test, usage->engine, error) || !note_rows(usage, ir, error))
            return false;
    }
    if (cases)
        printf("conformance  all %u programs agree with tree\n", cases->len);
    return cases != NULL;
}

static void print_unchosen(const Usage *usage) {
    const Isa *isa = usage->engine->isa;
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < isa->row_count; i++)
        if (!usage->chosen[i] && !isa->rows[i]->is_mined)
            g_string_append_printf(names, " %s", isa->rows[i]->name);
    printf("never chosen%s\n", names->len ? names->str : " none");
}

bool isa_check(const Engine *engine, GError **error) {
    printf("core         %s is complete: any constant, slot, jump and call\n", engine->isa->name);
    g_autofree bool *chosen = g_new0(bool, engine->isa->row_count);
    Usage usage = {engine, chosen};
    if (!check_handlers(engine, error) || !check_programs(&usage, error) ||
        !training_visit(engine->settings.training, note_lesson, &usage, error))
        return false;
    print_unchosen(&usage);
    return true;
}
