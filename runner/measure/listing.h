// A profiled program's bytecode as the JSON text of a listing; see docs/export.md.
#pragma once

#include "vms/interpreter/profile.h"

GBytes *listing_write(const Executable *executable, const Profile *profile);
