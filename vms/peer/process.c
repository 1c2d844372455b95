#include "vms/peer/process.h"

#include "vms/peer/stage.h"
#include "vms/runtime/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Starting and resetting get this many seconds on top of the time-out.
#define GRACE_SECONDS 10
// The peer's clock may be coarser than ours, or run a little faster.
#define CLOCK_TOLERANCE 1.01
#define CLOCK_SLACK_NS 1e6

enum { STACK_SIZE = 1 << 30, QUOTED_BYTES = 300 };

struct PeerProcess {
    Scratch *scratch;
    GPid id; // 0 once it has been waited for
    int output;
    int messages; // a file in memory, so that the peer never waits for it to be read
    clockid_t clock;
    double timeout;
    uint64_t launch_ns;
    Report report;
    char *padding; // where that is read to
};

// Some peers nest a C call for each of the guest's.
static void prepare_child(G_GNUC_UNUSED void *unused) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = MIN(limit.rlim_max, (rlim_t)STACK_SIZE);
    setrlimit(RLIMIT_STACK, &limit);
    (void)signal(SIGPIPE, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

uint64_t peer_process_cpu_nanoseconds(const PeerProcess *process) {
    struct timespec used = {0};
    clock_gettime(process->clock, &used);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

// If it has ended already, the signal does not change its status.
static int stop(PeerProcess *process) {
    int status = 0;
    kill(process->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
    process->id = 0;
    return status;
}

// As one line that is safe on a terminal.
static char *quote(const char *bytes, size_t size) {
    char *text = g_utf8_make_valid(bytes, (gssize)MIN(size, QUOTED_BYTES));
    for (char *at = text; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    return g_strstrip(text);
}

// It has closed its output, or written something other than a report there, as some do to tell of
// a trap. It gets a moment to end by itself.
static bool explain_end(PeerProcess *process, const void *written, size_t size, GError **error) {
    enum { PATIENCE_MS = 2000, STEP_MS = 10 };
    g_autoptr(GString) said = g_string_new_len(written, (gssize)size);
    siginfo_t end = {0};
    for (int waited = 0; waited < PATIENCE_MS && !end.si_pid; waited += STEP_MS) {
        g_usleep((gulong)STEP_MS * 1000);
        waitid(P_PID, process->id, &end, WEXITED | WNOHANG | WNOWAIT);
    }
    int status = stop(process);
    char more[QUOTED_BYTES];
    bool has_more = size > 0 && poll(&(struct pollfd){process->output, POLLIN, 0}, 1, 0) > 0;
    ssize_t count = has_more ? read(process->output, more, sizeof more) : 0;
    g_string_append_len(said, more, MAX(count, 0));
    count = pread(process->messages, more, sizeof more, 0);
    g_string_append_len(said, more, MAX(count, 0));
    g_autofree char *text = quote(said->str, said->len);
    g_autofree char *how = !end.si_pid ? g_strdup("wrote something other than a report")
                           : WIFSIGNALED(status)
                               ? g_strdup_printf("died: %s", g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("ended with exit status %d", WEXITSTATUS(status));
    return FAIL(error, "crash: the peer %s%s%s", how, *text ? ": " : "", text);
}

// As for our engines, the limit is on processor time. A peer that uses none has hung.
static bool await_output(PeerProcess *process, double seconds, GError **error) {
    uint64_t start = peer_process_cpu_nanoseconds(process);
    for (uint64_t used = 0, before = UINT64_MAX; used != before && (double)used < seconds * 1e9;) {
        int milliseconds = (int)(seconds * 1e3 - (double)used / 1e6) + 1;
        struct pollfd output = {process->output, POLLIN, 0};
        if (TEMP_FAILURE_RETRY(poll(&output, 1, MAX(milliseconds, 1000))) > 0)
            return true;
        before = used;
        used = peer_process_cpu_nanoseconds(process) - start;
    }
    return FAIL(error, "time-out: the peer did not answer in %g s", seconds);
}

static bool receive(PeerProcess *process, void *bytes, size_t size, double seconds,
                    GError **error) {
    for (size_t done = 0; done < size;) {
        if (!await_output(process, seconds, error))
            return false;
        ssize_t count =
            TEMP_FAILURE_RETRY(read(process->output, (char *)bytes + done, size - done));
        if (count <= 0)
            return explain_end(process, bytes, bytes == &process->report ? done : 0, error);
        done += count;
    }
    return true;
}

static bool receive_report(PeerProcess *process, double seconds, GError **error) {
    Report *report = &process->report;
    return receive(process, report, sizeof *report, seconds, error) &&
           (report->magic == REPORT_MAGIC || explain_end(process, report, sizeof *report, error));
}

static bool end_pause(PeerProcess *process, GError **error) {
    return receive(process, process->padding, stage_padding_size(), process->timeout, error);
}

static bool spawn(PeerProcess *process, const Peer *peer, GBytes *staged, GError **error) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(staged, &size);
    process->scratch = scratch_new(g_get_tmp_dir(), error);
    g_autofree char *module = process->scratch ? scratch_write(process->scratch, "program.wasm",
                                                               bytes, (gssize)size, error)
                                               : NULL;
    g_auto(GStrv) command = module ? peer_command(peer, module, error) : NULL;
    if (!command)
        return false;
    int ends[2];
    if ((process->messages = memfd_create("messages", MFD_CLOEXEC)) < 0 ||
        pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot start the peer: %s", g_strerror(errno));
    process->output = ends[0];
    process->launch_ns = clock_nanoseconds();
    bool has_started =
        (fcntl(ends[0], F_SETPIPE_SZ, getpagesize()) >= 0 ||
         FAIL(error, "cannot size the peer's pipe: %s", g_strerror(errno))) &&
        g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL,
                                         G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL,
                                         prepare_child, NULL, -1, ends[1], process->messages, NULL,
                                         NULL, 0, &process->id, NULL, NULL, NULL, error);
    close(ends[1]);
    return has_started;
}

PeerProcess *peer_process_start(const Peer *peer, GBytes *staged, double timeout,
                                uint64_t *startup_ns, GError **error) {
    PeerProcess *process = g_new(PeerProcess, 1);
    *process = (PeerProcess){.output = -1,
                             .messages = -1,
                             .timeout = timeout,
                             .padding = g_malloc(stage_padding_size())};
    if (!spawn(process, peer, staged, error)) {
        g_prefix_error(error, "error: ");
    } else {
        clock_getcpuclockid(process->id, &process->clock);
        bool is_ready = receive_report(process, timeout + GRACE_SECONDS, error);
        *startup_ns = clock_nanoseconds() - process->launch_ns;
        if (is_ready)
            return process;
    }
    peer_process_free(process);
    return NULL;
}

void peer_process_free(PeerProcess *process) {
    if (process->id)
        stop(process);
    const int descriptors[] = {process->output, process->messages};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    g_clear_pointer(&process->scratch, scratch_free);
    g_free(process->padding);
    g_free(process);
}

bool peer_process_execute(PeerProcess *process, uint64_t *nanoseconds, GError **error) {
    uint64_t start = clock_nanoseconds();
    if (!end_pause(process, error) || !receive_report(process, process->timeout, error))
        return false;
    double outer = (double)(clock_nanoseconds() - start);
    const Report *report = &process->report;
    *nanoseconds = (report->stop_ns ? report->stop_ns : report->end_ns) - report->start_ns;
    if (report->has_strayed)
        return FAIL(error, "wrong output: the program made other calls to WASI than it should");
    return (double)*nanoseconds <= outer * CLOCK_TOLERANCE + CLOCK_SLACK_NS ||
           FAIL(error, "error: the peer gives more time than has passed: its clock is wrong, or "
                       "its output is buffered");
}

GBytes *peer_process_collect(PeerProcess *process, GError **error) {
    size_t size = process->report.output_size;
    double seconds = process->timeout + GRACE_SECONDS;
    g_autofree char *output = g_malloc(size);
    return end_pause(process, error) && receive(process, output, size, seconds, error) &&
                   receive_report(process, seconds, error)
               ? g_bytes_new_take(g_steal_pointer(&output), size)
               : NULL;
}
