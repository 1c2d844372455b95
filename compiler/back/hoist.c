#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

// Each hoisted constant is live in all of its loop's blocks, so without a bound the cost of
// liveness would grow with the square of the loop.
enum { HOISTED_PER_LOOP = 256 };

// How often each variable is written; its arrival as a parameter counts.
static uint32_t *count_writes(const Routine *routine) {
    uint32_t *writes = g_new0(uint32_t, routine->place_count), places[ACCESS_LIMIT];
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        writes[routine->parameters[i]]++;
    EACH_BLOCK (block, routine)
        EACH_INSTRUCTION (instruction, block)
            for (unsigned k = instruction_writes(instruction, routine->place_count, places); k--;)
                writes[places[k]]++;
    return writes;
}

typedef struct {
    Routine *routine;
    GHashTable **shared; // for each outermost loop: value → variable + 1
    uint32_t *names;
} Hoisting;

static bool hoist(Hoisting *hoisting, const Loop *loop, Instruction move) {
    while (loop->parent)
        loop = loop->parent;
    uint32_t place = move.operands[NAIVE_RESULT];
    gpointer value = value_key(move.operands[NAIVE_FIRST]);
    if (!hoisting->shared[loop->id])
        hoisting->shared[loop->id] = g_hash_table_new(NULL, NULL);
    GHashTable *shared = hoisting->shared[loop->id];
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(shared, value));
    if (known) {
        hoisting->names[place] = known - 1;
        return true;
    }
    if (g_hash_table_size(shared) >= HOISTED_PER_LOOP)
        return false;
    g_hash_table_insert(shared, value, GUINT_TO_POINTER(place + 1));
    g_hash_table_insert(hoisting->routine->constants, GUINT_TO_POINTER(place), value);
    loop_insert_before(loop, move);
    return true;
}

// It is if a fetch takes fewer steps than building it, or if it is too long for any fused row.
static bool is_worth_a_variable(const Target *target, Value constant) {
    LiteralSize size = literal_size(target, constant);
    return size.steps > target_fetch_steps(target) ||
           (target->fused_units && size.units > target->fused_units);
}

// A constant that a loop sets on every path to its use is just as good if it is set earlier.
void hoist_constants(Routine *routine) {
    if (routine->loop_count == 0)
        return;
    g_autofree uint32_t *writes = count_writes(routine);
    g_autofree uint32_t *names = names_new(routine->place_count);
    g_autofree GHashTable **shared = g_new0(GHashTable *, routine->loop_count);
    routine->constants = g_hash_table_new(NULL, NULL);
    Hoisting hoisting = {routine, shared, names};
    EACH_BLOCK (block, routine) {
        uint32_t kept = 0;
        for (uint32_t i = 0; block->loop && i < block->count; i++) {
            const Instruction *move = &block->code[i];
            uint32_t place = move->operands[NAIVE_RESULT];
            bool is_fixed = naive_is_constant(move) && place < routine->place_count &&
                            writes[place] == 1 &&
                            is_worth_a_variable(routine->target, move->operands[NAIVE_FIRST]);
            if (!is_fixed || !hoist(&hoisting, block->loop, *move))
                block->code[kept++] = *move;
        }
        block->count = block->loop ? kept : block->count;
    }
    for (uint32_t i = 0; i < routine->loop_count; i++)
        g_clear_pointer(&shared[i], g_hash_table_unref);
    routine_rename(routine, names);
}
