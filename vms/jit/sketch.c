#include "vms/jit/sketch.h"

#include <math.h>

typedef struct {
    Guess *variable;
    Guess before;
} Change;

Sketch sketch_new(const Program *program, uint64_t input_size) {
    return (Sketch){
        .program = program,
        .input_size = (double)input_size,
        .scalars = g_hash_table_new(NULL, NULL),
        .changes = g_array_new(false, false, sizeof(Change)),
        .arena = arena_new(),
    };
}

void sketch_clear(Sketch *sketch) {
    g_hash_table_unref(sketch->scalars);
    g_array_unref(sketch->changes);
    arena_free(sketch->arena);
}

Guess *sketch_scalar(Sketch *sketch, uint32_t address) {
    Guess *variable = g_hash_table_lookup(sketch->scalars, GUINT_TO_POINTER(address));
    if (!variable) {
        const Program *program = sketch->program;
        variable = ARENA_NEW(sketch->arena, Guess, 1);
        for (size_t i = 0; i < 4 && address + i < program->module.image_size; i++)
            *variable |= (Guess)program->module.image[address + i] << 8 * i;
        g_hash_table_insert(sketch->scalars, GUINT_TO_POINTER(address), variable);
    }
    return variable;
}

void sketch_assign(Sketch *sketch, Guess *variable, Guess value) {
    g_array_append_vals(sketch->changes, &(Change){variable, *variable}, 1);
    *variable = value;
}

Guess sketch_read(Sketch *sketch) {
    return sketch->bytes_read++ < sketch->input_size ? UNKNOWN : (Guess)UINT32_MAX;
}

Mark sketch_mark(const Sketch *sketch) {
    return (Mark){sketch->cost, sketch->bytes_read, sketch->changes->len};
}

void sketch_scale(Sketch *sketch, Mark since, double factor) {
    static const double ENDLESS = 1e30; // so that no depth of loops reaches infinity
    sketch->cost = fmin(since.cost + (sketch->cost - since.cost) * factor, ENDLESS);
    sketch->bytes_read =
        fmin(since.bytes_read + (sketch->bytes_read - since.bytes_read) * factor, ENDLESS);
}

void sketch_repeat(Sketch *sketch, Mark since, double times) {
    sketch_scale(sketch, since, 1 + times);
    uint32_t count = (uint32_t)fmin(times, UINT32_MAX);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = since.changes; i < sketch->changes->len; i++) {
        Change change = g_array_index(sketch->changes, Change, i);
        Guess now = *change.variable;
        if (g_hash_table_add(seen, change.variable) && change.before != UNKNOWN && now != UNKNOWN)
            *change.variable = (uint32_t)now + (uint32_t)(now - change.before) * count;
    }
}

void sketch_forget(Sketch *sketch, Mark since) {
    for (unsigned i = since.changes; i < sketch->changes->len; i++)
        *g_array_index(sketch->changes, Change, i).variable = UNKNOWN;
}
