// Removes unused functions, results that no caller uses, and parameters that are unused or that
// get the same constant from every caller.
#include "compiler/opt/calls.h"
#include "compiler/opt/passes.h"

typedef struct {
    IrValue *value;
    const IrValue *argument; // the constant that the callers agree on, so far
    bool varies;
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
    for (uint32_t id = 0; id < program->function_count; id++) {
        const IrFunction *function = program->functions[id];
        for (uint32_t i = 0; i < function->call_count; i++)
            if (function->calls[i]->use_count && !is_only_returned(function->calls[i]))
                g_ptr_array_add(work, function->calls[i]->callee);
    }
    while (work->len) {
        const IrFunction *function = g_ptr_array_steal_index_fast(work, work->len - 1);
        for (uint32_t i = 0; !signatures[function->id].needs_result && i < function->call_count;
             i++)
            if (is_only_returned(function->calls[i]))
                g_ptr_array_add(work, function->calls[i]->callee);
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
    return parameter->varies && parameter->value->use_count;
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
    for (uint32_t id = 0; id < program->function_count; id++) {
        const IrFunction *function = program->functions[id];
        signatures[id].parameters = ARENA_NEW(arena, Parameter, function->parameter_count);
        for (IrValue *value = function->blocks[0]->first; value->kind == IR_PARAMETER;
             value = value->next)
            signatures[id].parameters[value->number].value = value;
    }
    find_needed_results(program, signatures);
    for (uint32_t id = 0; id < program->function_count; id++) {
        IrValue **calls = program->functions[id]->calls;
        for (uint32_t i = 0; i < program->functions[id]->call_count; i++)
            note_arguments(calls[i], signatures[calls[i]->callee->id].parameters);
    }
    for (uint32_t id = 0; id < program->function_count; id++) {
        IrValue **calls = program->functions[id]->calls;
        for (uint32_t i = 0; i < program->functions[id]->call_count; i++)
            signatures[id].is_edited |=
                trim_call(calls[i], signatures[calls[i]->callee->id].parameters);
    }
    for (uint32_t id = 0; id < program->function_count; id++) {
        trim_function(program->functions[id], &signatures[id]);
        if (signatures[id].is_edited)
            opt_clean_up(program, program->functions[id]);
    }
    arena_free(arena);
}
