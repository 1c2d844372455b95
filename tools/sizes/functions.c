// Prints the bytes of each function of a workload in C on a machine, and saves its
// module. Nothing is inlined, so the functions are the module's own.
// Usage: function-sizes ENGINE WORKLOAD MODULE.wasm
#include "compiler/back/backend.h"
#include "runner/workload/workload.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"

#include <stdio.h>

// The unit at which the function's pool and header begin. The one after the last is at the end.
static uint64_t start_of(const Bytecode *bytecode, uint32_t index) {
    const BytecodeFunction *function = &bytecode->functions[index];
    return index == bytecode->function_count
               ? bytecode->size / isa_unit_bytes(bytecode->isa)
               : function->entry - preamble_units(bytecode->isa, function->pool_entries);
}

static bool print_sizes(const Engine *engine, const Module *module, GError **error) {
    OptOptions options = {.level = OPT_O2, .lacks = engine->lacks, .skip = "inline"};
    g_autoptr(IrProgram) ir = ir_compile(module, &options, error);
    const Target *target = interpreter_of(interpreter_with_offsets(engine))->target;
    g_autoptr(Bytecode) bytecode = ir ? bytecode_compile(ir, target, NULL, error) : NULL;
    for (uint32_t i = 0; bytecode && i < bytecode->function_count; i++)
        printf("%s %" G_GUINT64_FORMAT "\n", bytecode->functions[i].name,
               (start_of(bytecode, i + 1) - start_of(bytecode, i)) * isa_unit_bytes(bytecode->isa));
    return bytecode != NULL;
}

static bool measure(char **arguments, GError **error) {
    g_autoptr(Engine) engine = engine_new(arguments[1], NULL, error);
    g_autoptr(Workload) workload = engine ? workload_open(arguments[2], NULL, error) : NULL;
    g_autoptr(Module) module =
        workload ? workload_program(workload, workload->cases->pdata[0], error) : NULL;
    if (!module)
        return false;
    GBytes *binary = module->invocation.binary;
    return g_file_set_contents(arguments[3], g_bytes_get_data(binary, NULL),
                               (gssize)g_bytes_get_size(binary), error) &&
           print_sizes(engine, module, error);
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    if (count == 4 && measure(arguments, &error))
        return 0;
    g_printerr("%s\n",
               error ? error->message : "usage: function-sizes ENGINE WORKLOAD MODULE.wasm");
    return 1;
}
