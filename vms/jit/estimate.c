// The estimate is the cost of a sketched run, in which constants, globals and scalar statics have
// values, and the input's bytes and the arrays are unknown. Blocks are visited in order, each with
// the chance that control reaches it. Guest values are doubles here, so that NaN can stand for an
// unknown one. Any that needs more than 32 bits is unknown.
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
    BULK_BYTES = 16, // that are copied or filled for the cost of one operation
};

typedef struct {
    double cost, bytes_read;
} Work;

typedef struct {
    Work last; // of its last call
    unsigned active;
    bool recurses_on_data;
} Callee;

// The calls through the table that have one signature, and an unknown index.
typedef struct {
    Work mean; // of the functions that they may reach
    bool is_begun;
} TableCall;

typedef struct {
    const Module *module;
    const IrProgram *program;
    double input_size;
    Work work;
    Callee *callees;
    TableCall *table_calls;
    uint64_t places[SCALARS];
    uint32_t scalar_count;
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

static double from_bits(Value bits) {
    return bits <= UINT32_MAX ? (double)bits : NAN;
}

// A scalar's place is its address or, for a global, its index above all addresses.
static const uint64_t FIRST_GLOBAL = (uint64_t)1 << 33;

static double first_value(const Module *module, uint64_t place) {
    const Environment *environment = &module->environment;
    if (place >= FIRST_GLOBAL)
        return place - FIRST_GLOBAL < environment->global_count
                   ? from_bits(environment->globals[place - FIRST_GLOBAL])
                   : NAN;
    uint32_t word = 0;
    for (size_t i = 0; i < 4 && place + i < module->image_size; i++)
        word |= (uint32_t)module->image[place + i] << 8 * i;
    return word;
}

// Where a value is kept: in the frame or, for an access to a global or to a word at a constant
// address, there.
static double *home(const Frame *frame, const IrValue *value) {
    Sketch *sketch = frame->sketch;
    bool is_global = ir_is_op(value, OP_GLOBAL_GET) || ir_is_op(value, OP_GLOBAL_SET);
    bool is_word = ir_is_access(value) && op_width(value->op) == 4;
    if (!(is_global || is_word) || !ir_is_constant(value->operands[0]))
        return &frame->values[value->id];
    uint64_t place = value->operands[0]->number + (is_global ? FIRST_GLOBAL : value->offset);
    uint32_t index = 0;
    while (index < sketch->scalar_count && sketch->places[index] != place)
        index++;
    if (index == sketch->scalar_count && index < SCALARS) {
        sketch->places[sketch->scalar_count++] = place;
        sketch->scalars[index] = first_value(sketch->module, place);
    }
    return index < SCALARS ? &sketch->scalars[index] : &frame->values[value->id];
}

// A value as it was last computed.
static double guess(const Frame *frame, const IrValue *value) {
    return ir_is_constant(value) ? from_bits(value->number) : frame->values[value->id];
}

// What it would be now, if `depth` levels of it were computed again where they lie in this loop.
static double recompute(const Frame *frame, const IrValue *value, const IrLoop *loop, int depth) {
    if (depth == 0 || ir_is_constant(value) || value->block->loop != loop)
        return guess(frame, value);
    if (ir_is_op(value, OP_SELECT)) {
        double condition = guess(frame, value->operands[2]);
        return isnan(condition) ? NAN : guess(frame, value->operands[condition == 0]);
    }
    if (!ir_has_flags(value, OP_ARITHMETIC))
        return *home(frame, value);
    double a = recompute(frame, value->operands[0], loop, depth - 1);
    double b = recompute(frame, value->operands[value->operand_count - 1], loop, depth - 1);
    bool is_known = !isnan(a + b) && op_trap(value->op, (Value)a, (Value)b) == TRAP_NONE;
    return is_known ? from_bits(op_evaluate(value->op, (Value)a, (Value)b)) : NAN;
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

static bool ends_run(const IrBlock *block) {
    return block->last->previous && ir_is_op(block->last->previous, OP_TRAP);
}

static bool is_a_way_on(const IrBlock *block, uint32_t edge) {
    return stays(block->loop, block->successors[edge]) && !ends_run(block->successors[edge]);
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

// The chance of an edge, or NaN.
static double share_of(const Frame *frame, const IrBlock *block, uint32_t edge, bool is_exit) {
    const IrValue *last = block->last;
    if (last->kind == IR_SWITCH) {
        double index = guess(frame, last->operands[0]);
        if (isnan(index))
            return NAN;
        return last->cases->successors[(uint32_t)fmin(index, last->cases->count)] == edge;
    }
    double holds = chance_of(frame, test_of(block), is_exit);
    return edge == 0 ? holds : 1 - holds;
}

// Where the way is unknown, a loop is taken to go on, a trap not to happen, and the other ways
// count alike. Only run_loop() leaves a loop.
static void branch(const Frame *frame, const IrBlock *block, double chance) {
    unsigned ways = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        ways += is_a_way_on(block, i);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        double share = is_a_way_on(block, i) ? share_of(frame, block, i, ways < 2) : 0;
        if (share != 0)
            follow(frame, block, i, chance * (isnan(share) ? 1.0 / ways : share));
    }
}

static double call(const Frame *caller, const IrValue *site, const IrFunction *function,
                   double chance);

// The function that the table held at the start, if the index is known.
static const IrFunction *known_callee(const Frame *frame, const IrValue *site) {
    if (site->kind == IR_CALL)
        return site->callee;
    const Environment *environment = &frame->sketch->module->environment;
    double index = guess(frame, site->operands[site->operand_count - 1]);
    Value callable = index < environment->table_size
                         ? environment->globals[environment->table_start + (uint32_t)index]
                         : 0;
    const IrFunction *function = callable ? frame->sketch->program->callables[callable] : NULL;
    return function && function->signature == site->signature ? function : NULL;
}

// Each function that fits counts alike. They are sketched once, for the first such call.
static double call_unknown(const Frame *frame, const IrValue *site) {
    Sketch *sketch = frame->sketch;
    TableCall *shared = &sketch->table_calls[site->signature->id];
    Work start = sketch->work;
    if (!shared->is_begun) {
        shared->is_begun = true;
        sketch->work = (Work){0, start.bytes_read};
        unsigned count = 0;
        IR_EACH_ITEM(IrFunction, function, sketch->program->callables,
                     sketch->program->callable_count) {
            if (function->signature == site->signature) {
                call(frame, site, function, 0.5);
                count++;
            }
        }
        shared->mean = (Work){sketch->work.cost / MAX(count, 1),
                              (sketch->work.bytes_read - start.bytes_read) / MAX(count, 1)};
    }
    sketch->work =
        (Work){start.cost + shared->mean.cost, start.bytes_read + shared->mean.bytes_read};
    return NAN;
}

static double cost_of(const Frame *frame, const IrValue *operation) {
    bool is_bulk = operation->op == OP_MEMORY_COPY || operation->op == OP_MEMORY_FILL;
    return is_bulk ? fmax(guess(frame, operation->operands[2]) / BULK_BYTES, 1) : 1;
}

static void run_block(Frame *frame, const IrBlock *block, double chance) {
    Work *work = &frame->sketch->work;
    IR_EACH_VALUE (value, block) {
        frame->sketch->visits++;
        Work before = *work;
        if (ir_is_call(value)) {
            const IrFunction *callee = known_callee(frame, value);
            frame->values[value->id] =
                callee ? call(frame, value, callee, chance) : call_unknown(frame, value);
            scale(work, before, chance);
        } else if (value->kind == IR_OPERATION) {
            work->cost += chance * cost_of(frame, value);
            work->bytes_read += value->op == OP_READ ? chance : 0;
            if (op_is(value->op, OP_STORES | OP_WRITES_GLOBALS))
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

// A counter that is only tested for equality may reach its limit by wrapping round.
static double shorter_way(double gap) {
    return gap > 0x1p31 ? 0x1p32 - gap : gap;
}

// How far from its limit the test that ends a block is. A counter that runs down towards an unknown
// limit is taken to run down to 0.
static double gap_of(const Frame *frame, const IrBlock *block) {
    enum { DEPTH = 3 };
    const IrValue *test = test_of(block);
    if (!ir_has_flags(test, OP_COMPARES))
        return ir_is_constant(test) ? NAN : shorter_way(recompute(frame, test, block->loop, DEPTH));
    double a = recompute(frame, test->operands[0], block->loop, DEPTH);
    double b = recompute(frame, test->operands[1], block->loop, DEPTH);
    double gap = isnan(a) && test->operands[1]->kind == IR_PHI ? b : fabs(a - b);
    return op_is(test->op, OP_COMMUTES | OP_SIGNED_ORDER) ? shorter_way(gap) : gap;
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
static double call(const Frame *caller, const IrValue *site, const IrFunction *function,
                   double chance) {
    Sketch *sketch = caller->sketch;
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
    g_autofree TableCall *table_calls = g_new0(TableCall, program->signature_count);
    Sketch sketch = {module, program, (double)input_size, .callees = callees,
                     .table_calls = table_calls};
    call(&(Frame){.sketch = &sketch}, &(IrValue){0}, program->main, 1);
    return ceil(sketch.work.cost);
}
