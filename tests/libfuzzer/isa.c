// Any text is either refused, or is an ISA that has a VM and that programs compile for.
#include "compiler/front/front.h"
#include "tests/libfuzzer/harness.h"
#include "tests/support/random_program.h"

#include <string.h>

enum { PROGRAMS = 16 };

static const Module *sample_program(size_t choice) {
    static Module *programs[PROGRAMS];
    Module **module = &programs[choice % PROGRAMS];
    if (!*module) {
        g_autofree char *text = random_program(choice % PROGRAMS);
        *module = vmc_parse("sample.vmc", text, strlen(text), NULL);
    }
    return *module;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

typedef struct {
    size_t start, end;
} Span;

static int byte_class(uint8_t byte) {
    return g_ascii_isdigit(byte) ? 0 : g_ascii_isalpha(byte) ? 1 : g_ascii_isspace(byte) ? 2 : 3;
}

// The run of like bytes around a random one, or its whole line.
static Span random_span(GRand *random, const uint8_t *data, size_t size, bool is_line) {
    size_t at = g_rand_int(random) % size;
    Span span = {at, at + 1};
    int class = byte_class(data[at]);
    while (span.start > 0 &&
           (is_line ? data[span.start - 1] != '\n' : byte_class(data[span.start - 1]) == class))
        span.start--;
    while (span.end < size &&
           (is_line ? data[span.end - 1] != '\n' : byte_class(data[span.end]) == class))
        span.end++;
    return span;
}

// Few changes to bytes get past the parser. So most changes here drop a line, or put a number, a
// word or an operator in the place of another.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (size == 0 || seed % 4 == 0)
        return LLVMFuzzerMutate(data, size, room);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    bool drops_line = seed % 4 == 1;
    Span old = random_span(random, data, size, drops_line);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)old.start);
    if (!drops_line && g_ascii_isdigit(data[old.start])) {
        g_string_append_printf(text, "%d", g_rand_int_range(random, 0, 34));
    } else if (!drops_line) {
        Span other;
        do
            other = random_span(random, data, size, false);
        while (byte_class(data[other.start]) != byte_class(data[old.start]));
        g_string_append_len(text, (const char *)data + other.start,
                            (gssize)(other.end - other.start));
    }
    g_string_append_len(text, (const char *)data + old.end, (gssize)(size - old.end));
    memcpy(data, text->str, MIN(text->len, room));
    return MIN(text->len, room);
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
    g_free(vm_source(isa, &(VmOptions){.compiler = host_compiler_find(NULL, NULL)}));
    g_autoptr(Bytecode) bytecode = harness_compile(sample_program(size), target, OPT_O1);
    return 0;
}
