// What engines make of a large program is kept in the cache, for the next time that it is run.
#pragma once

#include "vms/kind/kind.h"

// A hash of vms/, as source_fingerprint is of the compiler.
extern const char engines_fingerprint[];

// The name of the entry for this `kind` of product, for the caller to free; NULL if compiling is
// timed. `recipe` must say all that decides the product, beside the module, the engine's level and
// vmduel's sources.
char *kept_name(const char *kind, const Engine *engine, const Module *module,
                const CompileOptions *options, const char *recipe);

// Both accept a NULL name. A cache that cannot be written to only costs time, so that is no error.
GBytes *kept_read(const char *name);
void kept_write(const char *name, GBytes *product);
