// Where compile time went, by phase.
#pragma once

#include <stdint.h>

enum { PHASES_LIMIT = 64 };

typedef struct {
    struct {
        const char *name; // static text
        uint64_t nanoseconds;
    } items[PHASES_LIMIT];
    unsigned count;
    uint64_t last_mark;
} Phases;

uint64_t clock_nanoseconds(void);

// Both accept NULL. A mark charges the time since the last start or mark to the named phase.
void phases_start(Phases *phases);
void phases_mark(Phases *phases, const char *name);

// Charges a time that was measured elsewhere.
void phases_add(Phases *phases, const char *name, uint64_t nanoseconds);

uint64_t phases_total(const Phases *phases);
