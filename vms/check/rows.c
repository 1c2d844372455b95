// A trial is the row between a few core instructions, which make its outcome visible in the frame:
//
//     [ending 2]   main: load the accumulator; ROW; ending 1   [ending 2]
//
// A transfer leads to ending 2, on whichever side it can. An ending stores the accumulator, leaves
// its own number in a register or on the stack, and returns.
#include "vms/check/rows.h"

#include "compiler/back/bytecode.h"
#include "compiler/back/compose.h"
#include "compiler/back/naive.h"
#include "compiler/back/relax.h"
#include "compiler/back/select.h"
#include "compiler/isa/encoding.h"
#include "compiler/support/error.h"
#include "compiler/support/limits.h"
#include "vms/check/reference.h"
#include "vms/runtime/sandbox.h"

#include <string.h>

enum {
    CODE_BYTES = 1 << 15,
    MEMORY_BYTES = 1 << 12,
    PLACES = 300,
    HEADROOM = 2 * PLACES,
    STREAM_BYTES = 16
};

typedef struct {
    uint32_t frames[LIMIT_FRAME_SLOTS + 2 * HEADROOM];
    uint8_t memory[MEMORY_BYTES], output[STREAM_BYTES];
} Outcome;

typedef struct {
    const Target *target;
    VmEntry *vm;
    GRand *random;
    uint8_t code[CODE_BYTES];
    uint32_t address, entry;
    uint32_t slots;
    uint32_t coroutine; // its slot holds an address, which differs from run to run
    Outcome expected;
    Guest *guest;
} Trial;

static const uint8_t input[STREAM_BYTES] = {7, 200, 0, 65};

static uint32_t below(Trial *trial, uint64_t limit) {
    return (uint32_t)(g_rand_int(trial->random) % limit);
}

// Mostly addresses that exist, so that an access seldom traps, and often the edges.
static uint32_t random_value(Trial *trial) {
    static const uint32_t edges[] = {0, 1, 31, 32, MEMORY_BYTES - 2, 0x80000000, UINT32_MAX};
    unsigned kind = below(trial, 8);
    return kind == 0   ? g_rand_int(trial->random)
           : kind == 1 ? edges[below(trial, G_N_ELEMENTS(edges))]
                       : below(trial, kind < 4 ? 4 : MEMORY_BYTES / 8);
}

static void put(Trial *trial, const Instruction *instruction) {
    instruction_encode(trial->target->isa, instruction,
                       trial->code + (size_t)trial->address * isa_unit_bytes(trial->target->isa));
    trial->address += instruction->row->units;
}

static void put_all(Trial *trial, const Sequence *sequence) {
    for (unsigned i = 0; i < sequence->count; i++)
        put(trial, &sequence->items[i]);
}

static void put_core(Trial *trial, Instruction naive, int32_t reach) {
    Composer composer;
    if (select_exact(trial->target, composer_single(&composer, &naive, PLACE_NONE),
                     (Setting){.reach = reach}, &naive))
        put(trial, &naive);
}

static void put_header(Trial *trial, uint32_t slots) {
    FunctionHeader header = {slots, 0, 0};
    trial->address += header_units(trial->target->isa);
    memcpy(trial->code + (size_t)trial->address * isa_unit_bytes(trial->target->isa) -
               sizeof header,
           &header, sizeof header);
}

static void put_ending(Trial *trial, uint32_t number) {
    Sequence literal = {.count = 0};
    if (trial->target->isa->has_accumulator)
        put_core(trial, naive_move(3, operand_place(PLACE_ACCUMULATOR)), 0);
    literal_build(trial->target, number, number, &literal);
    put_all(trial, &literal);
    put_core(trial, naive_return(NULL), 0);
}

static uint32_t random_operand(Trial *trial, const Field *field) {
    uint64_t range = field->popped ? UINT32_MAX : (uint64_t)1 << field->bits;
    if (field_is_immediate(field)) {
        uint32_t value = random_value(trial);
        return field_holds(field, value) ? value
                                         : (uint32_t)field->bias + below(trial, range) -
                                               (field_is_signed(field) ? range / 2 : 0);
    }
    return field_value_of(field, (uint32_t)field->bias + below(trial, MIN(range, PLACES)),
                          trial->slots);
}

// Puts the row with a distance of 0, and gives it, for its distance to be set once that is known.
static Instruction put_row(Trial *trial, const Row *row) {
    Instruction instruction = {.row = row, .depth = trial->slots};
    for (unsigned i = 0; i < row->field_count; i++)
        instruction.operands[i] =
            field_is_distance(&row->fields[i]) ? 0 : random_operand(trial, &row->fields[i]);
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
    if (effect->target != EFFECT_NO_FIELD)
        instruction->operands[effect->target] =
            field_holds(&row->fields[effect->target], distance) ? distance : 0;
    if (row->popped) {
        uint32_t value = field_value_of(
            row->popped, instruction->operands[row->popped - row->fields], trial->slots);
        trial->expected.frames[trial->slots] = row->popped->kind == FIELD_BACK ? -value : value;
    }
    trial->address = end - row->units;
    put(trial, instruction);
    trial->address = address;
}

static uint32_t put_target(Trial *trial) {
    put_header(trial, 0);
    uint32_t address = trial->address;
    put_ending(trial, 2);
    return address;
}

static void build(Trial *trial, const Row *row) {
    const Effect *effect = &row->effect;
    FieldKind way =
        effect->target == EFFECT_NO_FIELD ? FIELD_AHEAD : row->fields[effect->target].kind;
    bool leads_back = way == FIELD_BACK || (way == FIELD_RELATIVE && below(trial, 2));
    trial->address = 0;
    trial->coroutine = PLACE_NONE;
    uint32_t there = leads_back ? put_target(trial) : 0;
    put_header(trial, trial->slots + (row->popped != NULL));
    trial->entry = trial->address;
    if (trial->target->isa->has_accumulator)
        put_core(trial, naive_move(PLACE_ACCUMULATOR, operand_place(0)), 0);
    Instruction instruction = put_row(trial, row);
    uint32_t end = trial->address;
    if (effect->control == CONTROL_MARK)
        put_core(trial, naive_swap(trial->coroutine), 0);
    put_ending(trial, 1);
    finish_row(trial, &instruction, end, leads_back ? there : put_target(trial));
}

static void run_vm(void *context, Guest *guest) {
    Trial *trial = context;
    trial->guest = guest;
    memcpy(guest->stack, trial->expected.frames, (trial->slots + HEADROOM) * sizeof(uint32_t));
    trial->vm(guest, trial->code + (size_t)trial->entry * isa_unit_bytes(trial->target->isa), NULL);
}

static bool agrees(Trial *trial, Sandbox *sandbox) {
    Outcome *expected = &trial->expected;
    sandbox_reset(sandbox, expected->memory, MEMORY_BYTES);
    Trap trap = sandbox_run(sandbox, run_vm, trial);
    Guest guest = {.input = input,
                   .input_end = input + STREAM_BYTES,
                   .output = expected->output,
                   .memory = expected->memory,
                   .memory_size = MEMORY_BYTES};
    Trap expected_trap =
        reference_run(trial->target->isa, trial->code, trial->entry, expected->frames, &guest);

    uint32_t *frames = (uint32_t *)trial->guest->stack;
    if (trial->coroutine != PLACE_NONE)
        expected->frames[trial->coroutine] = frames[trial->coroutine];
    size_t written;
    const uint8_t *output = sandbox_output(sandbox, &written);
    return trap == expected_trap && written == (size_t)(guest.output - expected->output) &&
           memcmp(output, expected->output, written) == 0 &&
           (trap ||
            (memcmp(trial->guest->memory, expected->memory, MEMORY_BYTES) == 0 &&
             memcmp(frames, expected->frames, (trial->slots + HEADROOM) * sizeof(uint32_t)) == 0));
}

static bool check_row(Trial *trial, const Row *row, Sandbox *sandbox, GError **error) {
    trial->slots = 2 * PLACES;
    for (unsigned i = 0; i < row->field_count; i++)
        if (!field_is_immediate(&row->fields[i]) && row->fields[i].bias > 0)
            trial->slots = MAX(trial->slots,
                               (uint32_t)MIN(row->fields[i].bias + PLACES, LIMIT_FRAME_SLOTS - 1));
    for (unsigned attempt = 0; attempt < ROW_TRIALS; attempt++) {
        for (uint32_t i = 0; i < trial->slots + HEADROOM; i++)
            trial->expected.frames[i] = random_value(trial);
        build(trial, row);
        if (!agrees(trial, sandbox))
            return FAIL(error, "the handler of %s does not do what its effect says: %s", row->name,
                        row->effect_text);
    }
    return true;
}

bool rows_check(const Target *target, VmEntry *vm, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, sizeof input);
    g_autoptr(Sandbox) sandbox =
        sandbox_new(&(SandboxOptions){MEMORY_BYTES, false, bytes, STREAM_BYTES}, error);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Trial *trial = g_new0(Trial, 1);
    trial->target = target;
    trial->vm = vm;
    trial->random = random;
    for (unsigned i = 0; i < MEMORY_BYTES; i++)
        trial->expected.memory[i] = (uint8_t)random_value(trial);
    // A swap is tried after each mark, since it needs one.
    for (unsigned i = 0; sandbox && i < target->isa->row_count; i++)
        if (target->isa->rows[i]->effect.control != CONTROL_SWAP &&
            !check_row(trial, target->isa->rows[i], sandbox, error))
            return false;
    return sandbox != NULL;
}
