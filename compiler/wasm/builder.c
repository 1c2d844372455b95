#include "compiler/wasm/builder.h"

static IrValue *typed(IrValue *value, ValueType type) {
    value->range = ir_range_of_type(type);
    return value;
}

IrFunction *build_add_function(Builder *builder, const char *name, uint32_t parameter_count,
                               bool has_result) {
    IrProgram *program = builder->program;
    IrFunction *function =
        ir_function_new(program->arena, name, parameter_count, builder->position);
    function->has_result = has_result;
    function->id = program->function_count++;
    return program->functions[function->id] = function;
}

IrFunction *build_refer(Builder *builder, const WasmFunction *function) {
    uint32_t index = function - builder->module->functions;
    if (builder->functions[index])
        return builder->functions[index];
    const WasmType *type = function->type;
    IrFunction *made = builder->functions[index] =
        build_add_function(builder, function->name, type->parameters.count, type->results.count);
    IR_EACH_VALUE (parameter, made->blocks[0]) {
        parameter->position = wasm_position(builder->module, function->code.start);
        typed(parameter, type->parameters.items[parameter->number]);
    }
    if (function->callable) {
        made->signature = build_signature(builder, type);
        builder->program->callables[function->callable] = made;
    }
    g_array_append_val(builder->waiting, index);
    return made;
}

const IrSignature *build_signature(Builder *builder, const WasmType *type) {
    uint32_t *number = &builder->signatures[type->id];
    if (!*number)
        *number = ++builder->program->signature_count;
    IrSignature *signature = &builder->program->signatures[*number - 1];
    *signature = (IrSignature){*number - 1, type->parameters.count, type->results.count > 0};
    return signature;
}

void build_enter(Builder *builder, IrFunction *function) {
    builder->function = function;
    builder->block = function->blocks[0];
}

IrValue *build_value(Builder *builder, IrKind kind, uint32_t count, IrValue *const *operands) {
    IrValue *value = ir_value_new(builder->function, kind, count, builder->position);
    for (uint32_t i = 0; i < count; i++)
        value->operands[i] = operands[i];
    ir_append(builder->block, value);
    return value;
}

IrValue *build_operation(Builder *builder, Op op, IrValue *const *operands) {
    IrValue *value = build_value(builder, IR_OPERATION, op_table[op].arity, operands);
    value->op = op;
    if (op == OP_SELECT) {
        value->range = ir_range_union(operands[0]->range, operands[1]->range);
        return value;
    }
    return typed(value, op_table[op].result);
}

IrValue *build_get(Builder *builder, uint32_t slot, ValueType type) {
    return typed(BUILD(builder, GLOBAL_GET, build_constant(builder, slot)), type);
}

IrValue *build_global(Builder *builder, const WasmGlobal *global) {
    return global->is_mutable ? build_get(builder, global->slot, global->type)
                              : build_constant(builder, global->value);
}

void build_set(Builder *builder, uint32_t slot, IrValue *value) {
    BUILD(builder, GLOBAL_SET, build_constant(builder, slot), value);
}

IrValue *build_call(Builder *builder, IrFunction *callee, IrValue *const *arguments) {
    IrValue *call = build_value(builder, IR_CALL, callee->parameter_count, arguments);
    call->callee = callee;
    return call;
}

IrValue *build_result(Builder *builder, IrValue *call, TypeList results, uint32_t index) {
    return index ? build_get(builder, builder->module->values_slot + index, results.items[index])
                 : typed(call, results.items[0]);
}

void build_return(Builder *builder, uint32_t count, IrValue *const *results) {
    for (uint32_t i = 1; i < count; i++)
        build_set(builder, builder->module->values_slot + i, results[i]);
    IrValue *result = count ? results[0] : build_constant(builder, 0);
    build_value(builder, IR_RETURN, builder->function->has_result, &result);
    builder->block = NULL;
}

void build_trap(Builder *builder, Trap trap) {
    BUILD(builder, TRAP, build_constant(builder, trap));
    build_return(builder, 0, NULL);
}
