#include "compiler/ownership/events.h"

typedef struct {
    GArray *events;
    const Bytecode *bytecode;
    const BytecodeFunction *function;
    const BytecodeInstruction *instruction;
} Lister;

static void add(const Lister *lister, Event event) {
    event.instruction =
        (uint32_t)(lister->instruction - lister->bytecode->instructions) - lister->function->first;
    g_array_append_val(lister->events, event);
}

static uint32_t slot_of(const Lister *lister, Holder holder) {
    if (holder.kind == HOLDER_TEMPORARY)
        return EVENT_TEMPORARIES + holder.index;
    if (holder.kind == HOLDER_DEPTH)
        return lister->instruction->depth - 1 - holder.index;
    return lister->instruction->row->fields[holder.index].kind == FIELD_ACCUMULATOR
               ? EVENT_ACCUMULATOR
               : bytecode_operand(lister->bytecode, lister->instruction, holder.index);
}

// In some forms of a row, a constant stands where the others name a place.
static bool involves_slot(const Lister *lister, const PlanAction *action) {
    return action->kind != PLAN_WRAP && action->kind != PLAN_CONSTANT &&
           (action->holder.kind != HOLDER_FIELD ||
            !field_is_immediate(&lister->instruction->row->fields[action->holder.index]));
}

static void add_plan(const Lister *lister, const Plan *plan) {
    static const EventKind kinds[] = {
        [PLAN_READ] = EVENT_READ, [PLAN_SHARE] = EVENT_SHARE, [PLAN_TAKE] = EVENT_TAKE,
        [PLAN_DROP] = EVENT_DROP, [PLAN_CLEAR] = EVENT_CLEAR, [PLAN_PUT] = EVENT_PUT};
    PLAN_EACH_ACTION (action, plan)
        if (involves_slot(lister, action))
            add(lister, (Event){action, .slot = slot_of(lister, action->holder),
                                .other = EVENT_TEMPORARIES + action->temporary,
                                .kind = kinds[action->kind]});
    if (plan->result != EFFECT_NONE)
        add(lister, (Event){.kind = EVENT_RETURN, .slot = EVENT_TEMPORARIES + plan->result});
}

static BytecodeSignature signature_of(const Lister *lister) {
    const Bytecode *bytecode = lister->bytecode;
    const Effect *effect = &lister->instruction->row->effect;
    if (effect_calls_table(effect))
        return bytecode->signatures[bytecode_signature(bytecode, lister->instruction)];
    uint32_t entry = bytecode_operand(bytecode, lister->instruction, effect->target);
    const BytecodeInstruction *first = &bytecode->instructions[bytecode_find(bytecode, entry)];
    const FunctionHeader *header = &bytecode->functions[first->function].header;
    return (BytecodeSignature){header->parameters, header->results};
}

// The callee may read each argument after it has dropped any other.
static void add_call(const Lister *lister) {
    const Effect *effect = &lister->instruction->row->effect;
    BytecodeSignature signature = signature_of(lister);
    bool is_stack = effect->frame == EFFECT_NO_FIELD;
    uint32_t end =
        is_stack ? lister->instruction->depth + effect->growth : lister->function->header.slots;
    uint32_t base = is_stack
                        ? end - signature.parameters
                        : bytecode_operand(lister->bytecode, lister->instruction, effect->frame);
    add(lister, (Event){.kind = EVENT_CALL, .slot = base, .other = end});
    if (lister->bytecode->isa->has_accumulator)
        add(lister, (Event){.kind = EVENT_CLEAR, .slot = EVENT_ACCUMULATOR});
    for (uint32_t i = 0; i < signature.parameters; i++)
        add(lister, (Event){.kind = EVENT_READ, .slot = base + i});
    if (signature.results)
        add(lister, (Event){.kind = EVENT_CLEAR, .slot = base});
}

static void add_instruction(const Lister *lister, const Plan *plan) {
    const BytecodeInstruction *instruction = lister->instruction;
    const Effect *effect = &instruction->row->effect;
    if (instruction->row->popped) {
        add(lister, (Event){.kind = EVENT_READ, .slot = instruction->depth});
        add(lister, (Event){.kind = EVENT_DROP, .slot = instruction->depth});
    }
    add_plan(lister, plan);
    if (effect->control == CONTROL_CALL)
        add_call(lister);
    else if (effect->control == CONTROL_MARK || effect->control == CONTROL_SWAP)
        add(lister,
            (Event){.kind = effect->control == CONTROL_MARK ? EVENT_CLEAR : EVENT_READ,
                    .slot = bytecode_operand(lister->bytecode, instruction, effect->frame)});
}

void events_list(GArray *events, const Bytecode *bytecode, const BytecodeFunction *function,
                 const Plan *plans) {
    Lister lister = {g_array_set_size(events, 0), bytecode, function, NULL};
    for (uint32_t i = 0; i < function->count; i++) {
        lister.instruction = &bytecode->instructions[function->first + i];
        add_instruction(&lister, &plans[lister.instruction->row->index]);
    }
}
