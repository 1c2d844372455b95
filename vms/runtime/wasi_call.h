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

// Where an array lies in the guest's memory. The guest's pointers need not be aligned.
static inline uint8_t *wasi_array(const WasiCall *call, Value address, Value count, size_t size) {
    uint64_t bytes = (uint64_t)VALUE_AS_I32(count) * size;
    uint8_t *array = guest_span(call->guest, address, MIN(bytes, UINT32_MAX));
    if (call->wasi->watcher)
        call->wasi->watcher->on_touch(call->wasi->watcher, array, bytes);
    return array;
}

#define WASI_AT(Type, call, address) UNALIGNED(Type, , wasi_array(call, address, 1, sizeof(Type)))

// STDIN_FILENO, STDOUT_FILENO or STDERR_FILENO, or -1 for a descriptor that is not open.
int wasi_stream(const Wasi *wasi, Value descriptor);

typedef WasiError WasiHandler(const WasiCall *call);

// Those of wasi_streams.c are called only if their first argument is an open descriptor.
WasiHandler wasi_fd_close, wasi_fd_fdstat_get, wasi_fd_fdstat_set_flags, wasi_fd_filestat_get,
    wasi_fd_read, wasi_fd_renumber, wasi_fd_write;
WasiHandler wasi_clock_res_get, wasi_clock_time_get, wasi_poll_oneoff;
