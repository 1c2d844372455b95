// The estimate is the cost of a sketched run. Where a condition is unknown, each way counts half.
#include "vms/jit/estimate.h"

#include "vms/jit/sketch.h"

#include <math.h>

enum {
    BUDGET = 20000,    // nodes to visit; after that each loop and function is sketched only once
    DEEPEST = 1000,    // nesting of statements and expressions, through all calls
    RECURSIONS = 48,   // a recursion that is still going on at this depth depends on data
    GUESSED_TRIPS = 4, // of an inner loop that depends on data
    LARGEST_SIZE = 1 << 16,
};

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

typedef struct {
    double last_cost; // 0 until a call has returned
    unsigned active;
    bool recurses_on_data;
} Callee;

typedef struct {
    Sketch sketch;
    Callee *callees;
    uint64_t visits;
    unsigned depth, open_loops, uncertain_arms;
} Estimator;

typedef struct Frame {
    Estimator *estimator;
    Guess *locals;
    Guess result;
    bool may_have_returned;
    unsigned uncertain_arms;
    uint32_t assigned_locals; // those from this number on are declared within the uncertain arms
    // In a loop: how far from its limit the first exit test with known operands found it.
    Guess *gap;
    // In a generator: the loop that takes its values.
    const Statement *consumer;
    struct Frame *consumer_frame;
    double yield_cost;
} Frame;

static Guess evaluate(Frame *frame, const Expr *expr);
static Flow execute(Frame *frame, const Statement *statement);

static Guess combine(const Link *link, Guess value, Guess operand) {
    Guess left = link->swapped ? operand : value;
    Guess right = link->swapped ? value : operand;
    if (left == UNKNOWN || right == UNKNOWN || (right == 0 && op_is(link->op, OP_ORDERED)))
        return UNKNOWN;
    return op_evaluate(link->op, left, right);
}

// A counter that runs down towards an unknown limit is taken to run down to 0.
static Guess gap_between(const Link *comparison, Guess value, Guess operand) {
    if (value != UNKNOWN && operand != UNKNOWN)
        return ABS(value - operand);
    return comparison->swapped ? value : UNKNOWN;
}

static Guess evaluate_chain(Frame *frame, const Expr *expr, Guess *gap) {
    Guess value = evaluate(frame, &expr->operands[0]);
    for (uint32_t i = 1; i < expr->operand_count; i++) {
        const Link *link = &expr->links[i - 1];
        Guess operand = evaluate(frame, &expr->operands[i]);
        if (*gap == UNKNOWN && op_is(link->op, OP_COMPARES))
            *gap = gap_between(link, value, operand);
        value = combine(link, value, operand);
    }
    frame->estimator->sketch.cost += expr->operand_count - 1;
    return value;
}

// Evaluates a condition, and sets the gap if it is still unknown.
static Guess test(Frame *frame, const Expr *expr, Guess *gap) {
    if (expr->kind != EXPR_AND && expr->kind != EXPR_OR) {
        Guess value =
            expr->kind == EXPR_CHAIN ? evaluate_chain(frame, expr, gap) : evaluate(frame, expr);
        if (*gap == UNKNOWN && expr->kind == EXPR_LOCAL)
            *gap = value;
        return value;
    }
    bool decisive = expr->kind == EXPR_OR;
    Guess result = !decisive;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        Guess value = test(frame, &expr->operands[i], gap);
        if (value == UNKNOWN)
            result = UNKNOWN;
        else if ((value != 0) == decisive)
            return decisive;
    }
    return result;
}

// The local or the scalar static that an expression reads or writes, or NULL.
static Guess *variable_of(const Frame *frame, const Expr *expr) {
    if (expr->kind == EXPR_LOCAL)
        return &frame->locals[expr->number];
    if (expr->kind == EXPR_ACCESS && (expr->op == OP_LOAD32 || expr->op == OP_STORE32) &&
        expr->operands[0].kind == EXPR_CONSTANT)
        return sketch_scalar(&frame->estimator->sketch, expr->operands[0].number);
    return NULL;
}

// A counter that may have been stepped is taken as stepped; other uncertain values are lost.
static void assign(Frame *frame, Guess *variable, const Expr *source, bool is_uncertain) {
    Guess value = evaluate(frame, source);
    bool steps = source->kind == EXPR_CHAIN && variable_of(frame, &source->operands[0]) == variable;
    if (is_uncertain && !steps && value != *variable)
        value = UNKNOWN;
    sketch_assign(&frame->estimator->sketch, variable, value);
}

static void assign_local(Frame *frame, uint32_t local, const Expr *source) {
    bool is_certain = frame->uncertain_arms == 0;
    assign(frame, &frame->locals[local], source, !is_certain && local < frame->assigned_locals);
    if (is_certain)
        frame->assigned_locals = MAX(frame->assigned_locals, local + 1);
}

static Guess evaluate_access(Frame *frame, const Expr *expr) {
    Sketch *sketch = &frame->estimator->sketch;
    Guess *variable = variable_of(frame, expr);
    sketch->cost++;
    if (variable && expr->op == OP_STORE32)
        assign(frame, variable, &expr->operands[1], frame->estimator->uncertain_arms > 0);
    if (variable)
        return *variable;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        evaluate(frame, &expr->operands[i]);
    return expr->op == OP_READ ? sketch_read(sketch) : UNKNOWN;
}

static Guess evaluate_choice(Frame *frame, const Expr *expr) {
    uint32_t i = 0;
    for (; i + 1 < expr->operand_count; i += 2) {
        frame->estimator->sketch.cost++;
        if (evaluate(frame, &expr->operands[i]) != 0)
            return evaluate(frame, &expr->operands[i + 1]);
    }
    return evaluate(frame, &expr->operands[i]);
}

// Outside other loops, work that depends on data is taken to go over all of it.
static double guess_trips(const Estimator *estimator) {
    return fmax(estimator->open_loops > 0 ? 0 : estimator->sketch.input_size, GUESSED_TRIPS);
}

static void run_function(Frame *frame, const Function *function) {
    Estimator *estimator = frame->estimator;
    Callee *callee = &estimator->callees[function->id];
    double size = guess_trips(estimator); // of a recursion on data: an argument may tell it
    for (uint32_t i = 0; i < function->parameter_count; i++)
        size = fmax(size, fmin((double)frame->locals[i], LARGEST_SIZE));
    Mark start = sketch_mark(&estimator->sketch);
    estimator->sketch.cost += 2 + function->parameter_count;
    callee->active++;
    execute(frame, function->body);
    callee->active--;
    if (callee->active == 0 && callee->recurses_on_data) {
        start.bytes_read = estimator->sketch.bytes_read;
        sketch_scale(&estimator->sketch, start, size);
        callee->recurses_on_data = false;
    }
    callee->last_cost = estimator->sketch.cost - start.cost;
}

static Guess call(Frame *frame, const Expr *expr, const Statement *consumer) {
    Estimator *estimator = frame->estimator;
    const Function *function = expr->callee;
    Callee *callee = &estimator->callees[function->id];
    g_autofree Guess *arguments = g_new(Guess, expr->operand_count);
    bool all_known = true;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        arguments[i] = evaluate(frame, &expr->operands[i]);
        all_known &= arguments[i] != UNKNOWN;
    }
    if (callee->active > 0 && !consumer)
        callee->recurses_on_data |= !all_known || callee->active >= RECURSIONS;
    if (callee->recurses_on_data || estimator->depth > DEEPEST)
        return UNKNOWN;
    if (estimator->visits > BUDGET && !consumer && (callee->last_cost > 0 || callee->active > 0)) {
        estimator->sketch.cost += callee->last_cost;
        return UNKNOWN;
    }

    Frame inner = {.estimator = estimator,
                   .result = UNKNOWN,
                   .assigned_locals = expr->operand_count,
                   .consumer = consumer,
                   .consumer_frame = frame};
    inner.locals = ARENA_NEW(estimator->sketch.arena, Guess, function->local_count + 1);
    estimator->visits += function->local_count / 8;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        inner.locals[i] = arguments[i];
    run_function(&inner, function);
    return inner.result;
}

static Guess evaluate(Frame *frame, const Expr *expr) {
    Guess value = UNKNOWN;
    Guess unused_gap = 0;
    frame->estimator->visits++;
    frame->estimator->depth++;
    switch (expr->kind) {
    case EXPR_CONSTANT: value = expr->number; break;
    case EXPR_LOCAL: value = frame->locals[expr->number]; break;
    case EXPR_CHAIN: value = evaluate_chain(frame, expr, &unused_gap); break;
    case EXPR_ACCESS: value = evaluate_access(frame, expr); break;
    case EXPR_CALL: value = call(frame, expr, NULL); break;
    case EXPR_AND:
    case EXPR_OR: value = test(frame, expr, &unused_gap); break;
    case EXPR_CHOICE: value = evaluate_choice(frame, expr); break;
    }
    frame->estimator->depth--;
    return value;
}

static bool ends_with(Estimator *estimator, const Statement *block, StatementKind kind) {
    for (; block && block->next; block = block->next)
        estimator->visits++;
    return block && block->kind == kind;
}

// A few trips of a loop say nothing of a test such as `i % 8 == 0`, but its form does.
static double period(const Expr *condition) {
    if (condition->kind != EXPR_CHAIN || condition->operand_count != 3 ||
        condition->links[1].op != OP_EQ || condition->operands[1].kind != EXPR_CONSTANT)
        return 0;
    uint32_t number = condition->operands[1].number;
    Op op = condition->links[0].op;
    return op == OP_REM ? number : op == OP_AND ? exp2(__builtin_popcount(number)) : 0;
}

static double chance_of(Frame *frame, const Expr *condition, Guess *gap) {
    if (!condition)
        return 1;
    Guess holds = test(frame, condition, gap);
    if (frame->estimator->open_loops > 0 && period(condition) > 0)
        return 1 / period(condition);
    return holds == UNKNOWN ? 0.5 : holds != 0;
}

// Lowers `onward`, the chance of reaching the next statement, by that of the arms that leave.
static Flow execute_if(Frame *frame, const Arm *arm, double *onward) {
    Estimator *estimator = frame->estimator;
    double reach = 1;
    for (; arm && reach > 0; arm = arm->next) {
        bool returns = ends_with(estimator, arm->body, STATEMENT_RETURN);
        bool ends_loop =
            frame->gap && (returns || ends_with(estimator, arm->body, STATEMENT_BREAK));
        Mark start = sketch_mark(&estimator->sketch);
        double chance =
            reach * chance_of(frame, arm->condition, ends_loop ? frame->gap : &(Guess){0});
        sketch_scale(&estimator->sketch, start, reach);
        if (chance == 1)
            return execute(frame, arm->body);
        if (chance > 0 && ends_loop) { // the loop is taken to go on
            frame->may_have_returned |= returns;
        } else if (chance > 0) {
            start = sketch_mark(&estimator->sketch);
            estimator->uncertain_arms++;
            frame->uncertain_arms++;
            if (execute(frame, arm->body) != FLOW_ON)
                *onward -= chance;
            estimator->uncertain_arms--;
            frame->uncertain_arms--;
            sketch_scale(&estimator->sketch, start, chance);
            reach -= chance;
        }
    }
    return FLOW_ON;
}

// One trip, with the test that decides on the next.
static Flow iterate(Frame *frame, const Statement *loop, Guess *gap) {
    Guess *outer_gap = frame->gap;
    Guess inner_gap = UNKNOWN;
    frame->gap = &inner_gap;
    frame->estimator->open_loops++;
    Flow flow = execute(frame, loop->body);
    *gap = UNKNOWN;
    if (flow == FLOW_ON || flow == FLOW_CONTINUE) {
        execute(frame, loop->step);
        flow = loop->value && test(frame, loop->value, gap) == 0 ? FLOW_BREAK : FLOW_ON;
    }
    frame->estimator->sketch.cost++;
    frame->estimator->open_loops--;
    frame->gap = outer_gap;
    *gap = *gap == UNKNOWN ? inner_gap : *gap;
    return flow;
}

// The trips that remain: by how the gap closes, else by how the input is used up, else
// NaN.
static double remaining_trips(const Sketch *sketch, const Guess gaps[3], Mark last_trip) {
    Guess stride = gaps[1] - gaps[2];
    bool closing = gaps[1] != UNKNOWN && gaps[2] != UNKNOWN && stride > 0;
    bool steady = gaps[0] == UNKNOWN || gaps[0] - gaps[1] == stride;
    double bytes_per_trip = sketch->bytes_read - last_trip.bytes_read;
    double by_gap = !closing ? INFINITY
                    : steady ? ceil((double)gaps[2] / (double)stride)
                             : ceil(log2((double)gaps[2] + 1));
    if (bytes_per_trip > 0)
        return fmin(by_gap,
                    ceil(fmax(sketch->input_size - sketch->bytes_read, 0) / bytes_per_trip));
    return closing ? by_gap : NAN;
}

// Once `while (i < n)` has ended, n is about i: this is how a count in the input becomes known.
static void learn_limit(Frame *frame, const Expr *condition) {
    if (!condition || condition->kind != EXPR_CHAIN || condition->operand_count != 2 ||
        condition->links[0].op != OP_LT || condition->links[0].swapped)
        return;
    const Guess *counter = variable_of(frame, &condition->operands[0]);
    Guess *limit = variable_of(frame, &condition->operands[1]);
    if (counter && limit && *limit == UNKNOWN)
        sketch_assign(&frame->estimator->sketch, limit, *counter);
}

// Runs one trip from the middle of those that remain, where an inner loop that depends on this one
// is of average length, and charges them all at its cost.
static void skip_trips(Frame *frame, const Statement *loop, Mark last_trip, double remaining) {
    Sketch *sketch = &frame->estimator->sketch;
    double before_middle = floor((remaining - 1) / 2);
    last_trip.cost = sketch->cost;
    sketch_repeat(sketch, last_trip, before_middle);
    Mark middle = sketch_mark(sketch);
    iterate(frame, loop, &(Guess){0});
    double trip_cost = sketch->cost - middle.cost;
    sketch_repeat(sketch, middle, remaining - 1 - before_middle);
    sketch->cost += before_middle * trip_cost;
}

// Two trips show the pace. Past the budget, one has to.
static Flow execute_loop(Frame *frame, const Statement *loop) {
    Estimator *estimator = frame->estimator;
    Sketch *sketch = &estimator->sketch;
    Guess gaps[3] = {UNKNOWN, UNKNOWN, UNKNOWN};
    if (loop->kind == STATEMENT_WHILE && loop->value && test(frame, loop->value, &gaps[0]) == 0)
        return FLOW_ON;
    Mark trip = sketch_mark(sketch);
    Flow flow = iterate(frame, loop, &gaps[1]);
    if (estimator->visits > BUDGET) {
        gaps[2] = gaps[1];
        gaps[1] = gaps[0];
        gaps[0] = UNKNOWN;
    } else if (flow == FLOW_ON) {
        trip = sketch_mark(sketch);
        flow = iterate(frame, loop, &gaps[2]);
    }
    double remaining = flow == FLOW_ON ? remaining_trips(sketch, gaps, trip) : 0;
    if (isnan(remaining)) {
        sketch_scale(sketch, trip, guess_trips(estimator) - 1);
        sketch_forget(sketch, trip);
    } else if (estimator->visits > BUDGET) {
        sketch_repeat(sketch, trip, remaining);
    } else if (remaining > 0) {
        skip_trips(frame, loop, trip, remaining);
    }
    learn_limit(frame, loop->value);
    return flow == FLOW_RETURN ? FLOW_RETURN : FLOW_ON;
}

// Past the budget, a generator's many yields do not each sketch the consumer again.
static Flow yield(Frame *frame, const Expr *value) {
    g_assert(frame->consumer); // only a generator yields
    Frame *outer = frame->consumer_frame;
    Sketch *sketch = &frame->estimator->sketch;
    sketch_assign(sketch, &outer->locals[frame->consumer->local], evaluate(frame, value));
    if (frame->estimator->visits > BUDGET && frame->yield_cost > 0) {
        sketch->cost += frame->yield_cost;
        return FLOW_ON;
    }
    double before = sketch->cost++;
    Guess *outer_gap = outer->gap;
    outer->gap = frame->gap;
    Flow flow = execute(outer, frame->consumer->body);
    outer->gap = outer_gap;
    frame->yield_cost = sketch->cost - before;
    return flow == FLOW_BREAK || flow == FLOW_RETURN ? FLOW_RETURN : FLOW_ON;
}

static Flow execute_one(Frame *frame, const Statement *statement, double *onward) {
    const Expr *value = statement->value;
    switch (statement->kind) {
    case STATEMENT_ASSIGN: assign_local(frame, statement->local, value); break;
    case STATEMENT_EVALUATE: evaluate(frame, value); break;
    case STATEMENT_IF: return execute_if(frame, statement->arms, onward);
    case STATEMENT_WHILE:
    case STATEMENT_DO: return execute_loop(frame, statement);
    case STATEMENT_FOR_IN: call(frame, value, statement); break;
    case STATEMENT_BREAK: return FLOW_BREAK;
    case STATEMENT_CONTINUE: return FLOW_CONTINUE;
    case STATEMENT_RETURN: {
        Guess result = value ? evaluate(frame, value) : 0;
        frame->result = frame->may_have_returned ? UNKNOWN : result;
        frame->may_have_returned = true;
        return FLOW_RETURN;
    }
    case STATEMENT_YIELD: return yield(frame, value);
    }
    return FLOW_ON;
}

static Flow execute(Frame *frame, const Statement *statement) {
    Flow flow = FLOW_ON;
    frame->estimator->visits++;
    frame->estimator->depth++;
    for (double reach = 1; statement && flow == FLOW_ON; statement = statement->next) {
        Mark start = sketch_mark(&frame->estimator->sketch);
        double onward = 1;
        flow = execute_one(frame, statement, &onward);
        sketch_scale(&frame->estimator->sketch, start, reach);
        reach *= onward;
    }
    frame->estimator->depth--;
    return flow;
}

double estimate_cost(const Program *program, uint64_t input_size) {
    g_autofree Callee *callees = g_new0(Callee, program->function_count);
    Estimator estimator = {.sketch = sketch_new(program, input_size), .callees = callees};
    Frame outside = {.estimator = &estimator};
    call(&outside, &(Expr){.kind = EXPR_CALL, .callee = program->main}, NULL);
    sketch_clear(&estimator.sketch);
    return ceil(estimator.sketch.cost);
}
