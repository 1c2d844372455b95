// Takes instructions apart into micros. On the way it follows copies, so that `GET a; GET b; ADD`
// comes out as `a + b` and two moves, which are dropped later if nothing reads them.
#include "vms/direct/analyse.h"

typedef struct {
    Where where; // none, a constant, or memory
    Value value;
} Input;

// A place that only holds a copy of something else is not read: the original is. That is how a
// push becomes part of the operation that pops it, and a reload of the one that needed it.
typedef struct {
    uint32_t version; // changes whenever the place is written
    uint32_t epoch;   // the copy holds only if this is the present one,
    Input original;
    uint32_t original_version; // and the original has not changed since
} Content;

typedef struct {
    const Bytecode *bytecode;
    GArray *micros;
    Places places;
    Content *contents;
    uint32_t epoch;
    uint32_t first; // of the function's instructions
    Micro next;     // what the next micro starts as
} Splitter;

static const Input none = {WHERE_NONE, 0};

static Input at(uint32_t place) {
    return (Input){WHERE_SLOT, place};
}

static Input constant(Value value) {
    return (Input){WHERE_CONSTANT, value};
}

static Input resolve(const Splitter *splitter, Input source) {
    const Content *content = source.where == WHERE_SLOT ? &splitter->contents[source.value] : NULL;
    bool is_copy =
        content && content->epoch == splitter->epoch &&
        (content->original.where != WHERE_SLOT ||
         splitter->contents[content->original.value].version == content->original_version);
    return is_copy ? content->original : source;
}

static void overwrite(Splitter *splitter, uint32_t place) {
    splitter->contents[place].version++;
    splitter->contents[place].epoch = 0;
}

// Those that are left out are absent.
typedef struct {
    Input result, first, second, third;
} Operands;

static Micro *emit(Splitter *splitter, Action action, Operands given) {
    g_array_append_val(splitter->micros, splitter->next);
    splitter->next.is_target = splitter->next.starts_cell = false;
    Micro *micro = &g_array_index(splitter->micros, Micro, splitter->micros->len - 1);
    const Input operands[] = {given.result, given.first, given.second, given.third};
    micro->form.action = action;
    for (unsigned k = 0; k <= MICRO_THIRD; k++) {
        micro->form.where[k] = operands[k].where;
        micro->values[k] = operands[k].value;
    }
    if (given.result.where == WHERE_SLOT)
        overwrite(splitter, given.result.value);
    return micro;
}

static void copy(Splitter *splitter, uint32_t place, Input source) {
    source = resolve(splitter, source);
    if (source.where == WHERE_SLOT && source.value == place)
        return;
    emit(splitter, ACTION_MOVE, (Operands){at(place), .first = source});
    Content *content = &splitter->contents[place];
    content->epoch = splitter->epoch;
    content->original = source;
    content->original_version =
        source.where == WHERE_SLOT ? splitter->contents[source.value].version : 0;
}

// `sources` says where the value of each of the effect's nodes is.
static Operands operands_of(const Splitter *splitter, const EffectNode *node,
                            const Input *sources) {
    Input inputs[OP_OPERANDS] = {0};
    for (unsigned k = 0; k < op_table[node->op].arity; k++)
        inputs[k] = resolve(splitter, sources[node->operands[k]]);
    return (Operands){none, inputs[0], inputs[1], inputs[2]};
}

static bool is_zero(Input input) {
    return input.where == WHERE_CONSTANT && input.value == 0;
}

static Input operate(Splitter *splitter, Op op, Operands operands, uint32_t scratch) {
    // A machine may have only a row with an offset for some access.
    if (op == OP_I32_ADD_SAT_U && (is_zero(operands.first) || is_zero(operands.second)))
        return is_zero(operands.first) ? operands.second : operands.first;
    if (form_folds(
            (Form){ACTION_OPERATE, op, .where = {0, operands.first.where, operands.second.where}}))
        return constant(op_evaluate(op, operands.first.value, operands.second.value));
    if (op == OP_I32_SUB && operands.second.where == WHERE_CONSTANT) {
        op = OP_I32_ADD;
        operands.second.value = VALUE_AS_I32(-operands.second.value);
    }
    operands.result = op_is(op, OP_NO_RESULT) ? none : at(scratch);
    emit(splitter, ACTION_OPERATE, operands)->form.op = op;
    return at(scratch);
}

static void split_switch(Splitter *splitter, const BytecodeInstruction *instruction, Input index) {
    const Bytecode *bytecode = splitter->bytecode;
    uint32_t count = bytecode_case_count(bytecode, instruction);
    emit(splitter, ACTION_SWITCH, (Operands){.first = index, .second = constant(count)});
    for (uint32_t i = 0; i <= count; i++)
        emit(splitter, i < count ? ACTION_CASE : ACTION_JUMP, (Operands){0})->target =
            bytecode_find(bytecode, bytecode_case_target(bytecode, instruction, i)) -
            splitter->first;
}

// `frame` is the slot that the instruction names, if it names one.
static void split_call(Splitter *splitter, const BytecodeInstruction *instruction,
                       const Input *sources, uint32_t frame) {
    const Effect *effect = &instruction->row->effect;
    const Bytecode *bytecode = splitter->bytecode;
    BytecodeSignature signature;
    Micro *call;
    if (effect_calls_table(effect)) {
        signature = bytecode->signatures[bytecode_signature(bytecode, instruction)];
        call = emit(splitter, ACTION_CALL_TABLE,
                    operands_of(splitter, &effect->nodes[effect->value], sources));
    } else {
        call = emit(splitter, ACTION_CALL, (Operands){0});
        call->target += splitter->first;
        FunctionHeader callee =
            bytecode->functions[bytecode->instructions[call->target].function].header;
        signature = (BytecodeSignature){callee.parameters, callee.results};
    }
    call->parameters = signature.parameters;
    call->has_result = signature.results > 0;
    call->frame = effect->frame != EFFECT_NO_FIELD
                      ? frame
                      : instruction->depth + (uint32_t)effect->growth - signature.parameters;
    splitter->epoch++;
}

static void split_control(Splitter *splitter, const BytecodeInstruction *instruction,
                          const Value *operands, const Input *sources) {
    const Effect *effect = &instruction->row->effect;
    if (effect->target != EFFECT_NO_FIELD)
        splitter->next.target =
            bytecode_find(splitter->bytecode, operands[effect->target]) - splitter->first;
    uint32_t slot = effect->frame == EFFECT_NO_FIELD ? 0 : operands[effect->frame];
    Input value = effect->value == EFFECT_NONE ? none : resolve(splitter, sources[effect->value]);
    switch ((Control)effect->control) {
    case CONTROL_NEXT: break;
    case CONTROL_JUMP: emit(splitter, ACTION_JUMP, (Operands){0}); break;
    case CONTROL_MARK: emit(splitter, ACTION_MARK, (Operands){.result = at(slot)}); break;
    case CONTROL_SWAP:
        emit(splitter, ACTION_SWAP, (Operands){at(slot), .first = at(slot)});
        splitter->epoch++;
        break;
    case CONTROL_RETURN: emit(splitter, ACTION_RETURN, (Operands){.first = value}); break;
    case CONTROL_BRANCH: {
        const EffectNode *test = &effect->nodes[effect->value];
        emit(splitter, ACTION_BRANCH, operands_of(splitter, test, sources))->form.op = test->op;
        break;
    }
    case CONTROL_SWITCH: split_switch(splitter, instruction, value); break;
    case CONTROL_CALL: split_call(splitter, instruction, sources, slot); break;
    }
}

// A branch does its own comparison, and a call its own search of the table, unless that must trap
// before something else happens.
static bool is_left_to_control(const Row *row, unsigned node) {
    const Effect *effect = &row->effect;
    if (node != effect->value || row->uses[node] > 1)
        return false;
    return effect->control == CONTROL_BRANCH ||
           (effect_calls_table(effect) && effect->ordered[effect->ordered_count - 1] == node);
}

// A row reads all its operands before it writes. Where that could show, they are copied first;
// most of the copies are never read.
static void split_instruction(Splitter *splitter, const BytecodeInstruction *instruction) {
    const Row *row = instruction->row;
    const Effect *effect = &row->effect;
    Value operands[ROW_FIELDS];
    uint32_t scratch = splitter->places.accumulator + 1;
    for (unsigned i = 0; i < row->field_count; i++)
        operands[i] = row->fields[i].kind == FIELD_ACCUMULATOR
                          ? splitter->places.accumulator
                          : bytecode_operand(splitter->bytecode, instruction, i);

    Input sources[EFFECT_NODES];
    bool writes_early = effect->write_count > 1 ||
                        (effect->write_count && effect->writes[0].node + 1 != effect->node_count) ||
                        (effect->write_count && effect->value != EFFECT_NONE);
    for (unsigned i = 0; i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        sources[i] = none;
        if (node->kind == NODE_OPERATION)
            continue;
        sources[i] = (Input){node->fixed ? WHERE_CONSTANT : WHERE_SLOT,
                             node->kind == NODE_FIELD ? operands[node->value] : node->value};
        if (!node->fixed && writes_early) {
            copy(splitter, scratch + i, sources[i]);
            sources[i] = at(scratch + i);
        }
    }
    for (unsigned i = 0; i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        if (node->kind == NODE_OPERATION && !is_left_to_control(row, i) &&
            (row->uses[i] || op_is(node->op, OP_ORDERED)))
            sources[i] =
                operate(splitter, node->op, operands_of(splitter, node, sources), scratch + i);
        for (unsigned k = 0; k < effect->write_count; k++)
            if (effect->writes[k].node == i)
                copy(splitter, operands[effect->writes[k].place], sources[i]);
    }
    split_control(splitter, instruction, operands, sources);
}

static Places places_of(const Bytecode *bytecode, const BytecodeFunction *function) {
    uint32_t top = function->header.slots, lasting = top;
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        top = MAX(top, instruction->depth + (uint32_t)MAX(instruction->row->effect.growth, 0));
        lasting = MAX(lasting, instruction->is_target ? instruction->depth : 0);
    }
    return (Places){function->header.slots, lasting, top + 1, top + 2 + EFFECT_NODES};
}

// All that is known of copies ends where a cell must start.
MicroCode micro_split(const Bytecode *bytecode, const BytecodeFunction *function, bool fuse) {
    Places places = places_of(bytecode, function);
    g_autofree Content *contents = g_new0(Content, places.end);
    GArray *micros = g_array_sized_new(false, false, sizeof(Micro), 3 * function->count);
    Splitter splitter = {bytecode, micros, places, contents, .first = function->first};
    for (uint32_t i = 0; i < function->count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[function->first + i];
        bool is_target = instruction->is_target || i == 0;
        splitter.next.instruction = splitter.next.origin = i;
        if (is_target || !fuse) {
            splitter.epoch++;
            splitter.next.is_target = is_target;
            splitter.next.starts_cell = true;
            emit(&splitter, ACTION_NOTHING, (Operands){0});
        }
        split_instruction(&splitter, instruction);
    }
    return (MicroCode){micros, g_array_new(false, false, sizeof(uint32_t)), function->count, places,
                       NULL};
}
