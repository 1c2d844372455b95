#include "compiler/back/stack_block.h"

#include "compiler/back/naive.h"
#include "compiler/back/stack_rows.h"

// The fetch of one input.
typedef struct Push {
    const StackInput *input;
    const StackNode *reader;
    struct Push *next;
} Push;

typedef struct {
    uint32_t start;    // the turn at which the code for its operands begins
    uint32_t position; // on the stack, while its result waits there; else PLACE_NONE
    uint32_t operands; // the last to run of the nodes that it takes off the stack, or NO_NODE
    uint32_t sibling;  // the one before it, of those that its reader takes
    uint32_t turn;     // as in its choice
    bool is_fetched;   // some read of its result cannot copy it from the stack
} Placement;

typedef struct {
    const Target *target;
    const StackGraph *graph;
    const StackChoice *choices;
    Placement *placements; // by node
    Push **pushes;         // by turn: those that come before its node
    Block *out;
    uint32_t depth;
    unsigned steps;
} Emitter;

// An input that is fetched goes under those that come after it in its form, and so before all
// their code. An outer node's fetches go before an inner one's.
static Push *place_pushes(const Emitter *emitter, uint32_t turn, Push *spare) {
    const StackChoice *choice = &emitter->choices[turn];
    const StackNode *node = &emitter->graph->nodes[choice->node];
    Placement *placement = &emitter->placements[choice->node];
    placement->start = turn;
    for (uint32_t i = node->input_count, waiting = placement->operands; i-- > 0;) {
        if (waiting != NO_NODE && emitter->placements[waiting].turn == i) {
            placement->start = emitter->placements[waiting].start;
            waiting = emitter->placements[waiting].sibling;
            continue;
        }
        *spare = (Push){&node->inputs[stack_form_input(node, choice->form, i)], node,
                        emitter->pushes[placement->start]};
        emitter->pushes[placement->start] = spare++;
    }
    if (choice->reader != NO_NODE) {
        placement->turn = choice->turn;
        placement->sibling = emitter->placements[choice->reader].operands;
        emitter->placements[choice->reader].operands = choice->node;
    }
    return spare;
}

static Operand on_stack(uint32_t position) {
    return operand_place(PLACE_PINNED | position);
}

static void emit(Emitter *emitter, Instruction instruction, const StackNode *origin, int growth) {
    instruction.position = origin->instruction ? origin->instruction->position : 0;
    instruction.depth = emitter->depth;
    instruction.growth = (int16_t)growth;
    if (emitter->out)
        block_append(emitter->out, instruction);
    emitter->depth += growth;
    emitter->steps++;
}

static void emit_push(Emitter *emitter, const Push *push) {
    Operand source = push->input->operand;
    if (push->input->node != NO_NODE) {
        Placement *placement = &emitter->placements[push->input->node];
        placement->is_fetched |=
            placement->position == PLACE_NONE ||
            emitter->depth - placement->position > emitter->target->copy_depths;
        if (!placement->is_fetched)
            source = on_stack(placement->position);
    }
    emit(emitter, naive_move(on_stack(emitter->depth).value, source), push->reader, 1);
}

// The row reads its operands wherever the form has put them, and the combiner then finds the one of
// the ISA's rows that takes that order.
static void emit_operation(Emitter *emitter, const StackNode *node, const StackForm *form) {
    Instruction instruction = *node->instruction;
    unsigned pops = node->input_count - node->passes_on;
    uint32_t lowest = emitter->depth - pops;
    if (form->exchanges)
        emit(emitter,
             naive_exchange(on_stack(emitter->depth - 2).value, on_stack(emitter->depth - 1).value),
             node, 0);
    if (naive_is_open_call(&instruction)) {
        uint32_t callee = instruction.operands[NAIVE_RESULT];
        if (effect_calls_table(&instruction.row->effect))
            emit(emitter,
                 naive_placed_table_call(callee, PLACE_NONE, on_stack(emitter->depth - 1).value),
                 node, -1);
        else
            emit(emitter, naive_placed_call(callee, PLACE_NONE), node, 0);
        emitter->depth = lowest + node->pushes;
        return;
    }
    for (unsigned turn = 0; turn < pops; turn++) {
        unsigned position = form->exchanges && turn + 2 >= pops ? 2 * pops - 3 - turn : turn;
        unsigned input = turn < FORM_INPUTS ? form->order[turn] : turn;
        instruction.operands[STACK_ROW_INPUTS + input] = on_stack(lowest + position).value;
    }
    if (node->pushes)
        instruction.operands[NAIVE_RESULT] = on_stack(lowest).value;
    emit(emitter, instruction, node, node->pushes - (int)pops);
}

static bool returns(const StackGraph *graph) {
    const Instruction *last = graph->nodes[graph->count - 1].instruction;
    return last && last->row->effect.control == CONTROL_RETURN;
}

// A result that waits and is stored too is stored and fetched at once, which the combiner makes
// one row if it can.
static void emit_result(Emitter *emitter, const StackChoice *choice) {
    const StackNode *node = &emitter->graph->nodes[choice->node];
    Placement *placement = &emitter->placements[choice->node];
    bool waits = choice->reader != NO_NODE;
    Operand top = on_stack(emitter->depth - 1);
    if (node->must_store || placement->is_fetched) {
        bool is_one_step = node->updates_local && placement->operands == NO_NODE;
        emit(emitter, naive_move(node->result, top), node, -1);
        if (waits)
            emit(emitter, naive_move(top.value, operand_place(node->result)), node, 1);
        emitter->steps -= is_one_step ? node->input_count + 1 : waits && emitter->target->has_tee;
    } else if (!waits && (node->instruction || node->reads || !returns(emitter->graph))) {
        emit(emitter, naive_nothing(), node, -1);
    }
    placement->position = waits ? emitter->depth - 1 : PLACE_NONE;
}

static void emit_block(Emitter *emitter) {
    emitter->depth = emitter->graph->receives;
    emitter->steps = 0;
    for (uint32_t turn = 0; turn < emitter->graph->count; turn++) {
        const StackChoice *choice = &emitter->choices[turn];
        const StackNode *node = &emitter->graph->nodes[choice->node];
        for (const Push *push = emitter->pushes[turn]; push; push = push->next)
            emit_push(emitter, push);
        if (node->instruction && !naive_is_move(node->instruction))
            emit_operation(emitter, node, &node->forms[choice->form]);
        for (uint32_t taken = emitter->placements[choice->node].operands; taken != NO_NODE;
             taken = emitter->placements[taken].sibling)
            emitter->placements[taken].position = PLACE_NONE;
        if (node->pushes)
            emit_result(emitter, choice);
    }
}

unsigned stack_emit(const Target *target, const StackGraph *graph, const StackChoice *choices,
                    Block *out) {
    size_t input_count = 0;
    g_autofree Placement *placements = g_new(Placement, graph->count);
    for (uint32_t i = 0; i < graph->count; i++) {
        placements[i] = (Placement){.position = PLACE_NONE, .operands = NO_NODE};
        input_count += graph->nodes[i].input_count;
    }
    g_autofree Push **pushes = g_new0(Push *, graph->count);
    g_autofree Push *storage = g_new(Push, input_count);
    Emitter emitter = {target, graph, choices, placements, pushes, NULL, 0, 0};
    Push *spare = storage;
    for (uint32_t turn = 0; turn < graph->count; turn++)
        spare = place_pushes(&emitter, turn, spare);
    // A rehearsal shows which results are fetched, and so must be stored.
    emit_block(&emitter);
    emitter.out = out;
    emit_block(&emitter);
    return emitter.steps;
}
