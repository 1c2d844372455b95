#include "vms/runtime/sandbox.h"

#include "support/error.h"
#include "vms/runtime/fiber.h"
#include "vms/runtime/host_stack.h"
#include "vms/runtime/stream.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FRAME_STACK_SIZE = 128 << 20 };

// The reach of the widest access at the last address, with the largest offset.
#define ADDRESS_SPACE (2 * SANDBOX_LARGEST_MEMORY + sizeof(Value))

// Usable pages between inaccessible ones.
typedef struct {
    uint8_t *start, *end;
    uint8_t *mapping;
    size_t mapping_size;
} Region;

struct Sandbox {
    Guest guest; // first, so that its callbacks can find the sandbox
    SandboxOptions options;
    Region memory, frames, host_stack, input, output;
    Fiber fiber;
    void (*body)(void *context, Guest *guest);
    void *context;
    Trap trap;
    bool memory_used;
};

// Maps `size` bytes that end on a page boundary; `reach` bytes from their start are reserved.
static bool region_map(Region *region, uint64_t size, uint64_t reach, const char *purpose,
                       GError **error) {
    uint64_t page = sysconf(_SC_PAGESIZE);
    uint64_t usable = (size + page - 1) / page * page;
    uint64_t total = page + usable + (MAX(reach, size) - size) + page;
    uint8_t *mapping = MAP_FAILED;
    errno = ENOMEM;
    if (size <= SIZE_MAX / 2 && total <= SIZE_MAX / 2)
        mapping = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping != MAP_FAILED) {
        uint8_t *end = mapping + page + usable;
        *region = (Region){end - size, end, mapping, total};
        if (usable == 0 || mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) == 0)
            return true;
    }
    const char *cause = g_strerror(errno);
    g_autofree char *amount = g_format_size_full(MAX(reach, size), G_FORMAT_SIZE_IEC_UNITS);
    return FAIL(error, "cannot reserve %s of address space for %s: %s (see ulimit -v)", amount,
                purpose, cause);
}

__attribute__((no_sanitize_address, noreturn)) static void raise_trap(Guest *guest, Trap trap) {
    Sandbox *sandbox = (Sandbox *)guest;
    sandbox->trap = trap;
    fiber_leave(&sandbox->fiber);
}

static struct sigaction previous_action;

__attribute__((no_sanitize_address)) static void on_fault(int number, siginfo_t *fault,
                                                          G_GNUC_UNUSED void *registers) {
    bool sent_by_process = fault->si_code <= 0;
    Sandbox *sandbox = fiber_current() ? fiber_current()->context : NULL;
    if (sandbox && sandbox->options.guard && !sent_by_process &&
        (uintptr_t)fault->si_addr - (uintptr_t)sandbox->memory.start < ADDRESS_SPACE)
        raise_trap(&sandbox->guest, TRAP_MEMORY);

    // It is not the guest's. The instruction runs again, and faults as if we had never been here.
    sigaction(number, &previous_action, NULL);
    if (sent_by_process)
        (void)raise(number);
}

static void catch_faults(void) {
    struct sigaction replaced;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &replaced);
    if (replaced.sa_sigaction != on_fault)
        previous_action = replaced;
}

static Value kept_refill(G_GNUC_UNUSED Guest *guest) {
    return GUEST_END_OF_INPUT;
}

static void kept_flush(Guest *guest) {
    raise_trap(guest, TRAP_OUTPUT_LIMIT);
}

static bool map_regions(Sandbox *sandbox, GError **error) {
    const SandboxOptions *options = &sandbox->options;
    if (options->memory_size > SANDBOX_LARGEST_MEMORY)
        return FAIL(error, "a guest's memory is at most 4 GiB");
    uint64_t output_size = options->input ? options->output_limit : STREAM_BUFFER_SIZE;
    return region_map(&sandbox->memory, options->memory_size, options->guard ? ADDRESS_SPACE : 0,
                      options->guard ? "guard pages, which `check` does without" : "guest memory",
                      error) &&
           region_map(&sandbox->frames, FRAME_STACK_SIZE, 0, "guest frames", error) &&
           region_map(&sandbox->host_stack, HOST_STACK_SIZE + HOST_STACK_MARGIN, 0, "the stack",
                      error) &&
           region_map(&sandbox->output, output_size, 0, "output", error) &&
           (options->input || region_map(&sandbox->input, STREAM_BUFFER_SIZE, 0, "input", error));
}

Sandbox *sandbox_new(const SandboxOptions *options, GError **error) {
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->options = *options;
    if (options->input)
        g_bytes_ref(options->input);
    if (!map_regions(sandbox, error))
        return NULL;
    if (options->guard)
        catch_faults();
    sandbox->fiber.stack = sandbox->host_stack.start;
    sandbox->fiber.stack_size = sandbox->host_stack.end - sandbox->host_stack.start;
    sandbox->guest = (Guest){
        .output = sandbox->output.start,
        .output_end = sandbox->output.end,
        .memory = sandbox->memory.start,
        .memory_size = options->memory_size,
        .stack = sandbox->frames.start,
        .stack_end = sandbox->frames.end,
        .host_stack_limit = (uintptr_t)sandbox->host_stack.start + HOST_STACK_MARGIN,
        .refill = options->input ? kept_refill : stream_refill,
        .flush = options->input ? kept_flush : stream_flush,
        .trap = raise_trap,
    };
    return g_steal_pointer(&sandbox);
}

void sandbox_free(Sandbox *sandbox) {
    if (!sandbox)
        return;
    const Region regions[] = {sandbox->memory, sandbox->frames, sandbox->host_stack, sandbox->input,
                              sandbox->output};
    for (size_t i = 0; i < G_N_ELEMENTS(regions); i++)
        if (regions[i].mapping)
            munmap(regions[i].mapping, regions[i].mapping_size);
    g_bytes_unref(sandbox->options.input);
    g_free(sandbox);
}

void sandbox_rewind(Sandbox *sandbox) {
    Guest *guest = &sandbox->guest;
    if (sandbox->options.input) {
        size_t size;
        guest->input = g_bytes_get_data(sandbox->options.input, &size);
        guest->input_end = size > 0 ? guest->input + size : guest->input;
    }
    guest->output = sandbox->output.start;
}

void sandbox_reset(Sandbox *sandbox, const uint8_t *image, size_t image_size) {
    Guest *guest = &sandbox->guest;
    g_assert(image_size <= guest->memory_size);
    if (sandbox->options.input)
        memset(guest->memory, 0, guest->memory_size);
    else if (sandbox->memory_used)
        madvise(sandbox->memory.mapping, sandbox->memory.mapping_size, MADV_DONTNEED);
    if (image_size > 0)
        memcpy(guest->memory, image, image_size);
    sandbox->memory_used = true;
    sandbox_rewind(sandbox);
}

static void run_body(void *context) {
    Sandbox *sandbox = context;
    sandbox->body(sandbox->context, &sandbox->guest);
}

Trap sandbox_run(Sandbox *sandbox, void (*body)(void *context, Guest *guest), void *context) {
    sandbox->body = body;
    sandbox->context = context;
    sandbox->trap = TRAP_NONE;
    if (!sandbox->options.input)
        stream_open(&sandbox->guest, sandbox->input.start);
    fiber_run(&sandbox->fiber, run_body, sandbox);
    if (!sandbox->options.input && !stream_close())
        return TRAP_OUTPUT_FAILED;
    return sandbox->trap;
}

const uint8_t *sandbox_output(const Sandbox *sandbox, size_t *size) {
    *size = sandbox->guest.output - sandbox->output.start;
    return sandbox->output.start;
}

const char *trap_name(Trap trap) {
    static const char *const names[] = {
        [TRAP_NONE] = "none",
        [TRAP_DIVISION] = "division by zero",
        [TRAP_MEMORY] = "memory out of bounds",
        [TRAP_STACK] = "stack overflow",
        [TRAP_OVERFLOW] = "integer overflow",
        [TRAP_CONVERSION] = "invalid conversion to integer",
        [TRAP_UNREACHABLE] = "unreachable",
        [TRAP_UNDEFINED_ELEMENT] = "undefined element",
        [TRAP_NULL_ELEMENT] = "uninitialized element",
        [TRAP_SIGNATURE] = "indirect call type mismatch",
        [TRAP_TABLE] = "table out of bounds",
        [TRAP_IMPORT] = "unknown import",
        [TRAP_OUTPUT_LIMIT] = "output limit",
        [TRAP_OUTPUT_FAILED] = "cannot write the output",
        [TRAP_INPUT_FAILED] = "cannot read the input",
    };
    return names[trap];
}
