// A compiled program, as constant data.
#pragma once

#include "compiler/module/environment.h"

// Memory starts with these bytes here, and with zeros wherever there is no segment.
typedef struct {
    uint32_t address, size;
    const uint8_t *bytes;
} Segment;

typedef struct {
    const char *name;
    const uint8_t *start;       // the first instruction of main
    const void *const *entries; // as a Guest has them
    const Segment *segments;
    uint32_t segment_count;
    Environment environment;
    const char *const *missing; // by import: the trap that a call is, or NULL if the host has it
    Value *globals;             // room for them
} Program;
