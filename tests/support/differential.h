// Runs random programs on rotating engines against `tree`.
#pragma once

#include "vms/conformance/conformance.h"

enum { DIFFERENTIAL_ENGINES_PER_SEED = 4 };

typedef struct Differential Differential;

// `engines` is a list of names with commas between, or NULL for every interpreter. In that case
// one seed in `compiled_share` also gets an engine that compiles to machine code.
Differential *differential_new(const char *engines, unsigned compiled_share, GError **error);
void differential_free(Differential *differential);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Differential, differential_free)

// The engines for a seed, until it gives NULL. They depend only on the seed and the list.
const Engine *differential_engine(const Differential *differential, uint32_t seed, unsigned turn);

// The program as a case that expects what `tree` does.
ConformanceCase *differential_case(const Differential *differential, const char *name,
                                   const char *text, GError **error);
ConformanceCase *differential_seed(const Differential *differential, uint32_t seed, GError **error);
