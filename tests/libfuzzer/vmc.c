// Any text is either refused with a readable message, or compiles to valid bytecode.
#include "compiler/front/ast.h"
#include "compiler/front/front.h"
#include "tests/libfuzzer/harness.h"

#include <string.h>

// Generators can multiply a short text, to more than one run has time for.
enum { MOST_GENERATORS = 8 };

static unsigned count_generators(const Program *program) {
    unsigned count = 0;
    for (uint32_t i = 0; i < program->function_count; i++)
        count += program->functions[i]->is_generator;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // An import could name any file of the host.
    if (memmem(data, size, "import", strlen("import")))
        return -1;
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = vmc_parse("fuzz.vmc", (const char *)data, size, &error);
    if (!module) {
        g_assert(g_utf8_validate(error->message, -1, NULL));
        return 0;
    }
    if (count_generators(vmc_program(module)) > MOST_GENERATORS)
        return -1;
    const Engine *engine = harness_engine(size);
    OptLevel level = size / harness_engine_count() % (OPT_O2 + 1);
    bytecode_free(harness_compile(module, interpreter_of(engine)->target, level));
    return 0;
}
