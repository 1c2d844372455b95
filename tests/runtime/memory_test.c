#define GUEST_GUARD 1
#include "compiler/ops/host.h"
#include "vms/runtime/host_stack.h"
#include "vms/runtime/operate.h"
#include "vms/runtime/sandbox.h"

#include <criterion/criterion.h>
#include <sys/resource.h>

#define PAGES(count) ((uint64_t)(count) * MEMORY_PAGE_SIZE)

static Module paged(uint32_t initial, uint32_t most) {
    return (Module){
        .environment = {.is_paged = true, .initial_pages = initial, .most_pages = most}};
}

static Sandbox *open_for(const Module *module, uint64_t memory_size, bool guard) {
    g_autoptr(GBytes) input = g_bytes_new(NULL, 0);
    Sandbox *sandbox = sandbox_new(
        &(SandboxOptions){.memory_size = memory_size, .guard = guard, .input = input}, NULL);
    cr_assert_not_null(sandbox);
    sandbox_reset(sandbox, module);
    return sandbox;
}

static Value grow(Sandbox *sandbox, uint32_t pages) {
    return guest_operate(sandbox_guest(sandbox), OP_MEMORY_GROW, pages, 0, 0);
}

static void store(void *address, Guest *guest) {
    guest_operate(guest, OP_I32_STORE8, *(Value *)address, 1, ((Value *)address)[1]);
}

static Trap store_at(Sandbox *sandbox, Value address, Value offset) {
    return sandbox_run(sandbox, store, (Value[]){address, offset});
}

Test(memory, grows_to_the_least_of_three_limits) {
    const struct {
        uint32_t most_pages;
        uint64_t memory_size;
        uint32_t reached;
    } cases[] = {{3, PAGES(9), 3}, {9, PAGES(4) + 5000, 4}, {65536, PAGES(65536), 65535}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        Module module = paged(1, cases[i / 2].most_pages);
        uint32_t reached = cases[i / 2].reached;
        g_autoptr(Sandbox) sandbox = open_for(&module, cases[i / 2].memory_size, i % 2);
        const uint8_t *start = sandbox_guest(sandbox)->memory;
        cr_expect_eq(grow(sandbox, reached), UINT32_MAX);
        cr_expect_eq(grow(sandbox, UINT32_MAX), UINT32_MAX);
        cr_expect_eq(grow(sandbox, reached - 1), 1);
        cr_expect_eq(grow(sandbox, 1), UINT32_MAX);
        cr_expect_eq(grow(sandbox, 0), reached);
        cr_expect_eq(sandbox_guest(sandbox)->memory_size, PAGES(reached));
        cr_expect_eq(sandbox_guest(sandbox)->memory, start);
        cr_expect_eq(store_at(sandbox, PAGES(reached) - 1, 0), TRAP_NONE);
    }
}

Test(memory, guard_pages_follow_growth_and_resets) {
    Module module = paged(1, 8);
    g_autoptr(Sandbox) sandbox = open_for(&module, PAGES(8) + 3, true);
    for (int round = 0; round < 2; round++) {
        cr_expect_eq(store_at(sandbox, PAGES(1) - 1, 0), TRAP_NONE);
        cr_expect_eq(store_at(sandbox, PAGES(1), 0), TRAP_MEMORY);
        cr_expect_eq(grow(sandbox, 2), 1);
        cr_expect_eq(sandbox_guest(sandbox)->memory[PAGES(3) - 1], 0);
        cr_expect_eq(store_at(sandbox, PAGES(3) - 1, 0), TRAP_NONE);
        cr_expect_eq(store_at(sandbox, PAGES(3) - 1, 1), TRAP_MEMORY);
        cr_expect_eq(store_at(sandbox, UINT32_MAX, UINT32_MAX), TRAP_MEMORY);
        sandbox_reset(sandbox, &module);
    }
}

static struct rusage usage(void) {
    struct rusage now;
    getrusage(RUSAGE_SELF, &now);
    return now;
}

Test(memory, a_reset_keeps_the_pages_that_were_used_and_touches_no_others) {
    enum { GROWN = 32768, STRIDE = 16, KIB_IN_A_GIB = 1 << 20 };
    Module module = paged(0, GROWN);
    g_autoptr(Sandbox) sandbox = open_for(&module, SANDBOX_LARGEST_MEMORY, false);
    long faults = 0;
    for (int round = 0; round < 2; round++) {
        cr_assert_eq(grow(sandbox, GROWN), 0);
        faults = usage().ru_minflt;
        uint8_t *memory = sandbox_guest(sandbox)->memory, seen = 0;
        for (uint32_t page = 0; page < GROWN / 8; page += STRIDE)
            seen |= memory[PAGES(page)]++;
        faults = usage().ru_minflt - faults;
        cr_expect_eq(seen, 0);
        sandbox_reset(sandbox, &module);
    }
    cr_expect_lt(faults, GROWN / 8 / STRIDE / 4);
    cr_expect_lt(usage().ru_maxrss, KIB_IN_A_GIB);
}

#ifndef HOST_STACK_SANITIZED
Test(memory, settles_for_less_address_space_only_if_it_may) {
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1U << 30, 1U << 30}), 0);
    SandboxOptions options = {.memory_size = SANDBOX_LARGEST_MEMORY};
    cr_expect_null(sandbox_new(&options, NULL));
    options.least_memory_size = PAGES(2);
    g_autoptr(Sandbox) sandbox = sandbox_new(&options, NULL);
    cr_assert_not_null(sandbox);
    Module module = paged(2, 65536);
    sandbox_reset(sandbox, &module);
    cr_expect_eq(grow(sandbox, 30000), UINT32_MAX);
    cr_expect_eq(grow(sandbox, 1000), 2);
}
#endif

Test(memory, globals_last_until_a_reset) {
    Value globals[HOST_ARGUMENTS + 2] = {[HOST_ARGUMENTS] = 7, 1};
    Module module = {.environment = {.globals = globals,
                                     .global_count = G_N_ELEMENTS(globals),
                                     .table_start = HOST_ARGUMENTS + 1,
                                     .table_size = 1,
                                     .signatures = (uint32_t[]){0, 5},
                                     .callable_count = 2}};
    g_autoptr(Sandbox) sandbox = open_for(NULL, 16, false);
    Guest *guest = sandbox_guest(sandbox);
    cr_expect_eq(guest->global_count, HOST_ARGUMENTS);
    for (int round = 0; round < 2; round++) {
        sandbox_reset(sandbox, &module);
        cr_expect_eq(guest->globals[HOST_ARGUMENTS]++, 7);
        cr_expect_eq(store_at(sandbox, 0, 0), TRAP_NONE);
        cr_expect_eq(guest->globals[HOST_ARGUMENTS], 8);
        cr_expect_eq(guest_find_callable(guest, 0, 5), 1);
    }
}

static void call_host(void *call, Guest *guest) {
    memcpy(guest->globals, (Value *)call + 1, 3 * sizeof(Value));
    guest->host(guest, *(Value *)call);
}

Test(memory, the_host_copies_and_fills_all_or_nothing) {
    Module module = {.environment = {.passive_data = (const uint8_t *)"abcd", .passive_size = 4}};
    g_autoptr(Sandbox) sandbox = open_for(&module, 8, false);
    Value good[][4] = {{HOST_FILL, 0, '-', 8},
                       {HOST_COPY_DATA, 1, 1, 3},
                       {HOST_COPY, 2, 1, 3},
                       {HOST_COPY_DATA, 8, 4, 0}};
    Value bad[][4] = {{HOST_FILL, 1, 'x', 8},    {HOST_COPY, 0, 1, 8},
                      {HOST_COPY, 1, 0, 8},      {HOST_COPY_DATA, 0, 1, 4},
                      {HOST_COPY_DATA, 6, 0, 4}, {HOST_COPY_DATA, 0, UINT32_MAX, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        cr_expect_eq(sandbox_run(sandbox, call_host, good[i]), TRAP_NONE);
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        cr_expect_eq(sandbox_run(sandbox, call_host, bad[i]), TRAP_MEMORY);
    cr_expect_arr_eq(sandbox_guest(sandbox)->memory, "-bbcd---", 8);
}
