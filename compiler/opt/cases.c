// Turns a long chain of tests of one value against constants into a binary search, whose dense
// parts are switches.
#include "compiler/opt/passes.h"

enum { SHORTEST_CHAIN = 6, LONGEST_LEAF = 3 };

typedef struct {
    IrValue *value;
    Value number;
    ValueType type;
    uint32_t successor; // the one for a match
    uint32_t order, position;
    IrBlock *block;  // holds the test
    IrBlock *target; // for a match, once the search is being built
} Case;

static bool find_case(IrBlock *block, Case *test) {
    if (block->last->kind != IR_BRANCH)
        return false;
    IrValue *condition = block->last->operands[0];
    *test = (Case){condition, 0, TYPE_I32, 1, .position = block->last->position, .block = block};
    if ((ir_is_op_or_twin(condition, OP_I32_EQ) || ir_is_op_or_twin(condition, OP_I32_NE)) &&
        ir_is_constant(condition->operands[1])) {
        test->value = condition->operands[0];
        test->number = condition->operands[1]->number;
        test->type = op_type(condition->op);
        test->successor = ir_is_op_or_twin(condition, OP_I32_NE);
    }
    return true;
}

static bool only_tests(const IrBlock *block) {
    const IrValue *first = block->first;
    return block->predecessor_count == 1 &&
           (first == block->last || (first->next == block->last && first->use_count == 1 &&
                                     ir_is_pure(first) && block->last->operands[0] == first));
}

static void find_chain(IrBlock *block, GArray *cases) {
    g_array_set_size(cases, 0);
    for (Case test; find_case(block, &test); block = block->successors[!test.successor]) {
        const Case *first = (const Case *)cases->data;
        if (cases->len &&
            (test.value != first->value || test.type != first->type || !only_tests(block)))
            break;
        test.order = cases->len;
        g_array_append_val(cases, test);
    }
}

static int by_number(const void *left, const void *right) {
    const Case *a = left, *b = right;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : (int)a->order - (int)b->order;
}

static void branch(IrFunction *function, IrBlock *block, Op op, const Case *test, IrBlock *yes,
                   IrBlock *no) {
    ir_end_with_test(function, block, op_for(op, test->type), test->value, test->number, yes, no,
                     test->position);
}

// A search has about four tests for three cases, and an entry of a table is as large as a test.
static bool is_dense(Value last_index, uint32_t count) {
    return last_index < count + count / 3;
}

// The low bits that are 0 in the value and in all the cases.
static unsigned count_idle_bits(const Case *cases, uint32_t count) {
    Value bits = cases->value->range.bits;
    for (uint32_t i = 0; i < count; i++)
        bits |= cases[i].number;
    return __builtin_ctzll(bits);
}

static void adjust_index(IrFunction *function, IrValue *user, Op op, uint32_t k) {
    if (k)
        user->operands[0] =
            ir_insert_operation(function, user, op, user->operands[0], ir_constant(function, k));
}

// A few more entries are better than a subtraction.
static bool build_switch(IrFunction *function, IrBlock *block, const Case *cases, uint32_t count,
                         IrBlock *otherwise) {
    if (count < SHORTEST_CHAIN || cases->type != TYPE_I32 || cases[count - 1].number > UINT32_MAX)
        return false;
    unsigned shift = count_idle_bits(cases, count);
    uint32_t last = cases[count - 1].number >> shift;
    uint32_t first = is_dense(last, count) ? 0 : cases->number >> shift;
    if (!is_dense(last - first, count))
        return false;
    uint32_t size = last - first + 1;
    g_autofree IrBlock **targets = g_new(IrBlock *, size + 1);
    for (uint32_t i = 0; i <= size; i++)
        targets[i] = otherwise;
    for (uint32_t i = 0; i < count; i++)
        targets[(cases[i].number >> shift) - first] = cases[i].target;
    ir_end_with_switch(function, block, cases->value, targets, size, cases->position);
    adjust_index(function, block->last, OP_I32_SHR_U, shift);
    adjust_index(function, block->last, OP_I32_ADD, -first);
    return true;
}

// Where the cases are dense, ranges later remove the last test of each leaf.
static void build_search(const IrProgram *program, IrFunction *function, IrBlock *block,
                         const Case *cases, uint32_t count, IrBlock *otherwise) {
    if (!(program->lacks & LACKS_SWITCH) && build_switch(function, block, cases, count, otherwise))
        return;
    if (count > LONGEST_LEAF) {
        IrBlock *below = ir_block_new(function), *above = ir_block_new(function);
        branch(function, block, OP_I32_LT_U, &cases[count / 2], below, above);
        build_search(program, function, below, cases, count / 2, otherwise);
        build_search(program, function, above, cases + count / 2, count - count / 2, otherwise);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *next = i + 1 < count ? ir_block_new(function) : otherwise;
        branch(function, block, OP_I32_EQ, &cases[i], cases[i].target, next);
        block = next;
    }
}

// Each way out gets a block of its own first, which keeps the operands of any phis beyond it.
static void bisect(const IrProgram *program, IrFunction *function, Case *cases, uint32_t count) {
    IrBlock *head = cases[0].block;
    IrBlock *otherwise =
        ir_split_edge(function, cases[count - 1].block, !cases[count - 1].successor);
    for (uint32_t i = 0; i < count; i++)
        cases[i].target = ir_split_edge(function, cases[i].block, cases[i].successor);
    ir_remove_edges(function, head);
    ir_remove(head->last);
    qsort(cases, count, sizeof *cases, by_number);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < count; i++)
        if (cases[i].number != cases[distinct - 1].number)
            cases[distinct++] = cases[i];
    build_search(program, function, head, cases, distinct, otherwise);
}

bool opt_bisect_cases(const IrProgram *program, IrFunction *function) {
    uint32_t block_count = function->block_count;
    if (block_count < SHORTEST_CHAIN)
        return false;
    ir_analyse(function);
    g_autofree bool *is_taken = g_new0(bool, block_count);
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(Case));
    for (uint32_t id = 0; id < block_count; id++) {
        if (is_taken[id] || !(function->blocks[id]->loop || function->is_hot))
            continue;
        find_chain(function->blocks[id], cases);
        for (uint32_t i = 0; i < cases->len; i++)
            is_taken[g_array_index(cases, Case, i).block->id] = true;
        if (cases->len >= SHORTEST_CHAIN)
            bisect(program, function, (Case *)cases->data, cases->len);
    }
    return function->block_count != block_count;
}
