#include "runner/measure/launch.h"

#include "runner/measure/perf.h"
#include "support/strv.h"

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
    // Files in memory, so that the child never waits for them to be read.
    int messages; // the worker's
    int report;   // perf's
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
                                  PERF_ANSWERS, WORKER_MESSAGES};
    enum { PIPE_ENDS = 4 };
    child->messages = memfd_create("messages", MFD_CLOEXEC);
    child->report = memfd_create("report", MFD_CLOEXEC);
    int sources[G_N_ELEMENTS(targets)] = {[PIPE_ENDS] = child->messages};
    if (child->messages < 0 || child->report < 0 ||
        (events && (pipe2(sources, O_CLOEXEC) != 0 || pipe2(sources + 2, O_CLOEXEC) != 0)))
        return FAIL(error, "cannot start a worker: %s", g_strerror(errno));
    g_auto(GStrv) words = worker_words(events);
    g_auto(GStrv) environment = events ? perf_environment() : NULL;
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)words, (const char *const *)environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, NULL, -1, -1,
        events ? child->report : child->messages, sources, targets,
        events ? G_N_ELEMENTS(targets) : 0, &child->process, &child->input, &child->output, NULL,
        error);
    for (size_t i = 0; events && i < PIPE_ENDS; i++)
        close(sources[i]);
    if (!started) {
        close(child->messages);
        close(child->report);
    }
    return started;
}

static char *take_text(int descriptor) {
    lseek(descriptor, 0, SEEK_SET);
    g_autoptr(GBytes) bytes = pipe_receive(descriptor);
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    return g_strchomp(g_utf8_make_valid(size ? text : "", (gssize)size));
}

static bool was_stopped(int status) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static char *describe_end(int status) {
    return WIFSIGNALED(status) ? g_strdup(g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exit status %d", WEXITSTATUS(status));
}

// For a worker that ended without its results.
static Reply *explain_end(const Job *job, int status, const char *messages, GError **error) {
    g_autofree char *how = describe_end(status);
    if (was_stopped(status)) {
        g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "a worker was stopped: %s", how);
        return NULL;
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        return reply_new_failure(
            value_format("time-out: an execution took over %g s", job->orders.timeout));
    return reply_new_failure(
        value_format("crash: %s%s%.400s", how, *messages ? ": " : "", messages));
}

static Reply *blame_perf(const char *complaint) {
    return reply_new(json_pack("{so}", "complaint", value_text(complaint)), NULL);
}

static Reply *explain_perf(int status, const char *report) {
    g_autofree char *complaint = perf_complaint(report);
    g_autofree char *how = describe_end(status);
    return blame_perf(*complaint ? complaint : how);
}

Reply *launch_job(const Job *job, const char *events, GError **error) {
    Job sent = *job;
    sent.orders.under_perf = events != NULL;
    g_autoptr(GBytes) request = job_encode(&sent);
    Child child = {0};
    g_autoptr(GError) obstacle = NULL;
    if (!start_child(&child, events, events ? &obstacle : error))
        return events ? blame_perf(obstacle->message) : NULL;
    pipe_send(child.input, request); // if this fails the worker has died, and its status says why
    g_autoptr(GBytes) answer = pipe_receive(child.output);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child.process, &status, 0));
    g_autofree char *messages = take_text(child.messages);
    g_autofree char *report = take_text(child.report);

    g_autoptr(Reply) reply = status == 0 ? reply_decode(answer) : NULL;
    if (!reply && events && !was_stopped(status))
        return explain_perf(status, report);
    if (reply && json_object_get(reply->figures, "wait_status"))
        return explain_end(job, (int)field_integer(reply->figures, "wait_status"), messages, error);
    if (!reply)
        return explain_end(job, status, messages, error);
    if (field_text(reply->figures, "fatal")) {
        g_set_error_literal(error, VMDUEL_ERROR, ERROR_INPUT, field_text(reply->figures, "fatal"));
        return NULL;
    }
    if (events)
        json_object_set_new(reply->figures, "counts", perf_parse(report, events));
    return g_steal_pointer(&reply);
}
