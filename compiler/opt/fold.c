// Walks the dominator tree, working out ranges, simplifying arithmetic and settling branches.
// As `number` it also shares equal values, and believes each branch's condition below it.
#include "compiler/opt/addresses.h"
#include "compiler/opt/calls.h"
#include "compiler/opt/loop.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/range.h"
#include "compiler/opt/switches.h"

#include <string.h>

// Below one side of a branch its condition is known, which narrows the ranges of the condition and
// of what it compares. The walk narrows them in place, and stacks the old ranges to put them back
// when it leaves the blocks that this side dominates.
typedef struct {
    IrValue *value;
    IrRange range;
    uint32_t until; // the place in the walk where the condition stops holding
} Belief;

typedef struct {
    const IrProgram *program;
    Algebra algebra;
    Belief *beliefs;
    uint32_t belief_count;
    bool changed;
} Folder;

static void forget_beliefs(Folder *folder, uint32_t place) {
    while (folder->belief_count && folder->beliefs[folder->belief_count - 1].until <= place) {
        const Belief *belief = &folder->beliefs[--folder->belief_count];
        belief->value->range = belief->range;
    }
}

static void believe_edge(Folder *folder, const IrBlock *block, uint32_t edge) {
    const IrBlock *from = block->predecessors[edge];
    if (!ir_is_choice(from->last) || from != block->dominator)
        return;
    IrValue *condition = ir_operand(from->last, 0);
    uint32_t count = ir_has_flags(condition, OP_COMPARES) ? 3 : 1;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *value = i ? ir_operand(condition, i - 1) : condition;
        folder->beliefs[folder->belief_count++] = (Belief){value, value->range, block->leave};
        value->range = range_on_edge(value, value->range, from, block->predecessor_slots[edge]);
    }
}

// Counts the edges that enter the block from outside its own subtree, and finds one of them.
static uint32_t count_entries(const IrBlock *block, uint32_t *edge) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        if (!ir_dominates(block, block->predecessors[i])) {
            count++;
            *edge = i;
        }
    }
    return count;
}

// A narrower range is not a change that needs tidying, but it may give any pass more to do.
static void narrow(Folder *folder, IrValue *value, IrRange range) {
    range = range_intersection(range, value->range);
    if (memcmp(&range, &value->range, sizeof range) != 0)
        folder->algebra.function->idle_passes = 0;
    value->range = range;
}

// A back edge brings the range that the last walk found, so each walk can improve on it.
static IrValue *fold_phi(Folder *folder, IrValue *phi) {
    IrValue *sole = ir_phi_sole_operand(phi);
    if (sole)
        return sole;
    IrRange range = IR_NONE;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const IrValue *operand = ir_operand(phi, i);
        range = ir_range_union(range,
                               range_on_edge(operand, operand->range, phi->block->predecessors[i],
                                             phi->block->predecessor_slots[i]));
    }
    if (ir_is_header(phi->block))
        range = range_intersection(range, loop_counter_range(phi->block->loop, phi));
    narrow(folder, phi, range);
    return range_is_single(phi->range) ? ir_constant(folder->algebra.function, phi->range.low)
                                       : NULL;
}

static void set_operand(Folder *folder, IrValue *value, uint32_t index, IrValue *operand) {
    if (value->operands[index] == operand)
        return;
    value->operands[index] = operand;
    operand->use_count++;
    folder->changed = true;
}

// Reduces an operand that is tested against 0 to what decides the test. It says whether the outcome
// is now the other way round.
static bool strip_test(Folder *folder, IrValue *user, uint32_t index) {
    IrValue *test = ir_operand(user, index);
    if (!(ir_is_op(test, OP_I32_EQ) || ir_is_op(test, OP_I32_NE)) ||
        !ir_is_number(ir_operand(test, 1), 0))
        return false;
    set_operand(folder, user, index, ir_operand(test, 0));
    return test->op == OP_I32_EQ;
}

static IrValue *fold_select(Folder *folder, IrValue *select) {
    Algebra *algebra = &folder->algebra;
    IrValue *a = ir_operand(select, 0), *b = ir_operand(select, 1);
    if (strip_test(folder, select, 2)) {
        select->operands[0] = b;
        select->operands[1] = a;
    }
    return algebra_simplify_select(algebra, select->operands[0], select->operands[1],
                                   select->operands[2])
               ?: algebra->numbers ? numbers_find_like(algebra->numbers, select)
                                   : NULL;
}

static IrValue *fold_arithmetic(Folder *folder, const IrValue *value) {
    Algebra *algebra = &folder->algebra;
    IrValue *simpler =
        algebra_simplify(algebra, value->op, ir_operand(value, 0), ir_last_operand(value));
    if (simpler || !op_is(value->op, OP_SIGN_EXTENDS))
        return simpler;
    return address_load_signed(algebra->function, value);
}

// A store takes the low bytes of a value of any width.
static void fold_effect(Folder *folder, IrValue *value) {
    Algebra *algebra = &folder->algebra;
    Op op = value->op;
    if (folder->program->has_offsets && ir_is_access(value))
        folder->changed |= address_settle_offset(algebra->function, value);
    if (op_is(op, OP_NO_RESULT) && op_width(op) && op_width(op) < sizeof(Value))
        set_operand(folder, value, value->operand_count - 1,
                    algebra_narrow(algebra, ir_last_operand(value),
                                   op_is(op, OP_STORES) ? TYPE_I64 : TYPE_I32, op_mask(op)));
}

static IrValue *fold_operation(Folder *folder, IrValue *value) {
    Algebra *algebra = &folder->algebra;
    algebra->at = value;
    if (op_is(value->op, OP_ARITHMETIC) || value->op == OP_SELECT) {
        IrValue *simpler =
            value->op == OP_SELECT ? fold_select(folder, value) : fold_arithmetic(folder, value);
        if (simpler)
            return simpler;
        if (algebra->numbers)
            numbers_add(algebra->numbers, value);
    } else {
        fold_effect(folder, value);
    }
    narrow(folder, value, range_of_value(value));
    return NULL;
}

static void fold_choice(Folder *folder, IrBlock *block) {
    if (block->last->kind == IR_SWITCH)
        folder->changed |= switch_simplify(&folder->algebra, block);
    if (block->last->kind != IR_BRANCH)
        return;
    uint32_t successor;
    if (range_decides(block->last, ir_operand(block->last, 0)->range, &successor)) {
        ir_branch_to_jump(folder->algebra.function, block, successor);
        folder->changed = true;
    } else if (strip_test(folder, block->last, 0)) {
        ir_swap_successors(block);
    }
}

static void fold_block(Folder *folder, IrBlock *block) {
    IR_EACH_VALUE (value, block) {
        if (value->kind == IR_CALL_TABLE)
            folder->changed |= calls_make_direct(folder->program, value);
        IrValue *simpler = value->kind == IR_PHI         ? fold_phi(folder, value)
                           : value->kind == IR_OPERATION ? fold_operation(folder, value)
                                                         : NULL;
        if (simpler && simpler != value) {
            for (uint32_t i = 0; i < value->operand_count; i++)
                ir_operand(value, i)->use_count--;
            ir_replace(value, simpler);
            folder->changed = true;
        }
    }
    fold_choice(folder, block);
}

// Removing edges only adds to what dominates what, so the tree stays safe to use meanwhile.
static bool fold(const IrProgram *program, IrFunction *function, Numbers *numbers) {
    ir_analyse(function);
    g_autofree IrBlock **walk = g_new0(IrBlock *, function->block_count);
    g_autofree Belief *beliefs = g_new(Belief, 3 * function->block_count);
    IR_EACH_BLOCK (block, function)
        walk[block->enter] = block;
    Folder folder = {program, {.function = function, .numbers = numbers}, beliefs, 0, false};
    for (uint32_t place = 0, dead_until = 0; place < function->block_count; place++) {
        IrBlock *block = walk[place];
        g_assert(block);
        ir_prefetch(walk + place, function->block_count - place);
        uint32_t edge = 0, entries = count_entries(block, &edge);
        if (place < dead_until || (place > 0 && entries == 0)) {
            dead_until = MAX(dead_until, block->leave);
            ir_remove_edges(function, block);
            continue;
        }
        forget_beliefs(&folder, place);
        if (numbers && entries == 1)
            believe_edge(&folder, block, edge);
        fold_block(&folder, block);
    }
    forget_beliefs(&folder, UINT32_MAX);
    return folder.changed;
}

bool opt_fold(const IrProgram *program, IrFunction *function) {
    return fold(program, function, NULL);
}

bool opt_number_values(const IrProgram *program, IrFunction *function) {
    g_autofree Numbers *numbers = numbers_new(function);
    return fold(program, function, numbers);
}
