// What exactly is measured: engines and programs as the store records them.
#pragma once

#include "runner/records/types.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/profile.h"

// Each hash is a SHA-256 in hexadecimal, as interned text.
const char *hash_of_bytes(GBytes *bytes); // NULL for NULL
const char *hash_of_program(const Module *module);
const char *hash_of_description(const Engine *engine); // with its mined rows; NULL if it has none

EngineRecord *describe_engine(const Engine *engine); // all but its key and its label
IsaRecord *describe_isa(const Engine *engine);
json_t *describe_source(const Module *module); // a source, as in docs/export.md

// A profiled program's bytecode as the JSON text of a listing; see docs/export.md.
GBytes *describe_listing(const Executable *executable, const Profile *profile);
