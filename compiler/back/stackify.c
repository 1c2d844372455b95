// Three-address code becomes stack code in two steps. First each expression tree is walked, with
// operands commuted where that spares a shuffle. Then, as in Koopman's scheduling, a value that is
// stored and fetched again soon is left on the stack instead.
#include "compiler/back/liveness.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

enum { TALLEST_TREE = 64, KEEP_DISTANCE = 96 };

typedef enum { STEP_PUSH, STEP_PICK, STEP_STORE, STEP_DROP, STEP_RUN, STEP_GONE } StepKind;

typedef struct {
    StepKind kind;
    bool reversed;   // STEP_RUN: its first operand is on top
    bool is_last;    // STEP_PUSH: nothing reads the variable's value again
    Operand operand; // what is pushed or stored; for STEP_PICK, a position on the stack
    uint32_t depth;  // before it
    uint32_t lowest; // the depth that its pops leave
    const Instruction *origin;
} Step;

// The instructions from `start` up to this one compute it and nothing else.
typedef struct {
    uint32_t start;
    uint32_t height;
    bool reversed;
} Tree;

typedef struct {
    const Target *target;
    const IrProgram *program;
    const Instruction *code;
    const Lifetime *lifetimes;
    Tree *trees;
    GArray *steps;
    uint32_t depth;
} Stacker;

static unsigned operand_count(const Instruction *instruction) {
    if (naive_is_open_call(instruction))
        return instruction->argument_count;
    if (naive_op(instruction) != OP_COUNT)
        return op_table[naive_op(instruction)].arity;
    return instruction->row->effect.node_count > 0;
}

// The operand that is pushed in turn `turn`.
static Operand operand_at(const Instruction *instruction, unsigned turn, bool reversed) {
    return naive_is_open_call(instruction)
               ? instruction->arguments[turn]
               : naive_operand(instruction, NAIVE_FIRST + (turn ^ reversed));
}

static unsigned result_field(const Instruction *instruction) {
    return naive_is_open_call(instruction) ? NAIVE_FIRST : NAIVE_RESULT;
}

static uint32_t result_of(const Instruction *instruction) {
    unsigned field = result_field(instruction);
    return instruction->row->fields[field].written ? instruction->operands[field] : PLACE_NONE;
}

static bool leaves_value(const Stacker *stacker, const Instruction *instruction) {
    return naive_is_open_call(instruction)
               ? stacker->program->functions[instruction->operands[NAIVE_RESULT]]->has_result
               : result_of(instruction) != PLACE_NONE;
}

// Whether the instruction before `cursor` computes this operand, for `user` alone.
static bool feeds(const Stacker *stacker, uint32_t cursor, Operand operand, uint32_t user) {
    if (cursor == 0 || operand.constant || result_of(&stacker->code[cursor - 1]) != operand.value)
        return false;
    const Lifetime *lifetime = &stacker->lifetimes[cursor - 1];
    return lifetime->readers == 1 &&
           lifetime->until[result_field(&stacker->code[cursor - 1])] == user &&
           stacker->trees[cursor - 1].height < TALLEST_TREE;
}

// Fills in `children`, by turn: the instruction that computes each operand, or PLACE_NONE.
static Tree find_children(const Stacker *stacker, uint32_t index, bool reversed,
                          uint32_t *children) {
    const Instruction *instruction = &stacker->code[index];
    Tree tree = {index, 0, reversed};
    for (unsigned turn = operand_count(instruction); turn-- > 0;) {
        children[turn] = PLACE_NONE;
        if (!feeds(stacker, tree.start, operand_at(instruction, turn, reversed), index))
            continue;
        const Tree *child = &stacker->trees[children[turn] = tree.start - 1];
        tree.start = child->start;
        tree.height = MAX(tree.height, child->height + 1);
    }
    return tree;
}

static bool runs_as_is(const Target *target, Op op, bool reversed) {
    return op_is(op, OP_COMMUTES) || target->has[op][reversed];
}

// An operand pushed last can become part of the row that takes it, and one pushed first may be on
// the stack already. So subtrees go first, then what was just stored, and constants last.
static int eagerness(const Stacker *stacker, const Tree *tree, uint32_t index, unsigned turn,
                     const uint32_t *children) {
    Operand operand = operand_at(&stacker->code[index], turn, tree->reversed);
    bool was_just_set =
        tree->start > 0 && result_of(&stacker->code[tree->start - 1]) == operand.value;
    return children[turn] != PLACE_NONE ? 3 : operand.constant ? 0 : was_just_set ? 2 : 1;
}

static Tree choose_tree(const Stacker *stacker, uint32_t index) {
    uint32_t arguments[ACCESS_LIMIT], children[2] = {PLACE_NONE, PLACE_NONE};
    Op op = naive_op(&stacker->code[index]);
    if (op == OP_COUNT || op_table[op].arity < 2)
        return find_children(stacker, index, false, arguments);
    Tree trees[2];
    int64_t merits[2];
    for (unsigned reversed = 0; reversed < 2; reversed++) {
        const Tree *tree = &trees[reversed];
        trees[reversed] = find_children(stacker, index, reversed, children);
        merits[reversed] = (int64_t)(index - tree->start) * 16 +
                           runs_as_is(stacker->target, op, reversed) * 8 +
                           eagerness(stacker, tree, index, 0, children) -
                           eagerness(stacker, tree, index, 1, children);
    }
    return trees[merits[1] > merits[0]];
}

static void add_step(Stacker *stacker, Step step, unsigned pops, unsigned pushes) {
    step.depth = stacker->depth;
    step.lowest = stacker->depth - pops;
    stacker->depth += pushes - pops;
    g_array_append_val(stacker->steps, step);
}

static void walk(Stacker *stacker, uint32_t index) {
    const Instruction *instruction = &stacker->code[index];
    bool reversed = stacker->trees[index].reversed;
    unsigned count = operand_count(instruction);
    uint32_t few[2] = {0}, *children = count > 2 ? g_new0(uint32_t, count) : few;
    find_children(stacker, index, reversed, children);
    for (unsigned turn = 0; turn < count; turn++)
        if (children[turn] != PLACE_NONE)
            walk(stacker, children[turn]);
        else
            add_step(stacker,
                     (Step){STEP_PUSH, .operand = operand_at(instruction, turn, reversed),
                            .origin = instruction},
                     0, 1);
    if (children != few)
        g_free(children);
    if (!naive_is_move(instruction))
        add_step(stacker, (Step){STEP_RUN, reversed, .origin = instruction}, count,
                 leaves_value(stacker, instruction));
}

static void walk_statement(Stacker *stacker, uint32_t root) {
    const Instruction *instruction = &stacker->code[root];
    walk(stacker, root);
    if (!leaves_value(stacker, instruction))
        return;
    uint32_t result = result_of(instruction);
    bool is_read = result != PLACE_NONE && stacker->lifetimes[root].readers > 0;
    Step step = {is_read ? STEP_STORE : STEP_DROP, .operand = operand_place(result),
                 .origin = instruction};
    add_step(stacker, step, 1, 0);
}

static bool names(const Step *step, StepKind kind, uint32_t variable) {
    return step->kind == kind && !step->operand.constant && step->operand.value == variable;
}

// `seen` marks, with this block, the variables whose present value a later step reads.
static void mark_last_reads(const Stacker *stacker, const Liveness *liveness, const Block *block,
                            const Block **seen) {
    for (uint32_t i = liveness->out_start[block->id]; i < liveness->out_start[block->id + 1]; i++)
        seen[liveness->out[i]] = block;
    for (guint i = stacker->steps->len; i-- > 0;) {
        Step *step = &g_array_index(stacker->steps, Step, i);
        if (step->kind == STEP_STORE) {
            seen[step->operand.value] = NULL;
        } else if (step->kind == STEP_PUSH && !step->operand.constant) {
            step->is_last = seen[step->operand.value] != block;
            seen[step->operand.value] = block;
        }
    }
}

// The store that `push` reads, if nothing between them pops below `depth`, where it was stored.
static Step *find_store(Step *first, Step *push, uint32_t depth) {
    for (ptrdiff_t back = 1; back <= MIN(push - first, KEEP_DISTANCE); back++) {
        Step *step = push - back;
        if (names(step, STEP_STORE, push->operand.value))
            return step->lowest == depth ? step : NULL;
        if (step->kind != STEP_GONE && step->lowest < depth)
            return NULL;
    }
    return NULL;
}

static void keep_on_stack(Step *store, Step *push) {
    uint32_t position = store->lowest;
    for (Step *step = store + 1; step < push; step++) {
        step->depth++;
        step->lowest++;
        if (step->kind == STEP_PICK && step->operand.value >= position)
            step->operand.value++;
        if (names(step, STEP_PUSH, push->operand.value)) {
            step->kind = STEP_PICK;
            step->operand.value = position;
        }
    }
    store->kind = push->kind = STEP_GONE;
}

// A value kept under one other can still serve as a second operand, if the two change roles.
static void schedule_stack(const Stacker *stacker) {
    Step *first = (Step *)stacker->steps->data, *end = first + stacker->steps->len;
    for (Step *push = first; push < end; push++) {
        if (push->kind != STEP_PUSH || !push->is_last)
            continue;
        Step *store = find_store(first, push, push->depth), *user = push + 1;
        if (!store && push->depth > 0 && user->kind == STEP_RUN &&
            naive_op(user->origin) != OP_COUNT && operand_count(user->origin) == 2 &&
            (store = find_store(first, push, push->depth - 1)))
            user->reversed = !user->reversed;
        if (store)
            keep_on_stack(store, push);
    }
}

static Operand on_stack(uint32_t position) {
    return operand_place(PLACE_PINNED | position);
}

static void emit(Block *block, Instruction instruction, const Step *step, int growth) {
    instruction.position = step->origin->position;
    instruction.depth = step->depth;
    instruction.growth = (int16_t)growth;
    block_append(block, instruction);
}

static void emit_run(const Stacker *stacker, Block *block, const Step *step) {
    Instruction instruction = *step->origin;
    Op op = naive_op(&instruction);
    Operand lower = on_stack(step->lowest), upper = on_stack(step->lowest + 1);
    int pops = (int)(step->depth - step->lowest);
    bool reversed = step->reversed;
    if (naive_is_open_call(&instruction)) {
        emit(block, naive_placed_call(instruction.operands[NAIVE_RESULT], PLACE_NONE), step, 0);
    } else if (op != OP_COUNT) {
        if (pops == 2 && !runs_as_is(stacker->target, op, reversed)) {
            emit(block, naive_exchange(lower.value, upper.value), step, 0);
            reversed = !reversed;
        }
        emit(block,
             naive_operation(op, lower.value, reversed ? upper : lower, reversed ? lower : upper),
             step, !op_is(op, OP_NO_RESULT) - pops);
    } else if (instruction.row->effect.control == CONTROL_BRANCH) {
        bool if_zero = instruction.row->effect.nodes[instruction.row->effect.value].op == OP_EQ;
        emit(block, naive_branch(instruction.operands[NAIVE_RESULT], lower, if_zero), step, -1);
    } else {
        emit(block, naive_return(pops ? &lower : NULL), step, -pops);
    }
}

static void emit_step(const Stacker *stacker, Block *block, const Step *step) {
    uint32_t top = on_stack(step->depth).value;
    switch (step->kind) {
    case STEP_PUSH: emit(block, naive_move(top, step->operand), step, 1); break;
    case STEP_PICK: emit(block, naive_move(top, on_stack(step->operand.value)), step, 1); break;
    case STEP_STORE:
        emit(block, naive_move(step->operand.value, on_stack(step->lowest)), step, -1);
        break;
    case STEP_DROP: emit(block, naive_nothing(), step, -1); break;
    case STEP_RUN: emit_run(stacker, block, step); break;
    case STEP_GONE: break;
    }
}

static void walk_block(Stacker *stacker, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        stacker->trees[i] = choose_tree(stacker, i);
    g_autofree uint32_t *roots = g_new(uint32_t, count);
    uint32_t root_count = 0;
    for (uint32_t end = count; end > 0; end = stacker->trees[end - 1].start)
        roots[root_count++] = end - 1;
    g_array_set_size(stacker->steps, 0);
    while (root_count > 0)
        walk_statement(stacker, roots[--root_count]);
}

void stackify(Routine *routine, const Target *target, const IrProgram *program) {
    g_autoptr(Liveness) liveness = liveness_new(routine);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    const Block **seen = ARENA_NEW(liveness->arena, const Block *, routine->place_count);
    for (uint32_t b = 0; b < routine->block_count; b++) {
        Block *block = routine->blocks[b];
        if (block->count == 0)
            continue;
        g_autofree Lifetime *lifetimes = liveness_scan(liveness, block);
        uint32_t count;
        g_autofree Instruction *code = block_take_code(block, &count);
        g_autofree Tree *trees = g_new(Tree, count);
        Stacker stacker = {target, program, code, lifetimes, trees, steps, 0};
        walk_block(&stacker, count);
        mark_last_reads(&stacker, liveness, block, seen);
        schedule_stack(&stacker);
        for (guint i = 0; i < steps->len; i++)
            emit_step(&stacker, block, &g_array_index(steps, Step, i));
    }
}
