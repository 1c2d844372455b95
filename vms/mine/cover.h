// The one rule that picks fusions: again and again, take the candidate that saves the most
// dispatches for what it costs, given those already taken, until the budget is spent.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A candidate can stand for `length` instructions from `start`, which is an index in the cover.
typedef struct {
    uint32_t start, length;
    float saving; // as a share of its program's dispatches
} Occurrence;

typedef struct {
    GString *key;
    GArray *occurrences; // in order of their starts
    uint32_t cost;
    void *note;    // the miner's own, for g_free()
    double saving; // once it is chosen: the mean share of dispatches that it saved
} Candidate;

typedef struct Cover Cover;

Cover *cover_new(void);
void cover_free(Cover *cover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cover, cover_free)

// Adds a straight run of instructions, and gives the index of its first. Programs come in order.
uint32_t cover_add_run(Cover *cover, unsigned program, uint32_t length);

// Notes an occurrence of the candidate that these bytes stand for, which it makes if it is new.
Candidate *cover_propose(Cover *cover, const void *key, size_t size, uint32_t cost,
                         Occurrence occurrence);

// Counts the candidate for these bytes, if there is one, as taken already, and at no cost.
void cover_grant(Cover *cover, const void *key, size_t size);

// The choice is for just these programs, so what is hot in only one of them is not discounted.
void cover_trust(Cover *cover);

// Gives the chosen candidates, in order.
GPtrArray *cover_choose(Cover *cover, uint32_t budget);
