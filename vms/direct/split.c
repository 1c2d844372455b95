// Takes instructions apart into micros. On the way it follows copies, so that `GET a; GET b; ADD;
// SET c` comes out as `c = a + b` and a few moves, which are dropped later if nothing reads them.
#include "vms/direct/analyse.h"

typedef struct {
    Where where; // none, a constant, or memory
    Value value;
} Input;

// A place above the slots that only holds a copy of something else is not read: the original is.
// That is how a push becomes part of the operation that pops it.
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
    uint32_t last;   // the place that the last result went to, if it is still there
    uint32_t sealed; // micros before this one may no longer be changed
    Micro next;      // what the next micro starts as
} Splitter;

static const Input none = {WHERE_NONE, 0};

static Input at(uint32_t place) {
    return (Input){WHERE_MEMORY, place};
}

static Input resolve(const Splitter *splitter, Input source) {
    const Content *content =
        source.where == WHERE_MEMORY ? &splitter->contents[source.value] : NULL;
    bool is_copy =
        content && content->epoch == splitter->epoch &&
        (content->original.where != WHERE_MEMORY ||
         splitter->contents[content->original.value].version == content->original_version);
    return is_copy ? content->original : source;
}

static void overwrite(Splitter *splitter, uint32_t place) {
    splitter->contents[place].version++;
    splitter->contents[place].epoch = 0;
    if (splitter->last == place)
        splitter->last = UINT32_MAX;
}

static Micro *emit(Splitter *splitter, Action action, Input result, Input first, Input second) {
    g_array_append_val(splitter->micros, splitter->next);
    splitter->next.is_target = splitter->next.starts_cell = false;
    Micro *micro = &g_array_index(splitter->micros, Micro, splitter->micros->len - 1);
    const Input operands[MICRO_OPERANDS] = {result, first, second};
    micro->form.action = action;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++) {
        bool is_last = k != MICRO_RESULT && operands[k].where == WHERE_MEMORY &&
                       operands[k].value == splitter->last;
        micro->form.where[k] = is_last ? WHERE_LAST : operands[k].where;
        micro->values[k] = operands[k].value;
    }
    if (result.where == WHERE_MEMORY)
        overwrite(splitter, result.value);
    return micro;
}

static void copy(Splitter *splitter, uint32_t place, Input source) {
    emit(splitter, ACTION_MOVE, at(place), source, none);
    if (place < splitter->places.slots || (source.where == WHERE_MEMORY && source.value == place))
        return;
    Content *content = &splitter->contents[place];
    content->epoch = splitter->epoch;
    content->original = source;
    content->original_version =
        source.where == WHERE_MEMORY ? splitter->contents[source.value].version : 0;
}

// The operation that has just put its result in the temporary place `from`, if it could as well
// write `to`. Between it and now there may only be copies of that result, and none of them to `to`,
// since the new write would come before theirs. Nor may a cell have to start in between.
static Micro *find_producer(const Splitter *splitter, Input from, uint32_t to) {
    if (from.where != WHERE_MEMORY || from.value != splitter->last ||
        from.value < splitter->places.slots || from.value == to)
        return NULL;
    for (uint32_t index = splitter->micros->len; index-- > splitter->sealed;) {
        Micro *micro = &g_array_index(splitter->micros, Micro, index);
        if (micro->form.action == ACTION_OPERATE && micro->form.where[MICRO_RESULT] == WHERE_MEMORY)
            return micro;
        if (micro->form.action != ACTION_MOVE || micro->form.where[MICRO_FIRST] != WHERE_LAST ||
            micro->values[MICRO_RESULT] == to)
            break;
    }
    return NULL;
}

// A result that is moved at once goes straight to its new place, which is how `ADD; SET c` becomes
// one micro. It is then copied back to the old place, in case that is read too. The old place holds
// what it held, so it keeps its version, and earlier copies of it stay good.
static void move(Splitter *splitter, uint32_t place, Input source) {
    source = resolve(splitter, source);
    Micro *producer = find_producer(splitter, source, place);
    if (!producer) {
        copy(splitter, place, source);
        return;
    }
    producer->values[MICRO_RESULT] = place;
    overwrite(splitter, place);
    splitter->last = place;
    uint32_t version = splitter->contents[source.value].version;
    copy(splitter, source.value, at(place));
    splitter->contents[source.value].version = version;
}

static Input operate(Splitter *splitter, Op op, Input a, Input b, uint32_t scratch) {
    a = resolve(splitter, a);
    b = resolve(splitter, b);
    if (a.where == WHERE_CONSTANT && b.where == WHERE_CONSTANT && !op_is(op, OP_ORDERED))
        return (Input){WHERE_CONSTANT, op_evaluate(op, a.value, b.value)};
    if (op == OP_I32_SHL && b.where == WHERE_CONSTANT && (b.value == 1 || b.value == 2))
        b.where = b.value == 1 ? WHERE_ONE : WHERE_TWO;
    emit(splitter, ACTION_OPERATE, op_is(op, OP_NO_RESULT) ? none : at(scratch), a, b)->form.op =
        op;
    if (!op_is(op, OP_NO_RESULT))
        splitter->last = scratch;
    return at(scratch);
}

static void split_control(Splitter *splitter, const BytecodeInstruction *instruction,
                          const uint32_t *operands, const Input *sources) {
    const Effect *effect = &instruction->row->effect;
    const Bytecode *bytecode = splitter->bytecode;
    if (effect->target != EFFECT_NO_FIELD)
        splitter->next.target = bytecode_find(bytecode, operands[effect->target]);
    uint32_t slot = effect->frame == EFFECT_NO_FIELD ? 0 : operands[effect->frame];
    switch ((Control)effect->control) {
    case CONTROL_SWITCH: g_assert_not_reached();
    case CONTROL_NEXT: break;
    case CONTROL_JUMP: emit(splitter, ACTION_JUMP, none, none, none); break;
    case CONTROL_MARK: emit(splitter, ACTION_MARK, at(slot), none, none); break;
    case CONTROL_SWAP:
        splitter->last = UINT32_MAX;
        emit(splitter, ACTION_SWAP, at(slot), at(slot), none);
        break;
    case CONTROL_RETURN:
        emit(splitter, ACTION_RETURN, none,
             effect->value == EFFECT_NONE ? none : resolve(splitter, sources[effect->value]), none);
        break;
    case CONTROL_BRANCH: {
        const EffectNode *test = &effect->nodes[effect->value];
        emit(splitter, ACTION_BRANCH, none, resolve(splitter, sources[test->operands[0]]),
             resolve(splitter, sources[test->operands[1]]))
            ->form.op = test->op;
        break;
    }
    case CONTROL_CALL: {
        FunctionHeader callee =
            bytecode->functions[bytecode->instructions[splitter->next.target].function].header;
        if (effect->frame == EFFECT_NO_FIELD)
            slot = instruction->depth + (uint32_t)effect->growth - callee.parameters;
        emit(splitter, ACTION_CALL, none, (Input){WHERE_NONE, slot},
             (Input){WHERE_NONE, callee.parameters});
        splitter->epoch++;
        splitter->last = callee.results ? slot : UINT32_MAX;
        break;
    }
    }
}

// A row reads all its operands before it writes. Where that could show, they are copied first;
// most of the copies are never read.
static void split_instruction(Splitter *splitter, const BytecodeInstruction *instruction) {
    const Row *row = instruction->row;
    const Effect *effect = &row->effect;
    uint32_t operands[ROW_FIELDS], scratch = splitter->places.accumulator + 1;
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
        sources[i] = (Input){node->fixed ? WHERE_CONSTANT : WHERE_MEMORY,
                             node->kind == NODE_FIELD ? operands[node->value] : node->value};
        if (!node->fixed && writes_early) {
            copy(splitter, scratch + i, resolve(splitter, sources[i]));
            sources[i] = at(scratch + i);
        }
    }
    for (unsigned i = 0; i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        bool is_test = effect->control == CONTROL_BRANCH && i == effect->value && row->uses[i] == 1;
        if (node->kind == NODE_OPERATION && !is_test &&
            (row->uses[i] || op_is(node->op, OP_ORDERED))) {
            unsigned arity = op_table[node->op].arity;
            sources[i] = operate(splitter, node->op, arity > 0 ? sources[node->operands[0]] : none,
                                 arity > 1 ? sources[node->operands[1]] : none, scratch + i);
        }
        for (unsigned k = 0; k < effect->write_count; k++)
            if (effect->writes[k].node == i)
                move(splitter, operands[effect->writes[k].place], sources[i]);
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

// Each point at which a cell must start gets an empty micro, which ends all that is known of
// copies.
Places micro_split(const Bytecode *bytecode, const BytecodeFunction *function, bool fuse,
                   GArray *micros, uint32_t *starts) {
    Places places = places_of(bytecode, function);
    g_autofree Content *contents = g_new0(Content, places.end);
    Splitter splitter = {bytecode, micros, places, .contents = contents};
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        bool is_target = instruction->is_target || i == function->first;
        splitter.next.instruction = splitter.next.origin = i;
        starts[i] = micros->len;
        if (is_target || !fuse) {
            splitter.epoch++;
            splitter.last = is_target ? UINT32_MAX : splitter.last;
            splitter.next.is_target = is_target;
            splitter.next.starts_cell = true;
            emit(&splitter, ACTION_NOTHING, none, none, none);
            splitter.sealed = micros->len;
        }
        split_instruction(&splitter, instruction);
    }
    return places;
}
