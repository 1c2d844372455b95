#include "runner/advise/trial.h"

#include "compiler/back/backend.h"
#include "runner/advise/forked.h"
#include "runner/cli/terminal.h"
#include "runner/fields.h"
#include "vms/engine/defaults.h"
#include "vms/engine/derive.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/profile.h"

#include <math.h>

TrialProgram *trial_program_new(const char *label, Subject *subject, double weight) {
    return g_memdup2(&(TrialProgram){g_strdup(label), subject, .weight = weight},
                     sizeof(TrialProgram));
}

void trial_program_free(TrialProgram *program) {
    g_free(program->label);
    g_clear_pointer(&program->ir, ir_program_free);
    subject_free(program->subject);
    g_free(program->shape);
    g_free(program);
}

// With fewer opcodes the miner would choose the same rows, until one no longer fits.
static char *mined_rows_that_fit(const Isa *present, const Isa *edited) {
    GString *text = g_string_new(NULL);
    unsigned room = (1U << edited->opcode_bits) - edited->opcodes_used;
    for (unsigned i = 0; i < present->row_count; i++) {
        const Row *row = present->rows[i];
        if (row->is_mined && row->opcode_count <= room) {
            g_string_append_printf(text, "%s\n", row->text);
            room -= row->opcode_count;
        }
    }
    return g_string_free(text, false);
}

static Engine *open_edited(const Trials *trials, const char *edit, GError **error) {
    g_autoptr(Isa) isa = engine_derive_isa(trials->engine, trials->machine, edit, error);
    g_autofree char *mined = isa ? mined_rows_that_fit(engine_isa(trials->engine), isa) : NULL;
    return isa && isa_add_mined(isa, mined, error)
               ? interpreter_with_isa(trials->counter, g_steal_pointer(&isa), error)
               : NULL;
}

static char *shape_of(const Bytecode *bytecode) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        g_checksum_update(hash, (const guchar *)row->name, (gssize)strlen(row->name) + 1);
    }
    return g_strdup(g_checksum_get_string(hash));
}

// These are the bytecode's steps, whatever the VM made of it at load.
static bool count_steps(const Executable *executable, const Subject *subject, int64_t *steps,
                        GError **error) {
    g_autoptr(Sandbox) sandbox = subject_sandbox(subject, executable->engine, error);
    if (!sandbox)
        return false;
    executable_reset(executable, sandbox);
    g_autoptr(Profile) profile = profile_run(executable, sandbox, PROFILE_COUNTS, error);
    if (!profile)
        return false;
    *steps = 0;
    EACH (RowProfile, total, profile->rows)
        *steps += (int64_t)(total->sum.executions * row_steps(total->row));
    g_autofree char *end = sandbox_describe(sandbox, profile->trap);
    return profile->trap == TRAP_NONE || FAIL(error, "it ends with '%s'", end);
}

static IrProgram *optimise(const Engine *engine, const Module *module, GError **error) {
    OptOptions options = {.level = engine->options.level, .lacks = engine->lacks, .threads = 1};
    return ir_compile(module, &options, error);
}

// Most edits leave most programs as they were, and those need not run again.
static bool measure(const Engine *engine, const TrialProgram *known, TrialProgram *found,
                    GError **error) {
    const Module *module = known->subject->module;
    g_autoptr(IrProgram) own = NULL;
    if (engine->lacks != known->lacks && !(own = optimise(engine, module, error)))
        return false;
    engine = module->has_offsets ? interpreter_with_offsets(engine) : engine;
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(own ?: known->ir, interpreter_of(engine)->target, NULL, error);
    if (!bytecode)
        return false;
    g_autofree char *shape = shape_of(bytecode);
    bool is_known = g_strcmp0(shape, known->shape) == 0;
    found->shape = g_steal_pointer(&shape);
    found->bytes = bytecode_total_size(bytecode);
    found->steps = known->steps;
    Executable executable = {engine, module, .bytecode = bytecode};
    return is_known || count_steps(&executable, known->subject, &found->steps, error);
}

// One VM of direct dispatch runs the bytecode of any ISA, so that no edit needs the C compiler.
static Engine *open_counter(const Engine *engine, GError **error) {
    g_autofree char *machine = defaults_get("run");
    g_autofree char *plain = g_strconcat(machine, ":", engine_choice(engine, CHOICE_LEVEL), NULL);
    g_autofree char *direct = g_strconcat(plain, ":direct", NULL);
    g_autoptr(GError) cause = NULL;
    Engine *counter = engine_new(direct, NULL, &cause);
    if (!counter)
        terminal_warning("each edit needs a VM of its own, which takes minutes, since %s",
                         cause->message);
    return counter ?: engine_new(plain, NULL, error);
}

bool trials_open(Trials *trials, const Engine *engine, GPtrArray *programs, GError **error) {
    g_auto(EngineName) parts = {0};
    engine_name_split(engine->name, &parts, NULL);
    *trials = (Trials){engine, g_strdup(parts.machine), open_counter(engine, error),
                       .programs = programs};
    g_autoptr(Engine) present = trials->counter ? open_edited(trials, "", error) : NULL;
    if (!present)
        return false;
    EACH (TrialProgram, program, programs) {
        program->lacks = present->lacks;
        program->ir = optimise(present, program->subject->module, error);
        if (!program->ir || !measure(present, program, program, error)) {
            g_prefix_error(error, "cannot advise on %s: ", program->label);
            return false;
        }
        trials->steps += program->steps;
        trials->bytes += program->bytes;
    }
    return true;
}

void trials_clear(Trials *trials) {
    g_free(trials->machine);
    engine_free(trials->counter);
}

static EditOutcome outcome_of(const Trials *trials, const char *edit) {
    g_autoptr(Engine) engine = open_edited(trials, edit, NULL);
    if (!engine)
        return (EditOutcome){.fate = EDIT_BREAKS_CORE};
    EditOutcome outcome = {.fate = EDIT_WORKS};
    double logarithm = 0;
    EACH (TrialProgram, program, trials->programs) {
        TrialProgram edited = {0};
        bool works = measure(engine, program, &edited, NULL);
        g_free(edited.shape);
        if (!works)
            return (EditOutcome){EDIT_REFUSES_PROGRAM, .refused = program};
        outcome.steps += edited.steps - program->steps;
        outcome.bytes += edited.bytes - program->bytes;
        logarithm += program->weight * log((double)edited.steps / (double)program->steps);
    }
    outcome.mean = expm1(logarithm);
    return outcome;
}

typedef struct {
    const Trials *trials;
    const GPtrArray *edits;
} Batch;

static void try_edit(unsigned index, void *outcome, const void *context) {
    const Batch *batch = context;
    *(EditOutcome *)outcome = outcome_of(batch->trials, batch->edits->pdata[index]);
}

EditOutcome *trials_run(const Trials *trials, const GPtrArray *edits, GError **error) {
    return forked_run(try_edit, edits->len, sizeof(EditOutcome), &(Batch){trials, edits}, error);
}
