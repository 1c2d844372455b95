// Where a run is measured, and which stored run an interrupted one goes on with.
#pragma once

#include "runner/bench/plan.h"
#include "runner/store/runs.h"

// Checks the CPU that the user asked for, or chooses one if `*cpu` is negative. `resumed` is the
// shard's row of `hosts`, or NULL for a new one; it must stay on its kind of core.
bool placement_choose_cpu(int *cpu, const json_t *resumed, unsigned shard, GError **error);

// Pins this process to that CPU, for a command that measures by itself.
bool placement_pin(int cpu, GError **error);

// Finds the shard to resume among the runs with this command, or among all for NULL, and with the
// plan's shard unless that is 0. An unfinished one comes first, and this process then owns it.
// `*found` is its row of `hosts` joined with `runs`, or NULL if there is none.
bool placement_resume(Store *store, const char *command, const Plan *plan, json_t **found,
                      GError **error);
