#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "compiler/back/rewrite.h"
#include "compiler/back/schedule.h"
#include "compiler/ir/edit.h"

enum { PINNED_COROUTINES = 64 };

typedef struct {
    const IrValue *resume;
    const IrBlock *body;
    bool is_irregular; // it has several bodies or resumes, so no swap can run it
    uint32_t slot;     // that it swaps with, or PLACE_NONE
    uint32_t state;    // else, the variable that holds its resume point's number
} Coroutine;

typedef struct {
    const Target *target;
    const IrFunction *function;
    Routine *routine;
    const Absorbed *absorbed;
    Scheduler *scheduler;
    GPtrArray *layout;
    Block **blocks;       // for each of the IR's
    Block ***edges;       // for each successor of an IR block with several: where its moves go
    Block ***dispatchers; // for each IR block that resumes by number: the tests after its own
    uint32_t *variables;  // for each value; a phi's incoming variable is the next
    Coroutine *coroutines;
    Block *block;
} Lowering;

static void plan_coroutines(Lowering *lowering) {
    Routine *routine = lowering->routine;
    const IrFunction *function = lowering->function;
    lowering->coroutines = ARENA_NEW(routine->arena, Coroutine, function->coroutine_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const IrValue *last = function->blocks[b]->last;
        if (last->kind != IR_RESUME && last->kind != IR_SUSPEND)
            continue;
        Coroutine *coroutine = &lowering->coroutines[last->number];
        if (last->kind == IR_RESUME) {
            coroutine->is_irregular |= coroutine->resume != NULL;
            coroutine->resume = last;
        } else {
            coroutine->is_irregular |=
                coroutine->body && coroutine->body != last->block->successors[0];
            coroutine->body = last->block->successors[0];
        }
    }
    uint32_t room = target_pinnable_slots(lowering->target);
    for (uint32_t i = 0; i < function->coroutine_count; i++) {
        Coroutine *coroutine = &lowering->coroutines[i];
        uint32_t slot = function->parameter_count + routine->pinned_slots;
        bool swaps = coroutine->resume && coroutine->body && !coroutine->is_irregular &&
                     slot < room && routine->pinned_slots < PINNED_COROUTINES;
        coroutine->slot = swaps ? slot : PLACE_NONE;
        coroutine->state = routine_new_place(routine);
        routine->pinned_slots += swaps;
    }
}

static Block *new_block(const Lowering *lowering, const IrBlock *from, const IrBlock *to) {
    Block *block = ARENA_NEW(lowering->routine->arena, Block, 1);
    const IrLoop *a = from->loop, *b = to->loop;
    while (a && b && a != b) {
        const IrLoop **deeper = a->depth > b->depth ? &a : &b;
        *deeper = (*deeper)->parent;
    }
    block->loop = a && b ? &lowering->routine->loops[a->id] : NULL;
    block->frequency = MIN(from->frequency, to->frequency);
    return block;
}

static void add_to_layout(Lowering *lowering, Block *block) {
    block->id = lowering->layout->len;
    g_ptr_array_add(lowering->layout, block);
}

static bool resumes_by_number(const Lowering *lowering, const IrValue *last) {
    return last->kind == IR_RESUME && lowering->coroutines[last->number].slot == PLACE_NONE;
}

// The successor that the block's code runs into.
static uint32_t fall_through(const IrBlock *block) {
    bool first_follows = block->successor_count > 0 && block->successors[0]->id == block->id + 1;
    return block->last->kind == IR_BRANCH && first_follows ? 0 : block->successor_count - 1;
}

// An edge's block waits for a point that control does not fall into, unless control falls into it.
static void plan_edges(Lowering *lowering, const IrBlock *block, GPtrArray *waiting) {
    Arena *arena = lowering->routine->arena;
    uint32_t count = block->successor_count;
    if (resumes_by_number(lowering, block->last)) {
        Block **tests = lowering->dispatchers[block->id] = ARENA_NEW(arena, Block *, count);
        tests[0] = lowering->blocks[block->id];
        for (uint32_t i = 1; i + 1 < count; i++)
            add_to_layout(lowering, tests[i] = new_block(lowering, block, block));
    }
    lowering->edges[block->id] = ARENA_NEW(arena, Block *, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrBlock *successor = block->successors[i];
        Block *edge = lowering->edges[block->id][i] = new_block(lowering, block, successor);
        if (i == fall_through(block))
            add_to_layout(lowering, edge);
        else
            g_ptr_array_add(waiting, edge);
    }
}

static void plan_blocks(Lowering *lowering) {
    Routine *routine = lowering->routine;
    const IrFunction *function = lowering->function;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (uint32_t b = 0; b < function->block_count; b++) {
        const IrBlock *block = function->blocks[b];
        add_to_layout(lowering, lowering->blocks[b] = new_block(lowering, block, block));
        if (block->successor_count > 1 || block->last->kind == IR_RESUME ||
            block->last->kind == IR_SWITCH)
            plan_edges(lowering, block, waiting);
        if (block->successor_count > 0 && block->successors[fall_through(block)]->id == b + 1)
            continue;
        for (guint i = 0; i < waiting->len; i++)
            add_to_layout(lowering, waiting->pdata[i]);
        g_ptr_array_set_size(waiting, 0);
    }
    routine->block_count = lowering->layout->len;
    routine->blocks = ARENA_NEW(routine->arena, Block *, routine->block_count);
    for (uint32_t b = 0; b < routine->block_count; b++)
        routine->blocks[b] = lowering->layout->pdata[b];
    for (uint32_t i = 0; i < function->loop_count; i++) {
        const IrLoop *loop = function->loops[i];
        routine->loops[i] =
            (Loop){lowering->blocks[loop->header->id],
                   loop->parent ? &routine->loops[loop->parent->id] : NULL, i, loop->depth};
    }
}

static uint32_t variable_of(Lowering *lowering, const IrValue *value) {
    uint32_t *variable = &lowering->variables[value->id];
    if (*variable == 0) {
        *variable = lowering->routine->place_count + 1;
        lowering->routine->place_count += value->kind == IR_PHI ? 2 : 1;
    }
    return *variable - 1;
}

static Rewriter rewriter_at(const Lowering *lowering, const IrValue *origin) {
    return (Rewriter){lowering->routine, lowering->block, lowering->target, origin->position};
}

// It may append the code that computes a constant.
static Operand operand_of(Lowering *lowering, const IrValue *user, uint32_t index) {
    if (index >= user->operand_count)
        return operand_place(0);
    const IrValue *value = user->operands[index];
    Rewriter rewriter = rewriter_at(lowering, user);
    return value->kind == IR_CONSTANT ? rewrite_constant(&rewriter, value->number)
                                      : operand_place(variable_of(lowering, value));
}

static void emit(Block *block, Instruction instruction, const IrValue *origin) {
    instruction.position = origin->position;
    block_append(block, instruction);
}

static void set_successors(const Lowering *lowering, Block *block, Block **successors,
                           uint32_t count) {
    block->successors = ARENA_NEW(lowering->routine->arena, Block *, count);
    block->successor_count = count;
    for (uint32_t i = 0; i < count; i++)
        (block->successors[i] = successors[i])->predecessor_count++;
    block->next = successors[count - 1];
}

// Each phi has a variable of its own for what comes in, so these moves cannot disturb each other.
static void lower_edge(Lowering *lowering, const IrBlock *from, uint32_t index, Block *block) {
    const IrBlock *to = from->successors[index];
    lowering->block = block;
    for (const IrValue *phi = to->first; phi->kind == IR_PHI; phi = phi->next)
        emit(block,
             naive_move(variable_of(lowering, phi) + 1,
                        operand_of(lowering, phi, from->successor_slots[index])),
             from->last);
    set_successors(lowering, block, &lowering->blocks[to->id], 1);
}

// Gives the user's first operand, after any copy of its own. A comparison becomes its opposite if
// that is what the ISA has.
static Operand lower_first_operand(Lowering *lowering, const IrValue *user) {
    Absorbed absorbed = lowering->absorbed[user->id];
    if (!absorbed.operation)
        return operand_of(lowering, user, 0);
    Rewriter rewriter = rewriter_at(lowering, user);
    Operand operands[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] =
            absorbed.operation->operands[i] == absorbed.index
                ? rewrite_value(&rewriter, OP_I32_SHL, operand_of(lowering, absorbed.index, 0),
                                operand_of(lowering, absorbed.index, 1))
                : operand_of(lowering, absorbed.operation, i);
    bool inverts = absorbed_inverts(absorbed, lowering->target);
    Op op = absorbed.operation->op;
    return rewrite_value(&rewriter, inverts ? op_opposite(op) : op, operands[inverts],
                         operands[!inverts]);
}

static void lower_operation(Lowering *lowering, const IrValue *value) {
    Rewriter rewriter = rewriter_at(lowering, value);
    Operand operands[OP_OPERANDS] = {lower_first_operand(lowering, value)};
    for (uint32_t i = 1; i < value->operand_count; i++)
        operands[i] = operand_of(lowering, value, i);
    if (op_is(value->op, OP_LOADS | OP_STORES))
        operands[0] = rewrite_address(&rewriter, value->op, operands[0], value->offset,
                                      value->operands[0]->range.high > UINT32_MAX - value->offset);
    // The recipe for an operation with no result may end in one that has.
    bool has_variable = !op_is(value->op, OP_NO_RESULT) || !target_has(lowering->target, value->op);
    rewrite_operation(&rewriter, value->op, has_variable ? variable_of(lowering, value) : 0,
                      operands);
}

static void lower_call(Lowering *lowering, const IrValue *value) {
    bool is_used = scheduler_uses(lowering->scheduler, value) > 0;
    uint32_t result = is_used ? variable_of(lowering, value) : PLACE_NONE;
    Instruction call = value->kind == IR_CALL ? naive_call(value->callee->id, result)
                                              : naive_table_call(value->signature->id, result);
    call.has_result = ir_has_result(value) || !lowering->target->has_bare_return;
    call.argument_count = value->operand_count;
    call.arguments = ARENA_NEW(lowering->routine->arena, Operand, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        call.arguments[i] = operand_of(lowering, value, i);
    emit(lowering->block, call, value);
}

static void lower_branch(Lowering *lowering, const IrValue *branch) {
    Block **edges = lowering->edges[branch->block->id];
    uint32_t falls = fall_through(branch->block);
    bool if_zero =
        (falls == 0) != absorbed_inverts(lowering->absorbed[branch->id], lowering->target);
    Operand condition = lower_first_operand(lowering, branch);
    emit(lowering->block, naive_branch(edges[!falls]->id, condition, if_zero), branch);
    set_successors(lowering, lowering->block, (Block *[]){edges[!falls], edges[falls]}, 2);
}

static void lower_switch(Lowering *lowering, const IrValue *value) {
    Block *block = lowering->block, **edges = lowering->edges[value->block->id];
    emit(block, naive_switch(operand_of(lowering, value, 0)), value);
    set_successors(lowering, block, edges, value->block->successor_count);
    block->next = NULL;
    block->case_count = value->cases->count + 1;
    block->cases = ARENA_NEW(lowering->routine->arena, uint32_t, block->case_count);
    for (uint32_t i = 0; i < block->case_count; i++)
        block->cases[i] = edges[value->cases->successors[i]]->id;
}

static void lower_suspend(Lowering *lowering, const IrValue *suspend) {
    const Coroutine *coroutine = &lowering->coroutines[suspend->number];
    lower_edge(lowering, suspend->block, 0, lowering->block);
    if (coroutine->slot != PLACE_NONE) {
        emit(lowering->block, naive_swap(coroutine->slot), suspend);
        lowering->block->next = lowering->edges[coroutine->resume->block->id][suspend->point];
    } else if (coroutine->is_irregular ||
               (coroutine->resume && coroutine->resume->block->successor_count > 1)) {
        emit(lowering->block, naive_move(coroutine->state, operand_constant(suspend->point)),
             suspend);
    }
}

static void lower_resume(Lowering *lowering, const IrValue *resume) {
    const Coroutine *coroutine = &lowering->coroutines[resume->number];
    Block **edges = lowering->edges[resume->block->id],
          **tests = lowering->dispatchers[resume->block->id];
    uint32_t count = resume->block->successor_count;
    if (coroutine->slot != PLACE_NONE || count == 1)
        set_successors(lowering, lowering->block, edges, count);
    if (coroutine->slot != PLACE_NONE) {
        emit(lowering->block, naive_swap(coroutine->slot), resume);
        lowering->block->next = lowering->blocks[coroutine->body->id];
        return;
    }
    for (uint32_t point = 0; point + 1 < count; point++) {
        Operand test = operand_place(coroutine->state);
        if (point > 0) {
            Rewriter rewriter = {lowering->routine, tests[point], lowering->target,
                                 resume->position};
            test = rewrite_value(&rewriter, OP_I32_EQ, test, operand_constant(point));
        }
        emit(tests[point], naive_branch(edges[point]->id, test, point == 0), resume);
        Block *otherwise = point + 2 < count ? tests[point + 1] : edges[point + 1];
        set_successors(lowering, tests[point], (Block *[]){edges[point], otherwise}, 2);
    }
}

static void lower_value(Lowering *lowering, const IrValue *value) {
    switch (value->kind) {
    case IR_OPERATION: lower_operation(lowering, value); break;
    case IR_CALL:
    case IR_CALL_TABLE: lower_call(lowering, value); break;
    case IR_SWITCH: lower_switch(lowering, value); break;
    case IR_JUMP: lower_edge(lowering, value->block, 0, lowering->block); break;
    case IR_BRANCH: lower_branch(lowering, value); break;
    case IR_SUSPEND: lower_suspend(lowering, value); break;
    case IR_RESUME: lower_resume(lowering, value); break;
    case IR_START: {
        const Coroutine *coroutine = &lowering->coroutines[value->number];
        if (coroutine->slot != PLACE_NONE)
            emit(lowering->block,
                 naive_mark(lowering->blocks[coroutine->body->id]->id, coroutine->slot), value);
        break;
    }
    case IR_RETURN: {
        Operand result =
            value->operand_count ? operand_of(lowering, value, 0) : operand_constant(0);
        emit(lowering->block, naive_return(lowering->routine->has_result ? &result : NULL), value);
        break;
    }
    default: g_assert_not_reached();
    }
}

static void lower_block(Lowering *lowering, const IrBlock *block) {
    lowering->block = lowering->blocks[block->id];
    for (const IrValue *phi = block->first; phi->kind == IR_PHI; phi = phi->next) {
        uint32_t variable = variable_of(lowering, phi);
        emit(lowering->block, naive_move(variable, operand_place(variable + 1)), phi);
    }
    const GPtrArray *order = scheduler_order(lowering->scheduler, block);
    for (guint i = order->len; i-- > 0;)
        lower_value(lowering, order->pdata[i]);
    for (uint32_t i = 0; lowering->edges[block->id] && i < block->successor_count; i++)
        lower_edge(lowering, block, i, lowering->edges[block->id][i]);
}

static void lower_parameters(Lowering *lowering) {
    Routine *routine = lowering->routine;
    routine->parameters = ARENA_NEW(routine->arena, uint32_t, routine->parameter_count);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        routine->parameters[i] = routine_new_place(routine);
    for (const IrValue *value = lowering->function->blocks[0]->first; value->kind == IR_PARAMETER;
         value = value->next)
        lowering->variables[value->id] = routine->parameters[value->number] + 1;
}

static void find_predecessors(Routine *routine) {
    EACH_BLOCK (block, routine) {
        block->predecessors = ARENA_NEW(routine->arena, Block *, block->predecessor_count);
        block->predecessor_count = 0;
    }
    EACH_BLOCK (block, routine)
        for (uint32_t i = 0; i < block->successor_count; i++) {
            Block *successor = block->successors[i];
            successor->predecessors[successor->predecessor_count++] = block;
        }
}

Routine *lower(const IrFunction *function, const Target *target, Arena *arena) {
    Routine *routine = ARENA_NEW(arena, Routine, 1);
    *routine = (Routine){.arena = arena,
                         .target = target,
                         .name = arena_copy_text(arena, function->name, strlen(function->name)),
                         .id = function->id,
                         .parameter_count = function->parameter_count,
                         .has_result = function->has_result || !target->has_bare_return,
                         .loops = ARENA_NEW(arena, Loop, function->loop_count),
                         .loop_count = function->loop_count};
    g_autofree Absorbed *absorbed = absorb_choose(function, target);
    g_autoptr(Scheduler) scheduler = scheduler_new(function, absorbed);
    g_autoptr(GPtrArray) layout = g_ptr_array_new();
    g_autofree uint32_t *variables = g_new0(uint32_t, function->value_count);
    Lowering lowering = {.target = target,
                         .function = function,
                         .routine = routine,
                         .absorbed = absorbed,
                         .scheduler = scheduler,
                         .layout = layout,
                         .blocks = ARENA_NEW(arena, Block *, function->block_count),
                         .edges = ARENA_NEW(arena, Block **, function->block_count),
                         .dispatchers = ARENA_NEW(arena, Block **, function->block_count),
                         .variables = variables};
    lower_parameters(&lowering);
    plan_coroutines(&lowering);
    plan_blocks(&lowering);
    for (uint32_t b = 0; b < function->block_count; b++)
        lower_block(&lowering, function->blocks[b]);
    write_out_conditions(routine);
    find_predecessors(routine);
    return routine;
}
