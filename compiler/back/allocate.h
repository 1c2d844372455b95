// The parts of the allocator, which allocate.c drives: colouring, spilling and the calling
// convention.
#pragma once

#include "compiler/back/liveness.h"

// Colours the interference graph of a routine's variables, by priority, as Chow and Hennessy do.
// The graph is never built: two variables interfere where their live ranges meet, so each colour
// keeps a bitmap of the points at which it is taken.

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

bool palette_fits(Palette *palette, uint32_t variable, uint32_t colour);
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

// Those that rank alike keep their order.
void claims_sort(Claim *claims, uint32_t count);

// The variables that some row wants in neighbouring registers.
typedef struct Neighbours Neighbours;

// NULL if the ISA has no such row. It lives as long as `liveness`.
Neighbours *neighbours_find(Liveness *liveness);

// Colours a variable that has a neighbour, and then that too if it has no colour yet. Gives whether
// it could.
bool neighbours_colour(const Neighbours *neighbours, Palette *palette, uint32_t variable);

// Splits the live ranges that found no register. A spilled variable lives in a slot, and pieces of
// it stand in for it wherever a register is needed. A piece that finds none either is split again,
// more finely.
// From the coarsest to the finest.
typedef enum {
    GRAIN_WHOLE,
    GRAIN_LOOP,        // an innermost loop
    GRAIN_CLUSTER,     // a few instructions that are close together
    GRAIN_INSTRUCTION, // there is always a register for this
} Grain;

typedef struct {
    uint32_t home; // of a piece: the variable that it stands in for
    Grain grain;   // of a piece; of a spilled variable, that of its next pieces
    bool is_spilled;
} SpillState;

// `states` has one SpillState for each variable, and grows with them.
void spill(Routine *routine, GArray *states, const GArray *failed);

// A register machine's calling convention. The callee's frame starts just above the last slot
// that must outlive the call; its parameters are its first slots, and its result is its slot 0.
typedef struct {
    const Instruction *instruction;
    uint32_t point;
    uint32_t base; // the lowest slot at which the callee's frame can start
    uint64_t kept; // a bit for each of the first slots that outlives it
} CallSite;

// The routine's calls, in order.
GArray *calls_find(const Liveness *liveness);

bool calls_crossed_by(const GArray *sites, const Ranges *ranges);

// Sets each call's base from the colours given so far. A variable that has none will be a slot.
void calls_measure(GArray *sites, const Palette *palette);

// Needs all colours, and the calls measured. Renames the variables to their slots, and adds the
// moves of arguments, results and parameters.
void calls_place(Routine *routine, const GArray *sites, const Palette *palette, uint32_t registers);
