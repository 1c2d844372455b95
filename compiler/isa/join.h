// Recognises the rows that build a constant out of pieces, such as `d = d << 8 | k`.
#pragma once

#include "compiler/isa/isa.h"

enum { JOIN_PIECES = 8 };

// The row's one result is the pieces side by side. The last is the highest, and is a place.
typedef struct {
    const Row *row;
    bool is_wide; // it works in 64 bits
    unsigned count;
    struct {
        unsigned field, shift;
    } pieces[JOIN_PIECES];
} Join;

bool join_recognise(const Row *row, Join *join);
