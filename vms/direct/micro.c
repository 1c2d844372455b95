#include "vms/direct/micro.h"

#include "compiler/isa/match.h"
#include "vms/direct/constants.h"
#include "vms/direct/place.h"

typedef struct {
    Where where; // none, a constant, or memory
    uint32_t value;
} Source;

// A place above the slots that only holds a copy of something else is not read: the original is.
// That is how a push becomes part of the operation that pops it.
typedef struct {
    uint32_t version; // changes whenever the place is written
    uint32_t epoch;   // the copy holds only if this is the present one,
    Source original;
    uint32_t original_version; // and the original has not changed since
} Content;

typedef struct {
    const Bytecode *bytecode;
    bool fuse;
    GArray *micros;
    Places places;
    Content *contents;
    uint32_t epoch;
    uint32_t last;   // the place that the last result went to, if it is still there
    uint32_t sealed; // micros before this one may no longer be changed
    Micro next;      // what the next micro starts as
} Splitter;

static const Source none = {WHERE_NONE, 0};

static Source at(uint32_t place) {
    return (Source){WHERE_MEMORY, place};
}

static Source resolve(const Splitter *splitter, Source source) {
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

static Micro *emit(Splitter *splitter, Action action, Source result, Source first, Source second) {
    g_array_append_val(splitter->micros, splitter->next);
    splitter->next.is_target = splitter->next.starts_cell = false;
    Micro *micro = &g_array_index(splitter->micros, Micro, splitter->micros->len - 1);
    const Source operands[MICRO_OPERANDS] = {result, first, second};
    micro->token.action = action;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++) {
        bool is_last = k != MICRO_RESULT && operands[k].where == WHERE_MEMORY &&
                       operands[k].value == splitter->last;
        micro->token.where[k] = is_last ? WHERE_LAST : operands[k].where;
        micro->values[k] = operands[k].value;
    }
    if (result.where == WHERE_MEMORY)
        overwrite(splitter, result.value);
    return micro;
}

static void copy(Splitter *splitter, uint32_t place, Source source) {
    emit(splitter, ACTION_MOVE, at(place), source, none);
    if (place < splitter->places.slots || (source.where == WHERE_MEMORY && source.value == place))
        return;
    Content *content = &splitter->contents[place];
    content->epoch = splitter->epoch;
    content->original = source;
    content->original_version =
        source.where == WHERE_MEMORY ? splitter->contents[source.value].version : 0;
}

// A result that is moved at once goes straight to its new place, and is copied back to the old.
static void move(Splitter *splitter, uint32_t place, Source source) {
    source = resolve(splitter, source);
    uint32_t index = splitter->micros->len;
    while (index > splitter->sealed &&
           g_array_index(splitter->micros, Micro, index - 1).token.action == ACTION_MOVE) {
        const Micro *between = &g_array_index(splitter->micros, Micro, index - 1);
        if (between->token.where[MICRO_FIRST] != WHERE_LAST ||
            between->values[MICRO_RESULT] == place)
            break;
        index--;
    }
    Micro *producer =
        index > splitter->sealed ? &g_array_index(splitter->micros, Micro, index - 1) : NULL;
    if (!producer || producer->token.action >= OP_COUNT ||
        producer->token.where[MICRO_RESULT] != WHERE_MEMORY || source.where != WHERE_MEMORY ||
        source.value != splitter->last || source.value < splitter->places.slots ||
        source.value == place) {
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

static Source operate(Splitter *splitter, Op op, Source a, Source b, uint32_t scratch) {
    a = resolve(splitter, a);
    b = resolve(splitter, b);
    if (a.where == WHERE_CONSTANT && b.where == WHERE_CONSTANT && !op_is(op, OP_ORDERED))
        return (Source){WHERE_CONSTANT, op_evaluate(op, a.value, b.value)};
    if (op == OP_SHL && b.where == WHERE_CONSTANT && (b.value == 1 || b.value == 2))
        b.where = b.value == 1 ? WHERE_ONE : WHERE_TWO;
    emit(splitter, (Action)op, op_is(op, OP_NO_RESULT) ? none : at(scratch), a, b);
    if (!op_is(op, OP_NO_RESULT))
        splitter->last = scratch;
    return at(scratch);
}

static void split_control(Splitter *splitter, const BytecodeInstruction *instruction,
                          const uint32_t *operands, const Source *sources) {
    const Effect *effect = &instruction->row->effect;
    const Bytecode *bytecode = splitter->bytecode;
    if (effect->target != EFFECT_NO_FIELD)
        splitter->next.target = bytecode_find(bytecode, operands[effect->target]);
    uint32_t slot = effect->frame == EFFECT_NO_FIELD ? 0 : operands[effect->frame];
    switch ((Control)effect->control) {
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
        emit(splitter, ACTION_BRANCH + test->op - OP_EQ, none,
             resolve(splitter, sources[test->operands[0]]),
             resolve(splitter, sources[test->operands[1]]));
        break;
    }
    case CONTROL_CALL: {
        FunctionHeader callee =
            bytecode->functions[bytecode->instructions[splitter->next.target].function].header;
        if (effect->frame == EFFECT_NO_FIELD)
            slot = instruction->depth + (uint32_t)effect->growth - callee.parameters;
        emit(splitter, ACTION_CALL, none, (Source){WHERE_NONE, slot},
             (Source){WHERE_NONE, callee.parameters});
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

    Source sources[EFFECT_NODES];
    bool writes_early = effect->write_count > 1 ||
                        (effect->write_count && effect->writes[0].node + 1 != effect->node_count) ||
                        (effect->write_count && effect->value != EFFECT_NONE);
    for (unsigned i = 0; i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        sources[i] = none;
        if (node->kind == NODE_OPERATION)
            continue;
        sources[i] = (Source){node->fixed ? WHERE_CONSTANT : WHERE_MEMORY,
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

static void split_function(Splitter *splitter, const BytecodeFunction *function, uint32_t *starts) {
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        const BytecodeInstruction *instruction = &splitter->bytecode->instructions[i];
        bool is_target = instruction->is_target || i == function->first;
        splitter->next.instruction = splitter->next.origin = i;
        starts[i] = splitter->micros->len;
        if (is_target || !splitter->fuse) {
            splitter->epoch++;
            splitter->last = is_target ? UINT32_MAX : splitter->last;
            splitter->next.is_target = is_target;
            splitter->next.starts_cell = true;
            emit(splitter, ACTION_NOTHING, none, none, none);
            splitter->sealed = splitter->micros->len;
        }
        split_instruction(splitter, instruction);
    }
}

static bool is_result(const Micro *micro, unsigned operand) {
    return where_is_slot(micro->token.where[operand]) &&
           where_is_slot(micro->token.where[MICRO_RESULT]) &&
           micro->values[operand] == micro->values[MICRO_RESULT];
}

void micro_order_operands(Micro *micro) {
    uint8_t *where = micro->token.where;
    if (!token_wants_swap(micro->token, is_result(micro, MICRO_FIRST),
                          is_result(micro, MICRO_SECOND)))
        return;
    Micro swapped = *micro;
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++) {
        where[k] = swapped.token.where[MICRO_FIRST + MICRO_SECOND - k];
        micro->values[k] = swapped.values[MICRO_FIRST + MICRO_SECOND - k];
    }
}

// Leaves out the micros that do nothing, unless one is all that its cell would hold.
static void keep_micros(MicroCode *code, const GArray *micros) {
    for (guint i = 0; i < micros->len; i++) {
        Micro micro = g_array_index(micros, Micro, i);
        micro_order_operands(&micro);
        if (micro.is_target)
            code->starts[micro.instruction] = code->micros->len;
        if (micro.token.action == ACTION_NOTHING && !micro.starts_cell)
            continue;
        if (!micro.starts_cell) {
            const Micro *last = &g_array_index(code->micros, Micro, code->micros->len - 1);
            if (last->token.action == ACTION_NOTHING) {
                micro.instruction = last->instruction;
                micro.is_target = last->is_target;
                micro.starts_cell = true;
                g_array_set_size(code->micros, code->micros->len - 1);
            }
        }
        g_array_append_val(code->micros, micro);
    }
}

// While operands are placed, a branch's target is an index among its function's micros.
static void load_function(MicroCode *code, Splitter *splitter, uint32_t index) {
    const BytecodeFunction *function = &splitter->bytecode->functions[index];
    splitter->places = places_of(splitter->bytecode, function);
    g_autofree Content *contents = splitter->contents = g_new0(Content, splitter->places.end);
    g_array_set_size(splitter->micros, 0);
    split_function(splitter, function, code->starts);

    Micro *micros = (Micro *)splitter->micros->data, *end = micros + splitter->micros->len;
    for (Micro *micro = micros; micro < end; micro++)
        if (token_has_target(micro->token) && micro->token.action != ACTION_CALL)
            micro->target = code->starts[micro->target];
    constants_propagate(micros, splitter->micros->len);
    code->windows[index] = place_operands(micros, splitter->micros->len, splitter->places);
    for (Micro *micro = micros; micro < end; micro++)
        if (token_has_target(micro->token) && micro->token.action != ACTION_CALL)
            micro->target = micros[micro->target].instruction;
    keep_micros(code, splitter->micros);
}

MicroCode *micro_code_new(const Bytecode *bytecode, bool fuse) {
    MicroCode *code = g_new(MicroCode, 1);
    *code = (MicroCode){
        g_array_sized_new(false, false, sizeof(Micro), 2 * bytecode->instruction_count),
        g_new(uint32_t, bytecode->instruction_count), g_new(uint32_t, bytecode->function_count)};
    g_autoptr(GArray) micros = g_array_new(false, false, sizeof(Micro));
    Splitter splitter = {.bytecode = bytecode, .fuse = fuse, .micros = micros};
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        load_function(code, &splitter, i);
    return code;
}

void micro_code_free(MicroCode *code) {
    if (!code)
        return;
    g_array_unref(code->micros);
    g_free(code->starts);
    g_free(code->windows);
    g_free(code);
}
