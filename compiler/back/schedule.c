#include "compiler/back/schedule.h"

#include "compiler/ir/edit.h"

enum { TALLEST_TREE = 48, NEARBY = 12 };

typedef struct {
    uint32_t uses;
    uint32_t waiting; // its uses in its own block that are not yet placed
    uint32_t index;   // in its block
    bool is_placed;
    bool is_absorbed; // by some of its users; if by all, it has no uses
    bool steps_a_phi; // it is `phi op constant`, and flows back into that phi
} Facts;

// The order is built backward. `latest` tracks, for each kind, the last value not yet placed:
// what a value would have to cross to be placed next.
typedef enum { KIND_ANY, KIND_ORDERED, KIND_BARRIER, KIND_COUNT } Kind;

struct Scheduler {
    Facts *facts;
    const Absorbed *absorbed;
    const IrBlock *block;
    GPtrArray *values, *order, *ready_steps;
    int64_t latest[KIND_COUNT];
};

// Loads can pass each other, since they all end in the same trap.
static Kind kind_of(const IrValue *value) {
    if (value->kind != IR_OPERATION)
        return KIND_BARRIER;
    return op_is(value->op, OP_LOADS)     ? KIND_ORDERED
           : op_is(value->op, OP_ORDERED) ? KIND_BARRIER
                                          : KIND_ANY;
}

typedef struct {
    IrValue *const *items;
    uint32_t count;
} Operands;

static Operands operands_of(const Scheduler *scheduler, const IrValue *user, IrValue **room) {
    Absorbed absorbed = scheduler->absorbed[user->id];
    return absorbed.operation ? (Operands){room, absorbed_operands(user, absorbed, room)}
                              : (Operands){user->operands, user->operand_count};
}

static bool is_gone(const Scheduler *scheduler, const IrValue *value) {
    return scheduler->facts[value->id].is_absorbed && scheduler->facts[value->id].uses == 0;
}

static void count_uses(Scheduler *scheduler, const IrValue *user) {
    IrValue *room[ABSORBED_OPERANDS];
    Operands operands = operands_of(scheduler, user, room);
    for (uint32_t i = 0; i < operands.count; i++) {
        const IrValue *operand = operands.items[i];
        if (operand->kind == IR_CONSTANT)
            continue;
        Facts *facts = &scheduler->facts[operand->id];
        if (facts->uses++ == 0 && facts->is_absorbed)
            count_uses(scheduler, operand); // it is computed after all
        if (user->kind != IR_PHI)
            facts->waiting += operand->block == user->block;
        else if (kind_of(operand) == KIND_ANY && operand->operand_count == 2 &&
                 operand->operands[0] == user && operand->operands[1]->kind == IR_CONSTANT)
            facts->steps_a_phi = true;
    }
}

static void count_all_uses(Scheduler *scheduler, const IrFunction *function) {
    for (uint32_t id = 0; id < function->value_count; id++) {
        const Absorbed *absorbed = &scheduler->absorbed[id];
        if (absorbed->operation)
            scheduler->facts[absorbed->operation->id].is_absorbed = true;
        if (absorbed->index)
            scheduler->facts[absorbed->index->id].is_absorbed = true;
    }
    for (uint32_t b = 0; b < function->block_count; b++)
        for (const IrValue *value = function->blocks[b]->first; value; value = value->next)
            if (!scheduler->facts[value->id].is_absorbed)
                count_uses(scheduler, value);
}

Scheduler *scheduler_new(const IrFunction *function, const Absorbed *absorbed) {
    Scheduler *scheduler = g_new(Scheduler, 1);
    *scheduler = (Scheduler){.facts = g_new0(Facts, function->value_count),
                             .absorbed = absorbed,
                             .values = g_ptr_array_new(),
                             .order = g_ptr_array_new(),
                             .ready_steps = g_ptr_array_new()};
    count_all_uses(scheduler, function);
    return scheduler;
}

void scheduler_free(Scheduler *scheduler) {
    g_free(scheduler->facts);
    g_ptr_array_unref(scheduler->values);
    g_ptr_array_unref(scheduler->order);
    g_ptr_array_unref(scheduler->ready_steps);
    g_free(scheduler);
}

uint32_t scheduler_uses(const Scheduler *scheduler, const IrValue *value) {
    return value->kind == IR_CONSTANT ? 0 : scheduler->facts[value->id].uses;
}

static int64_t latest(Scheduler *scheduler, Kind kind) {
    int64_t *index = &scheduler->latest[kind];
    for (; *index >= 0; --*index) {
        const IrValue *value = scheduler->values->pdata[*index];
        if (!scheduler->facts[value->id].is_placed && kind_of(value) >= kind)
            break;
    }
    return *index;
}

static bool can_sink(Scheduler *scheduler, const IrValue *value) {
    if ((value->kind != IR_OPERATION && !ir_is_call(value)) || value->block != scheduler->block)
        return false;
    const Facts *facts = &scheduler->facts[value->id];
    if (facts->uses != 1 || facts->is_placed)
        return false;
    if (kind_of(value) == KIND_BARRIER)
        return latest(scheduler, KIND_ORDERED) == facts->index;
    bool crosses = latest(scheduler, KIND_BARRIER) > facts->index;
    if (kind_of(value) == KIND_ORDERED)
        return !crosses;
    // Sinking it far would keep two values alive in place of one.
    bool is_far = crosses || latest(scheduler, KIND_ANY) > facts->index + NEARBY;
    unsigned dying = 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        dying += scheduler_uses(scheduler, value->operands[i]) == 1;
    return !is_far || dying < 2;
}

static void place(Scheduler *scheduler, IrValue *value, unsigned height) {
    scheduler->facts[value->id].is_placed = true;
    g_ptr_array_add(scheduler->order, value);
    // A store's value, its last operand, is computed first.
    bool flip = ir_has_flags(value, OP_STORES | OP_WRITES_GLOBALS);
    IrValue *room[ABSORBED_OPERANDS];
    Operands operands = operands_of(scheduler, value, room);
    for (uint32_t i = operands.count; i-- > 0;) {
        IrValue *operand = operands.items[(i + (flip ? operands.count - 1 : 0)) % operands.count];
        if (operand->kind == IR_CONSTANT || operand->block != scheduler->block)
            continue;
        Facts *facts = &scheduler->facts[operand->id];
        if (--facts->waiting == 0 && facts->steps_a_phi)
            g_ptr_array_add(scheduler->ready_steps, operand);
        else if (height < TALLEST_TREE && can_sink(scheduler, operand))
            place(scheduler, operand, height + 1);
    }
}

// A step such as i + 1 goes as late as it can, after the last use of i, so that both share a place.
static void place_ready_steps(Scheduler *scheduler) {
    GPtrArray *ready = scheduler->ready_steps;
    while (ready->len > 0)
        place(scheduler, g_ptr_array_remove_index(ready, ready->len - 1), 0);
}

const GPtrArray *scheduler_order(Scheduler *scheduler, const IrBlock *block) {
    scheduler->block = block;
    g_ptr_array_set_size(scheduler->values, 0);
    g_ptr_array_set_size(scheduler->order, 0);
    for (IrValue *value = block->first; value; value = value->next) {
        if (value->kind == IR_PARAMETER || value->kind == IR_PHI || is_gone(scheduler, value))
            continue;
        Facts *facts = &scheduler->facts[value->id];
        facts->index = scheduler->values->len;
        g_ptr_array_add(scheduler->values, value);
        if (facts->steps_a_phi && facts->waiting == 0)
            g_ptr_array_add(scheduler->ready_steps, value);
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        scheduler->latest[kind] = (int64_t)scheduler->values->len - 1;
    for (int64_t root; (root = latest(scheduler, KIND_ANY)) >= 0;) {
        place(scheduler, scheduler->values->pdata[root], 0);
        place_ready_steps(scheduler);
    }
    return scheduler->order;
}
