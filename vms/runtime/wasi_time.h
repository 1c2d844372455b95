// WASI's clocks, and waiting. Made-up time passes only when a program reads a clock or sleeps.
#pragma once

#include "vms/runtime/wasi_call.h"

#define SECOND_NS ((uint64_t)1000000000)
#define MADE_UP_STEP_NS (SECOND_NS / 1000)
#define MADE_UP_START_NS (1577836800 * SECOND_NS) // the first moment of 2020

enum { EVENT_CLOCK, EVENT_READ, EVENT_WRITE };
enum { TIMEOUT_IS_ABSOLUTE = 1 };

typedef struct {
    uint64_t user_data;
    uint8_t type;
    _Alignas(8) uint32_t subject; // a clock or a descriptor
    _Alignas(8) uint64_t timeout, precision;
    uint16_t flags;
} Subscription;

typedef struct {
    uint64_t user_data;
    uint16_t error;
    uint8_t type, unused[21];
} Event;

_Static_assert(sizeof(Subscription) == 48 && sizeof(Event) == 32, "WASI's layouts");

static bool counts_work(uint32_t clock) {
    return clock != WASI_WALL_CLOCK && clock != WASI_STEADY_CLOCK;
}

static uint64_t now(const Wasi *wasi, uint32_t clock) {
    if (wasi->system.now)
        return wasi->system.now(clock);
    return wasi->worked_ns + (counts_work(clock) ? 0 : wasi->slept_ns) +
           (clock == WASI_WALL_CLOCK ? MADE_UP_START_NS : 0);
}

static WasiError wasi_clock_res_get(const WasiCall *call) {
    uint32_t clock = call->arguments[0];
    if (clock >= WASI_CLOCKS)
        return WASI_EINVAL;
    WASI_AT(uint64_t, call, call->arguments[1]) =
        call->wasi->system.now ? call->wasi->system.resolution(clock) : MADE_UP_STEP_NS;
    return WASI_SUCCESS;
}

static WasiError wasi_clock_time_get(const WasiCall *call) {
    uint32_t clock = call->arguments[0];
    if (clock >= WASI_CLOCKS)
        return WASI_EINVAL;
    call->wasi->worked_ns += MADE_UP_STEP_NS;
    WASI_AT(uint64_t, call, call->arguments[2]) = now(call->wasi, clock);
    return WASI_SUCCESS;
}

static void pass_time(const WasiCall *call, uint64_t nanoseconds) {
    call->wasi->slept_ns += nanoseconds;
    if (!call->wasi->system.now || nanoseconds == 0)
        return;
    call->guest->flush(call->guest);
    call->wasi->system.sleep(nanoseconds);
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
        return wanted->subject < WASI_CLOCKS && !counts_work(wanted->subject) ? WASI_SUCCESS
                                                                              : WASI_EINVAL;
    if (wanted->type > EVENT_WRITE)
        return WASI_EINVAL;
    int stream = wasi_stream(wasi, wanted->subject);
    return stream >= 0 && (stream == WASI_INPUT) == (wanted->type == EVENT_READ) ? WASI_SUCCESS
                                                                                 : WASI_EBADF;
}

// How long after `start`, which is by clock, its event is due. A stream is always ready.
static uint64_t time_until(const Wasi *wasi, const Subscription *wanted, const uint64_t *start) {
    if (wanted->type != EVENT_CLOCK || check_subscription(wasi, wanted) != WASI_SUCCESS)
        return 0;
    uint64_t passed = wanted->flags & TIMEOUT_IS_ABSOLUTE ? start[wanted->subject] : 0;
    return wanted->timeout - wasi_min(passed, wanted->timeout);
}

static WasiError wasi_poll_oneoff(const WasiCall *call) {
    const Wasi *wasi = call->wasi;
    uint32_t count = call->arguments[2], due = 0;
    const uint8_t *all = wasi_array(call, call->arguments[0], count, subscription_size(call));
    uint8_t *events = wasi_array(call, call->arguments[1], count, sizeof(Event));
    if (count == 0)
        return WASI_EINVAL;
    uint64_t start[WASI_CLOCKS], wait = UINT64_MAX;
    for (uint32_t clock = 0; clock < WASI_CLOCKS; clock++)
        start[clock] = now(wasi, clock);
    for (size_t i = 0; i < count; i++) {
        Subscription wanted = subscription_at(call, all, i);
        wait = wasi_min(wait, time_until(wasi, &wanted, start));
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
