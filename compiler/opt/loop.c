#include "compiler/opt/loop.h"

#include "compiler/ir/analyse.h"
#include "compiler/opt/range.h"

IrBlock *loop_preheader(const IrLoop *loop) {
    IrBlock *entry = NULL;
    for (uint32_t i = 0; i < loop->header->predecessor_count; i++) {
        IrBlock *from = loop->header->predecessors[i];
        if (ir_loop_holds(loop, from))
            continue;
        if (entry || from->last->kind != IR_JUMP)
            return NULL;
        entry = from;
    }
    return entry;
}

IrBlock *loop_next_own_block(const IrFunction *function, const IrLoop *loop, const IrBlock *block) {
    uint32_t id = block->id + 1, end = loop->header->id + loop->block_count;
    while (id < end && function->blocks[id]->loop != loop)
        id += function->blocks[id]->loop->block_count;
    return id < end ? function->blocks[id] : NULL;
}

bool loop_is_invariant(const IrLoop *loop, const IrValue *value) {
    return ir_is_constant(value) || !ir_loop_holds(loop, value->block);
}

static bool add_preheader(IrFunction *function, const IrLoop *loop) {
    IrBlock *header = loop->header;
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        if (!ir_has_plain_edges(header->predecessors[i]))
            return false;
    IrBlock *preheader = ir_block_new(function);
    preheader->loop = loop->parent;
    ir_mirror_phis(function, header, preheader);
    for (uint32_t edge = header->predecessor_count; edge-- > 0;)
        if (!ir_loop_holds(loop, header->predecessors[edge]))
            ir_divert_edge(function, header->predecessors[edge], header->predecessor_slots[edge],
                           preheader);
    ir_end_with_jump(function, preheader, header, header->first->position);
    IrValue *twin = preheader->first;
    IR_EACH_PHI (phi, header) {
        phi->operands[phi->operand_count - 1] = twin;
        twin = twin->next;
    }
    IR_EACH_PHI (phi, preheader)
        if (phi->operand_count == 1)
            ir_replace(phi, ir_operand(phi, 0));
    return true;
}

bool loop_add_preheaders(IrFunction *function) {
    ir_analyse(function);
    bool added = false;
    for (uint32_t id = 0; id < function->loop_count; id++)
        if (!loop_preheader(function->loops[id]))
            added |= add_preheader(function, function->loops[id]);
    ir_estimate_frequencies(function);
    return added;
}

static uint32_t back_edge(const IrLoop *loop) {
    return ir_loop_holds(loop, loop->header->predecessors[1]);
}

bool loop_find_counter(const IrLoop *loop, IrValue *value, Counter *counter) {
    IrValue *phi = ir_is_op_or_twin(value, OP_I32_ADD) ? ir_operand(value, 0) : value;
    if (phi->kind != IR_PHI || phi->block != loop->header || phi->operand_count != 2)
        return false;
    uint32_t back = back_edge(loop);
    IrValue *next = ir_operand(phi, back);
    if ((value != phi && value != next) || !ir_is_op_or_twin(next, OP_I32_ADD) ||
        ir_operand(next, 0) != phi || !loop_is_invariant(loop, ir_operand(next, 1)))
        return false;
    *counter = (Counter){phi, ir_operand(phi, !back), next, ir_operand(next, 1),
                         loop->header->predecessors[back]};
    return true;
}

// The latch's test, as `value op bound` or the reverse, where `value` is `first` on the first trip.
typedef struct {
    Op op;
    bool is_reversed, stays_if;
    Value bound, first, step;
} ExitTest;

static bool stays(const ExitTest *test, uint64_t trip) {
    Value value = test->first + (trip - 1) * test->step;
    return test->stays_if == (test->is_reversed ? op_evaluate(test->op, test->bound, value)
                                                : op_evaluate(test->op, value, test->bound));
}

static bool counts_down(Value step, ValueType type) {
    return step > range_signed_limit(type);
}

// How far it is from one number to another, in the direction of the step.
static Value distance(Value from, Value to, Value step, ValueType type) {
    return (counts_down(step, type) ? from - to : to - from) & type_mask(type);
}

// How far the counter can go before it wraps, as the test sees it. Equality sees no end.
static Value room_of(const ExitTest *test) {
    ValueType type = op_type(test->op);
    if (op_is(test->op, OP_COMMUTES))
        return type_mask(type);
    Value greatest = op_is(test->op, OP_SIGNED_ORDER) ? range_signed_limit(type) : type_mask(type);
    return distance(test->first, greatest + counts_down(test->step, type), test->step, type);
}

// While the counter does not wrap, the test changes its answer only where it meets the bound. So
// the last trip is that one or the next, provided that the trips before it all stay in the loop,
// which the second trip and the last but one show.
static uint32_t solve(const ExitTest *test) {
    if (!stays(test, 1))
        return 1;
    ValueType type = op_type(test->op);
    Value stride = distance(0, test->step, test->step, type);
    Value steps = distance(test->first, test->bound, test->step, type) / stride;
    if (steps >= UINT32_MAX - 1)
        return 0;
    for (uint64_t trip = MAX(steps + 1, 2); trip <= steps + 2; trip++)
        if (trip - 1 <= room_of(test) / stride && !stays(test, trip))
            return stays(test, trip - 1) && stays(test, 2) == (trip > 2) ? trip : 0;
    return 0;
}

uint32_t loop_count_trips(const IrLoop *loop, IrBlock **latch) {
    if (loop->header->predecessor_count != 2)
        return 0;
    *latch = loop->header->predecessors[back_edge(loop)];
    if ((*latch)->last->kind != IR_BRANCH)
        return 0;
    ExitTest test = {.op = OP_I32_NE, .stays_if = (*latch)->successors[0] == loop->header};
    IrValue *value = ir_operand((*latch)->last, 0);
    if (ir_has_flags(value, OP_UNSIGNED_ORDER | OP_SIGNED_ORDER)) {
        test.op = value->op;
        test.is_reversed = ir_is_constant(ir_operand(value, 0));
        if (!ir_is_constant(ir_operand(value, !test.is_reversed)))
            return 0;
        test.bound = ir_operand(value, !test.is_reversed)->number;
        value = ir_operand(value, test.is_reversed);
    }
    Counter counter;
    if (ir_loop_holds(loop, (*latch)->successors[test.stays_if]) ||
        !loop_find_counter(loop, value, &counter) || !ir_is_constant(counter.start) ||
        !ir_is_constant(counter.step) || !(counter.step->number & type_mask(op_type(test.op))) ||
        op_type(counter.next->op) != op_type(test.op))
        return 0;
    test.step = counter.step->number & type_mask(op_type(test.op));
    test.first = counter.start->number + (value == counter.next ? counter.step->number : 0);
    return solve(&test);
}

static IrRange range_by_trips(const Counter *counter, uint32_t trips) {
    ValueType type = op_type(counter->next->op);
    Value step = counter->step->number;
    IrRange steps = {0, trips - 1, range_fill_bits(trips - 1)};
    IrRange travel = range_of_operation(op_for(OP_I32_MUL, type), steps,
                                        range_of_number(distance(0, step, step, type)));
    return range_of_operation(op_for(counts_down(step, type) ? OP_I32_SUB : OP_I32_ADD, type),
                              counter->start->range, travel);
}

// Supposes that the counter rises and never turns negative. That is so if the latch's test then
// keeps it far enough below the sign bit for one more step.
static IrRange range_by_induction(const Counter *counter) {
    Value limit = range_signed_limit(op_type(counter->next->op)), step = counter->step->number;
    IrRange start = counter->start->range;
    if (step > limit || start.high > limit - step)
        return IR_ANY;
    IrRange next =
        range_on_edge(counter->next, (IrRange){start.low + step, limit, limit}, counter->latch,
                      counter->latch->successors[0] != counter->phi->block);
    return next.high <= limit - step ? ir_range_union(start, next) : IR_ANY;
}

IrRange loop_counter_range(const IrLoop *loop, IrValue *phi) {
    Counter counter;
    if (!loop_find_counter(loop, phi, &counter) || !ir_is_constant(counter.step) ||
        counter.latch->last->kind != IR_BRANCH ||
        counter.start->range.high > type_mask(op_type(counter.next->op)))
        return IR_ANY;
    uint32_t trips = loop_count_trips(loop, &counter.latch);
    return trips ? range_by_trips(&counter, trips) : range_by_induction(&counter);
}
