#include "vms/runtime/host.h"

#include "compiler/ops/host.h"
#include "vms/runtime/access.h"

enum { SHOWN_ERROR_LINES = 3 };

void host_reset(Host *host, const Module *module, const char *name, bool is_repeatable) {
    const Environment *environment = host->environment = &module->environment;
    host->functions = g_renew(const WasiFunction *, host->functions, environment->import_count);
    for (uint32_t i = 0; i < environment->import_count; i++) {
        const Import *import = &environment->imports[i];
        const WasiFunction *found = wasi_find(import);
        host->functions[i] = found && g_str_equal(wasi_type(found), import->type) ? found : NULL;
    }
    wasi_reset(&host->wasi, name, (const char *const *)module->invocation.arguments, is_repeatable);
}

void host_clear(Host *host) {
    g_free((void *)host->functions);
}

static void copy_data(const Environment *environment, Guest *guest, Value to, uint32_t from,
                      uint32_t count) {
    uint8_t *destination = guest_span(guest, to, count);
    if ((uint64_t)from + count > environment->passive_size)
        guest->trap(guest, TRAP_MEMORY);
    if (count > 0)
        memcpy(destination, environment->passive_data + from, count);
}

static Value call_import(Host *host, Guest *guest, uint32_t index) {
    bool exists = index < host->environment->import_count;
    const Import *import = exists ? &host->environment->imports[index] : NULL;
    if (!exists || !host->functions[index]) {
        host->missing = import;
        guest->trap(guest, TRAP_IMPORT);
    }
    Watcher *watcher = host->wasi.watcher;
    if (watcher)
        watcher->on_call(watcher, index);
    Value result = wasi_call(&host->wasi, guest, host->functions[index], import);
    if (watcher)
        watcher->on_return(watcher, VALUE_AS_I32(result));
    return result;
}

Value host_call(Host *host, Guest *guest, uint32_t call) {
    Value a = guest->globals[0], b = guest->globals[1], c = guest->globals[2];
    switch (call) {
    case HOST_COPY: return guest_operate(guest, OP_MEMORY_COPY, a, b, c);
    case HOST_FILL: return guest_operate(guest, OP_MEMORY_FILL, a, b, c);
    case HOST_COPY_DATA:
        copy_data(host->environment, guest, a, VALUE_AS_I32(b), VALUE_AS_I32(c));
        return 0;
    default: return call_import(host, guest, call - HOST_FIRST_IMPORT);
    }
}

// The bytes are the guest's, and may be anything.
static void append_visible(GString *text, const char *bytes, size_t size) {
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (character == '\n')
            g_string_append(text, " | ");
        else
            g_string_append_unichar(text, g_unichar_iscntrl(character) ? ' ' : character);
    }
}

static void describe_import(const Import *import, GString *text) {
    g_string_append_printf(text, " %s.%s", import->module, import->name);
    if (wasi_find(import))
        g_string_append(text, ": the host's function of that name has another type");
}

static void describe_errors(const Wasi *wasi, GString *text) {
    const char *end = wasi->errors + wasi->error_size;
    while (end > wasi->errors && g_ascii_isspace(end[-1]))
        end--;
    const char *start = end;
    for (int lines = 0; start > wasi->errors; start--)
        if (start[-1] == '\n' && ++lines == SHOWN_ERROR_LINES)
            break;
    if (start < end) {
        g_string_append(text, "; its standard error ends: ");
        append_visible(text, start, end - start);
    }
}

void host_describe(const Host *host, Trap trap, GString *text) {
    if (trap == TRAP_EXIT)
        g_string_append_printf(text, " %d", (int32_t)host->wasi.exit_status);
    if (trap == TRAP_IMPORT && host->missing)
        describe_import(host->missing, text);
    describe_errors(&host->wasi, text);
}
