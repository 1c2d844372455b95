// Removes unused functions, results that no caller uses, and parameters that are unused or that
// get the same constant from every caller. What the table can hold keeps its signature.
#include "compiler/opt/calls.h"
#include "compiler/opt/passes.h"

typedef struct {
    IrValue *value;
    const IrValue *argument; // the constant that the callers agree on, so far
    bool varies, is_fixed;
} Parameter;

typedef struct {
    Parameter *parameters;
    bool needs_result, is_edited;
} Signature;

static bool is_only_returned(const IrValue *call) {
    return call->use_count == 1 && call->block->last->kind == IR_RETURN &&
           call->block->last->operand_count && call->block->last->operands[0] == call;
}

// A result that is only returned is needed if the caller's is.
static void find_needed_results(const IrProgram *program, Signature *signatures) {
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    IR_EACH_FUNCTION (function, program) {
        if (function->signature)
            g_ptr_array_add(work, function);
        IR_EACH_CALL (call, function)
            if (call->use_count && !is_only_returned(call))
                g_ptr_array_add(work, call->callee);
    }
    while (work->len) {
        const IrFunction *function = g_ptr_array_steal_index_fast(work, work->len - 1);
        if (!signatures[function->id].needs_result)
            IR_EACH_CALL (call, function)
                if (is_only_returned(call))
                    g_ptr_array_add(work, call->callee);
        signatures[function->id].needs_result = true;
    }
}

static void note_arguments(const IrValue *call, Parameter *parameters) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *argument = call->operands[i];
        if (argument == parameters[i].value)
            continue; // recursion hands it on unchanged
        parameters[i].varies |=
            !ir_is_constant(argument) ||
            (parameters[i].argument && parameters[i].argument->number != argument->number);
        parameters[i].argument = argument;
    }
}

static bool is_needed(const Parameter *parameter) {
    return parameter->is_fixed || (parameter->varies && parameter->value->use_count);
}

static bool trim_call(IrValue *call, const Parameter *parameters) {
    uint32_t old_count = call->operand_count;
    call->operand_count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        if (is_needed(&parameters[i]))
            call->operands[call->operand_count++] = call->operands[i];
    return call->operand_count != old_count;
}

static void trim_function(IrFunction *function, Signature *signature) {
    uint32_t old_count = function->parameter_count;
    function->parameter_count = 0;
    for (const Parameter *parameter = signature->parameters; old_count--; parameter++) {
        if (is_needed(parameter)) {
            parameter->value->number = function->parameter_count++;
            continue;
        }
        Value number = parameter->argument ? parameter->argument->number : 0;
        ir_replace(parameter->value, ir_constant(function, number));
        signature->is_edited = true;
    }
    if (function->has_result && !signature->needs_result) {
        function->has_result = false;
        IR_EACH_BLOCK (block, function)
            if (block->last->kind == IR_RETURN)
                block->last->operand_count = 0;
        signature->is_edited = true;
    }
}

void opt_trim_signatures(IrProgram *program) {
    calls_remove_unused(program);
    Arena *arena = arena_new();
    Signature *signatures = ARENA_NEW(arena, Signature, program->function_count);
    IR_EACH_FUNCTION (function, program) {
        Parameter *parameters = ARENA_NEW(arena, Parameter, function->parameter_count);
        for (IrValue *value = function->blocks[0]->first; value->kind == IR_PARAMETER;
             value = value->next)
            parameters[value->number] = (Parameter){value, .is_fixed = function->signature};
        signatures[function->id].parameters = parameters;
    }
    find_needed_results(program, signatures);
    IR_EACH_FUNCTION (function, program)
        IR_EACH_CALL (call, function)
            note_arguments(call, signatures[call->callee->id].parameters);
    IR_EACH_FUNCTION (function, program)
        IR_EACH_CALL (call, function)
            signatures[function->id].is_edited |=
                trim_call(call, signatures[call->callee->id].parameters);
    IR_EACH_FUNCTION (function, program) {
        trim_function(function, &signatures[function->id]);
        if (signatures[function->id].is_edited)
            opt_clean_up(program, function);
    }
    arena_free(arena);
}
