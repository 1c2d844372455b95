// The last stage of loading: writes a cell for each tile, and then fills in their targets.
#include "vms/direct/load.h"

#include "vms/direct/image.h"
#include "vms/direct/layout.h"
#include "vms/direct/tile.h"

// An address in a cell, to be filled in once every cell has its own.
typedef struct {
    uint32_t offset;
    uint32_t instruction;
    uint32_t branch;      // the instruction that it belongs to, if `exit` is not 0
    uint8_t exit;         // as a TracePoint has it
    uint32_t destination; // if not 0, it leads here and not to the instruction
} Link;

typedef struct {
    const Bytecode *bytecode;
    const Handlers *handlers;
    GArray *points, *links;
    GArray *places; // of all addresses
    GString *bytes;
    uint32_t *offsets; // of the instructions that are targets
    uint32_t callees;  // where their array lies

    // The function in hand.
    const MicroCode *code;
    uint32_t first;
} Emitter;

// Gives where the new bytes start.
static uint8_t *grow(Emitter *emitter, size_t size) {
    size_t start = emitter->bytes->len;
    return (uint8_t *)g_string_set_size(emitter->bytes, start + size)->str + start;
}

static void write_address(Emitter *emitter, uint32_t place, ImageAddress address) {
    memcpy(emitter->bytes->str + place, &address, sizeof address);
    g_array_append_val(emitter->places, place);
}

static void put_address(Emitter *emitter, ImageAddress address) {
    grow(emitter, sizeof address);
    write_address(emitter, emitter->bytes->len - sizeof address, address);
}

// Leaves room for the address of an instruction.
static void put_link(Emitter *emitter, uint32_t instruction) {
    Link link = {emitter->bytes->len, .instruction = instruction};
    g_array_append_val(emitter->links, link);
    grow(emitter, sizeof(ImageAddress));
}

static void put_cases(Emitter *emitter, const Micro *micro) {
    g_assert(emitter->code);
    for (uint32_t i = 0; i <= micro->values[MICRO_SECOND]; i++)
        put_link(emitter,
                 emitter->first + g_array_index(emitter->code->cases, uint32_t, micro->target + i));
}

// Callable 0 is none, and table.find never gives it. The array starts where it would be.
static void put_callees(Emitter *emitter) {
    const Bytecode *bytecode = emitter->bytecode;
    emitter->callees = emitter->bytes->len - sizeof(void *);
    for (uint32_t i = 1; i < bytecode->callable_count; i++)
        put_link(emitter, bytecode->functions[bytecode->callables[i].function].first);
}

static void put_cell(Emitter *emitter, const Micro *micros, const Tile *tile) {
    size_t start = emitter->bytes->len;
    put_address(emitter, (ImageAddress){IMAGE_HANDLER, tile->handler});
    CellLayout layout = {.end = CELL_HEAD};
    for (uint8_t i = 0, exits = 0; i < tile->length; i++) {
        Micro micro = micro_variant(&micros[i], tile->variants[i]);
        Form form = micro.form;
        unsigned before = layout.end;
        layout = cell_layout(form, before);
        cell_write(grow(emitter, layout.end - before) - before, form, layout, micro.values,
                   micro.frame);
        Link link = {start + layout.target,
                     micro.target + (form_is(form, ACTIONS_WITH_LABEL) ? emitter->first : 0),
                     emitter->first + micro.origin, form.action == ACTION_BRANCH ? ++exits : 0,
                     form.action == ACTION_CALL_TABLE ? emitter->callees : 0};
        if (layout.target)
            g_array_append_val(emitter->links, link);
        if (form.action == ACTION_SWITCH)
            put_cases(emitter, &micro);
    }
}

// A jump or a call that is no part of any function.
static void put_transfer(Emitter *emitter, Action action, uint32_t instruction) {
    Micro micro = {.form.action = action, .target = instruction};
    emitter->first = 0;
    put_cell(emitter, &micro,
             &(Tile){.handler = handlers_find_single(emitter->handlers, micro.form),
                     .length = 1,
                     .variants = {VARIANT_PLAIN}});
}

static void put_probe(Emitter *emitter, TracePoint point) {
    point.offset = (uint32_t)emitter->bytes->len;
    g_array_append_val(emitter->points, point);
    put_address(emitter, (ImageAddress){.kind = IMAGE_PROBE});
}

static TracePoint describe(const Emitter *emitter, const Micro *micros, const Tile *tile) {
    TracePoint point = {0, emitter->first + micros->instruction, tile->handler,
                        .role = ROLE_MOVEMENT};
    for (const Micro *micro = micros; micro < micros + tile->length; micro++) {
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
        if (!link->exit)
            continue;
        link->destination = emitter->bytes->len;
        put_probe(emitter, (TracePoint){.instruction = link->branch, .exit = link->exit});
        put_transfer(emitter, ACTION_JUMP, link->instruction);
    }
}

static void put_function(Emitter *emitter, const BytecodeFunction *function, bool fuse) {
    g_auto(MicroCode) code = micro_analyse(emitter->bytecode, function, fuse);
    g_autofree Tile *tiles = tiles_choose(&code, emitter->handlers);
    emitter->code = &code;
    emitter->first = function->first;
    for (uint32_t i = 0; i < code.micros->len; i += tiles[i].length) {
        const Micro *micros = micro_begin(&code) + i;
        if (micros->is_target)
            emitter->offsets[function->first + micros->instruction] = emitter->bytes->len;
        if (emitter->points)
            put_probe(emitter, describe(emitter, micros, &tiles[i]));
        put_cell(emitter, micros, &tiles[i]);
    }
    emitter->code = NULL;
}

static GBytes *finish(Emitter *emitter) {
    for (guint i = 0; i < emitter->links->len; i++) {
        const Link *link = &g_array_index(emitter->links, Link, i);
        write_address(
            emitter, link->offset,
            (ImageAddress){IMAGE_CELL, link->destination ?: emitter->offsets[link->instruction]});
    }
    uint32_t size = emitter->bytes->len;
    g_array_append_val(emitter->places, size);
    g_string_append_len(emitter->bytes, emitter->places->data,
                        (gssize)(emitter->places->len * sizeof size));
    return g_string_free_to_bytes(emitter->bytes);
}

// The first cells call main, and then stop.
GBytes *cells_make(const Bytecode *bytecode, bool fuse, const Handlers *handlers, GArray *points) {
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(uint32_t));
    g_autofree uint32_t *offsets = g_new(uint32_t, bytecode->instruction_count);
    Emitter emitter = {bytecode,           handlers,          points, links, places,
                       g_string_new(NULL), .offsets = offsets};
    put_transfer(&emitter, ACTION_CALL, bytecode->functions[bytecode->main].first);
    put_address(&emitter, (ImageAddress){.kind = IMAGE_HALT});
    put_callees(&emitter);
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        put_function(&emitter, &bytecode->functions[i], fuse);
    if (points)
        put_exit_probes(&emitter);
    return finish(&emitter);
}
