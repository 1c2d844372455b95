// Finds how many trips a loop of the sketch makes, without making them all.
#include "vms/jit/sketch.h"

// A counter that is only tested for equality may reach its limit by wrapping round.
static double shorter_way(double gap) {
    return gap > 0x1p31 ? 0x1p32 - gap : gap;
}

// How far from its limit the test that ends a block is. A counter that runs down towards an unknown
// limit is taken to run down to 0.
static double gap_of(const Frame *frame, const IrBlock *block) {
    enum { DEPTH = 3 };
    const IrValue *test = sketch_test_of(block);
    if (!ir_has_flags(test, OP_COMPARES))
        return ir_is_constant(test)
                   ? NAN
                   : shorter_way(sketch_recompute(frame, test, block->loop, DEPTH));
    double a = sketch_recompute(frame, test->operands[0], block->loop, DEPTH);
    double b = sketch_recompute(frame, test->operands[1], block->loop, DEPTH);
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
            if (sketch_stays(loop, block->successors[edge]))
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
            pace->homes[pace->count++] = sketch_home(frame, phi);
    for (unsigned i = 0; i < pace->count; i++)
        pace->starts[i] = *pace->homes[i];
    sketch_blocks(frame, loop);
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
        sketch_blocks(frame, loop);
    }
    skip(pace, trips);
    sketch_scale(&sketch->work, start, isnan(trips) ? sketch_guess_trips(sketch) - 1 : trips);
}

// The first trip often sets things up, and so does not show the pace. Past the budget, it has to.
void sketch_loop(Frame *frame, const IrLoop *loop, double chance) {
    Work *work = &frame->sketch->work, start = *work;
    work->cost = 0; // or a large cost so far would swallow that of a trip
    double *goes_on = &frame->chances[loop->header->id], gap = NAN;
    if (frame->sketch->visits < BUDGET) {
        gap = find_exit(frame, loop).gap;
        sketch_blocks(frame, loop);
    } else {
        *goes_on = 1;
    }
    if (*goes_on > 0)
        run_remaining_trips(frame, loop, gap);
    *goes_on = 0;
    sketch_scale(work, (Work){0, start.bytes_read}, chance);
    work->cost += start.cost;
    Exit exit = find_exit(frame, loop);
    if (!exit.from)
        return;
    // Once `while (i < n)` has ended, n is about i: this is how a count in the input becomes known.
    const IrValue *test = sketch_test_of(exit.from);
    if (ir_is_op(test, OP_I32_LT_U) && isnan(sketch_recompute(frame, test->operands[1], loop, 1)))
        frame->values[test->operands[1]->id] = *sketch_home(frame, test->operands[1]) =
            sketch_recompute(frame, test->operands[0], loop, 1);
    sketch_follow(frame, exit.from, exit.edge, chance);
}
