// The table of WASI's functions, and those that concern the process.
#pragma once

#include "compiler/module/environment.h"
#include "vms/runtime/wasi_streams.h"
#include "vms/runtime/wasi_time.h"

#define UNSTABLE "wasi_unstable"

// NULL follows the last.
static const char *argument(const Wasi *wasi, uint32_t index) {
    return index == 0 ? wasi->name : wasi->arguments ? wasi->arguments[index - 1] : NULL;
}

static WasiError args_sizes_get(const WasiCall *call) {
    uint32_t count = 0, size = 0;
    for (const char *text; (text = argument(call->wasi, count)); count++)
        size += strlen(text) + 1;
    WASI_AT(uint32_t, call, call->arguments[0]) = count;
    WASI_AT(uint32_t, call, call->arguments[1]) = size;
    return WASI_SUCCESS;
}

static WasiError args_get(const WasiCall *call) {
    uint32_t pointer = call->arguments[0], address = call->arguments[1];
    const char *text;
    for (uint32_t i = 0; (text = argument(call->wasi, i)); i++) {
        size_t size = strlen(text) + 1;
        memcpy(wasi_array(call, address, size, 1), text, size);
        WASI_AT(uint32_t, call, pointer) = address;
        pointer += sizeof address;
        address += size;
    }
    return WASI_SUCCESS;
}

static WasiError environ_sizes_get(const WasiCall *call) {
    WASI_AT(uint32_t, call, call->arguments[0]) = 0;
    WASI_AT(uint32_t, call, call->arguments[1]) = 0;
    return WASI_SUCCESS;
}

static WasiError proc_exit(const WasiCall *call) {
    call->wasi->exit_status = call->arguments[0];
    call->guest->trap(call->guest, call->wasi->exit_status ? TRAP_EXIT : TRAP_NONE);
    __builtin_unreachable();
}

// SplitMix64.
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static WasiError random_get(const WasiCall *call) {
    Wasi *wasi = call->wasi;
    uint32_t size = call->arguments[1];
    uint8_t *bytes = wasi_array(call, call->arguments[0], size, 1);
    if (wasi->system.random)
        return wasi->system.random(bytes, size) ? WASI_SUCCESS : WASI_EIO;
    for (uint64_t done = 0; done < size; done += sizeof(uint64_t))
        memcpy(bytes + done, &(uint64_t){next_random(&wasi->random)},
               wasi_min(size - done, sizeof(uint64_t)));
    return WASI_SUCCESS;
}

struct WasiFunction {
    const char *name, *type;
    unsigned descriptor; // which argument must be an open one, from 1; or 0
    WasiError answer;    // of a function that has no handler
    WasiHandler *handler;
};

// A stream answers as a pipe does, and no descriptor is a folder or a socket.
static const WasiFunction wasi_functions[] = {
    {"args_get", "ii:i", .handler = args_get},
    {"args_sizes_get", "ii:i", .handler = args_sizes_get},
    {"clock_res_get", "ii:i", .handler = wasi_clock_res_get},
    {"clock_time_get", "iIi:i", .handler = wasi_clock_time_get},
    {"environ_get", "ii:i", .answer = WASI_SUCCESS},
    {"environ_sizes_get", "ii:i", .handler = environ_sizes_get},
    {"fd_advise", "iIIi:i", 1, .answer = WASI_ESPIPE},
    {"fd_allocate", "iII:i", 1, .answer = WASI_ESPIPE},
    {"fd_close", "i:i", 1, .handler = wasi_fd_close},
    {"fd_datasync", "i:i", 1, .answer = WASI_EINVAL},
    {"fd_fdstat_get", "ii:i", 1, .handler = wasi_fd_fdstat_get},
    {"fd_fdstat_set_flags", "ii:i", 1, .handler = wasi_fd_fdstat_set_flags},
    {"fd_fdstat_set_rights", "iII:i", 1, .answer = WASI_ENOTSUP},
    {"fd_filestat_get", "ii:i", 1, .handler = wasi_fd_filestat_get},
    {"fd_filestat_set_size", "iI:i", 1, .answer = WASI_EINVAL},
    {"fd_filestat_set_times", "iIIi:i", 1, .answer = WASI_ENOTSUP},
    {"fd_pread", "iiiIi:i", 1, .answer = WASI_ESPIPE},
    {"fd_prestat_dir_name", "iii:i", 1, .answer = WASI_EBADF},
    {"fd_prestat_get", "ii:i", 1, .answer = WASI_EBADF},
    {"fd_pwrite", "iiiIi:i", 1, .answer = WASI_ESPIPE},
    {"fd_read", "iiii:i", 1, .handler = wasi_fd_read},
    {"fd_readdir", "iiiIi:i", 1, .answer = WASI_ENOTDIR},
    {"fd_renumber", "ii:i", 1, .handler = wasi_fd_renumber},
    {"fd_seek", "iIii:i", 1, .answer = WASI_ESPIPE},
    {"fd_sync", "i:i", 1, .answer = WASI_EINVAL},
    {"fd_tell", "ii:i", 1, .answer = WASI_ESPIPE},
    {"fd_write", "iiii:i", 1, .handler = wasi_fd_write},
    {"path_create_directory", "iii:i", 1, .answer = WASI_ENOTDIR},
    {"path_filestat_get", "iiiii:i", 1, .answer = WASI_ENOTDIR},
    {"path_filestat_set_times", "iiiiIIi:i", 1, .answer = WASI_ENOTDIR},
    {"path_link", "iiiiiii:i", 1, .answer = WASI_ENOTDIR},
    {"path_open", "iiiiiIIii:i", 1, .answer = WASI_ENOTDIR},
    {"path_readlink", "iiiiii:i", 1, .answer = WASI_ENOTDIR},
    {"path_remove_directory", "iii:i", 1, .answer = WASI_ENOTDIR},
    {"path_rename", "iiiiii:i", 1, .answer = WASI_ENOTDIR},
    {"path_symlink", "iiiii:i", 3, .answer = WASI_ENOTDIR},
    {"path_unlink_file", "iii:i", 1, .answer = WASI_ENOTDIR},
    {"poll_oneoff", "iiii:i", .handler = wasi_poll_oneoff},
    {"proc_exit", "i:", .handler = proc_exit},
    {"proc_raise", "i:i", .answer = WASI_ENOSYS},
    {"random_get", "ii:i", .handler = random_get},
    {"sched_yield", ":i", .answer = WASI_SUCCESS},
    {"sock_accept", "iii:i", 1, .answer = WASI_ENOTSOCK},
    {"sock_recv", "iiiiii:i", 1, .answer = WASI_ENOTSOCK},
    {"sock_send", "iiiii:i", 1, .answer = WASI_ENOTSOCK},
    {"sock_shutdown", "ii:i", 1, .answer = WASI_ENOTSOCK},
    {0},
};

// Sightglass's programs mark with these the part that its own runner times.
static const WasiFunction bench_functions[] = {
    {"start", ":", .answer = WASI_SUCCESS},
    {"end", ":", .answer = WASI_SUCCESS},
    {0},
};

// The function of the import's name, whatever its type; or NULL.
static const WasiFunction *wasi_find(const Import *import) {
    bool is_wasi = strcmp(import->module, "wasi_snapshot_preview1") == 0 ||
                   strcmp(import->module, UNSTABLE) == 0;
    if (!is_wasi && strcmp(import->module, "bench") != 0)
        return NULL;
    const WasiFunction *function = is_wasi ? wasi_functions : bench_functions;
    while (function->name && strcmp(function->name, import->name) != 0)
        function++;
    return function->name ? function : NULL;
}

// Takes the arguments from the guest's globals. A pointer that is out of bounds traps.
static Value wasi_call(Wasi *wasi, Guest *guest, const WasiFunction *function,
                       const Import *import) {
    if (function->descriptor && wasi_stream(wasi, guest->globals[function->descriptor - 1]) < 0)
        return WASI_EBADF;
    WasiCall call = {wasi, guest, guest->globals, strcmp(import->module, UNSTABLE) == 0};
    return function->handler ? function->handler(&call) : function->answer;
}
