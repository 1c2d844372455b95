// Which code layouts an experiment samples. Where code lies changes its speed, so one build is one
// sample, and each trial should have a layout of its own.
#pragma once

#include "vms/engine/engine.h"

// How many layouts the engine has. They are numbered from 0.
unsigned layouts_count(const Engine *engine);

// The different layouts, as an array of unsigned, that one of an experiment's engines runs in
// `rounds` rounds. They are drawn by the seed, and copies of one engine get none in common. If
// there are too few, all engines that have several begin again in the same round.
GArray *layouts_draw(const GPtrArray *engines, unsigned index, unsigned rounds, uint32_t seed);

static inline unsigned layouts_of_round(const GArray *drawn, unsigned round) {
    return g_array_index(drawn, unsigned, round % drawn->len);
}
