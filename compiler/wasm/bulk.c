// Builds the instructions that copy from segments and within the table. Each checks both of its
// ranges before it writes anything.
#include "compiler/ir/tidy.h"
#include "compiler/wasm/builder.h"

enum { TO, FROM, COUNT };

static void branch(Builder *builder, IrValue *condition, IrBlock *yes, IrBlock *no) {
    ir_end_with_branch(builder->function, builder->block, condition, yes, no, builder->position);
}

static void check_range(Builder *builder, IrValue *start, IrValue *count, IrValue *size,
                        Trap trap) {
    IrBlock *outside = ir_block_new(builder->function), *inside = ir_block_new(builder->function);
    // No size is as large as a sum that saturates.
    branch(builder, BUILD(builder, I32_LT_U, size, BUILD(builder, I32_ADD_SAT_U, start, count)),
           outside, inside);
    builder->block = outside;
    build_trap(builder, trap);
    builder->block = inside;
}

// table.move(to, from, count) copies globals, backwards if the destination is the later.
static IrFunction *build_move(Builder builder) {
    Builder *own = &builder;
    IrFunction *function = build_add_function(own, builder.module->move_name, 3, false);
    build_enter(own, function);
    IrValue *to = builder.block->first, *from = to->next, *count = from->next;
    to->range = from->range = count->range = ir_range_of_type(TYPE_I32);
    IrValue *one = build_constant(own, 1), *last = BUILD(own, I32_SUB, count, one);
    IrValue *is_backwards = BUILD(own, I32_LT_U, from, to);
    IrBlock *test = ir_block_new(function), *body = ir_block_new(function);
    IrBlock *end = ir_block_new(function);
    IrValue *done = ir_phi_new(function, test, builder.position);
    ir_end_with_jump(function, builder.block, test, builder.position);
    done->range = count->range;
    done->operands[0] = build_constant(own, 0);

    builder.block = test;
    branch(own, BUILD(own, I32_LT_U, done, count), body, end);

    builder.block = body;
    IrValue *index = BUILD(own, SELECT, BUILD(own, I32_SUB, last, done), done, is_backwards);
    IrValue *element = BUILD(own, GLOBAL_GET, BUILD(own, I32_ADD, from, index));
    BUILD(own, GLOBAL_SET, BUILD(own, I32_ADD, to, index), element);
    IrValue *next = BUILD(own, I32_ADD, done, one);
    ir_end_with_jump(function, body, test, builder.position);
    done->operands[1] = next;

    builder.block = end;
    build_return(own, 0, NULL);
    ir_tidy(function);
    return function;
}

static IrValue *add(Builder *builder, IrValue *index, uint32_t start) {
    return BUILD(builder, I32_ADD, index, build_constant(builder, start));
}

static IrValue *size_of(Builder *builder, const WasmSegment *segment) {
    return segment->mode == SEGMENT_PASSIVE ? build_get(builder, segment->size_slot, TYPE_I32)
                                            : build_constant(builder, 0);
}

void build_copy_data(Builder *builder, IrValue *const range[3]) {
    for (uint32_t i = TO; i <= COUNT; i++)
        build_set(builder, i, range[i]);
    BUILD(builder, HOST, build_constant(builder, HOST_COPY_DATA));
}

// From the table itself if there is no segment.
static void copy_elements(Builder *builder, const WasmSegment *segment, IrValue *const range[3]) {
    const Environment *environment = &builder->module->module.environment;
    IrValue *table_size = build_constant(builder, environment->table_size);
    check_range(builder, range[TO], range[COUNT], table_size, TRAP_TABLE);
    check_range(builder, range[FROM], range[COUNT],
                segment ? size_of(builder, segment) : table_size, TRAP_TABLE);
    if (!builder->move)
        builder->move = build_move(*builder);
    IrValue *to = add(builder, range[TO], environment->table_start);
    IrValue *from = add(builder, range[FROM], segment ? segment->source : environment->table_start);
    build_call(builder, builder->move, (IrValue *[]){to, from, range[COUNT]});
}

void build_bulk(Builder *builder, const Instruction *instruction, IrValue *const range[3]) {
    const WasmModule *module = builder->module;
    if (instruction->opcode == OPCODE_MEMORY_INIT) {
        const WasmSegment *segment = &module->data[instruction->index];
        check_range(builder, range[FROM], range[COUNT], size_of(builder, segment), TRAP_MEMORY);
        IrValue *from = add(builder, range[FROM], segment->source);
        build_copy_data(builder, (IrValue *[]){range[TO], from, range[COUNT]});
    } else {
        bool has_segment = instruction->opcode == OPCODE_TABLE_INIT;
        copy_elements(builder, has_segment ? &module->elements[instruction->index] : NULL, range);
    }
}

void build_drop(Builder *builder, const WasmSegment *segment) {
    if (segment->mode == SEGMENT_PASSIVE)
        build_set(builder, segment->size_slot, build_constant(builder, 0));
}
