// The estimate is the cost of a sketched run, in which constants and scalar statics have values,
// and the input's bytes and the arrays are unknown. Blocks are visited in order, each with the
// chance that control reaches it. Guest values are doubles here, so that NaN can stand for an
// unknown one.
#include "vms/jit/auto.h"

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"

#include <math.h>

enum {
    BUDGET = 10000,    // values to visit; after that each loop and function is sketched only once
    DEEPEST = 500,     // nesting of loops and calls
    RECURSIONS = 48,   // a recursion that is still going on at this depth depends on data
    GUESSED_TRIPS = 4, // of an inner loop that depends on data
    LARGEST_SIZE = 1 << 16,
    SCALARS = 64,
};

typedef struct {
    double cost, bytes_read;
} Work;

typedef struct {
    Work last; // of its last call
    unsigned active;
    bool recurses_on_data;
} Callee;

typedef struct {
    const Module *module;
    double input_size;
    Work work;
    Callee *callees;
    uint32_t addresses[SCALARS], scalar_count;
    double scalars[SCALARS];
    unsigned visits, open_calls, open_loops;
} Sketch;

typedef struct {
    Sketch *sketch;
    const IrFunction *function;
    double *values, *chances; // by the ids of values and of blocks
    double result;
    unsigned returns;
} Frame;

// Counts the work since then `factor` times. No depth of loops may reach infinity.
static void scale(Work *work, Work since, double factor) {
    work->cost = fmin(since.cost + (work->cost - since.cost) * factor, 1e30);
    work->bytes_read =
        fmin(since.bytes_read + (work->bytes_read - since.bytes_read) * factor, 1e30);
}

// Outside other loops, work that depends on data is taken to go over all of it.
static double guess_trips(const Sketch *sketch) {
    return fmax(sketch->open_loops > 0 ? 0 : sketch->input_size, GUESSED_TRIPS);
}

// Where a value is kept: in the frame or, for an access to a word at a constant address, there.
static double *home(const Frame *frame, const IrValue *value) {
    Sketch *sketch = frame->sketch;
    if (!ir_is_access(value) || op_width(value->op) != 4 || !ir_is_constant(value->operands[0]))
        return &frame->values[value->id];
    uint32_t address = value->operands[0]->number, index = 0;
    while (index < sketch->scalar_count && sketch->addresses[index] != address)
        index++;
    if (index == sketch->scalar_count && index < SCALARS) {
        sketch->addresses[sketch->scalar_count++] = address;
        for (size_t i = 0; i < 4 && address + i < sketch->module->image_size; i++)
            sketch->scalars[index] += (uint32_t)sketch->module->image[address + i] << 8 * i;
    }
    return index < SCALARS ? &sketch->scalars[index] : &frame->values[value->id];
}

// A value as it was last computed.
static double guess(const Frame *frame, const IrValue *value) {
    return ir_is_constant(value) ? value->number : frame->values[value->id];
}

// What it would be now, if `depth` levels of it were computed again where they lie in this loop.
static double recompute(const Frame *frame, const IrValue *value, const IrLoop *loop, int depth) {
    if (depth == 0 || ir_is_constant(value) || value->block->loop != loop)
        return guess(frame, value);
    if (!ir_has_flags(value, OP_ARITHMETIC))
        return *home(frame, value);
    double a = recompute(frame, value->operands[0], loop, depth - 1);
    double b = recompute(frame, value->operands[value->operand_count - 1], loop, depth - 1);
    bool is_known = !isnan(a + b) && op_trap(value->op, (Value)a, (Value)b) == TRAP_NONE;
    return is_known ? op_evaluate(value->op, (Value)a, (Value)b) : (double)NAN;
}

// A counter that may have been stepped is taken as stepped: of the paths that join, one that brings
// a sum prevails over one that brings the variable as it was. Other uncertain values are lost.
static void assign(const Frame *frame, double *variable, const IrValue *source, bool is_certain) {
    double value = guess(frame, source);
    if (is_certain || ir_has_flags(source, OP_ARITHMETIC))
        *variable = value;
    else if (source->kind != IR_PHI && value != *variable)
        *variable = NAN;
}

static void follow(const Frame *frame, const IrBlock *from, uint32_t edge, double chance) {
    const IrBlock *to = from->successors[edge];
    IR_EACH_PHI (phi, to)
        assign(frame, &frame->values[phi->id], phi->operands[from->successor_slots[edge]],
               frame->chances[to->id] == 0);
    frame->chances[to->id] += chance;
}

// What a block branches on or, if it ends otherwise, a value that is never known.
static const IrValue *test_of(const IrBlock *block) {
    return block->last->kind == IR_BRANCH ? block->last->operands[0] : block->last;
}

static bool stays(const IrLoop *loop, const IrBlock *block) {
    return !loop || ir_loop_holds(loop, block);
}

// One trip of a loop says nothing of a test such as `i % 8 == 0`, but its form does.
static double chance_of(const Frame *frame, const IrValue *test, bool is_exit) {
    if (frame->sketch->open_loops > 0 && !is_exit && ir_is_op(test, OP_I32_EQ)) {
        const IrValue *part = test->operands[0];
        if (ir_is_op_constant(part, OP_I32_REM_U))
            return 1 / fmax(part->operands[1]->number, 1);
        if (ir_is_op_constant(part, OP_I32_AND))
            return exp2(-__builtin_popcount(part->operands[1]->number));
    }
    return guess(frame, test) > 1 ? 1 : guess(frame, test);
}

// Where the way is unknown, a loop is taken to go on, and the ways within it count alike. Only
// run_loop() leaves a loop.
static void branch(const Frame *frame, const IrBlock *block, double chance) {
    unsigned ways = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        ways += stays(block->loop, block->successors[i]);
    double holds = chance_of(frame, test_of(block), ways < 2);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        double share = isnan(holds) ? 1.0 / ways : i == 0 ? holds : 1 - holds;
        if (share > 0 && stays(block->loop, block->successors[i]))
            follow(frame, block, i, chance * share);
    }
}

static double call(const Frame *caller, const IrValue *site, double chance);

static void run_block(Frame *frame, const IrBlock *block, double chance) {
    Work *work = &frame->sketch->work;
    IR_EACH_VALUE (value, block) {
        frame->sketch->visits++;
        Work before = *work;
        if (value->kind == IR_CALL) {
            frame->values[value->id] = call(frame, value, chance);
            scale(work, before, chance);
        } else if (value->kind == IR_OPERATION) {
            work->cost += chance;
            work->bytes_read += value->op == OP_READ ? chance : 0;
            if (op_is(value->op, OP_STORES))
                assign(frame, home(frame, value), value->operands[1], chance == 1);
            frame->values[value->id] = recompute(frame, value, block->loop, 1);
        } else if (value->kind == IR_RETURN && value->operand_count > 0) {
            frame->result = frame->returns++ ? NAN : guess(frame, value->operands[0]);
        }
    }
    branch(frame, block, chance);
}

static void run_loop(Frame *frame, const IrLoop *loop, double chance);

// One trip of a loop or, for NULL, the whole function. A loop's blocks lie together.
static void run_blocks(Frame *frame, const IrLoop *loop) {
    uint32_t first = loop ? loop->header->id : 0;
    uint32_t end = loop ? first + loop->block_count : frame->function->block_count;
    frame->chances[first] = 1;
    frame->sketch->work.cost++;
    frame->sketch->open_loops += loop != NULL;
    for (uint32_t id = first; id < end;) {
        const IrBlock *block = frame->function->blocks[id];
        double chance = frame->chances[id];
        frame->chances[id] = 0;
        if (chance > 0)
            block->loop == loop ? run_block(frame, block, chance)
                                : run_loop(frame, block->loop, chance);
        id += block->loop == loop ? 1 : block->loop->block_count;
    }
    frame->sketch->open_loops -= loop != NULL;
}

// How far from its limit the test that ends a block is. A counter that runs down towards an unknown
// limit is taken to run down to 0.
static double gap_of(const Frame *frame, const IrBlock *block) {
    enum { DEPTH = 3 };
    const IrValue *test = test_of(block);
    if (!ir_has_flags(test, OP_COMPARES))
        return ir_is_constant(test) ? NAN : recompute(frame, test, block->loop, DEPTH);
    double a = recompute(frame, test->operands[0], block->loop, DEPTH);
    double b = recompute(frame, test->operands[1], block->loop, DEPTH);
    return isnan(a) && test->operands[1]->kind == IR_PHI ? b : fabs(a - b);
}

typedef struct {
    const IrBlock *from;
    uint32_t edge, rivals;
    double gap;
} Exit;

// The first way out of a loop whose gap is known; else the first that does not return.
static Exit find_exit(const Frame *frame, const IrLoop *loop) {
    Exit best = {.gap = NAN};
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const IrBlock *block = frame->function->blocks[loop->header->id + i];
        for (uint32_t edge = 0; block->loop == loop && edge < block->successor_count; edge++) {
            if (stays(loop, block->successors[edge]))
                continue;
            best.rivals += best.from != NULL;
            bool is_poor = !best.from || best.from->successors[best.edge]->last->kind == IR_RETURN;
            if (isnan(best.gap) && (is_poor || !isnan(gap_of(frame, block))))
                best = (Exit){block, edge, best.rivals, gap_of(frame, block)};
        }
    }
    return best;
}

// A loop's variables: the scalars, and its header's phis. Each has a value as a trip starts, and a
// step by which the trip changes it.
typedef struct {
    unsigned count;
    double *homes[2 * SCALARS], starts[2 * SCALARS], steps[2 * SCALARS];
} Pace;

static void find_pace(Frame *frame, const IrLoop *loop, Pace *pace) {
    for (pace->count = 0; pace->count < frame->sketch->scalar_count; pace->count++)
        pace->homes[pace->count] = &frame->sketch->scalars[pace->count];
    IR_EACH_PHI (phi, loop->header)
        if (pace->count < G_N_ELEMENTS(pace->homes))
            pace->homes[pace->count++] = home(frame, phi);
    for (unsigned i = 0; i < pace->count; i++)
        pace->starts[i] = *pace->homes[i];
    run_blocks(frame, loop);
    for (unsigned i = 0; i < pace->count; i++)
        pace->steps[i] = *pace->homes[i] - pace->starts[i];
}

static void skip(const Pace *pace, double trips) {
    for (unsigned i = 0; i < pace->count; i++) {
        double value = pace->starts[i] + pace->steps[i] * trips;
        if (fabs(pace->steps[i]) > 0)
            *pace->homes[i] = value < 0 || value > UINT32_MAX ? NAN : value;
    }
}

// The next trip shows how fast the gap closes, and so how many trips are left; one that closes
// unevenly is taken to halve. A loop that reads also ends with the input, unless that gap is its
// only way out. All the trips are charged at the cost of the middle one, where an inner loop that
// depends on this one is of average length.
static void run_remaining_trips(Frame *frame, const IrLoop *loop, double earlier_gap) {
    Sketch *sketch = frame->sketch;
    Work start = sketch->work;
    double gap = find_exit(frame, loop).gap;
    g_autofree Pace *pace = g_new(Pace, 1);
    find_pace(frame, loop, pace);
    if (frame->chances[loop->header->id] == 0)
        return;
    Exit exit = find_exit(frame, loop);
    double stride = gap - exit.gap, bytes = sketch->work.bytes_read - start.bytes_read;
    double trips = fabs(earlier_gap - gap - stride) > 0 ? log2(gap + 1) : gap / stride;
    trips = stride > 0 ? ceil(trips) : NAN;
    if (bytes > 0 && (isnan(trips) || exit.rivals > 0))
        trips = fmin(trips, ceil(fmax(sketch->input_size - start.bytes_read, 1) / bytes));
    if (trips > 2 && sketch->visits < BUDGET) {
        skip(pace, floor(trips / 2));
        sketch->work = start;
        run_blocks(frame, loop);
    }
    skip(pace, trips);
    scale(&sketch->work, start, isnan(trips) ? guess_trips(sketch) - 1 : trips);
}

// The first trip often sets things up, and so does not show the pace. Past the budget, it has to.
static void run_loop(Frame *frame, const IrLoop *loop, double chance) {
    Work *work = &frame->sketch->work, start = *work;
    work->cost = 0; // or a large cost so far would swallow that of a trip
    double *goes_on = &frame->chances[loop->header->id], gap = NAN;
    if (frame->sketch->visits < BUDGET) {
        gap = find_exit(frame, loop).gap;
        run_blocks(frame, loop);
    } else {
        *goes_on = 1;
    }
    if (*goes_on > 0)
        run_remaining_trips(frame, loop, gap);
    *goes_on = 0;
    scale(work, (Work){0, start.bytes_read}, chance);
    work->cost += start.cost;
    Exit exit = find_exit(frame, loop);
    if (!exit.from)
        return;
    // Once `while (i < n)` has ended, n is about i: this is how a count in the input becomes known.
    const IrValue *test = test_of(exit.from);
    if (ir_is_op(test, OP_I32_LT_U) && isnan(recompute(frame, test->operands[1], loop, 1)))
        frame->values[test->operands[1]->id] = *home(frame, test->operands[1]) =
            recompute(frame, test->operands[0], loop, 1);
    follow(frame, exit.from, exit.edge, chance);
}

// Recursion that known values decide is followed. Any other is cut off, and the outermost call then
// counts as a loop of unknown length, or as one trip for each unit of its largest known argument.
static double call(const Frame *caller, const IrValue *site, double chance) {
    Sketch *sketch = caller->sketch;
    const IrFunction *function = site->callee;
    Callee *callee = &sketch->callees[function->id];
    Work *work = &sketch->work, start = *work;
    double size = guess_trips(sketch);
    for (uint32_t i = 0; i < site->operand_count; i++) {
        double argument = guess(caller, site->operands[i]);
        callee->recurses_on_data |= callee->active > 0 && isnan(argument);
        size = argument > size ? fmax(size, fmin(argument, LARGEST_SIZE)) : size;
    }
    callee->recurses_on_data |= callee->active >= (chance < 1 ? 1 : RECURSIONS);
    if (callee->recurses_on_data || sketch->open_calls + sketch->open_loops > DEEPEST)
        return NAN;
    if (sketch->visits > BUDGET && (callee->last.cost > 0 || callee->active > 0)) {
        *work = (Work){start.cost + callee->last.cost, start.bytes_read + callee->last.bytes_read};
        return NAN;
    }
    g_autofree double *values = g_new0(double, function->value_count + function->block_count);
    Frame frame = {sketch, function, values, values + function->value_count, .result = NAN};
    for (uint32_t i = 0; i < function->value_count; i++)
        values[i] = NAN;
    const IrValue *each = function->blocks[0]->first;
    for (; each->kind == IR_PARAMETER && each->number < site->operand_count; each = each->next)
        values[each->id] = guess(caller, site->operands[each->number]);
    sketch->visits += function->value_count / 8;
    work->cost += 1 + site->operand_count;
    callee->active++;
    sketch->open_calls++;
    run_blocks(&frame, NULL);
    sketch->open_calls--;
    callee->active--;
    if (callee->active == 0 && callee->recurses_on_data) {
        scale(work, (Work){start.cost, work->bytes_read}, size);
        callee->recurses_on_data = false;
    }
    callee->last = (Work){work->cost - start.cost, work->bytes_read - start.bytes_read};
    return frame.result;
}

double estimate_cost(const Module *module, const IrProgram *program, uint64_t input_size) {
    g_autofree Callee *callees = g_new0(Callee, program->function_count);
    Sketch sketch = {module, (double)input_size, .callees = callees};
    call(&(Frame){.sketch = &sketch}, &(IrValue){.callee = program->main}, 1);
    return ceil(sketch.work.cost);
}
