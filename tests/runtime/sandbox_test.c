#define GUEST_GUARD 1
#include "vms/runtime/host_stack.h"
#include "vms/runtime/operate.h"
#include "vms/runtime/sandbox.h"
#include "vms/runtime/stream.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static Sandbox *kept(uint64_t memory_size, const char *input, uint64_t output_limit) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, strlen(input));
    Sandbox *sandbox = sandbox_new(&(SandboxOptions){.memory_size = memory_size,
                                                     .guard = true,
                                                     .input = bytes,
                                                     .output_limit = output_limit},
                                   NULL);
    cr_assert_not_null(sandbox);
    sandbox_reset(sandbox, NULL);
    return sandbox;
}

static Sandbox *streaming(uint64_t memory_size) {
    Sandbox *sandbox =
        sandbox_new(&(SandboxOptions){.memory_size = memory_size, .guard = true}, NULL);
    cr_assert_not_null(sandbox);
    sandbox_reset(sandbox, NULL);
    return sandbox;
}

static void expect_output(const Sandbox *sandbox, const char *expected) {
    size_t size;
    const uint8_t *output = sandbox_output(sandbox, &size);
    cr_assert_eq(size, strlen(expected));
    cr_assert_arr_eq(output, expected, size);
}

static void load_byte(void *address, Guest *guest) {
    guest_operate(guest, OP_I32_LOAD8_U, *(uint32_t *)address, 0, 0);
}

static void store_word(void *address, Guest *guest) {
    guest_operate(guest, OP_I32_STORE, *(uint32_t *)address, 1, 0);
}

static void echo(G_GNUC_UNUSED void *context, Guest *guest) {
    for (uint32_t byte; (byte = guest_read(guest)) != GUEST_END_OF_INPUT;)
        guest_write(guest, byte);
}

Test(sandbox, guard_pages_trap_at_the_exact_byte) {
    const uint64_t sizes[] = {4, 5, 4095, 4096, 4097, 1000003, SANDBOX_LARGEST_MEMORY - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(Sandbox) sandbox = streaming(sizes[i]);
        uint32_t end = sizes[i];
        cr_expect_eq(sandbox_run(sandbox, load_byte, &(uint32_t){end - 1}), TRAP_NONE);
        cr_expect_eq(sandbox_run(sandbox, load_byte, &end), TRAP_MEMORY);
        cr_expect_eq(sandbox_run(sandbox, store_word, &(uint32_t){end - 4}), TRAP_NONE);
        cr_expect_eq(sandbox_run(sandbox, store_word, &(uint32_t){end - 3}), TRAP_MEMORY);
        cr_expect_eq(sandbox_run(sandbox, store_word, &(uint32_t){UINT32_MAX}), TRAP_MEMORY);
    }
}

Test(sandbox, the_smallest_and_largest_memories) {
    g_autoptr(Sandbox) empty = streaming(0);
    cr_expect_eq(sandbox_run(empty, load_byte, &(uint32_t){0}), TRAP_MEMORY);
    g_autoptr(Sandbox) whole = streaming(SANDBOX_LARGEST_MEMORY);
    cr_expect_eq(sandbox_run(whole, load_byte, &(uint32_t){UINT32_MAX}), TRAP_NONE);
    cr_expect_eq(sandbox_run(whole, store_word, &(uint32_t){UINT32_MAX - 2}), TRAP_MEMORY);
    cr_expect_null(sandbox_new(&(SandboxOptions){.memory_size = SANDBOX_LARGEST_MEMORY + 1}, NULL));
}

static void touch_past_the_frames(G_GNUC_UNUSED void *context, Guest *guest) {
    *(volatile uint8_t *)guest->stack_end = 1;
}

Test(sandbox, a_fault_elsewhere_still_crashes, .signal = SIGSEGV) {
    (void)signal(SIGSEGV, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    g_autoptr(Sandbox) sandbox = kept(16, "", 0);
    sandbox_run(sandbox, touch_past_the_frames, NULL);
}

#ifndef HOST_STACK_SANITIZED
Test(sandbox, says_when_guard_pages_cannot_be_reserved) {
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){2U << 30, 2U << 30}), 0);
    g_autoptr(GError) error = NULL;
    cr_assert_null(sandbox_new(&(SandboxOptions){.memory_size = 16, .guard = true}, &error));
    cr_expect(strstr(error->message, "address space for guard pages"), "%s", error->message);
    cr_expect(g_str_has_prefix(error->message, "cannot reserve 8.0"), "%s", error->message);
    g_autoptr(Sandbox) checked = sandbox_new(&(SandboxOptions){.memory_size = 16}, NULL);
    cr_expect_not_null(checked);
}
#endif

// NOLINTNEXTLINE(misc-no-recursion)
static void descend(Guest *guest, uint64_t levels) {
    host_stack_check(guest);
    volatile uint8_t frame[200];
    frame[levels % sizeof frame] = 0;
    if (levels > 0)
        descend(guest, levels - 1);
    frame[0] = 1;
}

static void recurse(void *levels, Guest *guest) {
    guest_write(guest, '!');
    descend(guest, *(uint64_t *)levels);
}

Test(sandbox, deep_recursion_fits_and_endless_recursion_traps) {
    g_autoptr(Sandbox) sandbox = kept(16, "", 16);
    cr_expect_eq(sandbox_run(sandbox, recurse, &(uint64_t){UINT64_MAX}), TRAP_STACK);
    cr_expect_eq(sandbox_run(sandbox, recurse, &(uint64_t){100000}), TRAP_NONE);
    expect_output(sandbox, "!!");
}

Test(sandbox, output_stops_at_its_limit) {
    g_autoptr(Sandbox) exact = kept(16, "abc", 3);
    cr_expect_eq(sandbox_run(exact, echo, NULL), TRAP_NONE);
    g_autoptr(Sandbox) tight = kept(16, "abc", 2);
    cr_expect_eq(sandbox_run(tight, echo, NULL), TRAP_OUTPUT_LIMIT);
    expect_output(tight, "ab");
}

static void show_and_scribble(G_GNUC_UNUSED void *context, Guest *guest) {
    guest_write(guest, guest_read(guest));
    guest_write(guest, guest->memory[0]++);
    guest_write(guest, '0' + guest->memory[9]++);
}

Test(sandbox, reset_restores_memory_input_and_output) {
    g_autoptr(Sandbox) sandbox = kept(10, "xy", 16);
    for (int i = 0; i < 2; i++) {
        sandbox_reset(sandbox, &(Module){.image = (uint8_t[]){'A'}, .image_size = 1});
        cr_expect_eq(sandbox_run(sandbox, show_and_scribble, NULL), TRAP_NONE);
        expect_output(sandbox, "xA0");
    }
}

Test(sandbox, answers_before_it_waits_for_input, .timeout = 20) {
    int input[2];
    int output[2];
    cr_assert(pipe2(input, O_NONBLOCK) == 0 && pipe(output) == 0);
    g_autoptr(Sandbox) sandbox = streaming(16);
    pid_t child = fork();
    if (child == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        close(input[1]);
        _exit(sandbox_run(sandbox, echo, NULL));
    }
    for (const char *next = "abc"; *next; next++) {
        char answer;
        cr_assert(write(input[1], next, 1) == 1 && read(output[0], &answer, 1) == 1);
        cr_expect_eq(answer, *next);
    }
    close(input[1]);
    int status;
    waitpid(child, &status, 0);
    cr_expect_eq(status, 0);
}

static void babble(G_GNUC_UNUSED void *context, Guest *guest) {
    for (;;)
        guest_write(guest, 'y');
}

Test(sandbox, a_closed_pipe_ends_the_guest) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    (void)signal(SIGPIPE, SIG_IGN);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[0]);
    g_autoptr(Sandbox) sandbox = streaming(16);
    cr_expect_eq(sandbox_run(sandbox, babble, NULL), TRAP_OUTPUT_FAILED);
    cr_expect_eq(stream_error(), EPIPE);
}

Test(sandbox, unreadable_input_is_not_taken_for_its_end) {
    int folder = open(".", O_RDONLY);
    cr_assert_geq(folder, 0);
    dup2(folder, STDIN_FILENO);
    g_autoptr(Sandbox) sandbox = streaming(16);
    cr_expect_eq(sandbox_run(sandbox, echo, NULL), TRAP_INPUT_FAILED);
    cr_expect_eq(stream_error(), EISDIR);
}
