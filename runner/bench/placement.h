// Where a run is measured, and which stored run an interrupted one goes on with.
#pragma once

#include "runner/bench/bench.h"

// Checks the CPU that the user asked for, or chooses one if `*cpu` is negative. `resumed` is the
// shard, or NULL for a new one; it must stay on its kind of core.
bool placement_choose_cpu(int *cpu, const HostRecord *resumed, unsigned shard, GError **error);

// Pins this process to that CPU, for a command that measures by itself.
bool placement_pin(int cpu, GError **error);

// Finds the shard to resume among the runs with this command, or among all for NULL, and with the
// configuration's shard unless that is 0. An unfinished one comes first, and this process then owns
// it. It becomes the bench's `host`, and `*run` its run; both stay NULL if there is none.
bool placement_resume(Bench *bench, const char *command, RunRecord **run, GError **error);
