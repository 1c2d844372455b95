// What the files of WASI share. Numbers and layouts are those of wasi-libc's wasi/api.h.
#pragma once

#include "vms/runtime/access.h"
#include "vms/runtime/wasi.h"

#include <string.h>

typedef enum {
    WASI_SUCCESS = 0,
    WASI_EBADF = 8,
    WASI_EINVAL = 28,
    WASI_EIO = 29,
    WASI_ENOSYS = 52,
    WASI_ENOTDIR = 54,
    WASI_ENOTSOCK = 57,
    WASI_ENOTSUP = 58,
    WASI_ESPIPE = 70,
} WasiError;

typedef struct {
    Wasi *wasi;
    Guest *guest;
    const Value *arguments;
    bool is_unstable; // of the version before the first preview, where two layouts differ
} WasiCall;

static inline uint64_t wasi_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// Where an array lies in the guest's memory. The guest's pointers need not be aligned.
static inline uint8_t *wasi_array(const WasiCall *call, Value address, Value count, size_t size) {
    uint64_t bytes = (uint64_t)VALUE_AS_I32(count) * size;
    uint8_t *array = guest_span(call->guest, address, wasi_min(bytes, UINT32_MAX));
    if (call->wasi->watcher)
        call->wasi->watcher->on_touch(call->wasi->watcher, array, bytes);
    return array;
}

#define WASI_AT(Type, call, address) UNALIGNED(Type, , wasi_array(call, address, 1, sizeof(Type)))

// WASI_INPUT, WASI_OUTPUT or WASI_ERRORS, or -1 for a descriptor that is not open.
static inline int wasi_stream(const Wasi *wasi, Value descriptor) {
    uint32_t number = VALUE_AS_I32(descriptor);
    return number < WASI_STREAMS && !(wasi->closed >> number & 1) ? wasi->streams[number] : -1;
}

typedef WasiError WasiHandler(const WasiCall *call);
