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
