#include "vms/runtime/host.h"

#include "vms/runtime/host_calls.h"
#include "vms/runtime/stream.h"
#include "vms/runtime/trap_name.h"

#include <errno.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { SHOWN_ERROR_LINES = 3 };

static uint64_t ask_clock(int (*ask)(clockid_t, struct timespec *), unsigned clock) {
    static const clockid_t clocks[WASI_CLOCKS] = {
        CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID};
    struct timespec time = {0};
    ask(clocks[clock], &time);
    return time.tv_sec * SECOND_NS + time.tv_nsec;
}

static uint64_t system_now(unsigned clock) {
    return ask_clock(clock_gettime, clock);
}

static uint64_t system_resolution(unsigned clock) {
    return ask_clock(clock_getres, clock);
}

static void system_sleep(uint64_t nanoseconds) {
    struct timespec rest = {(time_t)(nanoseconds / SECOND_NS), (long)(nanoseconds % SECOND_NS)};
    TEMP_FAILURE_RETRY(nanosleep(&rest, &rest));
}

static bool system_random(uint8_t *bytes, size_t size) {
    for (ssize_t count; size > 0; bytes += count, size -= count)
        if ((count = TEMP_FAILURE_RETRY(getrandom(bytes, size, 0))) < 0)
            return false;
    return true;
}

void host_reset(Host *host, const Module *module, const char *name, bool is_repeatable) {
    static const WasiSystem made_up,
        real = {system_now, system_resolution, system_sleep, system_random, stream_write_error};
    const Environment *environment = &module->environment;
    host_link(host, environment,
              g_renew(const WasiFunction *, host->functions, environment->import_count));
    wasi_reset(&host->wasi, name, (const char *const *)module->invocation.arguments,
               is_repeatable ? made_up : real);
}

Value host_call(Host *host, Guest *guest, uint32_t call) {
    return host_answer(host, guest, call);
}

void host_clear(Host *host) {
    g_free((void *)host->functions);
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

bool host_has(const Import *import) {
    return host_find(import) != NULL;
}

char *host_describe_missing(const Import *import) {
    if (host_has(import))
        return NULL;
    GString *text = g_string_new(trap_name(TRAP_IMPORT));
    describe_import(import, text);
    return g_string_free(text, false);
}
