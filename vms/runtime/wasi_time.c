// WASI's clocks, and waiting. Made-up time passes only when a program reads a clock or sleeps.
#include "vms/runtime/wasi_call.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#define SECOND_NS ((uint64_t)1000000000)
#define MADE_UP_STEP_NS (SECOND_NS / 1000)
#define MADE_UP_START_NS (1577836800 * SECOND_NS) // the first moment of 2020

// In the order of WASI's numbers for them.
static const clockid_t clocks[] = {CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID,
                                   CLOCK_THREAD_CPUTIME_ID};

enum { EVENT_CLOCK, EVENT_READ, EVENT_WRITE };
enum { TIMEOUT_IS_ABSOLUTE = 1 };

typedef struct {
    uint64_t user_data;
    uint8_t type;
    _Alignas(8) uint32_t subject; // a clock or a descriptor
    uint64_t timeout, precision;
    uint16_t flags;
} Subscription;

typedef struct {
    uint64_t user_data;
    uint16_t error;
    uint8_t type, unused[21];
} Event;

_Static_assert(sizeof(Subscription) == 48 && sizeof(Event) == 32, "WASI's layouts");

static bool counts_work(uint32_t clock) {
    return clocks[clock] != CLOCK_REALTIME && clocks[clock] != CLOCK_MONOTONIC;
}

static uint64_t ask_host(int (*ask)(clockid_t, struct timespec *), uint32_t clock) {
    struct timespec time = {0};
    ask(clocks[clock], &time);
    return time.tv_sec * SECOND_NS + time.tv_nsec;
}

static uint64_t now(const Wasi *wasi, uint32_t clock) {
    if (!wasi->is_repeatable)
        return ask_host(clock_gettime, clock);
    return wasi->worked_ns + (counts_work(clock) ? 0 : wasi->slept_ns) +
           (clocks[clock] == CLOCK_REALTIME ? MADE_UP_START_NS : 0);
}

WasiError wasi_clock_res_get(const WasiCall *call) {
    uint32_t clock = call->arguments[0];
    if (clock >= G_N_ELEMENTS(clocks))
        return WASI_EINVAL;
    WASI_AT(uint64_t, call, call->arguments[1]) =
        call->wasi->is_repeatable ? MADE_UP_STEP_NS : ask_host(clock_getres, clock);
    return WASI_SUCCESS;
}

WasiError wasi_clock_time_get(const WasiCall *call) {
    uint32_t clock = call->arguments[0];
    if (clock >= G_N_ELEMENTS(clocks))
        return WASI_EINVAL;
    call->wasi->worked_ns += MADE_UP_STEP_NS;
    WASI_AT(uint64_t, call, call->arguments[2]) = now(call->wasi, clock);
    return WASI_SUCCESS;
}

static void pass_time(const WasiCall *call, uint64_t nanoseconds) {
    call->wasi->slept_ns += nanoseconds;
    if (call->wasi->is_repeatable || nanoseconds == 0)
        return;
    call->guest->flush(call->guest);
    struct timespec rest = {(time_t)(nanoseconds / SECOND_NS), (long)(nanoseconds % SECOND_NS)};
    TEMP_FAILURE_RETRY(nanosleep(&rest, &rest));
}

// In the older version, eight more bytes come before a clock's number.
static size_t subscription_size(const WasiCall *call) {
    return sizeof(Subscription) + (call->is_unstable ? sizeof(uint64_t) : 0);
}

static Subscription subscription_at(const WasiCall *call, const uint8_t *all, size_t index) {
    const uint8_t *bytes = all + index * subscription_size(call);
    Subscription found = UNALIGNED(Subscription, const, bytes);
    size_t head = offsetof(Subscription, subject);
    if (call->is_unstable && found.type == EVENT_CLOCK)
        memcpy((uint8_t *)&found + head, bytes + head + sizeof(uint64_t), sizeof found - head);
    return found;
}

static WasiError check_subscription(const Wasi *wasi, const Subscription *wanted) {
    if (wanted->type == EVENT_CLOCK)
        return wanted->subject < G_N_ELEMENTS(clocks) && !counts_work(wanted->subject)
                   ? WASI_SUCCESS
                   : WASI_EINVAL;
    if (wanted->type > EVENT_WRITE)
        return WASI_EINVAL;
    int stream = wasi_stream(wasi, wanted->subject);
    return stream >= 0 && (stream == STDIN_FILENO) == (wanted->type == EVENT_READ) ? WASI_SUCCESS
                                                                                   : WASI_EBADF;
}

// How long after `start`, which is by clock, its event is due. A stream is always ready.
static uint64_t time_until(const Wasi *wasi, const Subscription *wanted, const uint64_t *start) {
    if (wanted->type != EVENT_CLOCK || check_subscription(wasi, wanted) != WASI_SUCCESS)
        return 0;
    uint64_t passed = wanted->flags & TIMEOUT_IS_ABSOLUTE ? start[wanted->subject] : 0;
    return wanted->timeout - MIN(passed, wanted->timeout);
}

WasiError wasi_poll_oneoff(const WasiCall *call) {
    const Wasi *wasi = call->wasi;
    uint32_t count = call->arguments[2], due = 0;
    const uint8_t *all = wasi_array(call, call->arguments[0], count, subscription_size(call));
    uint8_t *events = wasi_array(call, call->arguments[1], count, sizeof(Event));
    if (count == 0)
        return WASI_EINVAL;
    uint64_t start[G_N_ELEMENTS(clocks)], wait = UINT64_MAX;
    for (uint32_t clock = 0; clock < G_N_ELEMENTS(clocks); clock++)
        start[clock] = now(wasi, clock);
    for (size_t i = 0; i < count; i++) {
        Subscription wanted = subscription_at(call, all, i);
        wait = MIN(wait, time_until(wasi, &wanted, start));
    }
    pass_time(call, wait);
    for (size_t i = 0; i < count; i++) {
        Subscription wanted = subscription_at(call, all, i);
        if (time_until(wasi, &wanted, start) <= wait)
            UNALIGNED(Event, , events + due++ * sizeof(Event)) =
                (Event){wanted.user_data, check_subscription(wasi, &wanted), wanted.type, {0}};
    }
    WASI_AT(uint32_t, call, call->arguments[3]) = due;
    return WASI_SUCCESS;
}
