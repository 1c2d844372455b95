#include "compiler/opt/loop.h"

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"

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
    IrValue *phi = ir_is_op(value, OP_I32_ADD) ? ir_operand(value, 0) : value;
    if (phi->kind != IR_PHI || phi->block != loop->header || phi->operand_count != 2)
        return false;
    uint32_t back = back_edge(loop);
    IrValue *next = ir_operand(phi, back);
    if ((value != phi && value != next) || !ir_is_op(next, OP_I32_ADD) ||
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
    Value bound;
    int64_t first, step;
} ExitTest;

static bool stays(const ExitTest *test, int64_t trip) {
    Value value = test->first + (trip - 1) * test->step;
    return test->stays_if == (test->is_reversed ? op_evaluate(test->op, test->bound, value)
                                                : op_evaluate(test->op, value, test->bound));
}

// While the counter does not wrap, the test changes its answer only where it meets the bound. So
// the last trip is that one or the next, provided that the trips before it all stay in the loop,
// which the second trip and the last but one show.
static uint32_t solve(const ExitTest *test) {
    if (!stays(test, 1))
        return 1;
    int64_t meeting = (test->bound - test->first) / test->step + 1;
    for (int64_t trip = MAX(meeting, 2); trip <= meeting + 1 && trip <= UINT32_MAX; trip++) {
        int64_t value = test->first + (trip - 1) * test->step;
        if (value >= 0 && value <= UINT32_MAX && !stays(test, trip))
            return stays(test, trip - 1) && stays(test, 2) == (trip > 2) ? trip : 0;
    }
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
    if (ir_has_flags(value, OP_UNSIGNED_ORDER)) {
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
        !ir_is_constant(counter.step) || !counter.step->number)
        return 0;
    test.step = (int32_t)counter.step->number;
    test.first = counter.start->number + (value == counter.next ? counter.step->number : 0);
    return solve(&test);
}
