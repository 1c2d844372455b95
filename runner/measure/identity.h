// What exactly was measured: engines and programs as the store records them.
#pragma once

#include "runner/fields.h"
#include "vms/engine/engine.h"

// A SHA-256 in hexadecimal, or empty.
typedef struct {
    char text[65];
} Hash;

Hash hash_of_data(const void *data, size_t size);
Hash hash_of_bytes(GBytes *bytes);
Hash hash_of_program(const Module *program);
Hash hash_of_description(const Engine *engine); // with its mined rows; empty if it has none

json_t *identity_of_engine(const Engine *engine);  // the columns of `engines` that describe it
json_t *identity_of_isa(const Engine *engine);     // a row of `isas`
json_t *identity_of_source(const Module *program); // a source, as in docs/export.md
