// The second stage of loading: covers the micros with the handlers that run them most cheaply.
#pragma once

#include "vms/direct/analyse.h"
#include "vms/direct/handlers.h"

// What a form's loads and stores cost, where a dispatch costs 1.
float form_cost(Form form);

// The first cell of the best way to run the micros from some point on.
typedef struct {
    float cost; // of all that way
    uint32_t handler;
    uint8_t length;
    uint8_t variants[PATTERN_LENGTH];
} Tile;

// Gives a tile for each micro, for the caller to free. The cover is the first tile, the one that
// follows its last micro, and so on.
Tile *tiles_choose(const MicroCode *code, const Handlers *handlers);
