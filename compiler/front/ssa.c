// Translates a checked program to SSA, with each generator's body in line where it is used.
#include "compiler/front/ast.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"
#include "compiler/ir/variables.h"
#include "support/error.h"
#include "support/limits.h"

typedef struct {
    IrBlock *on_break, *on_continue;
} Loop;

// A generator, as one `for` statement uses it.
typedef struct {
    uint32_t number;
    uint32_t variable; // the consumer's, which each yield sets
    IrBlock *body, *resume, *end;
} Coroutine;

// What the statements of one function or generator refer to.
typedef struct {
    uint32_t first_local;
    const Loop *loop;
    const Coroutine *coroutine; // NULL in a function
} Context;

typedef struct {
    IrFunction **functions; // by the id in the AST
    IrFunction *function;
    IrVariables *variables;
    IrBlock *block; // the one being filled
    Context context;
} Builder;

static IrValue *expression(Builder *builder, const Expr *expr);
static void statements(Builder *builder, const Statement *statement);

static IrBlock *new_block(Builder *builder) {
    return ir_block_new(builder->function);
}

static IrValue *emit(Builder *builder, IrKind kind, uint32_t operand_count, uint32_t position) {
    ir_append(builder->block, ir_value_new(builder->function, kind, operand_count, position));
    return builder->block->last;
}

// Ends the block with a jump, and goes on in `next`.
static void jump(Builder *builder, IrBlock *target, IrBlock *next, uint32_t position) {
    ir_end_with_jump(builder->function, builder->block, target, position);
    builder->block = next;
}

static void assign(Builder *builder, uint32_t variable, IrValue *value) {
    ir_variable_write(builder->variables, variable, builder->block, value);
}

static bool is_negation(const Expr *expr) {
    return expr->kind == EXPR_CHAIN && expr->operand_count == 2 && expr->links[0].op == OP_I32_EQ &&
           expr->operands[1].kind == EXPR_CONSTANT && expr->operands[1].number == 0;
}

// Ends the block, going to `yes` or `no`.
static void condition(Builder *builder, const Expr *expr, IrBlock *yes, IrBlock *no) {
    if (expr->kind == EXPR_CONSTANT) {
        ir_end_with_jump(builder->function, builder->block, expr->number ? yes : no,
                         expr->position);
    } else if (is_negation(expr)) {
        condition(builder, &expr->operands[0], no, yes);
    } else if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
        for (uint32_t i = 0; i + 1 < expr->operand_count; i++) {
            IrBlock *next = new_block(builder);
            if (expr->kind == EXPR_AND)
                condition(builder, &expr->operands[i], next, no);
            else
                condition(builder, &expr->operands[i], yes, next);
            builder->block = next;
        }
        condition(builder, &expr->operands[expr->operand_count - 1], yes, no);
    } else {
        IrValue *value = expression(builder, expr);
        ir_end_with_branch(builder->function, builder->block, value, yes, no, expr->position);
    }
}

// Goes on where the condition holds, and gives the block for where it does not.
static IrBlock *when(Builder *builder, const Expr *expr) {
    IrBlock *yes = new_block(builder), *no = new_block(builder);
    condition(builder, expr, yes, no);
    builder->block = yes;
    return no;
}

static IrValue *chain(Builder *builder, const Expr *expr) {
    IrValue *value = expression(builder, &expr->operands[0]);
    for (uint32_t i = 1; i < expr->operand_count; i++) {
        const Link *link = &expr->links[i - 1];
        IrValue *operand = expression(builder, &expr->operands[i]);
        IrValue *result = emit(builder, IR_OPERATION, 2, link->position);
        result->op = link->op;
        result->range = ir_range_of_type(TYPE_I32);
        result->operands[link->swapped] = value;
        result->operands[!link->swapped] = operand;
        value = result;
    }
    return value;
}

static IrValue *access_or_call(Builder *builder, const Expr *expr) {
    IrKind kind = expr->kind == EXPR_CALL ? IR_CALL : IR_OPERATION;
    IrValue *value = ir_value_new(builder->function, kind, expr->operand_count, expr->position);
    value->range = ir_range_of_type(TYPE_I32);
    if (kind == IR_CALL)
        value->callee = builder->functions[expr->callee->id];
    else
        value->op = expr->op;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        value->operands[i] = expression(builder, &expr->operands[i]);
    ir_append(builder->block, value);
    return ir_has_result(value) ? value : ir_constant(builder->function, 0);
}

static IrValue *logical(Builder *builder, const Expr *expr) {
    uint32_t result = ir_variables_add(builder->variables, 1);
    IrBlock *no = when(builder, expr), *end = new_block(builder);
    assign(builder, result, ir_constant(builder->function, 1));
    jump(builder, end, no, expr->position);
    assign(builder, result, ir_constant(builder->function, 0));
    jump(builder, end, end, expr->position);
    return ir_variable_read(builder->variables, result, end);
}

static IrValue *choice(Builder *builder, const Expr *expr) {
    uint32_t result = ir_variables_add(builder->variables, 1);
    IrBlock *end = new_block(builder);
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        IrBlock *next = i + 1 < expr->operand_count ? when(builder, &expr->operands[i++]) : end;
        assign(builder, result, expression(builder, &expr->operands[i]));
        jump(builder, end, next, expr->operands[i].position);
    }
    return ir_variable_read(builder->variables, result, end);
}

static IrValue *expression(Builder *builder, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CONSTANT: return ir_constant(builder->function, expr->number);
    case EXPR_LOCAL:
        return ir_variable_read(builder->variables, builder->context.first_local + expr->number,
                                builder->block);
    case EXPR_CHAIN: return chain(builder, expr);
    case EXPR_ACCESS:
    case EXPR_CALL: return access_or_call(builder, expr);
    case EXPR_AND:
    case EXPR_OR: return logical(builder, expr);
    case EXPR_CHOICE: return choice(builder, expr);
    }
    g_assert_not_reached();
}

static void if_statement(Builder *builder, const Statement *statement) {
    IrBlock *end = new_block(builder);
    for (const Arm *arm = statement->arms; arm; arm = arm->next) {
        IrBlock *yes = builder->block, *no = arm->next ? new_block(builder) : end;
        if (arm->condition)
            condition(builder, arm->condition, yes = new_block(builder), no);
        builder->block = yes;
        statements(builder, arm->body);
        jump(builder, end, no, arm->condition ? arm->condition->position : statement->position);
    }
}

static void loop_body(Builder *builder, const Statement *statement, const Loop *loop) {
    const Loop *outer = builder->context.loop;
    builder->context.loop = loop;
    statements(builder, statement->body);
    builder->context.loop = outer;
    jump(builder, loop->on_continue, loop->on_continue, statement->position);
}

static void while_statement(Builder *builder, const Statement *statement) {
    IrBlock *top = new_block(builder);
    jump(builder, top, top, statement->position);
    Loop loop = {statement->value ? when(builder, statement->value) : new_block(builder),
                 new_block(builder)};
    loop_body(builder, statement, &loop);
    statements(builder, statement->step);
    jump(builder, top, loop.on_break, statement->position);
}

static void do_statement(Builder *builder, const Statement *statement) {
    IrBlock *top = new_block(builder);
    jump(builder, top, top, statement->position);
    Loop loop = {new_block(builder), new_block(builder)};
    loop_body(builder, statement, &loop);
    condition(builder, statement->value, top, loop.on_break);
    builder->block = loop.on_break;
}

static void generator_body(Builder *builder, const Expr *call, const Coroutine *coroutine) {
    Context outer = builder->context;
    Context inner = {ir_variables_add(builder->variables, call->callee->local_count), NULL,
                     coroutine};
    for (uint32_t i = 0; i < call->operand_count; i++)
        assign(builder, inner.first_local + i, expression(builder, &call->operands[i]));
    emit(builder, IR_START, 0, call->position)->number = coroutine->number;
    builder->context = inner;
    statements(builder, call->callee->body);
    builder->context = outer;
    jump(builder, coroutine->end, coroutine->body, call->callee->end_position);
}

static void for_in_statement(Builder *builder, const Statement *statement) {
    Coroutine coroutine = {builder->function->coroutine_count++,
                           builder->context.first_local + statement->local, new_block(builder),
                           new_block(builder), new_block(builder)};
    generator_body(builder, statement->value, &coroutine);
    loop_body(builder, statement, &(Loop){coroutine.end, coroutine.resume});
    emit(builder, IR_RESUME, 0, statement->position)->number = coroutine.number;
    builder->block = coroutine.end;
}

static void yield_statement(Builder *builder, const Statement *statement) {
    const Coroutine *coroutine = builder->context.coroutine;
    g_assert(coroutine);
    assign(builder, coroutine->variable, expression(builder, statement->value));
    IrValue *suspend = emit(builder, IR_SUSPEND, 0, statement->position);
    suspend->number = coroutine->number;
    suspend->point = coroutine->resume->successor_count;
    ir_add_edge(builder->function, builder->block, coroutine->body);
    builder->block = new_block(builder);
    ir_add_edge(builder->function, coroutine->resume, builder->block);
}

static void return_from_function(Builder *builder, const Expr *expr, uint32_t position) {
    IrValue *value = expr ? expression(builder, expr) : ir_constant(builder->function, 0);
    emit(builder, IR_RETURN, 1, position)->operands[0] = value;
}

// What follows one of these is built too, in a block that nothing reaches.
static void leaving_statement(Builder *builder, const Statement *statement) {
    const Context *context = &builder->context;
    IrBlock *target = context->coroutine ? context->coroutine->end : NULL;
    if (statement->kind != STATEMENT_RETURN) {
        g_assert(context->loop);
        target = statement->kind == STATEMENT_BREAK ? context->loop->on_break
                                                    : context->loop->on_continue;
    }
    if (target)
        ir_end_with_jump(builder->function, builder->block, target, statement->position);
    else
        return_from_function(builder, statement->value, statement->position);
    builder->block = new_block(builder);
}

static void statements(Builder *builder, const Statement *statement) {
    for (; statement; statement = statement->next) {
        switch (statement->kind) {
        case STATEMENT_ASSIGN:
            assign(builder, builder->context.first_local + statement->local,
                   expression(builder, statement->value));
            break;
        case STATEMENT_EVALUATE: expression(builder, statement->value); break;
        case STATEMENT_IF: if_statement(builder, statement); break;
        case STATEMENT_WHILE: while_statement(builder, statement); break;
        case STATEMENT_DO: do_statement(builder, statement); break;
        case STATEMENT_FOR_IN: for_in_statement(builder, statement); break;
        case STATEMENT_YIELD: yield_statement(builder, statement); break;
        case STATEMENT_BREAK:
        case STATEMENT_CONTINUE:
        case STATEMENT_RETURN: leaving_statement(builder, statement); break;
        }
    }
}

static bool build_function(IrFunction **functions, const Function *source, GError **error) {
    IrFunction *function = functions[source->id];
    Builder builder = {functions, function, ir_variables_new(function), function->blocks[0], {0}};
    ir_variables_add(builder.variables, source->local_count);
    IR_EACH_VALUE (parameter, builder.block) {
        parameter->range = ir_range_of_type(TYPE_I32);
        assign(&builder, parameter->number, parameter);
    }
    statements(&builder, source->body);
    return_from_function(&builder, NULL, source->end_position);
    if (!ir_variables_finish(builder.variables, LIMIT_PHI_OPERANDS))
        return FAIL(
            error,
            "%s() changes too many variables on too many branches: the limit on variables "
            "times the paths that merge them is %d; split it, or keep the values in an array",
            function->name, LIMIT_PHI_OPERANDS);
    ir_tidy(function);
    return true;
}

IrProgram *ssa_build(const Module *module, GError **error) {
    const Program *program = vmc_program(module);
    Arena *arena = arena_new();
    g_autoptr(IrProgram) result = ARENA_NEW(arena, IrProgram, 1);
    result->arena = arena;
    result->statics_size = program->statics_size;
    result->functions = ARENA_NEW(arena, IrFunction *, program->function_count);
    g_autofree IrFunction **functions = g_new0(IrFunction *, program->function_count);
    for (uint32_t i = 0; i < program->function_count; i++) {
        const Function *source = program->functions[i];
        if (source->is_generator || !source->is_reachable)
            continue;
        functions[i] =
            ir_function_new(arena, source->name, source->parameter_count, source->position);
        functions[i]->id = result->function_count;
        result->functions[result->function_count++] = functions[i];
    }
    for (uint32_t i = 0; i < program->function_count; i++)
        if (functions[i] && !build_function(functions, program->functions[i], error))
            return NULL;
    result->main = functions[program->main->id];
    return g_steal_pointer(&result);
}
