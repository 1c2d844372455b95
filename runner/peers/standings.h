// The speed of each contender against the first, by the statistics that `vmduel bench` uses.
#pragma once

#include "runner/peers/race.h"
#include "runner/statistics/statistics.h"

typedef struct Standings Standings;

// The rules must outlive it.
Standings *standings_new(const RaceRules *rules);
void standings_free(Standings *standings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standings, standings_free)

// Adds one case's times, as race_run() gives them, with its weight in the means. Gives the
// contender's speed on it, whose value is NaN if it or the first did not run.
Interval standings_add(Standings *standings, unsigned contender, const double *nanoseconds,
                       double weight);

// The geometric mean of its speeds, and the sum of the weights that went into it.
Interval standings_mean(const Standings *standings, unsigned contender, double *weight);
