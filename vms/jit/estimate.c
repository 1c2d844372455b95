// Sketches values, blocks and calls. trips.c does loops.
#include "vms/jit/auto.h"

#include "vms/jit/sketch.h"

enum {
    DEEPEST = 500,   // nesting of loops and calls
    RECURSIONS = 48, // a recursion that is still going on at this depth depends on data
    LARGEST_SIZE = 1 << 16,
    BULK_BYTES = 16, // that are copied or filled for the cost of one operation
};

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

double *sketch_home(const Frame *frame, const IrValue *value) {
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

double sketch_recompute(const Frame *frame, const IrValue *value, const IrLoop *loop, int depth) {
    if (depth == 0 || ir_is_constant(value) || value->block->loop != loop)
        return guess(frame, value);
    if (ir_is_op(value, OP_SELECT)) {
        double condition = guess(frame, value->operands[2]);
        return isnan(condition) ? NAN : guess(frame, value->operands[condition == 0]);
    }
    if (!ir_has_flags(value, OP_ARITHMETIC))
        return *sketch_home(frame, value);
    double a = sketch_recompute(frame, value->operands[0], loop, depth - 1);
    double b = sketch_recompute(frame, value->operands[value->operand_count - 1], loop, depth - 1);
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

void sketch_follow(const Frame *frame, const IrBlock *from, uint32_t edge, double chance) {
    const IrBlock *to = from->successors[edge];
    IR_EACH_PHI (phi, to)
        assign(frame, &frame->values[phi->id], phi->operands[from->successor_slots[edge]],
               frame->chances[to->id] == 0);
    frame->chances[to->id] += chance;
}

static bool ends_run(const IrBlock *block) {
    return block->last->previous && ir_is_op(block->last->previous, OP_TRAP);
}

static bool is_a_way_on(const IrBlock *block, uint32_t edge) {
    return sketch_stays(block->loop, block->successors[edge]) && !ends_run(block->successors[edge]);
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
    double holds = chance_of(frame, sketch_test_of(block), is_exit);
    return edge == 0 ? holds : 1 - holds;
}

// Where the way is unknown, a loop is taken to go on, a trap not to happen, and the other ways
// count alike. Only sketch_loop() leaves a loop.
static void branch(const Frame *frame, const IrBlock *block, double chance) {
    unsigned ways = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        ways += is_a_way_on(block, i);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        double share = is_a_way_on(block, i) ? share_of(frame, block, i, ways < 2) : 0;
        if (share != 0)
            sketch_follow(frame, block, i, chance * (isnan(share) ? 1.0 / ways : share));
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
            sketch_scale(work, before, chance);
        } else if (value->kind == IR_OPERATION) {
            work->cost += chance * cost_of(frame, value);
            work->bytes_read += value->op == OP_READ ? chance : 0;
            if (op_is(value->op, OP_STORES | OP_WRITES_GLOBALS))
                assign(frame, sketch_home(frame, value), value->operands[1], chance == 1);
            frame->values[value->id] = sketch_recompute(frame, value, block->loop, 1);
        } else if (value->kind == IR_RETURN && value->operand_count > 0) {
            frame->result = frame->returns++ ? NAN : guess(frame, value->operands[0]);
        }
    }
    branch(frame, block, chance);
}

void sketch_blocks(Frame *frame, const IrLoop *loop) {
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
                                : sketch_loop(frame, block->loop, chance);
        id += block->loop == loop ? 1 : block->loop->block_count;
    }
    frame->sketch->open_loops -= loop != NULL;
}

// Recursion that known values decide is followed. Any other is cut off, and the outermost call then
// counts as a loop of unknown length, or as one trip for each unit of its largest known argument.
static double call(const Frame *caller, const IrValue *site, const IrFunction *function,
                   double chance) {
    Sketch *sketch = caller->sketch;
    Callee *callee = &sketch->callees[function->id];
    Work *work = &sketch->work, start = *work;
    double size = sketch_guess_trips(sketch);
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
    sketch_blocks(&frame, NULL);
    sketch->open_calls--;
    callee->active--;
    if (callee->active == 0 && callee->recurses_on_data) {
        sketch_scale(work, (Work){start.cost, work->bytes_read}, size);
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
