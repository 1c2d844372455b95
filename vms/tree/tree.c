#include "vms/tree/tree.h"

#include "compiler/front/ast.h"
#include "vms/runtime/host_stack.h"
#include "vms/runtime/operate.h"

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

typedef struct Frame Frame;

// A loop over a generator. The generator runs inside the loop, and each yield runs the loop's body.
typedef struct {
    const Statement *loop;
    Frame *frame;
    Flow outcome; // of the body's last run
} Consumer;

struct Frame {
    Guest *guest;
    Value *locals;
    Value **top; // where the next frame's locals go; all frames share it
    Consumer *consumer;
    Value result;
};

static Value evaluate_compound(Frame *frame, const Expr *expr);
static Flow execute(Frame *frame, const Statement *statement);

// Half of a tree's nodes are leaves, so they are not worth a call.
static inline Value evaluate(Frame *frame, const Expr *expr) {
    if (expr->kind == EXPR_LOCAL)
        return frame->locals[expr->number];
    return expr->kind == EXPR_CONSTANT ? expr->number : evaluate_compound(frame, expr);
}

static Value evaluate_chain(Frame *frame, const Expr *chain) {
    const Expr *operand = chain->operands;
    const Expr *end = operand + chain->operand_count;
    Value value = evaluate(frame, operand);
    for (const Link *link = chain->links; ++operand < end; link++) {
        Value other = evaluate(frame, operand);
        value = guest_operate(frame->guest, link->op, link->swapped ? other : value,
                              link->swapped ? value : other, 0);
    }
    return value;
}

static Value evaluate_access(Frame *frame, const Expr *access) {
    Value a = access->operand_count > 0 ? evaluate(frame, &access->operands[0]) : 0;
    Value b = access->operand_count > 1 ? evaluate(frame, &access->operands[1]) : 0;
    return guest_operate(frame->guest, access->op, a, b, 0);
}

static Value call(Frame *caller, const Expr *expr, Consumer *consumer) {
    Guest *guest = caller->guest;
    const Function *function = expr->callee;
    Frame frame = {guest, *caller->top, caller->top, consumer, 0};
    host_stack_check(guest);
    if (function->local_count > (size_t)((Value *)guest->stack_end - frame.locals))
        host_stack_overflow(guest);
    *frame.top += function->local_count;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        frame.locals[i] = evaluate(caller, &expr->operands[i]);
    execute(&frame, function->body);
    *frame.top = frame.locals;
    return frame.result;
}

// Whether any operand's truth is `wanted`.
static bool any_is(Frame *frame, const Expr *expr, bool wanted) {
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if ((evaluate(frame, &expr->operands[i]) != 0) == wanted)
            return true;
    return false;
}

static Value evaluate_choice(Frame *frame, const Expr *choice) {
    const Expr *last = &choice->operands[choice->operand_count - 1];
    for (const Expr *arm = choice->operands; arm < last; arm += 2)
        if (evaluate(frame, arm))
            return evaluate(frame, arm + 1);
    return evaluate(frame, last);
}

static Value evaluate_compound(Frame *frame, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CHAIN: return evaluate_chain(frame, expr);
    case EXPR_ACCESS: return evaluate_access(frame, expr);
    case EXPR_CALL: return call(frame, expr, NULL);
    case EXPR_AND: return !any_is(frame, expr, false);
    case EXPR_OR: return any_is(frame, expr, true);
    case EXPR_CHOICE: return evaluate_choice(frame, expr);
    default: __builtin_unreachable();
    }
}

static Flow execute_if(Frame *frame, const Statement *statement) {
    for (const Arm *arm = statement->arms; arm; arm = arm->next)
        if (!arm->condition || evaluate(frame, arm->condition))
            return execute(frame, arm->body);
    return FLOW_ON;
}

static bool leaves_loop(Flow flow) {
    return flow == FLOW_BREAK || flow == FLOW_RETURN;
}

static Flow after_loop(Flow flow) {
    return flow == FLOW_RETURN ? FLOW_RETURN : FLOW_ON;
}

static Flow execute_loop(Frame *frame, const Statement *loop) {
    bool skips_test = loop->kind == STATEMENT_DO;
    for (; skips_test || !loop->value || evaluate(frame, loop->value); skips_test = false) {
        Flow flow = execute(frame, loop->body);
        if (leaves_loop(flow))
            return after_loop(flow);
        if (loop->step)
            execute(frame, loop->step);
    }
    return FLOW_ON;
}

static Flow execute_for_in(Frame *frame, const Statement *loop) {
    Consumer consumer = {loop, frame, FLOW_ON};
    call(frame, loop->value, &consumer);
    return after_loop(consumer.outcome);
}

// A generator whose consumer has left its loop unwinds as if it had returned.
static Flow yield(Consumer *consumer, Value value) {
    g_assert(consumer);
    consumer->frame->locals[consumer->loop->local] = value;
    consumer->outcome = execute(consumer->frame, consumer->loop->body);
    return leaves_loop(consumer->outcome) ? FLOW_RETURN : FLOW_ON;
}

static Flow execute(Frame *frame, const Statement *statement) {
    for (; statement; statement = statement->next) {
        const Expr *value = statement->value;
        Flow flow = FLOW_ON;
        switch (statement->kind) {
        case STATEMENT_ASSIGN: frame->locals[statement->local] = evaluate(frame, value); break;
        case STATEMENT_EVALUATE: evaluate(frame, value); break;
        case STATEMENT_IF: flow = execute_if(frame, statement); break;
        case STATEMENT_WHILE:
        case STATEMENT_DO: flow = execute_loop(frame, statement); break;
        case STATEMENT_FOR_IN: flow = execute_for_in(frame, statement); break;
        case STATEMENT_YIELD: flow = yield(frame->consumer, evaluate(frame, value)); break;
        case STATEMENT_BREAK: return FLOW_BREAK;
        case STATEMENT_CONTINUE: return FLOW_CONTINUE;
        case STATEMENT_RETURN:
            frame->result = value ? evaluate(frame, value) : 0;
            return FLOW_RETURN;
        }
        if (flow != FLOW_ON)
            return flow;
    }
    return FLOW_ON;
}

static void run(void *state, Guest *guest) {
    const Executable *executable = state;
    Value *top = (Value *)guest->stack;
    Expr start = {.kind = EXPR_CALL, .callee = vmc_program(executable->module)->main};
    call(&(Frame){.guest = guest, .top = &top}, &start, NULL);
}

bool tree_prepare(Executable *executable, G_GNUC_UNUSED const CompileOptions *options,
                  GError **error) {
    if (!vmc_program(executable->module))
        return FAIL(error, "tree walks the syntax tree of VMC, and %s has none; try the engine ir",
                    sources_get(executable->module->sources, 0)->name);
    executable->state = executable;
    executable->run = run;
    return true;
}
