#include "runner/measure/counts.h"

typedef struct {
    const char *key;
    uint64_t value;
} Figure;

static void set_figures(json_t *object, const Figure *figures, size_t count, bool known) {
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, figures[i].key,
                            known ? json_integer((json_int_t)figures[i].value) : json_null());
}

json_t *counts_totals(const Executable *executable, const Profile *profile) {
    static const Profile none;
    const Profile *counted = profile ? profile : &none;
    uint64_t code_bytes = profile ? executable->bytecode->size : 0;
    const Figure figures[] = {
        {"code_bytes", code_bytes},
        {"loaded_bytes", executable->loaded_bytes ? executable->loaded_bytes : code_bytes},
        {"steps", counted->steps},
        {"work_steps", counted->steps_by_role[ROLE_WORK]},
        {"movement_steps", counted->steps_by_role[ROLE_MOVEMENT]},
        {"control_steps", counted->steps_by_role[ROLE_CONTROL]},
        {"calls", counted->calls},
        {"loads", counted->loads},
        {"stores", counted->stores},
        {"branches", counted->branches},
        {"frame_reads", counted->frame_reads},
        {"frame_writes", counted->frame_writes},
    };
    json_t *counts = json_object();
    set_figures(counts, figures, G_N_ELEMENTS(figures), profile != NULL);
    return counts;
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
