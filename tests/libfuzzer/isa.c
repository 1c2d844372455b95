// Any text is either refused, or is an ISA that has a VM and that programs compile for.
#include "compiler/front/front.h"
#include "tests/libfuzzer/harness.h"
#include "tests/support/random_program.h"

#include <string.h>

enum { PROGRAMS = 16 };

static const Program *sample_program(size_t choice) {
    static Program *programs[PROGRAMS];
    Program **program = &programs[choice % PROGRAMS];
    if (!*program) {
        g_autofree char *text = random_program(choice % PROGRAMS);
        *program = program_parse("sample.vmc", text, strlen(text), NULL);
    }
    return *program;
}

// A `from` before a string, or before a comment that hides one, could name any file of the host.
static bool may_name_a_file(const char *text, size_t size) {
    const char *end = text + size;
    while ((text = memmem(text, end - text, "from", strlen("from")))) {
        for (text += strlen("from"); text < end && g_ascii_isspace(*text);)
            text++;
        if (text < end && (*text == '"' || *text == '/'))
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_name_a_file((const char *)data, size))
        return -1;
    g_autoptr(Isa) isa = isa_parse("fuzz.isa", (const char *)data, size, NULL);
    if (!isa)
        return 0;
    for (unsigned i = 0; i < isa->row_count; i++)
        g_free(row_describe_encoding(isa, isa->rows[i]));
    g_autoptr(Target) target = target_new(isa, NULL);
    if (!target)
        return 0;
    g_free(vm_source(&(VmKind){.isa = isa, .compiler = harness_engine(0)->compiler}));
    g_autoptr(Bytecode) bytecode = harness_compile(sample_program(size), target, OPT_O1);
    return 0;
}
