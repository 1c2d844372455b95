#include "vms/runtime/sandbox.h"

#include "support/error.h"
#include "vms/runtime/fiber.h"
#include "vms/runtime/guest_start.h"
#include "vms/runtime/host.h"
#include "vms/runtime/host_stack.h"
#include "vms/runtime/memory.h"
#include "vms/runtime/stream.h"

#include <signal.h>

static const Module no_module;

struct Sandbox {
    Guest guest; // first, so that its callbacks can find the sandbox
    SandboxOptions options;
    Memory memory;
    Host host;
    Region frames, host_stack, input, output;
    Fiber fiber;
    void (*body)(void *context, Guest *guest);
    void *context;
    Trap trap;
};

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
    if (sandbox && !sent_by_process && memory_is_guarding(&sandbox->memory, fault->si_addr))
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

static Value grow(Guest *guest, uint32_t pages) {
    Memory *memory = &((Sandbox *)guest)->memory;
    Value former_pages = memory_grow(memory, pages);
    guest->memory_size = memory->size;
    return former_pages;
}

static Value call_host(Guest *guest, uint32_t call) {
    return host_call(&((Sandbox *)guest)->host, guest, call);
}

// The memory goes last, since it may take what address space is left.
static bool map_regions(Sandbox *sandbox, GError **error) {
    const SandboxOptions *options = &sandbox->options;
    if (options->memory_size > SANDBOX_LARGEST_MEMORY)
        return FAIL(error, "a guest's memory is at most 4 GiB");
    uint64_t output_size = options->input ? options->output_limit : STREAM_BUFFER_SIZE;
    return region_map(&sandbox->frames, GUEST_STACK_SIZE, 0, "guest frames", error) &&
           region_map(&sandbox->host_stack, HOST_STACK_SIZE + HOST_STACK_MARGIN, 0, "the stack",
                      error) &&
           region_map(&sandbox->output, output_size, 0, "output", error) &&
           (options->input || region_map(&sandbox->input, STREAM_BUFFER_SIZE, 0, "input", error)) &&
           memory_map(&sandbox->memory, options->memory_size, options->least_memory_size,
                      options->guard, error);
}

static void reset_globals(Guest *guest, const Environment *environment) {
    guest_start_globals(guest, environment,
                        g_renew(Value, guest->globals, guest_global_count(environment)));
}

// Where a program lies must not change what a measured run does, so that has a fixed name.
static void reset_host(Sandbox *sandbox, const Module *module) {
    bool is_measured = sandbox->options.input != NULL;
    const char *name =
        is_measured || !module->sources ? "program" : sources_get(module->sources, 0)->name;
    host_reset(&sandbox->host, module, name, is_measured);
}

uint64_t sandbox_default_memory(const Module *module) {
    return module->environment.is_paged ? SANDBOX_LARGEST_MEMORY : SANDBOX_DEFAULT_MEMORY;
}

uint64_t sandbox_least_memory(const Module *module) {
    const Environment *environment = &module->environment;
    return environment->is_paged ? (uint64_t)MAX(environment->initial_pages, 1) * MEMORY_PAGE_SIZE
                                 : 0;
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
        .memory_size = sandbox->memory.size,
        .stack = sandbox->frames.start,
        .stack_end = sandbox->frames.end,
        .host_stack_limit = (uintptr_t)sandbox->host_stack.start + HOST_STACK_MARGIN,
        .refill = options->input ? kept_refill : stream_refill,
        .flush = options->input ? kept_flush : stream_flush,
        .grow = grow,
        .host = call_host,
        .trap = raise_trap,
    };
    reset_globals(&sandbox->guest, &no_module.environment);
    reset_host(sandbox, &no_module);
    return g_steal_pointer(&sandbox);
}

void sandbox_free(Sandbox *sandbox) {
    if (!sandbox)
        return;
    memory_unmap(&sandbox->memory);
    region_unmap(&sandbox->frames);
    region_unmap(&sandbox->host_stack);
    region_unmap(&sandbox->input);
    region_unmap(&sandbox->output);
    host_clear(&sandbox->host);
    g_free(sandbox->guest.globals);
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

void sandbox_reset(Sandbox *sandbox, const Module *module) {
    Guest *guest = &sandbox->guest;
    module = module ? module : &no_module;
    memory_reset(&sandbox->memory, &module->environment,
                 sandbox->options.input && !sandbox->options.is_untimed);
    guest->memory = sandbox->memory.start;
    guest->memory_size = sandbox->memory.size;
    g_assert(module->image_size <= guest->memory_size);
    if (module->image_size > 0)
        memcpy(guest->memory, module->image, module->image_size);
    reset_globals(guest, &module->environment);
    reset_host(sandbox, module);
    sandbox_rewind(sandbox);
}

Guest *sandbox_guest(Sandbox *sandbox) {
    return &sandbox->guest;
}

void sandbox_watch(Sandbox *sandbox, Watcher *watcher) {
    sandbox->host.wasi.watcher = watcher;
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

uint32_t sandbox_exit_status(const Sandbox *sandbox) {
    return sandbox->host.wasi.exit_status;
}

char *sandbox_describe(const Sandbox *sandbox, Trap trap) {
    GString *text = g_string_new(trap_name(trap));
    host_describe(&sandbox->host, trap, text);
    return g_string_free(text, false);
}
