// The second stage of loading: covers the micros with the handlers that run them most cheaply.
#include "vms/direct/load.h"

// A pattern with no handler of its own may have one that reads some registers from memory instead.
static void consider(const Handlers *handlers, uint32_t node, Pattern pattern, uint32_t cost_after,
                     Tile *best) {
    Tile tile = {cost_after + COST_CELL, HANDLER_NONE, pattern.length};
    if (tile.cost >= best->cost)
        return;
    tile.handler = handlers_find(handlers, node, &pattern);
    unsigned detours = tile.handler == HANDLER_NONE ? pattern_loosen(&pattern) : 0;
    if (detours) {
        tile.cost += detours * COST_DETOUR;
        tile.handler = handlers_find(handlers, node, &pattern);
    }
    if (tile.handler != HANDLER_NONE && tile.cost < best->cost)
        *best = tile;
}

// Dynamic programming, from the last micro back. The trie of patterns says how far a cell could
// reach. Longer patterns are tried first, since they usually win and so spare looking for the
// others.
Tile *tiles_choose(const Micro *micros, uint32_t count, const Handlers *handlers) {
    Tile *tiles = g_new(Tile, count + 1);
    tiles[count].cost = 0;
    for (uint32_t start = count; start-- > 0;) {
        Pattern pattern;
        uint32_t nodes[PATTERN_LENGTH + 1] = {0}, length = 0;
        while (length < MIN(PATTERN_LENGTH, count - start) &&
               (length == 0 || !micros[start + length].starts_cell)) {
            pattern.forms[length] = micros[start + length].form;
            nodes[length + 1] = handlers_step(handlers, nodes[length], pattern.forms[length]);
            if (!nodes[length + 1])
                break;
            length++;
        }
        tiles[start] = (Tile){.cost = UINT32_MAX};
        for (pattern.length = length; pattern.length > 0; pattern.length--)
            consider(handlers, nodes[pattern.length], pattern, tiles[start + pattern.length].cost,
                     &tiles[start]);
        g_assert(tiles[start].length > 0);
    }
    return tiles;
}
