// A profile's figures as JSON, under the keys that `run --stats` and the database share.
#pragma once

#include "vms/interpreter/counts.h"
#include "vms/interpreter/profile.h"

#include <jansson.h>

Counts counts_of_profile(const Executable *executable, const Profile *profile);

// The sizes and the totals. Without a profile, as for an engine that has no bytecode, each is null.
json_t *counts_totals(const Executable *executable, const Profile *profile);
