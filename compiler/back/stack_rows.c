#include "compiler/back/stack_rows.h"

#include "compiler/back/machine.h"
#include "compiler/isa/match.h"

static int pops_of(const Row *row) {
    return row->effect.write_count - row->effect.growth;
}

static bool computes_from_stack(const Row *row) {
    const Effect *effect = &row->effect;
    int pops = pops_of(row), reads = 0;
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++) {
        if (field_is_place(field) && (field->name || field->bias >= pops))
            return false;
        if (field->written && field->bias != pops - 1)
            return false;
        reads += field->read;
    }
    bool can_transfer = effect->write_count == 0 &&
                        (effect->control == CONTROL_BRANCH || effect->control == CONTROL_SWITCH ||
                         effect->control == CONTROL_RETURN);
    return !row->replaces && reads == pops && row->field_count < ROW_FIELDS &&
           (effect->control == CONTROL_NEXT || can_transfer);
}

static Row *three_address_row(Arena *arena, const Row *source) {
    const Field variable = {.kind = FIELD_SLOT, .bits = 32};
    Row *row = ARENA_NEW(arena, Row, 1);
    *row = (Row){.name = source->name,
                 .units = source->units,
                 .effect = source->effect,
                 .pool_units = source->pool_units,
                 .prefix_count = source->prefix_count,
                 .escape = source->escape,
                 .selection = source->selection};
    row->fields[0] = variable;
    row->fields[0].written = source->effect.write_count > 0;
    row->field_count = STACK_ROW_INPUTS + pops_of(source);

    uint32_t renumbered[ROW_FIELDS] = {0};
    for (unsigned i = 0; i < source->field_count; i++) {
        const Field *field = &source->fields[i];
        if (field->read) {
            renumbered[i] = STACK_ROW_INPUTS + pops_of(source) - 1 - field->bias;
            row->fields[renumbered[i]] = variable;
            row->fields[renumbered[i]].read = true;
        } else if (!field->written) {
            renumbered[i] = field_is_distance(field) ? 0 : row->field_count++;
            row->fields[renumbered[i]] = *field;
        }
    }
    if (source->selector)
        row->selector = &row->fields[renumbered[source->selector - source->fields]];
    Effect *effect = &row->effect;
    for (EffectNode *node = effect->nodes; node < effect->nodes + effect->node_count; node++)
        if (node->kind == NODE_FIELD)
            node->value = renumbered[node->value];
    effect->writes[0].place = 0;
    effect->target = effect->control == CONTROL_BRANCH ? 0 : EFFECT_NO_FIELD;
    effect->growth = 0;
    return row;
}

Isa *stack_rows_new(const Isa *isa) {
    Isa *rows = g_new(Isa, 1);
    *rows = (Isa){.arena = arena_new(),
                  .name = isa->name,
                  .family = isa->family,
                  .offset_op = isa->offset_op};
    unsigned room = isa->row_count;
    for (unsigned i = 0; i < isa->row_count; i++)
        room += isa->rows[i]->member_count;
    rows->rows = ARENA_NEW(rows->arena, Row *, room);
    for (unsigned i = 0; i < isa->row_count; i++)
        ROW_EACH_CHOICE (row, isa->rows[i])
            if (computes_from_stack(row))
                rows->rows[rows->row_count++] = three_address_row(rows->arena, row);
    rows->index = isa_index_new(rows);
    return rows;
}

unsigned stack_row_pops(const Row *row) {
    unsigned pops = 0;
    for (unsigned i = 0; i < row->field_count; i++)
        pops += row->fields[i].read;
    return pops;
}
