// Whatever the verifier accepts runs safely: it stays on instructions, and touches no guard page.
#include "compiler/isa/encoding.h"
#include "tests/libfuzzer/harness.h"

#include <string.h>

enum { STEP_LIMIT = 2000, MEMORY_SIZE = 256 };

typedef struct {
    VmProbe probe; // first, so that its callback can find the rest
    VmEntry *vm;
    const Bytecode *bytecode;
    Guest *guest;
    uint32_t steps[STEP_LIMIT];
} Run;

static void stop(VmProbe *probe) {
    Guest *guest = ((Run *)probe)->guest;
    guest->trap(guest, TRAP_OUTPUT_LIMIT);
}

static void start(void *context, Guest *guest) {
    Run *run = context;
    run->guest = guest;
    run->vm(guest, bytecode_start(run->bytecode), &run->probe);
}

static Sandbox *shared_sandbox(void) {
    static Sandbox *sandbox;
    if (!sandbox) {
        g_autoptr(GBytes) input = g_bytes_new_static("input", strlen("input"));
        SandboxOptions options = {
            .memory_size = MEMORY_SIZE, .input = input, .output_limit = STEP_LIMIT};
        sandbox = sandbox_new(&options, NULL);
    }
    sandbox_reset(sandbox, NULL);
    return sandbox;
}

static void run_steps(const Engine *engine, const Bytecode *bytecode) {
    Run run = {.vm = interpreter_probe(engine, NULL), .bytecode = bytecode};
    g_assert(run.vm);
    run.probe = (VmProbe){run.steps, run.steps + STEP_LIMIT, stop};
    sandbox_run(shared_sandbox(), start, &run);
    unsigned unit = isa_unit_bytes(bytecode->isa);
    for (const uint32_t *step = run.steps; step < run.probe.next; step++) {
        uint32_t offset = *step - (uint32_t)(uintptr_t)bytecode->bytes;
        g_assert(offset % unit == 0 && bytecode_find(bytecode, offset / unit) != UINT32_MAX);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < IMAGE_ENTRIES || size < IMAGE_ENTRIES + 2U * data[IMAGE_FUNCTIONS])
        return -1;
    const Engine *engine = harness_engine(data[IMAGE_ENGINE]);
    g_autoptr(Bytecode) bytecode = g_new0(Bytecode, 1);
    bytecode->isa = engine_isa(engine);
    bytecode->main = data[IMAGE_MAIN];
    bytecode->function_count = data[IMAGE_FUNCTIONS];
    bytecode->functions = g_new0(BytecodeFunction, bytecode->function_count);
    const uint8_t *next = data + IMAGE_ENTRIES;
    for (uint32_t i = 0; i < bytecode->function_count; i++, next += 2)
        bytecode->functions[i] =
            (BytecodeFunction){.name = g_strdup("f"), .entry = next[0] | next[1] << 8};
    bytecode->size = data + size - next;
    bytecode->bytes = memcpy(g_malloc0(bytecode->size + CODE_PADDING), next, bytecode->size);

    if (bytecode_verify(bytecode, NULL)) {
        harness_disassemble(bytecode);
        run_steps(engine, bytecode);
    }
    return 0;
}
