#include "vms/check/rig.h"

#include <string.h>

static const uint8_t input[RIG_STREAM_BYTES] = {7, 200, 0, 65};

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
        rig->start[i] = (uint8_t)rig_value(rig);
    return rig;
}

void rig_free(Rig *rig) {
    sandbox_free(rig->sandbox);
    g_rand_free(rig->random);
    g_free(rig);
}

uint32_t rig_below(Rig *rig, uint64_t limit) {
    return (uint32_t)(g_rand_int(rig->random) % limit);
}

// Mostly addresses that exist, so that an access seldom traps, and often the edges.
uint32_t rig_value(Rig *rig) {
    static const uint32_t edges[] = {0, 1, 31, 32, RIG_MEMORY_BYTES - 2, 0x80000000, UINT32_MAX};
    unsigned kind = rig_below(rig, 8);
    return kind == 0   ? g_rand_int(rig->random)
           : kind == 1 ? edges[rig_below(rig, G_N_ELEMENTS(edges))]
                       : rig_below(rig, kind < 4 ? 4 : RIG_MEMORY_BYTES / 8);
}

Guest *rig_reset(Rig *rig) {
    memcpy(rig->memory, rig->start, RIG_MEMORY_BYTES);
    rig->reference = (Guest){.input = input,
                             .input_end = input + sizeof input,
                             .output = rig->output,
                             .memory = rig->memory,
                             .memory_size = RIG_MEMORY_BYTES};
    return &rig->reference;
}

typedef struct {
    Rig *rig;
    VmEntry *vm;
    const uint8_t *entry;
    const Value *slots;
    size_t count;
} Launch;

static void launch_vm(void *context, Guest *guest) {
    const Launch *launch = context;
    launch->rig->guest = guest;
    memcpy(guest->stack, launch->slots, launch->count * sizeof *launch->slots);
    launch->vm(guest, launch->entry, NULL);
}

bool rig_agrees(Rig *rig, VmEntry *vm, const uint8_t *entry, const Value *slots, size_t count,
                Trap expected_trap) {
    Module module = {.image = rig->start, .image_size = RIG_MEMORY_BYTES};
    sandbox_reset(rig->sandbox, &module);
    Trap trap = sandbox_run(rig->sandbox, launch_vm, &(Launch){rig, vm, entry, slots, count});
    size_t written;
    const uint8_t *output = sandbox_output(rig->sandbox, &written);
    return trap == expected_trap && written == (size_t)(rig->reference.output - rig->output) &&
           memcmp(output, rig->output, written) == 0 &&
           (trap || (rig->guest->input == rig->reference.input &&
                     memcmp(rig->guest->memory, rig->memory, RIG_MEMORY_BYTES) == 0));
}
