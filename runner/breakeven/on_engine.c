// The evaluator that runs the expression as a VMC program.
#include "compiler/front/front.h"
#include "runner/breakeven/evaluator.h"
#include "vms/interpreter/profile.h"

// Sums the formula over the first `count` rows, and writes the sum.
// The count is a static: `auto` can see it, but no compiler can build it into the loop.
static char *write_program(const Rows *rows, const Formula *formula, uint32_t count) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "u32 count = %u;\nu8 spare[%d];\n", count, ROWS_HEADER - 4);
    bool is_used[FORMULA_COLUMNS] = {false};
    for (unsigned i = 0; i < formula->terms->len; i++) {
        const Term *term = &g_array_index(formula->terms, Term, i);
        if (term->kind == TERM_COLUMN)
            is_used[term->number] = true;
    }
    for (int column = 0; column < FORMULA_COLUMNS; column++)
        g_string_append_printf(text, "u32 column_%c[%u];\n", 'a' + column, rows->capacity);
    g_string_append(text, "fn main() {\n"
                          "    let sum = 0;\n"
                          "    let rows = count;\n"
                          "    for (let row = 0; row < rows; row++) {\n");
    for (int column = 0; column < FORMULA_COLUMNS; column++)
        if (is_used[column])
            g_string_append_printf(text, "        let %c = column_%c[row];\n", 'a' + column,
                                   'a' + column);
    g_string_append_printf(text, "        sum += %s\n        ;\n    }\n", formula->text);
    g_string_append(text,
                    "    write(sum); write(sum >> 8); write(sum >> 16); write(sum >> 24);\n}\n");
    return g_string_free(text, false);
}

static bool run(const Executable *executable, Query *query, Timing *timing, GError **error) {
    const Rows *rows = query->evaluator->rows;
    const Module *module = executable->module;
    // A reset would wipe out the table, so only what lies before it is made afresh.
    memset(rows->memory, 0, ROWS_HEADER);
    if (module->image_size > 0)
        memcpy(rows->memory, module->image, MIN(module->image_size, ROWS_HEADER));
    sandbox_rewind(rows->sandbox);
    Trap trap;
    if (query->counts_steps && executable->bytecode) {
        g_autoptr(Profile) profile = profile_run(executable, rows->sandbox, PROFILE_COUNTS, error);
        if (!profile)
            return false;
        trap = profile->trap;
        query->steps = profile->counts.steps;
    } else {
        trap = timing_run(executable, rows->sandbox, clock_thread_nanoseconds, &timing->run_ns);
    }
    size_t size = 0;
    const uint8_t *output = sandbox_output(rows->sandbox, &size);
    query->answer = 0;
    memcpy(&query->answer, output, size);
    return trap == TRAP_NONE || FAIL(error, "the expression traps within the first %u rows: %s",
                                     query->count, trap_name(trap));
}

static bool evaluate(void *context, Timing *timing, GError **error) {
    Query *query = context;
    const Evaluator *self = query->evaluator;
    g_autofree char *text = write_program(self->rows, query->formula, query->count);
    CompileOptions options = {.memory_size = self->rows->memory_size};
    uint64_t start = clock_thread_nanoseconds();
    g_autoptr(Module) module = vmc_parse("query.vmc", text, strlen(text), error);
    g_autoptr(Executable) executable =
        module ? engine_compile(self->state, module, &options, error) : NULL;
    if (!executable)
        return false;
    *timing = (Timing){.prepare_ns = clock_thread_nanoseconds() - start};
    return run(executable, query, timing, error);
}

Evaluator evaluator_engine(const char *name, const Rows *rows, Engine *engine) {
    return (Evaluator){name, rows, evaluate, engine, engine->name};
}
