// A row such as `a = a + 1; if (a < a[1]) goto j` is of use only if two variables have neighbouring
// registers. So the code is searched for what such rows could do, and the allocator is told.
#include "compiler/back/allocate.h"
#include "compiler/back/combine.h"

typedef struct {
    uint32_t variable;
    int32_t offset; // of its register from that of the variable whose neighbour it is
    float frequency;
} Neighbour;

struct Neighbours {
    Neighbour *of; // the most wanted one of each variable; a frequency of 0 if it has none
    uint32_t count;
    float frequency; // of the block in hand
};

static bool has_neighbour(const Row *row, const void *context G_GNUC_UNUSED) {
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].anchor)
            return true;
    return false;
}

static uint32_t variable_of(const Binding *binding, unsigned field) {
    return binding->constants >> field & 1 ? PLACE_NONE
           : binding->bound >> field & 1   ? (uint32_t)binding->inputs[field]
                                           : binding->outputs[field];
}

static void wish(Neighbours *neighbours, uint32_t variable, uint32_t other, int32_t offset) {
    if (neighbours->of[variable].frequency < neighbours->frequency)
        neighbours->of[variable] = (Neighbour){other, offset, neighbours->frequency};
}

static void note_binding(const Binding *binding, void *context) {
    Neighbours *neighbours = context;
    for (unsigned i = 0; i < binding->row->field_count; i++) {
        const Field *field = &binding->row->fields[i];
        if (!field->anchor)
            continue;
        uint32_t anchor = variable_of(binding, field->anchor - 1U), own = variable_of(binding, i);
        if (anchor == own || MAX(anchor, own) >= neighbours->count)
            continue;
        wish(neighbours, anchor, own, field->bias);
        wish(neighbours, own, anchor, -field->bias);
    }
}

static void search_block(Neighbours *neighbours, Liveness *liveness, const Block *block) {
    g_autofree Lifetime *lifetimes = liveness_scan(liveness, block);
    BindingVisitor visitor = {note_binding, neighbours, false, has_neighbour};
    neighbours->frequency = block->frequency;
    for (uint32_t start = 0; start < block->count; start++) {
        Composer composer;
        composer_start(&composer, 0, PLACE_NONE);
        for (uint32_t last = start; last < MIN(block->count, start + COMBINE_FUSED_LENGTH) &&
                                    composer_add(&composer, &block->code[last], &lifetimes[last]);
             last++) {
            const Effect *effect = composer_effect(&composer, last);
            if (effect)
                isa_match(liveness->routine->target->isa, effect, &visitor);
        }
    }
}

Neighbours *neighbours_find(Liveness *liveness) {
    const Routine *routine = liveness->routine;
    if (!routine->target->has_neighbours)
        return NULL;
    Neighbours *neighbours = ARENA_NEW(liveness->arena, Neighbours, 1);
    neighbours->count = routine->place_count;
    neighbours->of = ARENA_NEW(liveness->arena, Neighbour, routine->place_count);
    EACH_BLOCK (block, routine)
        search_block(neighbours, liveness, block);
    return neighbours;
}

bool neighbours_colour(const Neighbours *neighbours, Palette *palette, uint32_t variable) {
    const Neighbour *wanted = neighbours ? &neighbours->of[variable] : NULL;
    if (!wanted || wanted->frequency == 0)
        return false;
    uint32_t *other = &palette->colours[wanted->variable];
    if (*other != PLACE_NONE)
        return palette_try(palette, variable, *other - (uint32_t)wanted->offset);
    for (uint32_t colour = 0; colour < palette->colour_count; colour++)
        if (palette_fits(palette, wanted->variable, colour + (uint32_t)wanted->offset) &&
            palette_try(palette, variable, colour))
            return palette_try(palette, wanted->variable, colour + (uint32_t)wanted->offset);
    return false;
}
