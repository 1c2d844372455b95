// A trial is the row between a few core instructions, which make its outcome visible in the frame:
//
//     [ending 2]   main: load the accumulator; ROW; ending 1   [ending 2]
//
// A transfer leads to ending 2, on whichever side it can. An ending stores the accumulator, leaves
// its own number in a register or on the stack, and returns. A switch's cases lead to either
// ending, and some callables to an ending 0. If the ISA has pools, each function has the same: the
// endings' numbers, then the way to ending 2, and then random bytes.
#include "vms/check/check.h"

#include "compiler/back/compose.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/select.h"
#include "compiler/bytecode/bytecode.h"
#include "compiler/isa/encoding.h"
#include "support/error.h"
#include "support/limits.h"
#include "vms/check/reference.h"
#include "vms/check/rig.h"

#include <string.h>

enum { CODE_BYTES = 1 << 15, PLACES = 300, HEADROOM = 2 * PLACES, MOST_CASES = 4 };

// In pairs of entries, so that a wide constant can be read wherever one starts.
enum { POOL_CALLEE = 3, POOL_PAIRS = 6 };

typedef struct {
    const Target *target;
    VmEntry *vm;
    Rig *rig;
    uint8_t code[CODE_BYTES];
    uint32_t address, entry;
    uint32_t slots;
    uint32_t coroutine; // its slot holds an address, which differs from run to run
    Value frames[LIMIT_FRAME_SLOTS + 2 * HEADROOM], expected[LIMIT_FRAME_SLOTS + 2 * HEADROOM];
} Trial;

static uint8_t *bytes_at(Trial *trial, uint32_t address) {
    return trial->code + (size_t)address * isa_unit_bytes(trial->target->isa);
}

static void put(Trial *trial, const Instruction *instruction) {
    instruction_encode(trial->target->isa, instruction, bytes_at(trial, trial->address));
    trial->address += instruction->row->units;
}

static void put_literal(Trial *trial, uint32_t number) {
    Sequence literal = {.count = 0};
    literal_build(trial->target, number, number, &literal);
    for (Instruction *item = literal.items; item < literal.items + literal.count; item++) {
        for (unsigned i = 0; i < item->row->field_count; i++)
            item->operands[i] *= field_is_pooled(&item->row->fields[i]) ? 2 : 1;
        put(trial, item);
    }
}

static uint8_t *pool_entry(Trial *trial, uint32_t owner, FieldKind kind, unsigned pair) {
    return trial->code + pool_entry_offset(trial->target->isa, owner, kind, 2 * pair);
}

static bool put_core(Trial *trial, Instruction naive, int32_t reach) {
    Composer composer;
    bool has_row = select_exact(trial->target, composer_single(&composer, &naive, PLACE_NONE),
                                (Setting){naive.depth, .reach = reach}, &naive);
    if (has_row)
        put(trial, &naive);
    return has_row;
}

static void put_header(Trial *trial, uint32_t slots) {
    const Isa *isa = trial->target->isa;
    FunctionHeader header = {slots, 0, 0};
    trial->address += preamble_units(isa, 2 * POOL_PAIRS);
    memcpy(bytes_at(trial, trial->address) - sizeof header, &header, sizeof header);
    for (unsigned pair = 0; isa->pool_scope && pair < POOL_PAIRS; pair++) {
        Value value = pair < POOL_CALLEE ? pair : rig_value(trial->rig);
        UNALIGNED(uint32_t, , pool_entry(trial, trial->address, FIELD_POOL32, pair)) = value;
        UNALIGNED(Value, , pool_entry(trial, trial->address, FIELD_POOL64, pair)) = value;
    }
}

// Whatever it returns, the VM and the reference must agree on.
static void put_return(Trial *trial) {
    Instruction with_value = naive_return(&(Operand){0});
    with_value.depth = 1;
    if (!put_core(trial, naive_return(NULL), 0) && !put_core(trial, with_value, 0))
        put_core(trial, naive_return(&(Operand){.value = PLACE_ACCUMULATOR}), 0);
}

static void put_ending(Trial *trial, uint32_t number) {
    if (trial->target->isa->has_accumulator)
        put_core(trial, naive_move(3, operand_place(PLACE_ACCUMULATOR)), 0);
    put_literal(trial, number);
    if (trial->target->builds_in_accumulator)
        put_core(trial, naive_move(2, operand_place(PLACE_ACCUMULATOR)), 0);
    put_return(trial);
}

// One that suits the first operation to take the field, if any does.
static Value random_value(Trial *trial, const Row *row, unsigned field) {
    const EffectNode *nodes = row->effect.nodes;
    for (const EffectNode *user = nodes; user < nodes + row->effect.node_count; user++)
        for (unsigned i = 0; user->kind == NODE_OPERATION && i < op_table[user->op].arity; i++)
            if (nodes[user->operands[i]].kind == NODE_FIELD &&
                nodes[user->operands[i]].value == field)
                return rig_operand(trial->rig, user->op, i);
    return rig_value(trial->rig);
}

// If the field names a place, this also puts a value there.
static uint32_t random_operand(Trial *trial, const Instruction *instruction, unsigned index) {
    const Row *row = instruction->row;
    const Field *field = &row->fields[index];
    uint64_t range = field->popped ? UINT32_MAX : (uint64_t)1 << field->bits;
    if (field == row->selector)
        return row->selection;
    if (field_is_pooled(field))
        return 2 * rig_below(trial->rig, MIN(POOL_PAIRS, (range + 1) / 2));
    Value value = random_value(trial, row, index);
    if (field_is_immediate(field))
        return field_holds(field, (uint32_t)value)
                   ? (uint32_t)value
                   : (uint32_t)field->bias + rig_below(trial->rig, range) -
                         (field_is_signed(field) ? range / 2 : 0);
    uint32_t from = field->anchor ? instruction->operands[field->anchor - 1]
                                  : rig_below(trial->rig, MIN(range, PLACES));
    uint32_t place = field_value_of(field, (uint32_t)field->bias + from, trial->slots);
    if (field->read)
        trial->frames[field->kind == FIELD_ACCUMULATOR ? 0 : place] = value;
    return place;
}

// Puts the row with a distance of 0, and gives it, for its distance to be set once that is known.
static Instruction put_row(Trial *trial, const Row *row) {
    Instruction instruction = {.row = row, .depth = trial->slots};
    for (unsigned i = 0; i < row->field_count; i++)
        instruction.operands[i] =
            field_is_distance(&row->fields[i]) ? 0 : random_operand(trial, &instruction, i);
    if (row->effect.control >= CONTROL_MARK)
        trial->coroutine = instruction.operands[row->effect.frame];
    put(trial, &instruction);
    return instruction;
}

// The popped field is planted in the frame, just above the slots that the row sees.
static void finish_row(Trial *trial, Instruction *instruction, uint32_t end, uint32_t there) {
    const Row *row = instruction->row;
    const Effect *effect = &row->effect;
    uint32_t distance = there - end, address = trial->address;
    const Field *way = effect->target == EFFECT_NO_FIELD ? NULL : &row->fields[effect->target];
    if (way && field_is_pooled(way)) {
        unsigned pair = field_holds_index(way, 2 * POOL_CALLEE) ? POOL_CALLEE : 0;
        UNALIGNED(uint32_t, , pool_entry(trial, trial->entry, way->kind, pair)) =
            there - trial->entry;
        instruction->operands[effect->target] = (Value)2 * pair;
    } else if (way) {
        instruction->operands[effect->target] =
            field_holds(way, distance) ? distance : (uint32_t)way->bias;
    }
    if (row->popped) {
        uint32_t value = field_value_of(
            row->popped, instruction->operands[row->popped - row->fields], trial->slots);
        trial->frames[trial->slots] = row->popped->kind == FIELD_BACK ? -value : value;
    }
    trial->address = end - row->units;
    put(trial, instruction);
    trial->address = address;
}

static void write_cases(Trial *trial, uint32_t end, uint32_t count, uint32_t there) {
    uint32_t table[MOST_CASES + 2] = {count}, onward = isa_table_units(trial->target->isa, count);
    for (uint32_t i = 0; i <= count; i++)
        table[i + 1] = rig_below(trial->rig, 2) ? onward : there - end;
    memcpy(bytes_at(trial, end), table, (count + 2) * sizeof *table);
}

static uint32_t put_target(Trial *trial, uint32_t number) {
    put_header(trial, 0);
    uint32_t address = trial->address;
    put_ending(trial, number);
    return address;
}

// A row that skips leads to an ending 0, and otherwise falls into a jump past that to ending 1.
static void put_skipped(Trial *trial, uint32_t units) {
    uint32_t start = trial->address;
    trial->address += units;
    put_ending(trial, 0);
    uint32_t end = trial->address;
    Instruction jump = naive_jump(0);
    Composer composer;
    select_exact(trial->target, composer_single(&composer, &jump, PLACE_NONE),
                 (Setting){.reach = (int32_t)trial->target->hop}, &jump);
    jump.operands[jump.row->effect.target] = end - start - units;
    trial->address = start;
    put(trial, &jump);
    trial->address = end;
}

static void build(Trial *trial, const Row *row) {
    const Effect *effect = &row->effect;
    FieldKind way =
        effect->target == EFFECT_NO_FIELD ? FIELD_RELATIVE : row->fields[effect->target].kind;
    bool leads_back = way == FIELD_BACK || (way == FIELD_RELATIVE && rig_below(trial->rig, 2));
    trial->address = 0;
    trial->coroutine = PLACE_NONE;
    uint32_t there = leads_back ? put_target(trial, 2) : 0;
    put_header(trial, trial->slots + (row->popped != NULL));
    trial->entry = trial->address;
    if (trial->target->isa->has_accumulator)
        put_core(trial, naive_move(PLACE_ACCUMULATOR, operand_place(0)), 0);
    Instruction instruction = put_row(trial, row);
    uint32_t end = trial->address, cases = rig_below(trial->rig, MOST_CASES + 1);
    if (effect->control == CONTROL_SWITCH)
        trial->address += isa_table_units(trial->target->isa, cases);
    if (effect->control == CONTROL_MARK)
        put_core(trial, naive_swap(trial->coroutine), 0);
    if (effect->target != EFFECT_NO_FIELD && field_is_skip(&row->fields[effect->target]))
        put_skipped(trial, (uint32_t)row->fields[effect->target].bias);
    put_ending(trial, 1);
    there = leads_back ? there : put_target(trial, 2);
    finish_row(trial, &instruction, end, there);
    if (effect->control == CONTROL_SWITCH)
        write_cases(trial, end, cases, there);
    for (unsigned i = 1; effect_calls_table(effect) && i < RIG_CALLABLES; i++)
        trial->rig->entries[i] = bytes_at(trial, i == 1 ? there : put_target(trial, 0));
}

static bool agrees(Trial *trial) {
    const Isa *isa = trial->target->isa;
    size_t count = trial->slots + HEADROOM;
    memcpy(trial->expected, trial->frames, count * sizeof(Value));
    Trap trap =
        reference_run(isa, trial->code, trial->entry, trial->expected, rig_reset(trial->rig));
    if (!rig_agrees(trial->rig, trial->vm, bytes_at(trial, trial->entry), trial->frames, count,
                    trap))
        return false;
    const Value *frames = rig_slots(trial->rig);
    if (trial->coroutine != PLACE_NONE)
        trial->expected[trial->coroutine] = frames[trial->coroutine];
    return trap || rig_slots_agree(trial->rig, trial->expected, count);
}

static bool check_row(Trial *trial, const Row *row, GError **error) {
    trial->slots = 2 * PLACES;
    for (unsigned i = 0; i < row->field_count; i++)
        if (!field_is_immediate(&row->fields[i]) && row->fields[i].bias > 0)
            trial->slots = MAX(trial->slots,
                               (uint32_t)MIN(row->fields[i].bias + PLACES, LIMIT_FRAME_SLOTS - 1));
    for (uint32_t i = 0; i < trial->slots + HEADROOM; i++)
        trial->frames[i] = rig_value(trial->rig);
    for (unsigned attempt = 0; attempt < ROW_TRIALS; attempt++) {
        build(trial, row);
        if (!agrees(trial))
            return FAIL(error, "the handler of %s does not do what its effect says%s%s: %s",
                        row->name, row_selected_op(row) ? " for " : "",
                        row_selected_op(row) ? row_selected_op(row)->full_name : "",
                        row->effect_text);
    }
    return true;
}

// A swap is tried after each mark, since it needs one. A skip needs a jump of its length.
static bool has_trial(const Target *target, const Row *row) {
    const Effect *effect = &row->effect;
    const Field *way = effect->target == EFFECT_NO_FIELD ? NULL : &row->fields[effect->target];
    return effect->control != CONTROL_SWAP &&
           (!way || !field_is_skip(way) || target_hops(target, way));
}

bool rows_check(const Target *target, VmEntry *vm, bool guard, GError **error) {
    g_autoptr(Rig) rig = rig_new(guard, error);
    g_autofree Trial *trial = g_new0(Trial, 1);
    trial->target = target;
    trial->vm = vm;
    trial->rig = rig;
    for (unsigned i = 0; rig && i < target->isa->row_count; i++)
        ROW_EACH_CHOICE (row, target->isa->rows[i])
            if (has_trial(target, row) && !check_row(trial, row, error))
                return false;
    return rig != NULL;
}
