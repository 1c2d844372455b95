#include "runner/measure/launch.h"

#include "compiler/support/strv.h"
#include "runner/measure/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    GPid process;
    int input, output;
    int messages; // a file in memory, so that the child never waits for it to be read
} Child;

static void die_with_parent(G_GNUC_UNUSED void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// The worker is this very executable, even if a build has replaced its file since.
static GStrv worker_words(const char *events) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *executable = g_strdup_printf("/proc/%d/exe", getpid());
    if (events)
        perf_add_words(words, events);
    STRV_BUILDER_ADD(words, executable, "worker");
    return g_strv_builder_end(words);
}

static bool start_child(Child *child, const char *events, GError **error) {
    static const int targets[] = {PERF_TAKES_COMMANDS, WORKER_COMMANDS, WORKER_TAKES_ANSWERS,
                                  PERF_ANSWERS};
    int ends[G_N_ELEMENTS(targets)] = {0};
    size_t end_count = events ? G_N_ELEMENTS(ends) : 0;
    child->messages = memfd_create("messages", MFD_CLOEXEC);
    if (child->messages < 0 ||
        (events && (pipe2(ends, O_CLOEXEC) != 0 || pipe2(ends + 2, O_CLOEXEC) != 0)))
        return FAIL(error, "cannot start a worker: %s", g_strerror(errno));
    g_auto(GStrv) words = worker_words(events);
    g_auto(GStrv) environment = events ? perf_environment() : NULL;
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)words, (const char *const *)environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, NULL, -1, -1,
        child->messages, ends, targets, end_count, &child->process, &child->input, &child->output,
        NULL, error);
    for (size_t i = 0; i < end_count; i++)
        close(ends[i]);
    if (!started)
        close(child->messages);
    return started;
}

static char *take_messages(int descriptor) {
    lseek(descriptor, 0, SEEK_SET);
    g_autoptr(GBytes) bytes = pipe_receive(descriptor);
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    return g_strstrip(g_utf8_make_valid(size ? text : "", (gssize)size));
}

// For a worker that ended without a reply.
static Reply *explain_end(const Job *job, int status, const char *messages, GError **error) {
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal_number == SIGALRM)
        return reply_new_failure(
            value_format("time-out: an execution took over %g s", job->orders.timeout));
    if (signal_number == SIGINT || signal_number == SIGTERM || signal_number == SIGHUP) {
        g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "a worker was stopped: %s",
                    g_strsignal(signal_number));
        return NULL;
    }
    g_autofree char *how = signal_number ? g_strdup(g_strsignal(signal_number))
                                         : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    return reply_new_failure(
        value_format("crash: %s%s%.400s", how, *messages ? ": " : "", messages));
}

Reply *launch_job(const Job *job, const char *events, GError **error) {
    Job sent = *job;
    sent.orders.under_perf = events != NULL;
    g_autoptr(GBytes) request = job_encode(&sent);
    Child child = {0};
    if (!start_child(&child, events, error))
        return NULL;
    pipe_send(child.input, request); // if this fails the worker has died, and its status says why
    g_autoptr(GBytes) answer = pipe_receive(child.output);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child.process, &status, 0));
    g_autofree char *messages = take_messages(child.messages);

    g_autoptr(Reply) reply = status == 0 ? reply_decode(answer) : NULL;
    if (!reply)
        return explain_end(job, status, messages, error);
    if (field_text(reply->figures, "fatal")) {
        g_set_error_literal(error, VMDUEL_ERROR, ERROR_INPUT, field_text(reply->figures, "fatal"));
        return NULL;
    }
    if (events)
        json_object_set_new(reply->figures, "counters", perf_parse(messages));
    return g_steal_pointer(&reply);
}
