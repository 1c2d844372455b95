// Prints what the compiler makes of every workload on every shipped ISA. `make test-golden`
// compares that with figures.txt, so that no change to the code's quality goes unnoticed.
#include "compiler/back/backend.h"
#include "compiler/front/front.h"
#include "compiler/isa/catalog.h"
#include "runner/cli/terminal.h"
#include "runner/workload/workload.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/loader.h"
#include "vms/interpreter/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#define OR_EXIT(function, ...)                                                                     \
    ({                                                                                             \
        GError *error = NULL;                                                                      \
        __auto_type result = function(__VA_ARGS__, &error);                                        \
        if (!result) {                                                                             \
            terminal_report(error);                                                                \
            exit(1);                                                                               \
        }                                                                                          \
        result;                                                                                    \
    })

typedef struct {
    char *name;
    Module *program;
    GBytes *input;
    uint64_t memory_size;
} Subject;

static void clear_subject(void *item) {
    Subject *subject = item;
    g_free(subject->name);
    module_free(subject->program);
    g_bytes_unref(subject->input);
}

// The first small case of each workload.
static GArray *load_subjects(void) {
    GArray *subjects = g_array_new(false, false, sizeof(Subject));
    g_array_set_clear_func(subjects, clear_subject);
    g_auto(GStrv) names = OR_EXIT(workload_names, WORKLOADS_ALL);
    for (char **name = names; *name; name++) {
        g_autoptr(Workload) workload = OR_EXIT(workload_open, *name, NULL);
        g_autoptr(GPtrArray) cases = workload_cases(workload, true);
        Module *program = OR_EXIT(workload_program, workload, cases->pdata[0]);
        Subject subject = {g_strdup(*name), program,
                           OR_EXIT(workload_input, workload, cases->pdata[0]),
                           workload_memory_size(workload, program)};
        g_array_append_val(subjects, subject);
    }
    return subjects;
}

static uint64_t count_steps(const Engine *engine, const Subject *subject, Bytecode *bytecode) {
    SandboxOptions options = {.memory_size = subject->memory_size,
                              .input = subject->input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = OR_EXIT(sandbox_new, &options);
    Executable executable = {.engine = engine, .module = subject->program, .bytecode = bytecode};
    executable_reset(&executable, sandbox);
    g_autoptr(Profile) profile = OR_EXIT(profile_run, &executable, sandbox, PROFILE_COUNTS);
    return profile->counts.steps;
}

// No handler is compiled. The checksum covers where each cell starts, and its operands' homes.
static void print_cells(const Engine *direct, const Bytecode *bytecode) {
    const Handlers *handlers = cell_loader_handlers(direct);
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(TracePoint));
    g_bytes_unref(cells_make(bytecode, direct->options.fuse, handlers, points));
    const TracePoint *notes = (const TracePoint *)points->data;
    unsigned count = 0;
    uLong checksum = 0;
    for (; count < points->len && !notes[count].exit; count++) {
        Pattern pattern = handlers_pattern(handlers, notes[count].handler);
        checksum = crc32(checksum, (const Bytef *)&notes[count].instruction, sizeof(uint32_t));
        for (uint32_t i = 0; i < pattern.length; i++)
            checksum = crc32(checksum, pattern.forms[i].where, MICRO_OPERANDS);
    }
    printf(" %6u %08lx", count, checksum);
}

static void print_engine(const char *name, bool with_cells, const GArray *subjects) {
    g_autoptr(Engine) engine = OR_EXIT(engine_new, name, NULL);
    g_autofree char *direct_name = g_strconcat(name, ":direct", NULL);
    g_autoptr(Engine) direct = with_cells ? OR_EXIT(engine_new, direct_name, NULL) : NULL;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        g_autoptr(IrProgram) ir =
            OR_EXIT(ir_compile, subject->program,
                    &(OptOptions){.level = engine->options.level, .lacks = engine->lacks});
        g_autoptr(Bytecode) bytecode =
            OR_EXIT(bytecode_compile, ir, interpreter_of(engine)->target, NULL);
        printf("%-14s %-14s %6u %08lx %9" G_GUINT64_FORMAT, name, subject->name, bytecode->size,
               crc32(0, bytecode->bytes, bytecode->size), count_steps(engine, subject, bytecode));
        if (direct)
            print_cells(direct, bytecode);
        putchar('\n');
    }
}

int main(void) {
    static const char *const others[] = {"s8:nofuse", "s16:nofuse", "r16:nofuse", "r32:nofuse",
                                         "s16:O1",    "r32:O1",     "s16:O0",     "r32:O0"};
    g_autoptr(GArray) subjects = load_subjects();
    g_auto(GStrv) names = catalog_names();
    printf("%-14s %-14s %6s %-8s %9s %6s %s\n", "engine", "workload", "bytes", "checksum", "steps",
           "cells", "checksum");
    for (char **name = names; *name; name++)
        print_engine(*name, true, subjects);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        print_engine(others[i], g_str_has_suffix(others[i], "16:nofuse"), subjects);
    return 0;
}
