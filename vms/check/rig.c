#include "vms/check/rig.h"

#include "compiler/ops/host.h"

#include <math.h>
#include <string.h>

static const uint8_t input[RIG_STREAM_BYTES] = {7, 200, 0, 65};

// The table lies after the host's arguments.
enum { SIGNATURES = 2 };
static const uint32_t signatures[RIG_CALLABLES] = {0, 0, 1, 0};
static const Value table[] = {1, 2, 3, 1, 3, 2, 0};

uint32_t rig_below(Rig *rig, uint64_t limit) {
    return (uint32_t)(g_rand_int(rig->random) % limit);
}

#define PICK(rig, array) (array)[rig_below(rig, G_N_ELEMENTS(array))]

// Mostly addresses that exist, so that an access seldom traps, and often the edges.
static uint32_t random_i32(Rig *rig) {
    static const uint32_t edges[] = {0, 1, 31, 32, RIG_MEMORY_BYTES - 2, 0x80000000, UINT32_MAX};
    unsigned kind = rig_below(rig, 8);
    return kind == 0   ? g_rand_int(rig->random)
           : kind == 1 ? PICK(rig, edges)
                       : rig_below(rig, kind < 4 ? 4 : RIG_MEMORY_BYTES / 8);
}

static uint64_t random_bits(Rig *rig) {
    uint64_t high = g_rand_int(rig->random);
    return high << 32 | g_rand_int(rig->random);
}

static uint64_t random_i64(Rig *rig) {
    static const uint64_t edges[] = {63, 64, (uint64_t)1 << 32, INT64_MAX, INT64_MIN, UINT64_MAX};
    unsigned kind = rig_below(rig, 4);
    return kind == 0 ? random_i32(rig) : kind == 1 ? PICK(rig, edges) : random_bits(rig);
}

// Quarters are often equal, and lie half way between whole numbers. The powers of two are where
// conversions start to trap.
static Value random_float(Rig *rig, ValueType type) {
    static const double edges[] = {0, 1, 0x1p31, 0x1p32, 0x1p63, 0x1p64, INFINITY, NAN};
    unsigned kind = rig_below(rig, 8);
    if (kind == 0)
        return random_bits(rig) & type_mask(type);
    double number = kind < 4   ? PICK(rig, edges)
                    : kind < 6 ? rig_below(rig, 12) / 4.0
                               : g_rand_double_range(rig->random, 0, 0x1p32);
    number = rig_below(rig, 2) ? number : -number;
    return type == TYPE_F32 ? VALUE_FROM_F32((float)number) : VALUE_FROM_F64(number);
}

static Value random_of(Rig *rig, ValueType type) {
    return type_is_float(type) ? random_float(rig, type)
           : type == TYPE_I64  ? random_i64(rig)
                               : random_i32(rig);
}

Value rig_value(Rig *rig) {
    static const ValueType others[] = {TYPE_I64, TYPE_F32, TYPE_F64};
    return random_of(rig, rig_below(rig, 4) ? TYPE_I32 : PICK(rig, others));
}

Value rig_operand(Rig *rig, Op op, unsigned operand) {
    if (op == OP_TABLE_FIND)
        return rig_below(rig, operand == 0 ? G_N_ELEMENTS(table) + 1 : SIGNATURES);
    if (op == OP_TRAP || (op == OP_SELECT && operand == 2))
        return rig_below(rig, 2) ? rig_below(rig, TRAP_COUNT) : 0;
    return random_of(rig, op_table[op].operands[operand]);
}

Rig *rig_new(bool guard, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, sizeof input);
    Sandbox *sandbox = sandbox_new(&(SandboxOptions){.memory_size = RIG_MEMORY_BYTES,
                                                     .guard = guard,
                                                     .input = bytes,
                                                     .output_limit = RIG_STREAM_BYTES},
                                   error);
    if (!sandbox)
        return NULL;
    Rig *rig = g_new0(Rig, 1);
    rig->sandbox = sandbox;
    rig->random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < RIG_MEMORY_BYTES; i++)
        rig->start[i] = (uint8_t)random_i32(rig);
    for (unsigned i = 0; i < RIG_GLOBALS; i++)
        rig->first_globals[i] = rig_value(rig);
    memcpy(rig->first_globals + HOST_ARGUMENTS, table, sizeof table);
    rig->module = (Module){.image = rig->start,
                           .image_size = RIG_MEMORY_BYTES,
                           .environment = {.globals = rig->first_globals,
                                           .global_count = RIG_GLOBALS,
                                           .table_start = HOST_ARGUMENTS,
                                           .table_size = G_N_ELEMENTS(table),
                                           .signatures = signatures,
                                           .callable_count = RIG_CALLABLES}};
    return rig;
}

void rig_free(Rig *rig) {
    sandbox_free(rig->sandbox);
    g_rand_free(rig->random);
    g_free(rig);
}

// A handler only has to make these two calls rightly. So both guests get stand-ins, which leave a
// mark of their argument in a global and in their result.
static Value call_host(Guest *guest, uint32_t call) {
    return guest->globals[0] = guest->globals[0] * 3 + call + ((Value)1 << 40);
}

static Value grow(Guest *guest, uint32_t pages) {
    return guest->globals[1] = (uint32_t)(guest->globals[1] * 5 + pages + 1);
}

Guest *rig_reset(Rig *rig) {
    memcpy(rig->memory, rig->start, RIG_MEMORY_BYTES);
    memcpy(rig->globals, rig->first_globals, sizeof rig->globals);
    rig->reference = (ReferenceGuest){.guest = {.input = input,
                                                .input_end = input + sizeof input,
                                                .output = rig->output,
                                                .memory = rig->memory,
                                                .memory_size = RIG_MEMORY_BYTES,
                                                .globals = rig->globals,
                                                .global_count = RIG_GLOBALS,
                                                .table = rig->globals + HOST_ARGUMENTS,
                                                .table_size = G_N_ELEMENTS(table),
                                                .signatures = signatures,
                                                .entries = rig->entries,
                                                .callable_count = RIG_CALLABLES,
                                                .grow = grow,
                                                .host = call_host}};
    return &rig->reference.guest;
}

typedef struct {
    VmEntry *vm;
    const uint8_t *entry;
} Launch;

static void launch_vm(void *context, Guest *guest) {
    const Launch *launch = context;
    launch->vm(guest, launch->entry, NULL);
}

bool rig_agrees(Rig *rig, VmEntry *vm, const uint8_t *entry, const Value *slots, size_t count,
                Trap expected_trap) {
    sandbox_reset(rig->sandbox, &rig->module);
    Guest *guest = sandbox_guest(rig->sandbox);
    const Guest *reference = &rig->reference.guest;
    guest->entries = reference->entries;
    guest->grow = reference->grow;
    guest->host = reference->host;
    memcpy(guest->stack, slots, count * sizeof *slots);
    Trap trap = sandbox_run(rig->sandbox, launch_vm, &(Launch){vm, entry});
    size_t written;
    const uint8_t *output = sandbox_output(rig->sandbox, &written);
    return rig->reference.is_undecided ||
           (trap == expected_trap && written == (size_t)(reference->output - rig->output) &&
            memcmp(output, rig->output, written) == 0 &&
            (trap || (guest->input == reference->input &&
                      memcmp(guest->memory, rig->memory, RIG_MEMORY_BYTES) == 0 &&
                      memcmp(guest->globals, rig->globals, sizeof rig->globals) == 0)));
}

const Value *rig_slots(const Rig *rig) {
    return (const Value *)sandbox_guest(rig->sandbox)->stack;
}

static bool are_nans(Value a, Value b) {
    return (a | b) <= UINT32_MAX ? isnan(VALUE_AS_F32(a)) && isnan(VALUE_AS_F32(b))
                                 : isnan(VALUE_AS_F64(a)) && isnan(VALUE_AS_F64(b));
}

bool rig_slots_agree(const Rig *rig, const Value *expected, size_t count) {
    const Value *slots = rig_slots(rig);
    for (size_t i = 0; i < count && !rig->reference.is_undecided; i++)
        if (slots[i] != expected[i] &&
            !(rig->reference.made_nan && are_nans(slots[i], expected[i])))
            return false;
    return true;
}
