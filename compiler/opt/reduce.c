// Strength reduction. To an interpreter a multiplication costs what an addition does, so it pays
// only where operations disappear:
//   a[row + j]    adds `row` to the array's address once, before the loop;
//   i * n + k     becomes a counter of its own.
#include "compiler/opt/loop.h"
#include "compiler/opt/passes.h"

enum { NEW_VALUE_LIMIT = 256 }; // for each loop, since each is live in all its blocks

typedef struct {
    IrFunction *function;
    const IrLoop *loop;
    IrBlock *preheader;
    uint32_t room;
} Reducer;

static IrValue *before_loop(const Reducer *reducer, Op op, IrValue *a, IrValue *b) {
    return ir_insert_operation(reducer->function, reducer->preheader->last, op, a, b);
}

// Splits an operation of the loop into one operand that varies and one that does not.
static bool split(const Reducer *reducer, const IrValue *value, IrValue **varying,
                  IrValue **fixed) {
    if (!ir_is_pure(value) || value->operand_count != 2 || value->block->loop != reducer->loop)
        return false;
    bool is_second =
        op_is(value->op, OP_COMMUTES) && loop_is_invariant(reducer->loop, ir_operand(value, 0));
    *varying = ir_operand(value, is_second);
    *fixed = ir_operand(value, !is_second);
    return loop_is_invariant(reducer->loop, *fixed) && !loop_is_invariant(reducer->loop, *varying);
}

// ((x + row) << n) + base becomes (x << n) + ((row << n) + base), with or without the shift.
static bool regroup_sum(const Reducer *reducer, IrValue *value) {
    IrValue *index, *base, *varying, *row, *count = NULL;
    if (!ir_is_op_or_twin(value, OP_I32_ADD) || !split(reducer, value, &index, &base) ||
        index->use_count > 1)
        return false;
    ValueType type = op_type(value->op);
    Op add = value->op, shift = op_for(OP_I32_SHL, type);
    if (ir_is_op_constant(index, shift)) {
        count = ir_operand(index, 1);
        index = ir_operand(index, 0);
    }
    if (!(ir_is_op(index, add) || ir_is_op(index, op_for(OP_I32_SUB, type))) ||
        index->use_count > 1 || !split(reducer, index, &varying, &row) || ir_is_constant(row))
        return false;
    if (count) {
        row = before_loop(reducer, shift, row, count);
        varying = ir_insert_operation(reducer->function, value, shift, varying, count);
    }
    ir_replace(value, ir_insert_operation(reducer->function, value, add, varying,
                                          before_loop(reducer, index->op, base, row)));
    return true;
}

// Addresses scale small indices for nothing.
static bool is_dear_product(const IrValue *value, ValueType type) {
    return ir_is_op(value, op_for(OP_I32_MUL, type)) ||
           (ir_is_op_constant(value, op_for(OP_I32_SHL, type)) && ir_operand(value, 1)->number > 2);
}

static bool add_counter(const Reducer *reducer, IrValue *value) {
    IrValue *product, *offset, *varying, *factor;
    Counter counter;
    if (!ir_is_op_or_twin(value, OP_I32_ADD) || !split(reducer, value, &product, &offset) ||
        ir_is_constant(offset) || product->use_count > 1 ||
        !split(reducer, product, &varying, &factor) ||
        !is_dear_product(product, op_type(value->op)) ||
        !loop_find_counter(reducer->loop, varying, &counter) || varying != counter.phi ||
        counter.next->op != value->op || !ir_dominates(value->block, counter.latch))
        return false;
    IrBlock *header = reducer->loop->header;
    IrValue *phi = ir_phi_new(reducer->function, header, value->position);
    phi->range = ir_range_of_type(op_type(value->op));
    uint32_t entry = reducer->preheader->successor_slots[0];
    phi->operands[entry] = before_loop(
        reducer, value->op, before_loop(reducer, product->op, counter.start, factor), offset);
    phi->operands[!entry] =
        ir_insert_operation(reducer->function, counter.next, value->op, phi,
                            before_loop(reducer, product->op, counter.step, factor));
    ir_replace(value, phi);
    return true;
}

bool opt_reduce_strength(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    bool changed = loop_add_preheaders(function);
    for (uint32_t id = 0; id < function->loop_count; id++) {
        const IrLoop *loop = function->loops[id];
        Reducer reducer = {function, loop, loop_preheader(loop), NEW_VALUE_LIMIT};
        for (IrBlock *block = loop->header; block;
             block = loop_next_own_block(function, loop, block)) {
            if (!reducer.preheader || block->frequency < loop->header->frequency / 2)
                continue;
            IR_EACH_VALUE (value, block)
                if (reducer.room && (add_counter(&reducer, value) || regroup_sum(&reducer, value)))
                    reducer.room--;
        }
        changed |= reducer.room < NEW_VALUE_LIMIT;
    }
    return changed;
}
