// Builds a valid function's SSA in one pass. The operand stack holds values, not locals, so a later
// local.set cannot change one. The values that a label takes are its block's phis from the start;
// the locals' phis are placed at the end, and only where they are needed.
#include "compiler/ir/variables.h"
#include "compiler/wasm/builder.h"
#include "support/limits.h"

typedef struct {
    Opcode opcode;
    const WasmType *type;
    uint32_t height;    // of the operands below its own
    IrBlock *label;     // NULL until something branches there
    IrBlock *otherwise; // of an `if`, until its `else`
    IrValue **inputs;   // the parameters, for that
} Frame;

typedef struct {
    Builder *builder;
    Reader reader;
    IrVariables *locals;
    GByteArray *local_types;
    GPtrArray *operands;
    GArray *frames;
    uint32_t dead_depth; // of the blocks that were opened in dead code, and have no frames
} Body;

static void push(Body *body, IrValue *value) {
    g_ptr_array_add(body->operands, value);
}

static IrValue **top(const Body *body, uint32_t count) {
    return (IrValue **)body->operands->pdata + (body->operands->len - count);
}

// What it gives is good until the next push.
static IrValue **pop_all(Body *body, uint32_t count) {
    IrValue **values = top(body, count);
    body->operands->len -= count;
    return values;
}

static IrValue *pop(Body *body) {
    return *pop_all(body, 1);
}

static Frame *frame_at(const Body *body, uint32_t depth) {
    return &g_array_index(body->frames, Frame, body->frames->len - 1 - depth);
}

static uint32_t arity_of(const Frame *frame) {
    return wasm_label_types(frame->opcode, frame->type).count;
}

static IrBlock *label_of(Body *body, Frame *frame) {
    Builder *builder = body->builder;
    if (!frame->label) {
        frame->label = ir_block_new(builder->function);
        TypeList types = wasm_label_types(frame->opcode, frame->type);
        for (uint32_t i = types.count; i-- > 0;)
            ir_phi_new(builder->function, frame->label, builder->position)->range =
                ir_range_of_type(types.items[i]);
    }
    return frame->label;
}

// Hands the top `count` operands to the phis at the end of an edge from the current block.
static void pass_values(Body *body, uint32_t successor, uint32_t count) {
    const IrBlock *from = body->builder->block;
    IrValue **values = top(body, count);
    IrValue *phi = from->successors[successor]->first;
    for (uint32_t i = 0; i < count; i++, phi = phi->next)
        phi->operands[from->successor_slots[successor]] = values[i];
}

static void jump(Body *body, Frame *frame) {
    Builder *builder = body->builder;
    ir_end_with_jump(builder->function, builder->block, label_of(body, frame), builder->position);
    pass_values(body, 0, arity_of(frame));
    builder->block = NULL;
}

static void go_on_at_label(Body *body, Frame *frame) {
    if (body->builder->block)
        jump(body, frame);
    body->builder->block = label_of(body, frame);
    body->operands->len = frame->height;
    IR_EACH_PHI (phi, body->builder->block)
        push(body, phi);
}

static void open_block(Body *body, const Instruction *instruction) {
    Builder *builder = body->builder;
    IrValue *condition = instruction->opcode == OPCODE_IF ? pop(body) : NULL;
    uint32_t count = instruction->block->parameters.count;
    Frame frame = {instruction->opcode, instruction->block, .height = body->operands->len - count};
    if (condition) {
        IrBlock *then = ir_block_new(builder->function);
        frame.otherwise = ir_block_new(builder->function);
        frame.inputs = g_memdup2(top(body, count), count * sizeof(IrValue *));
        ir_end_with_branch(builder->function, builder->block, condition, then, frame.otherwise,
                           builder->position);
        builder->block = then;
    } else if (frame.opcode == OPCODE_LOOP) {
        go_on_at_label(body, &frame);
    }
    g_array_append_val(body->frames, frame);
}

static void start_else(Body *body) {
    Frame *frame = frame_at(body, 0);
    if (body->builder->block)
        jump(body, frame);
    body->builder->block = g_steal_pointer(&frame->otherwise);
    body->operands->len = frame->height;
    for (uint32_t i = 0; i < frame->type->parameters.count; i++)
        push(body, frame->inputs[i]);
    g_free(frame->inputs);
}

// Where nothing branches to a block's end, the code just runs on, or stays dead.
static void close_block(Body *body) {
    Frame *frame = frame_at(body, 0);
    if (frame->otherwise)
        start_else(body);
    if (frame->label && frame->opcode != OPCODE_LOOP)
        go_on_at_label(body, frame);
    g_array_set_size(body->frames, body->frames->len - 1);
}

static void leave(Body *body) {
    uint32_t count = g_array_index(body->frames, Frame, 0).type->results.count;
    build_return(body->builder, count, top(body, count));
}

static void branch_if(Body *body, Frame *frame) {
    Builder *builder = body->builder;
    IrBlock *next = ir_block_new(builder->function);
    ir_end_with_branch(builder->function, builder->block, pop(body), label_of(body, frame), next,
                       builder->position);
    pass_values(body, 0, arity_of(frame));
    builder->block = next;
}

static void branch_by_table(Body *body, uint32_t count) {
    Builder *builder = body->builder;
    IrValue *index = pop(body);
    g_autofree IrBlock **targets = g_new(IrBlock *, count + 1);
    Frame *frame = NULL;
    bool has_choice = false;
    for (uint32_t i = 0; i <= count; i++) {
        frame = frame_at(body, read_u32(&body->reader));
        targets[i] = label_of(body, frame);
        has_choice |= targets[i] != targets[0];
    }
    if (!has_choice) {
        jump(body, frame);
        return;
    }
    ir_end_with_switch(builder->function, builder->block, index, targets, count, builder->position);
    for (uint32_t i = 0; i < builder->block->successor_count; i++)
        pass_values(body, i, arity_of(frame));
    builder->block = NULL;
}

static void push_results(Body *body, IrValue *call, TypeList results) {
    for (uint32_t i = 0; i < results.count; i++)
        push(body, build_result(body->builder, call, results, i));
}

static void call(Body *body, const WasmFunction *callee) {
    IrValue **arguments = pop_all(body, callee->type->parameters.count);
    IrValue *value = build_call(body->builder, build_refer(body->builder, callee), arguments);
    push_results(body, value, callee->type->results);
}

static void call_indirect(Body *body, const WasmType *type) {
    uint32_t count = type->parameters.count + 1;
    IrValue *value = build_value(body->builder, IR_CALL_TABLE, count, pop_all(body, count));
    value->signature = build_signature(body->builder, type);
    push_results(body, value, type->results);
}

static void operate(Body *body, const Spelling *spelling, uint32_t offset) {
    if (spelling->form == SPELLING_NOTHING)
        return;
    if (spelling->form == SPELLING_AND_ZERO)
        push(body, build_constant(body->builder, 0));
    IrValue **operands = pop_all(body, op_table[spelling->op].arity);
    IrValue *value = spelling->form == SPELLING_SWAPPED
                         ? build_operation(body->builder, spelling->op,
                                           (IrValue *[OP_OPERANDS]){operands[1], operands[0]})
                         : build_operation(body->builder, spelling->op, operands);
    value->offset = offset;
    if (spelling->result != TYPE_NONE)
        push(body, value);
}

static void get_local(Body *body, uint32_t index) {
    IrValue *value = ir_variable_read(body->locals, index, body->builder->block);
    if (value->kind == IR_PHI && !value->block) // a stand-in; phis get their ranges from these
        value->range = ir_range_of_type(body->local_types->data[index]);
    push(body, value);
}

static void set_local(Body *body, uint32_t index, IrValue *value) {
    ir_variable_write(body->locals, index, body->builder->block, value);
}

static void build_instruction(Body *body, const Instruction *instruction) {
    Builder *builder = body->builder;
    const WasmModule *module = builder->module;
    uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OPCODE_UNREACHABLE: build_trap(builder, TRAP_UNREACHABLE); break;
    case OPCODE_BLOCK ... OPCODE_IF: open_block(body, instruction); break;
    case OPCODE_ELSE: start_else(body); break;
    case OPCODE_END: close_block(body); break;
    case OPCODE_BR: jump(body, frame_at(body, index)); break;
    case OPCODE_BR_IF: branch_if(body, frame_at(body, index)); break;
    case OPCODE_BR_TABLE: branch_by_table(body, index); break;
    case OPCODE_RETURN: leave(body); break;
    case OPCODE_CALL: call(body, &module->functions[index]); break;
    case OPCODE_CALL_INDIRECT: call_indirect(body, instruction->block); break;
    case OPCODE_DROP: pop(body); break;
    case OPCODE_SELECT: push(body, build_operation(builder, OP_SELECT, pop_all(body, 3))); break;
    case OPCODE_LOCAL_GET: get_local(body, index); break;
    case OPCODE_LOCAL_SET: set_local(body, index, pop(body)); break;
    case OPCODE_LOCAL_TEE: set_local(body, index, *top(body, 1)); break;
    case OPCODE_GLOBAL_GET: push(body, build_global(builder, &module->globals[index])); break;
    case OPCODE_GLOBAL_SET: build_set(builder, module->globals[index].slot, pop(body)); break;
    case OPCODE_CONSTANT: push(body, build_constant(builder, instruction->constant)); break;
    case OPCODE_MEMORY_INIT:
    case OPCODE_TABLE_INIT:
    case OPCODE_TABLE_COPY: build_bulk(builder, instruction, pop_all(body, 3)); break;
    case OPCODE_DATA_DROP: build_drop(builder, &module->data[index]); break;
    case OPCODE_ELEM_DROP: build_drop(builder, &module->elements[index]); break;
    case OPCODE_SPELT: operate(body, instruction->spelling, index); break;
    default: break;
    }
}

// In dead code, only the `else` or the `end` of a live block counts.
static bool skip(Body *body, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OPCODE_BLOCK ... OPCODE_IF: body->dead_depth++; return true;
    case OPCODE_ELSE: return body->dead_depth > 0;
    case OPCODE_END:
        if (body->dead_depth == 0)
            return false;
        body->dead_depth--;
        return true;
    case OPCODE_BR_TABLE:
        for (uint32_t i = 0; i <= instruction->index; i++)
            read_u32(&body->reader);
        return true;
    default: return true;
    }
}

static void declare_locals(Body *body, const WasmType *type) {
    wasm_read_locals(body->builder->module, &body->reader, type, body->local_types);
    ir_variables_add(body->locals, body->local_types->len);
    IR_EACH_VALUE (parameter, body->builder->block)
        set_local(body, parameter->number, parameter);
    for (uint32_t i = type->parameters.count; i < body->local_types->len; i++)
        set_local(body, i, build_constant(body->builder, 0));
}

bool build_body(Builder *builder, const WasmFunction *source, GError **error) {
    Refusal none = {0};
    g_autoptr(GByteArray) local_types = g_byte_array_new();
    g_autoptr(GPtrArray) operands = g_ptr_array_sized_new(16);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    Body body = {builder,
                 reader_of(builder->module->bytes, source->code, &none),
                 ir_variables_new(builder->function),
                 local_types,
                 operands,
                 .frames = frames};
    declare_locals(&body, source->type);
    g_array_append_vals(frames, &(Frame){OPCODE_BLOCK, .type = source->type}, 1);
    while (frames->len) {
        Instruction instruction = wasm_read_instruction(builder->module, &body.reader);
        builder->position = wasm_position(builder->module, body.reader.item);
        if (builder->block || !skip(&body, &instruction))
            build_instruction(&body, &instruction);
    }
    if (builder->block)
        build_return(builder, source->type->results.count, top(&body, source->type->results.count));
    return ir_variables_finish(body.locals, LIMIT_PHI_OPERANDS) ||
           FAIL(error,
                "%s: offset 0x%x: %s changes too many locals on too many branches: the limit on "
                "locals times the paths that merge them is %d",
                sources_get(builder->module->module.sources, 0)->name, source->code.start,
                source->name, LIMIT_PHI_OPERANDS);
}
