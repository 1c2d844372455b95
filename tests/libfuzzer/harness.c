#include "tests/libfuzzer/harness.h"

#include "compiler/back/backend.h"
#include "compiler/isa/catalog.h"

static const GPtrArray *engines(void) {
    static GPtrArray *opened;
    if (opened)
        return opened;
    opened = g_ptr_array_new();
    g_auto(GStrv) names = catalog_names();
    for (char **name = names; *name; name++) {
        GError *error = NULL;
        g_ptr_array_add(opened, engine_new(*name, NULL, &error));
        g_assert_no_error(error);
    }
    return opened;
}

unsigned harness_engine_count(void) {
    return engines()->len;
}

const Engine *harness_engine(unsigned index) {
    return engines()->pdata[index % harness_engine_count()];
}

Bytecode *harness_compile(const Module *module, const Target *target, OptLevel level) {
    GError *error = NULL;
    g_autoptr(IrProgram) ir =
        ir_compile(module, &(OptOptions){.level = level, .verify = true}, &error);
    g_assert_no_error(error);
    Bytecode *bytecode = bytecode_compile(ir, target, NULL, &error);
    g_assert_no_error(error);
    return bytecode;
}

void harness_disassemble(const Bytecode *bytecode) {
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        g_free(bytecode_encoding(bytecode, i));
        g_free(bytecode_assembly(bytecode, i));
        g_free(bytecode_meaning(bytecode, i));
    }
}
