// WASI's three descriptors. The first two are the guest's own streams, as read() and write() have
// them. Each function is called only if its first argument is an open descriptor.
#pragma once

#include "vms/runtime/wasi_call.h"

enum {
    RIGHT_READ = 1 << 1,
    RIGHT_WRITE = 1 << 6,
    RIGHT_FILESTAT_GET = 1 << 21,
    RIGHT_POLL = 1 << 27,
};

enum { FDSTAT_SIZE = 24, FDSTAT_RIGHTS = 8, FILESTAT_SIZE = 64, UNSTABLE_FILESTAT_SIZE = 56 };

typedef struct {
    uint32_t address, size;
} Buffer;

static int stream_of(const WasiCall *call) {
    return wasi_stream(call->wasi, call->arguments[0]);
}

static WasiError wasi_fd_close(const WasiCall *call) {
    call->wasi->closed |= 1 << VALUE_AS_I32(call->arguments[0]);
    return WASI_SUCCESS;
}

static WasiError wasi_fd_renumber(const WasiCall *call) {
    uint32_t from = call->arguments[0], to = call->arguments[1];
    if (wasi_stream(call->wasi, to) < 0)
        return WASI_EBADF;
    call->wasi->streams[to] = stream_of(call);
    return from == to ? WASI_SUCCESS : wasi_fd_close(call);
}

// WASI has no type for a pipe, so both of these give 0, which is "unknown".
static WasiError wasi_fd_fdstat_get(const WasiCall *call) {
    uint8_t *status = memset(wasi_array(call, call->arguments[1], 1, FDSTAT_SIZE), 0, FDSTAT_SIZE);
    UNALIGNED(uint64_t, , status + FDSTAT_RIGHTS) =
        (stream_of(call) == WASI_INPUT ? RIGHT_READ : RIGHT_WRITE) | RIGHT_FILESTAT_GET |
        RIGHT_POLL;
    return WASI_SUCCESS;
}

static WasiError wasi_fd_filestat_get(const WasiCall *call) {
    size_t size = call->is_unstable ? UNSTABLE_FILESTAT_SIZE : FILESTAT_SIZE;
    memset(wasi_array(call, call->arguments[1], 1, size), 0, size);
    return WASI_SUCCESS;
}

static WasiError wasi_fd_fdstat_set_flags(const WasiCall *call) {
    return VALUE_AS_I32(call->arguments[1]) ? WASI_ENOTSUP : WASI_SUCCESS;
}

// Moves up to `size` bytes and gives how many, or -1. `total` have moved earlier in the same call.
typedef int64_t Transfer(const WasiCall *call, uint8_t *bytes, uint32_t size, uint32_t total);

// It waits only while it has nothing to give.
static int64_t read_input(const WasiCall *call, uint8_t *bytes, uint32_t size, uint32_t total) {
    Guest *guest = call->guest;
    uint32_t count = 0;
    if (total == 0 && guest->input == guest->input_end) {
        Value first = guest->refill(guest);
        if (first == GUEST_END_OF_INPUT)
            return 0;
        bytes[count++] = (uint8_t)first;
    }
    size_t ready = wasi_min(size - count, (size_t)(guest->input_end - guest->input));
    if (ready > 0) {
        memcpy(bytes + count, guest->input, ready);
        guest->input += ready;
    }
    return (int64_t)(count + ready);
}

static int64_t write_output(const WasiCall *call, uint8_t *bytes, uint32_t size,
                            VALUE_UNUSED uint32_t total) {
    Guest *guest = call->guest;
    for (size_t done = 0, count = 0; done < size; done += count) {
        if (guest->output == guest->output_end)
            guest->flush(guest);
        count = wasi_min(size - done, (size_t)(guest->output_end - guest->output));
        memcpy(guest->output, bytes + done, count);
        __atomic_signal_fence(__ATOMIC_RELEASE); // a handler may send all up to the pointer
        guest->output += count;
    }
    return size;
}

static int64_t write_error(const WasiCall *call, uint8_t *bytes, uint32_t size,
                           VALUE_UNUSED uint32_t total) {
    Wasi *wasi = call->wasi;
    if (wasi->system.write_error)
        return wasi->system.write_error(call->guest, bytes, size) ? (int64_t)size : -1;
    size_t added = wasi_min(size, sizeof wasi->errors);
    size_t kept = wasi_min(wasi->error_size, sizeof wasi->errors - added);
    memmove(wasi->errors, wasi->errors + wasi->error_size - kept, kept);
    memcpy(wasi->errors + kept, bytes + size - added, added);
    wasi->error_size = kept + added;
    return size;
}

// Goes through the call's list of buffers, until one is not used in full.
static WasiError transfer_all(const WasiCall *call, Transfer *transfer) {
    uint32_t count = call->arguments[2], total = 0;
    const uint8_t *buffers = wasi_array(call, call->arguments[1], count, sizeof(Buffer));
    uint8_t *result = wasi_array(call, call->arguments[3], 1, sizeof total);
    for (size_t i = 0; i < count; i++) {
        Buffer buffer = UNALIGNED(Buffer, const, buffers + i * sizeof(Buffer));
        uint8_t *bytes = wasi_array(call, buffer.address, buffer.size, 1);
        uint32_t size = wasi_min(buffer.size, UINT32_MAX - total);
        int64_t moved = size > 0 ? transfer(call, bytes, size, total) : 0;
        if (moved < 0)
            return WASI_EIO;
        total += moved;
        if (moved < buffer.size)
            break;
    }
    UNALIGNED(uint32_t, , result) = total;
    return WASI_SUCCESS;
}

static WasiError wasi_fd_read(const WasiCall *call) {
    return stream_of(call) == WASI_INPUT ? transfer_all(call, read_input) : WASI_EBADF;
}

static WasiError wasi_fd_write(const WasiCall *call) {
    int stream = stream_of(call);
    return stream == WASI_INPUT
               ? WASI_EBADF
               : transfer_all(call, stream == WASI_OUTPUT ? write_output : write_error);
}
