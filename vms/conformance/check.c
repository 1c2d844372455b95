// Runs a conformance program on an engine, and compares how it ends.
#include "vms/conformance/conformance.h"

#include <string.h>

enum { SHOWN_BYTES = 24 };

static bool run(const ConformanceCase *test, const Engine *engine, GString *output, Trap *trap,
                GError **error) {
    CompileOptions options = {.memory_size = test->memory_size,
                              .input_size = (int64_t)test->input->len};
    g_autoptr(Executable) executable = engine_compile(engine, test->module, &options, error);
    g_autoptr(GBytes) input = g_bytes_new_static(test->input->str, test->input->len);
    SandboxOptions room = {.memory_size = test->memory_size,
                           .guard = engine->options.vm.guard,
                           .input = input,
                           .output_limit = test->output_limit};
    g_autoptr(Sandbox) sandbox = executable ? sandbox_new(&room, error) : NULL;
    if (!sandbox) {
        g_prefix_error(error, "%s on %s: ", test->name, engine->name);
        return false;
    }
    executable_reset(executable, sandbox);
    *trap = executable_run(executable, sandbox);
    size_t size;
    const char *bytes = (const char *)sandbox_output(sandbox, &size);
    g_string_append_len(g_string_truncate(output, 0), bytes, (gssize)size);
    return true;
}

bool conformance_record(ConformanceCase *test, const Engine *engine, GError **error) {
    return run(test, engine, test->output, &test->trap, error);
}

static char *excerpt(const GString *output, size_t start) {
    if (start == output->len)
        return g_strdup("nothing");
    size_t length = MIN(output->len - start, SHOWN_BYTES);
    const char *line_end = memchr(output->str + start, '\n', length);
    return conformance_quote(output->str + start,
                             line_end ? (size_t)(line_end - output->str) + 1 - start : length);
}

static bool refuse_output(const ConformanceCase *test, const Engine *engine, const GString *output,
                          Trap trap, GError **error) {
    size_t start = 0;
    size_t line = 1;
    size_t same = 0;
    for (; same < MIN(output->len, test->output->len); same++) {
        if (output->str[same] != test->output->str[same])
            break;
        if (output->str[same] == '\n') {
            start = same + 1;
            line++;
        }
    }
    start = same - MIN(same - start, SHOWN_BYTES / 2);
    g_autofree char *found = excerpt(output, start);
    g_autofree char *wanted = excerpt(test->output, start);
    return FAIL(error, "%s on %s: line %zu of the output has %s, but should have %s (trap: %s)",
                test->name, engine->name, line, found, wanted, trap_name(trap));
}

bool conformance_check(const ConformanceCase *test, const Engine *engine, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    Trap trap;
    if (!run(test, engine, output, &trap, error))
        return false;
    if (!g_string_equal(output, test->output))
        return refuse_output(test, engine, output, trap, error);
    return trap == test->trap ||
           FAIL(error, "%s on %s: the trap is \"%s\", but should be \"%s\"", test->name,
                engine->name, trap_name(trap), trap_name(test->trap));
}

char *conformance_quote(const char *bytes, size_t size) {
    GString *text = g_string_new("\"");
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n')
            g_string_append(text, "\\n");
        else if (g_ascii_isprint(bytes[i]) && !strchr("\"\\/", bytes[i]))
            g_string_append_c(text, bytes[i]);
        else
            g_string_append_printf(text, "\\x%02x", (uint8_t)bytes[i]);
    }
    return g_string_free(g_string_append_c(text, '"'), false);
}
