// Writes out what the target lacks, in branches and plain calls.
#include "compiler/opt/calls.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/switches.h"

// A dispatcher uses a switch if that has at most so many entries for each function.
enum { ENTRIES_FOR_EACH = 4 };

static void write_out_select(IrFunction *function, IrValue *select) {
    IrBlock *head = select->block, *yes = ir_block_new(function), *join = ir_block_new(function);
    ir_move_tail(function, select->next, join);
    ir_end_with_branch(function, head, ir_operand(select, 2), yes, join, select->position);
    ir_end_with_jump(function, yes, join, select->position);
    IrValue *phi = ir_phi_new(function, join, select->position);
    phi->range = select->range;
    phi->operands[0] = ir_operand(select, 1);
    phi->operands[1] = ir_operand(select, 0);
    ir_replace(select, phi);
}

// Going backwards, each value moves to a new block only once.
static void write_out_block(IrFunction *function, IrBlock *block, unsigned lacks) {
    if (lacks & LACKS_SWITCH && block->last->kind == IR_SWITCH)
        switch_write_out(function, block);
    for (IrValue *value = block->last, *previous; lacks & LACKS_SELECT && value; value = previous) {
        previous = value->previous;
        if (ir_is_op(value, OP_SELECT))
            write_out_select(function, value);
    }
}

// It comes after the passes that weigh code by its size, so that they decide alike for every
// machine, and all machines make the same calls and accesses.
bool opt_write_out_choices(const IrProgram *program, IrFunction *function) {
    uint32_t value_count = function->value_count;
    function->is_written_out = true;
    if (program->lacks & (LACKS_SWITCH | LACKS_SELECT))
        IR_EACH_BLOCK (block, function)
            write_out_block(function, block, program->lacks);
    return function->value_count != value_count;
}

static IrValue *end_with_return(IrFunction *function, IrBlock *block, IrValue *result,
                                uint32_t position) {
    ir_append(block, ir_value_new(function, IR_RETURN, function->has_result, position));
    if (function->has_result)
        block->last->operands[0] = result;
    return block->last;
}

static IrBlock *block_that_calls(IrFunction *dispatcher, IrFunction *callee, uint32_t position) {
    IrBlock *block = ir_block_new(dispatcher);
    IrValue *call = ir_value_new(dispatcher, IR_CALL, callee->parameter_count, position);
    call->callee = callee;
    IrValue *parameter = dispatcher->blocks[0]->first;
    for (uint32_t i = 0; i < call->operand_count; i++, parameter = parameter->next)
        call->operands[i] = parameter;
    ir_append(block, call);
    end_with_return(dispatcher, block, call, position);
    return block;
}

// The number is sure to be the first of some run.
static void choose_run(IrFunction *dispatcher, IrValue *number, const Run *runs, uint32_t count) {
    IrBlock *entry = dispatcher->blocks[0];
    uint32_t last = runs[count - 1].first;
    if (count <= 2 || last > ENTRIES_FOR_EACH * count) {
        switch_end_with_search(dispatcher, entry, number, runs, count, number->position);
        return;
    }
    g_autofree IrBlock **targets = g_new(IrBlock *, last + 1);
    for (uint32_t i = 0; i <= last; i++) {
        runs += i > runs->first;
        targets[i] = runs->target;
    }
    ir_end_with_switch(dispatcher, entry, number, targets, last, number->position);
}

// It takes the arguments and then the index, as a call through the table does.
static IrFunction *dispatcher_new(const IrProgram *program, const IrValue *call,
                                  const GArray *numbers) {
    g_autofree char *name = g_strdup_printf("call_table.%u", call->signature->id);
    IrFunction *dispatcher =
        ir_function_new(program->arena, name, call->operand_count, call->position);
    dispatcher->has_result = call->signature->has_result;
    IrValue *index = dispatcher->blocks[0]->last;
    index->range = ir_range_of_type(TYPE_I32);
    IrValue *end = end_with_return(dispatcher, index->block, index, call->position);
    IrValue *number = ir_insert_operation(dispatcher, end, OP_TABLE_FIND, index,
                                          ir_constant(dispatcher, call->signature->id));
    if (numbers->len) { // else it always traps
        ir_remove(end);
        g_autofree Run *runs = g_new(Run, numbers->len);
        for (uint32_t i = 0; i < numbers->len; i++) {
            runs[i].first = g_array_index(numbers, uint32_t, i);
            runs[i].target =
                block_that_calls(dispatcher, program->callables[runs[i].first], call->position);
        }
        choose_run(dispatcher, number, runs, numbers->len);
    }
    ir_tidy(dispatcher);
    return dispatcher;
}

void opt_write_out_table_calls(IrProgram *program) {
    if (!(program->lacks & LACKS_CALL_TABLE) || !program->signature_count)
        return;
    g_autoptr(GPtrArray) numbers = calls_by_signature(program);
    g_autofree IrFunction **dispatchers = g_new0(IrFunction *, program->signature_count);
    IR_GROW(program, program->functions, program->function_count,
            program->function_count + program->signature_count);
    IR_EACH_FUNCTION (function, program) {
        IR_EACH_TABLE_CALL (call, function) {
            uint32_t id = call->signature->id;
            if (!dispatchers[id]) {
                dispatchers[id] = dispatcher_new(program, call, numbers->pdata[id]);
                dispatchers[id]->id = program->function_count;
                program->functions[program->function_count++] = dispatchers[id];
            }
            call->kind = IR_CALL;
            call->callee = dispatchers[id];
        }
    }
    calls_remove_unused(program);
}
