#include "runner/measure/counts.h"

#include "runner/records/record.h"

Counts counts_of_profile(const Executable *executable, const Profile *profile) {
    uint64_t code_bytes = executable->bytecode->size;
    return (Counts){code_bytes,
                    executable->loaded_bytes ? executable->loaded_bytes : code_bytes,
                    profile->steps,
                    profile->steps_by_role[ROLE_WORK],
                    profile->steps_by_role[ROLE_MOVEMENT],
                    profile->steps_by_role[ROLE_CONTROL],
                    profile->calls,
                    profile->loads,
                    profile->stores,
                    profile->branches,
                    profile->frame_reads,
                    profile->frame_writes,
                    profile->dispatch_misses[MODEL_BTB],
                    profile->dispatch_misses[MODEL_ITTAGE],
                    profile->branch_misses[MODEL_BTB],
                    profile->branch_misses[MODEL_ITTAGE]};
}

json_t *counts_totals(const Executable *executable, const Profile *profile) {
    Counts counts = profile ? counts_of_profile(executable, profile) : (Counts){0};
    json_t *totals = json_object();
#define ADD_TOTAL(name, is_modelled, key)                                                          \
    if (!(is_modelled))                                                                            \
        json_object_set_new(totals, #name, value_integer(profile ? counts.name : ABSENT));
    COUNTERS(ADD_TOTAL)
    return totals;
}

typedef struct {
    const char *key;
    uint64_t value;
} Figure;

static void set_figures(json_t *object, const Figure *figures, size_t count, bool known) {
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, figures[i].key,
                            known ? json_integer((json_int_t)figures[i].value) : json_null());
}

void counts_add_details(json_t *counts, const Isa *isa, const Profile *profile) {
    const Figure misses[] = {
        {"btb_misses", profile->dispatch_misses[MODEL_BTB]},
        {"ittage_misses", profile->dispatch_misses[MODEL_ITTAGE]},
        {"btb_branch_misses", profile->branch_misses[MODEL_BTB]},
        {"ittage_branch_misses", profile->branch_misses[MODEL_ITTAGE]},
    };
    set_figures(counts, misses, G_N_ELEMENTS(misses), true);

    json_t *opcodes = json_object();
    json_t *fusions = json_object();
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *row = isa->rows[i];
        json_int_t executions = (json_int_t)profile->row_executions[i];
        if (executions)
            json_object_set_new(opcodes, row->name, json_integer(executions));
        if (executions && row->replaces)
            json_object_set_new(fusions, row->name,
                                json_integer((json_int_t)profile->row_savings[i]));
    }
    json_object_set_new(counts, "opcodes", opcodes);
    json_object_set_new(counts, "fusions", fusions);
}
