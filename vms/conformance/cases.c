// Finds the conformance programs, and reads their comments.
#include "vms/conformance/conformance.h"

#include "compiler/front/front.h"
#include "compiler/front/parser.h"
#include "support/paths.h"

#include <string.h>

// Small, because a case's memory is zeroed for each run.
enum { DEFAULT_MEMORY = 8 << 10, DEFAULT_OUTPUT_LIMIT = 1 << 20 };

static void read_bytes(Parser *parser, GString *bytes) {
    do {
        if (parser->token.kind == TOKEN_NUMBER) {
            g_string_append_printf(bytes, "%u\n", (unsigned)parser_next(parser).number);
        } else {
            Token string = parser_expect(parser, TOKEN_STRING);
            g_autoptr(GString) part = token_string(&string);
            g_string_append_len(bytes, part->str, (gssize)part->len);
        }
    } while (parser->token.kind != TOKEN_END);
}

static void read_trap(Parser *parser, ConformanceCase *test) {
    for (test->trap = TRAP_DIVISION; test->trap <= TRAP_OUTPUT_LIMIT; test->trap++)
        if (g_str_has_prefix(parser->token.text, trap_name(test->trap)))
            return;
    parser_unexpected(parser, "the name of a trap");
}

// Starts the parser on the rest of the line, if the comment at `at` begins with `mark`.
static bool accept_mark(Parser *parser, const Sources *sources, const char *at, const char *mark) {
    const Source *source = sources_get(sources, 0);
    if (strncmp(at, mark, strlen(mark)) != 0)
        return false;
    parser_start(parser, sources, source, at + strlen(mark) - source->text,
                 strchrnul(at, '\n') - source->text, NULL);
    return true;
}

static bool read_comments(ConformanceCase *test, GError **error) {
    const Sources *sources = test->module->sources;
    for (const char *at = sources_get(sources, 0)->text; (at = strstr(at, "// ")); at++) {
        Parser parser;
        if (accept_mark(&parser, sources, at, "// input:"))
            read_bytes(&parser, test->input);
        else if (accept_mark(&parser, sources, at, "// expect:"))
            read_bytes(&parser, test->output);
        else if (accept_mark(&parser, sources, at, "// memory:"))
            test->memory_size = parser_expect(&parser, TOKEN_NUMBER).number;
        else if (accept_mark(&parser, sources, at, "// output limit:"))
            test->output_limit = parser_expect(&parser, TOKEN_NUMBER).number;
        else if (accept_mark(&parser, sources, at, "// trap:"))
            read_trap(&parser, test);
        else
            continue;
        if (!parser_finish(&parser, error))
            return false;
    }
    return true;
}

void conformance_free(ConformanceCase *test) {
    g_free(test->name);
    module_free(test->module);
    g_string_free(test->input, true);
    g_string_free(test->output, true);
    g_free(test);
}

ConformanceCase *conformance_parse(const char *name, const char *text, GError **error) {
    g_autofree char *relative = g_strdup_printf("vms/conformance/%s.vmc", name);
    g_autofree char *path = paths_data(relative);
    g_autoptr(ConformanceCase) test = g_new(ConformanceCase, 1);
    *test = (ConformanceCase){
        .name = g_strdup(name),
        .module = text ? vmc_parse(path, text, strlen(text), error) : vmc_load(path, error),
        .input = g_string_new(NULL),
        .memory_size = DEFAULT_MEMORY,
        .output_limit = DEFAULT_OUTPUT_LIMIT,
        .output = g_string_new(NULL),
    };
    return test->module && read_comments(test, error) ? g_steal_pointer(&test) : NULL;
}

static bool add_case(GPtrArray *cases, const char *name, const char *text, GError **error) {
    ConformanceCase *test = conformance_parse(name, text, error);
    if (test)
        g_ptr_array_add(cases, test);
    return test != NULL;
}

GPtrArray *conformance_cases(GError **error) {
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)conformance_free);
    g_autoptr(GPtrArray) files = paths_list("vms/conformance", ".vmc", error);
    if (!files)
        return NULL;
    for (guint i = 0; i < files->len; i++) {
        *strrchr(files->pdata[i], '.') = '\0';
        if (!add_case(cases, files->pdata[i], NULL, error))
            return NULL;
    }
    for (const StressProgram *stress = stress_programs; stress->name; stress++) {
        g_autofree char *text = stress_text(stress, stress->size);
        if (!add_case(cases, stress->name, text, error))
            return NULL;
    }
    return g_steal_pointer(&cases);
}
