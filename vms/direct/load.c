#include "vms/direct/load.h"

#include <string.h>

// In bytes, with its probes.
enum { LARGEST_MICRO = 6 * sizeof(void *) + MICRO_OPERANDS * 4 + 4 };

// The best way to run the micros from some point to the end of their straight run.
typedef struct {
    uint32_t cost;
    uint32_t handler;
    uint32_t length;
} Tile;

// An address in a cell, to be filled in once every cell has its own.
typedef struct {
    size_t offset;
    uint32_t instruction;
    const Micro *branch; // that it belongs to, if any
    uint8_t exit;
    size_t destination; // if not 0, it leads here and not to the instruction
} Link;

typedef struct {
    const Bytecode *bytecode;
    const MicroCode *code;
    const Handlers *handlers;
    const CellTable *table;
    Cells cells;
    GArray *links;
    uint8_t exits; // of the present cell, so far
} Loader;

static uint32_t bare_handler(const Handlers *handlers, Action action) {
    Pattern pattern = {1, {{.action = action}}};
    return handlers_find(handlers, handlers_step(handlers, 0, pattern.tokens[0]), &pattern);
}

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

// Longer patterns are tried first, since they usually win and so spare looking for the others.
static Tile *choose_tiles(const Micro *micros, uint32_t count, const Handlers *handlers) {
    Tile *tiles = g_new(Tile, count + 1);
    tiles[count].cost = 0;
    for (uint32_t start = count; start-- > 0;) {
        Pattern pattern;
        uint32_t nodes[PATTERN_LENGTH + 1] = {0}, length = 0;
        while (length < MIN(PATTERN_LENGTH, count - start) &&
               (length == 0 || !micros[start + length].starts_cell)) {
            pattern.tokens[length] = micros[start + length].token;
            nodes[length + 1] = handlers_step(handlers, nodes[length], pattern.tokens[length]);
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

static void put(Loader *loader, const void *bytes, size_t size) {
    memcpy(loader->cells.bytes + loader->cells.size, bytes, size);
    loader->cells.size += size;
}

static void put_word(Loader *loader, uint32_t word) {
    put(loader, &word, sizeof word);
}

static void put_address(Loader *loader, const void *address) {
    put(loader, (const void *)&address, sizeof address);
}

static void put_link(Loader *loader, uint32_t instruction, const Micro *branch) {
    loader->exits += branch != NULL;
    g_array_append_vals(loader->links,
                        &(Link){loader->cells.size, instruction, branch, loader->exits, 0}, 1);
    put_address(loader, NULL);
}

static uint32_t window_at(const Loader *loader, uint32_t instruction) {
    return loader->code->windows[loader->bytecode->instructions[instruction].function];
}

// Slots count from the function's window, where its frame pointer is.
static void put_operands(Loader *loader, const Micro *micro, Token token) {
    uint32_t window = window_at(loader, micro->instruction);
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        if (token.where[k] == WHERE_MEMORY || token.where[k] == WHERE_CONSTANT)
            put_word(loader, micro->values[k] - (token.where[k] == WHERE_MEMORY ? window : 0));
    if (token_has_target(token))
        put_link(loader, micro->target, token_branches(token) ? micro : NULL);
    if (token.action == ACTION_CALL)
        put_word(loader, micro->values[MICRO_FIRST] - window + window_at(loader, micro->target));
    if (token.action == ACTION_RETURN && token.where[MICRO_FIRST] != WHERE_NONE)
        put_word(loader, -window);
}

static void put_handler(Loader *loader, uint32_t handler) {
    put_address(loader, loader->table->chunks[handler % CELL_CHUNKS][handler / CELL_CHUNKS]);
}

static void put_probe(Loader *loader, const Micro *micros, Tile tile) {
    CellNote note = {
        (uint32_t)loader->cells.size, tile.handler, micros->instruction, ROLE_MOVEMENT, 0, 0};
    for (unsigned i = 0; i < tile.length; i++) {
        Token token = micros[i].token;
        note.branches += token_branches(token);
        if (token_branches(token) || token.action >= ACTION_MARK)
            note.role = ROLE_CONTROL;
        else if (token.action < OP_COUNT && note.role == ROLE_MOVEMENT)
            note.role = ROLE_WORK;
    }
    g_array_append_val(loader->cells.notes, note);
    put_address(loader, loader->table->probe);
}

// The first cells call main, and then stop.
static void put_start(Loader *loader) {
    uint32_t main = loader->bytecode->functions[loader->bytecode->main].first;
    put_handler(loader, bare_handler(loader->handlers, ACTION_CALL));
    put_link(loader, main, NULL);
    put_word(loader, window_at(loader, main));
    put_address(loader, loader->table->halt);
}

static void put_cell(Loader *loader, const Micro *micros, Tile tile) {
    if (loader->cells.notes)
        put_probe(loader, micros, tile);
    put_handler(loader, tile.handler);
    loader->exits = 0;
    for (uint32_t i = 0; i < tile.length; i++)
        put_operands(loader, &micros[i],
                     handlers_pattern(loader->handlers, tile.handler)->tokens[i]);
}

// The branch's link now leads to a probe, and a new link from there to its target.
static void put_exit_probe(Loader *loader, guint index) {
    Link link = g_array_index(loader->links, Link, index);
    CellNote note = {.offset = (uint32_t)loader->cells.size,
                     .instruction = link.branch->origin,
                     .exit = link.exit};
    g_array_append_val(loader->cells.notes, note);
    g_array_index(loader->links, Link, index).destination = loader->cells.size;
    put_address(loader, loader->table->probe);
    put_handler(loader, bare_handler(loader->handlers, ACTION_JUMP));
    put_link(loader, link.instruction, NULL);
}

Cells cells_load(const Bytecode *bytecode, bool fuse, const Handlers *handlers,
                 const CellTable *table, bool probes) {
    g_autoptr(MicroCode) code = micro_code_new(bytecode, fuse);
    const Micro *micros = (const Micro *)code->micros->data;
    uint32_t count = code->micros->len;
    g_autofree Tile *tiles = choose_tiles(micros, count, handlers);
    g_autofree size_t *offsets = g_new(size_t, count);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    Loader loader = {
        bytecode, code, handlers, table, {g_malloc((count + 1) * (size_t)LARGEST_MICRO), 0, NULL},
        links,    0};
    loader.cells.notes = probes ? g_array_new(false, false, sizeof(CellNote)) : NULL;
    put_start(&loader);
    for (uint32_t start = 0; start < count; start += tiles[start].length) {
        offsets[start] = loader.cells.size;
        put_cell(&loader, &micros[start], tiles[start]);
    }
    for (guint i = 0; probes && i < links->len; i++)
        if (g_array_index(links, Link, i).branch)
            put_exit_probe(&loader, i);

    uint8_t *bytes = loader.cells.bytes = g_realloc(loader.cells.bytes, loader.cells.size);
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        const uint8_t *address =
            bytes +
            (link->destination ? link->destination : offsets[code->starts[link->instruction]]);
        memcpy(bytes + link->offset, (const void *)&address, sizeof address);
    }
    return loader.cells;
}

void cells_clear(Cells *cells) {
    g_clear_pointer(&cells->bytes, g_free);
    g_clear_pointer(&cells->notes, g_array_unref);
}
