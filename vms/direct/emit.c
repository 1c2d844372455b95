// The last stage of loading: writes a cell for each tile, and then fills in their targets.
#include "vms/direct/load.h"

#include "vms/direct/analyse.h"
#include "vms/direct/layout.h"

// In bytes: a cell of its own, the probe before it, and a probe and a jump for its branch.
enum { LARGEST_MICRO = 5 * sizeof(void *) + LARGEST_OPERANDS };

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
    uint8_t *bytes;
    size_t size;
    size_t callees; // where their array lies
    GArray *points, *links;
} Emitter;

static void put_address(Emitter *emitter, const void *address) {
    cell_write_address(emitter->bytes + emitter->size, address);
    emitter->size += sizeof address;
}

static uint32_t window_at(const Emitter *emitter, uint32_t instruction) {
    return emitter->code->windows[emitter->bytecode->instructions[instruction].function];
}

// Leaves room for the address of an instruction.
static void put_link(Emitter *emitter, uint32_t instruction) {
    g_array_append_vals(emitter->links, (&(Link){emitter->size, .instruction = instruction}), 1);
    put_address(emitter, NULL);
}

static void put_cases(Emitter *emitter, const Micro *micro) {
    for (uint32_t i = 0; i <= micro->values[MICRO_SECOND]; i++)
        put_link(emitter, g_array_index(emitter->code->cases, uint32_t, micro->target + i));
}

// Callable 0 is none, and table.find never gives it. The array starts where it would be.
static void put_callees(Emitter *emitter) {
    const Bytecode *bytecode = emitter->bytecode;
    emitter->callees = emitter->size - sizeof(CellCallee);
    for (uint32_t i = 1; i < bytecode->callable_count; i++) {
        uint32_t function = bytecode->callables[i].function;
        CellCallee *callee = (CellCallee *)(emitter->bytes + emitter->size);
        callee->window = emitter->code->windows[function];
        put_link(emitter, bytecode->functions[function].first);
        emitter->size += sizeof *callee - sizeof callee->entry;
    }
}

// A function's frame pointer is at its window of host registers, so its slots count from there.
static void put_cell(Emitter *emitter, const Micro *micros, uint32_t handler, uint32_t window) {
    const Pattern *pattern = handlers_pattern(emitter->handlers, handler);
    size_t start = emitter->size;
    put_address(emitter, cell_handler(emitter->table, handler));
    CellLayout layout = {.end = CELL_HEAD};
    for (uint8_t i = 0, exits = 0; i < pattern->length; i++) {
        const Micro *micro = &micros[i];
        Form form = pattern->forms[i];
        Value operands[MICRO_OPERANDS];
        uint32_t frame = -window;
        for (unsigned k = 0; k < MICRO_OPERANDS; k++)
            operands[k] = micro->values[k] - (form.where[k] == WHERE_MEMORY ? window : 0);
        if (form_is(form, ACTIONS_CALLING))
            frame += micro->frame;
        if (form.action == ACTION_CALL)
            frame += window_at(emitter, micro->target);
        layout = cell_layout(form, layout.end);
        cell_write(emitter->bytes + start, form, layout, operands, frame);
        const Micro *branch = form.action == ACTION_BRANCH ? micro : NULL;
        exits += branch != NULL;
        Link link = {start + layout.target, micro->target, branch, exits,
                     form.action == ACTION_CALL_TABLE ? emitter->callees : 0};
        if (layout.target)
            g_array_append_val(emitter->links, link);
        emitter->size = start + layout.end;
        if (form.action == ACTION_SWITCH)
            put_cases(emitter, micro);
    }
}

// A jump or a call that is no part of the bytecode.
static void put_transfer(Emitter *emitter, Action action, uint32_t instruction) {
    Micro micro = {.form.action = action, .target = instruction};
    put_cell(emitter, &micro, handlers_find_single(emitter->handlers, micro.form), 0);
}

static void put_probe(Emitter *emitter, TracePoint point) {
    point.offset = (uint32_t)emitter->size;
    g_array_append_val(emitter->points, point);
    put_address(emitter, emitter->table->probe);
}

static TracePoint describe(const Micro *micros, Tile tile) {
    TracePoint point = {0, micros->instruction, tile.handler, .role = ROLE_MOVEMENT};
    for (const Micro *micro = micros; micro < micros + tile.length; micro++) {
        point.branches += micro->form.action == ACTION_BRANCH;
        if (form_is(micro->form, ACTIONS_OF_CONTROL))
            point.role = ROLE_CONTROL;
        else if (micro->form.action == ACTION_OPERATE && point.role == ROLE_MOVEMENT)
            point.role = ROLE_WORK;
    }
    return point;
}

// Each branch now leads to a probe, and a jump from there to its target.
static void put_exit_probes(Emitter *emitter) {
    for (guint i = 0; i < emitter->links->len; i++) {
        Link *link = &g_array_index(emitter->links, Link, i);
        if (!link->branch)
            continue;
        link->destination = emitter->size;
        put_probe(emitter, (TracePoint){.instruction = link->branch->origin, .exit = link->exit});
        put_transfer(emitter, ACTION_JUMP, link->instruction);
    }
}

// The first cells call main, and then stop.
static void emit(Emitter *emitter, const Tile *tiles) {
    const Micro *micros = (const Micro *)emitter->code->micros->data;
    uint32_t count = emitter->code->micros->len;
    g_autofree size_t *offsets = g_new(size_t, count);
    put_transfer(emitter, ACTION_CALL, emitter->bytecode->functions[emitter->bytecode->main].first);
    put_address(emitter, emitter->table->halt);
    put_callees(emitter);
    for (uint32_t start = 0; start < count; start += tiles[start].length) {
        offsets[start] = emitter->size;
        if (emitter->points)
            put_probe(emitter, describe(&micros[start], tiles[start]));
        put_cell(emitter, &micros[start], tiles[start].handler,
                 window_at(emitter, micros[start].instruction));
    }
    if (emitter->points)
        put_exit_probes(emitter);

    uint8_t *bytes = emitter->bytes = g_realloc(emitter->bytes, emitter->size);
    for (guint i = 0; i < emitter->links->len; i++) {
        const Link *link = &g_array_index(emitter->links, Link, i);
        size_t to = link->destination ? link->destination
                                      : offsets[emitter->code->starts[link->instruction]];
        cell_write_address(bytes + link->offset, bytes + to);
    }
}

GBytes *cells_load(const Bytecode *bytecode, bool fuse, const Handlers *handlers,
                   const CellTable *table, GArray *points) {
    g_auto(MicroCode) code = micro_analyse(bytecode, fuse);
    g_autofree Tile *tiles = tiles_choose((Micro *)code.micros->data, code.micros->len, handlers);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    uint8_t *room =
        g_malloc((code.micros->len + 1) * (size_t)LARGEST_MICRO + code.cases->len * sizeof(void *) +
                 bytecode->callable_count * sizeof(CellCallee));
    Emitter emitter = {bytecode, &code, handlers, table, room, .points = points, .links = links};
    emit(&emitter, tiles);
    return g_bytes_new_take(emitter.bytes, emitter.size);
}
