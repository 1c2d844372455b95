#include "runner/advise/testbed.h"

#include "compiler/back/backend.h"
#include "runner/advise/forked.h"
#include "runner/cli/terminal.h"
#include "runner/results/prose.h"
#include "vms/engine/defaults.h"
#include "vms/engine/derive.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/profile.h"

#include <math.h>

typedef struct {
    int64_t steps, bytes;
    uint8_t shape[16]; // the MD5 of its sequence of rows
} Cost;

// A program on the ISA as it is.
typedef struct {
    const AdvisedProgram *program;
    Sandbox *sandbox;
    IrProgram *ir; // which serves any edit that leaves `lacks` as it is
    unsigned lacks;
    Cost cost;
} Original;

static void free_original(Original *original) {
    g_clear_pointer(&original->ir, ir_program_free);
    sandbox_free(original->sandbox);
    g_free(original);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Original, free_original)

// With fewer opcodes the miner would choose the same rows, until one no longer fits.
static char *mined_rows_that_fit(const Isa *present, unsigned room) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < present->row_count; i++) {
        const Row *row = present->rows[i];
        if (row->is_mined && row->opcode_count <= room) {
            g_string_append_printf(text, "%s\n", row->text);
            room -= row->opcode_count;
        }
    }
    return g_string_free(text, false);
}

Isa *testbed_read_unmined(const Testbed *testbed, const char *lines, GError **error) {
    g_auto(EngineName) name = {0};
    return engine_name_split(testbed->engine->name, &name, error)
               ? engine_derive_isa(testbed->engine, name.machine, lines, error)
               : NULL;
}

static Isa *read_edited(const Testbed *testbed, const char *edit, GError **error) {
    g_autoptr(Isa) isa = testbed_read_unmined(testbed, edit, error);
    if (!isa)
        return NULL;
    g_autofree char *mined = mined_rows_that_fit(engine_isa(testbed->engine),
                                                 (1U << isa->opcode_bits) - isa->opcodes_used);
    return isa_add_mined(isa, mined, error) ? g_steal_pointer(&isa) : NULL;
}

static void take_shape(const Bytecode *bytecode, Cost *cost) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        g_checksum_update(hash, (const guchar *)row->name, -1);
        g_checksum_update(hash, &(guchar){(guchar)row_steps(row)}, 1);
    }
    g_checksum_get_digest(hash, cost->shape, &(gsize){sizeof cost->shape});
}

// These are the bytecode's steps, whatever the VM made of it at load.
static bool count_steps(const Executable *executable, Sandbox *sandbox, int64_t *steps,
                        GError **error) {
    executable_reset(executable, sandbox);
    g_autoptr(Profile) profile = profile_run(executable, sandbox, PROFILE_COUNTS, error);
    if (!profile)
        return false;
    const Bytecode *bytecode = executable->bytecode;
    *steps = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        *steps +=
            (int64_t)profile->entries[i].executions * row_steps(bytecode->instructions[i].row);
    g_autofree char *end = sandbox_describe(sandbox, profile->trap);
    return profile->trap == TRAP_NONE || FAIL(error, "it ends with '%s'", end);
}

// On one thread, since the edits have the other cores.
static IrProgram *optimise(const Testbed *testbed, const Module *module, unsigned lacks,
                           GError **error) {
    OptOptions options = {.level = testbed->engine->options.level, .lacks = lacks, .threads = 1};
    return ir_compile(module, &options, error);
}

// Most edits leave most programs as they were, and those need not run again.
static bool find_cost(const Testbed *testbed, const Engine *engine, const Original *original,
                      Cost *cost, GError **error) {
    const Subject *subject = original->program->subject;
    g_autoptr(IrProgram) own = NULL;
    if (engine->lacks != original->lacks &&
        !(own = optimise(testbed, subject->module, engine->lacks, error)))
        return false;
    engine = interpreter_for(engine, subject->module);
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(own ?: original->ir, interpreter_of(engine)->target, NULL, error);
    if (!bytecode)
        return false;
    *cost = (Cost){original->cost.steps, .bytes = bytecode_total_size(bytecode)};
    take_shape(bytecode, cost);
    return memcmp(cost->shape, original->cost.shape, sizeof cost->shape) == 0 ||
           count_steps(&(Executable){engine, subject->module, .bytecode = bytecode},
                       original->sandbox, &cost->steps, error);
}

// One VM of direct dispatch runs the bytecode of any ISA, so that no edit needs the C compiler.
static Engine *open_counter(GError **error) {
    g_autofree char *machine = defaults_get("run");
    g_autofree char *direct = g_strconcat(machine, ":direct", NULL);
    g_autoptr(GError) cause = NULL;
    Engine *counter = engine_new(direct, NULL, &cause);
    if (!counter)
        terminal_warning("each edit needs a VM of its own, which takes minutes, since %s",
                         cause->message);
    return counter ?: engine_new(machine, NULL, error);
}

static bool add_original(Testbed *testbed, const Engine *unedited, AdvisedProgram *program,
                         GError **error) {
    g_autoptr(Original) original = NEW(Original, program, .lacks = unedited->lacks);
    if (!(original->sandbox = subject_sandbox(program->subject, unedited, error)) ||
        !(original->ir = optimise(testbed, program->subject->module, unedited->lacks, error)))
        return false;
    Cost cost;
    if (!find_cost(testbed, unedited, original, &cost, error))
        return false;
    original->cost = cost;
    g_ptr_array_add(testbed->originals, g_steal_pointer(&original));
    g_ptr_array_add(testbed->programs, program);
    testbed->steps += cost.steps;
    testbed->bytes += cost.bytes;
    return true;
}

bool testbed_open(Testbed *testbed, const Engine *engine, const GPtrArray *programs,
                  GError **error) {
    *testbed =
        (Testbed){engine, open_counter(error), g_ptr_array_new(),
                  .originals = g_ptr_array_new_with_free_func((GDestroyNotify)free_original)};
    Isa *isa = testbed->counter ? read_edited(testbed, "", error) : NULL;
    g_autoptr(Engine) unedited = isa ? interpreter_with_isa(testbed->counter, isa, error) : NULL;
    if (!unedited)
        return false;
    EACH (AdvisedProgram, program, programs) {
        g_autoptr(GError) cause = NULL;
        if (add_original(testbed, unedited, program, &cause))
            continue;
        g_prefix_error(&cause, "cannot advise on %s: ", program->label);
        bool is_last_hope = !testbed->programs->len && program_index + 1 == programs->len;
        if (is_last_hope || !g_error_matches(cause, VMDUEL_ERROR, ERROR_BEYOND_ISA)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        terminal_warning("%s", cause->message);
    }
    return true;
}

void testbed_clear(Testbed *testbed) {
    g_clear_pointer(&testbed->originals, g_ptr_array_unref);
    g_clear_pointer(&testbed->programs, g_ptr_array_unref);
    g_clear_pointer(&testbed->counter, engine_free);
}

// Workloads weigh the same in the mean, as they do in a run.
static EditOutcome try_on_programs(const Testbed *testbed, const Engine *edited, const char *edit) {
    EditOutcome outcome = {.fate = EDIT_WORKS};
    double logarithm = 0, shares = 0;
    EACH (Original, original, testbed->originals) {
        const AdvisedProgram *program = original->program;
        g_autoptr(GError) cause = NULL;
        Cost cost;
        if (!find_cost(testbed, edited, original, &cost, &cause)) {
            if (!g_error_matches(cause, VMDUEL_ERROR, ERROR_BEYOND_ISA))
                terminal_warning("%s fails after '%s': %s", program->label, edit, cause->message);
            return (EditOutcome){EDIT_LOSES_PROGRAM, .lost = program};
        }
        outcome.steps += cost.steps - original->cost.steps;
        outcome.bytes += cost.bytes - original->cost.bytes;
        logarithm += program->share * log((double)cost.steps / (double)original->cost.steps);
        shares += program->share;
    }
    outcome.mean = expm1(logarithm / shares);
    return outcome;
}

static EditOutcome outcome_of(const Testbed *testbed, const char *edit) {
    Isa *isa = read_edited(testbed, edit, NULL);
    if (!isa)
        return (EditOutcome){.fate = EDIT_BREAKS_ROWS};
    g_autoptr(Engine) edited = interpreter_with_isa(testbed->counter, isa, NULL);
    return edited ? try_on_programs(testbed, edited, edit)
                  : (EditOutcome){.fate = EDIT_BREAKS_CORE};
}

typedef struct {
    const Testbed *testbed;
    const GPtrArray *edits;
} Batch;

static void try_edit(unsigned index, void *outcome, const void *context) {
    const Batch *batch = context;
    const Edit *edit = batch->edits->pdata[index];
    *(EditOutcome *)outcome = outcome_of(batch->testbed, edit->lines);
}

bool testbed_try(const Testbed *testbed, const GPtrArray *edits, const char *activity,
                 GError **error) {
    Batch batch = {testbed, edits};
    g_autofree EditOutcome *outcomes = forked_run(
        &(ForkedWork){try_edit, &batch, edits->len, sizeof(EditOutcome), activity}, error);
    if (!outcomes)
        return false;
    EACH (Edit, edit, edits)
        edit->outcome = outcomes[edit_index];
    return true;
}
