// An address plus an immediate wraps in VMC, and does not in WebAssembly. A machine should not need
// a row for each, so its rows are read in the way that the program's language asks. Each reading
// is an ISA with one exact meaning, and nothing that is made from it knows of the other.
#include "compiler/isa/encoding.h"
#include "compiler/isa/match.h"

static void copy_with_offsets(Row *copy, const Row *row) {
    row_copy(copy, row);
    for (unsigned i = 0; i < row->effect.node_count; i++)
        if (row->offsets >> i & 1)
            copy->effect.nodes[i].op = OP_I32_ADD_SAT_U;
}

Isa *isa_with_offsets(const Isa *isa) {
    Isa *copy = g_memdup2(isa, sizeof *isa);
    copy->arena = arena_new();
    copy->offset_op = OP_I32_ADD_SAT_U;
    copy->rows = ARENA_NEW(copy->arena, Row *, isa->row_count);
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *original = isa->rows[i];
        Row *row = copy->rows[i] = ARENA_NEW(copy->arena, Row, 1 + original->member_count);
        copy_with_offsets(row, original);
        row->owner = original->owner ? copy->rows[original->owner->index] : NULL;
        if (row->owner)
            copy->rows[i - 1]->sharer = row;
        if (!original->members)
            continue;
        row->members = row + 1;
        for (unsigned k = 0; k < original->member_count; k++) {
            copy_with_offsets(&row->members[k], &original->members[k]);
            row->members[k].escape = row->selector ? row : NULL;
        }
    }
    isa_number_opcodes(copy);
    copy->index = isa_index_new(copy);
    return copy;
}
