// Who won, by how much and how surely, from measured times alone.
#pragma once

#include "runner/results/stored_run.h"

// The "verdict" of docs/export.md.
typedef struct {
    const char *headline, *detail, *scope; // the last two may be NULL
    GPtrArray *ranked, *unranked;          // the engines' labels; the fastest is first
} Ranking;

Ranking ranking_of(const StoredRun *run, const StoredEngine *baseline);
void ranking_clear(Ranking *ranking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ranking, ranking_clear)
