// Colours the interference graph of a routine's variables, by priority, as Chow and Hennessy do.
// The graph is never built: two variables interfere where their live ranges meet, so each colour
// keeps a bitmap of the points at which it is taken.
#pragma once

#include "compiler/back/liveness.h"

// More colours than this are handed out by a linear scan.
enum { PALETTE_COLOURS = 256 };

typedef struct {
    uint64_t *words;
    bool *pages; // whether any of 64 words is set, so that a long range can skip the empty ones
} Bitmap;

typedef struct {
    Liveness *liveness;
    uint32_t colour_count;
    Bitmap taken[PALETTE_COLOURS];
    uint32_t *colours; // of each variable, or PLACE_NONE
    float *weights;    // how often each is read or written
    uint32_t *kin;     // for each, a variable whose colour would spare a move, or PLACE_NONE
} Palette;

// It lives as long as `liveness`, which must have its ranges.
Palette *palette_new(Liveness *liveness, uint32_t colour_count);

// Keeps a colour from every variable.
void palette_reserve(Palette *palette, uint32_t colour);

bool palette_try(Palette *palette, uint32_t variable, uint32_t colour);

// Tries its kin's colour, and then each in turn from `first`, upward or downward and around.
bool palette_choose(Palette *palette, uint32_t variable, uint32_t first, bool downward);

// Gives colours from `first` up to all the live variables that have none.
void palette_overflow(Palette *palette, uint32_t first);

// One more than the highest colour given.
uint32_t palette_extent(const Palette *palette);

typedef struct {
    uint32_t variable;
    uint32_t round; // lower rounds go first,
    float priority; // and within one, higher priorities
} Claim;

void claims_sort(Claim *claims, uint32_t count);
