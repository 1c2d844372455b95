// Moves code to where it runs less often or saves a jump.
#include "compiler/back/literal.h"
#include "compiler/back/liveness.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

enum { LIFTED_FORWARD = 1, LIFTED_BACK = 6 };

// Each hoisted constant is live in all of its loop's blocks, so without a bound the cost of
// liveness would grow with the square of the loop.
enum { HOISTED_PER_LOOP = 256 };

// Left on its edge, a move costs a jump as well. Lifted, it also runs on the other path, which on
// a loop's last branch is rare.
static bool is_worth_lifting(const Block *block) {
    if (block->successor_count != 2 || block->count == 0 ||
        block->code[block->count - 1].row->effect.control != CONTROL_BRANCH)
        return false;
    const Block *edge = block->successors[0];
    bool leaves_loop = block->loop && !loop_holds(block->loop, block->successors[1]);
    for (uint32_t i = 0; i < edge->count; i++)
        if (!naive_is_move(&edge->code[i]))
            return false;
    return edge->count > 0 && edge->loop == block->loop &&
           edge->count <= (leaves_loop ? LIFTED_BACK : LIFTED_FORWARD);
}

static bool can_lift(const Liveness *liveness, const Block *block) {
    const Block *edge = block->successors[0];
    uint32_t read[ACCESS_LIMIT];
    unsigned count = instruction_reads(&block->code[block->count - 1], liveness->place_count, read);
    for (uint32_t i = 0; i < edge->count; i++) {
        uint32_t place = edge->code[i].operands[NAIVE_RESULT];
        if (liveness_enters(liveness, place, block->successors[1]))
            return false;
        for (unsigned k = 0; k < count; k++)
            if (read[k] == place)
                return false;
    }
    return true;
}

void lift_edge_moves(Routine *routine) {
    g_autoptr(Liveness) liveness = NULL;
    for (uint32_t b = 0; b < routine->block_count; b++) {
        Block *block = routine->blocks[b];
        if (!is_worth_lifting(block))
            continue;
        if (!liveness) {
            liveness = liveness_new(routine);
            liveness_find_ranges(liveness);
        }
        if (!can_lift(liveness, block))
            continue;
        Block *edge = block->successors[0];
        for (uint32_t i = 0; i < edge->count; i++)
            block_insert_at_end(block, edge->code[i]);
        edge->count = 0;
    }
}

// How often each variable is written; its arrival as a parameter counts.
static uint32_t *count_writes(const Routine *routine) {
    uint32_t *writes = g_new0(uint32_t, routine->place_count), places[ACCESS_LIMIT];
    for (uint32_t i = 0; i < routine->source->parameter_count; i++)
        writes[routine->parameters[i]]++;
    for (uint32_t b = 0; b < routine->block_count; b++)
        for (uint32_t i = 0; i < routine->blocks[b]->count; i++)
            for (unsigned k =
                     instruction_writes(&routine->blocks[b]->code[i], routine->place_count, places);
                 k--;)
                writes[places[k]]++;
    return writes;
}

typedef struct {
    Routine *routine;
    GHashTable *shared; // loop and value → variable + 1
    uint32_t *names;
    uint32_t *counts; // of the constants hoisted out of each loop
} Hoisting;

static bool hoist(Hoisting *hoisting, const IrLoop *loop, Instruction move) {
    while (loop->parent)
        loop = loop->parent;
    uint32_t place = move.operands[NAIVE_RESULT], value = move.operands[NAIVE_FIRST];
    gpointer key = GSIZE_TO_POINTER((gsize)loop->id << 32 | value);
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(hoisting->shared, key));
    if (known) {
        hoisting->names[place] = known - 1;
        return true;
    }
    if (hoisting->counts[loop->id]++ >= HOISTED_PER_LOOP)
        return false;
    g_hash_table_insert(hoisting->shared, key, GUINT_TO_POINTER(place + 1));
    g_hash_table_insert(hoisting->routine->constants, GUINT_TO_POINTER(place),
                        GUINT_TO_POINTER(value));
    loop_insert_before(hoisting->routine, loop, move);
    return true;
}

// It is if a fetch takes fewer steps than building it, or if it is too long for any fused row.
static bool is_worth_a_variable(const Target *target, uint32_t constant) {
    LiteralSize size = literal_size(target, constant);
    return size.steps > target_fetch_steps(target) ||
           (target->fused_units && size.units > target->fused_units);
}

// A constant that a loop sets on every path to its use is just as good if it is set earlier.
void hoist_constants(Routine *routine, const Target *target) {
    if (routine->source->loop_count == 0)
        return;
    g_autofree uint32_t *writes = count_writes(routine);
    g_autofree uint32_t *names = routine_same_names(routine);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    routine->constants = g_hash_table_new(NULL, NULL);
    g_autofree uint32_t *counts = g_new0(uint32_t, routine->source->loop_count);
    Hoisting hoisting = {routine, shared, names, counts};
    for (uint32_t b = 0; b < routine->block_count; b++) {
        Block *block = routine->blocks[b];
        uint32_t kept = 0;
        for (uint32_t i = 0; block->loop && i < block->count; i++) {
            const Instruction *move = &block->code[i];
            uint32_t place = move->operands[NAIVE_RESULT];
            bool is_fixed = naive_is_constant(move) && place < routine->place_count &&
                            writes[place] == 1 &&
                            is_worth_a_variable(target, move->operands[NAIVE_FIRST]);
            if (!is_fixed || !hoist(&hoisting, block->loop, *move))
                block->code[kept++] = *move;
        }
        block->count = block->loop ? kept : block->count;
    }
    routine_rename(routine, names);
}
