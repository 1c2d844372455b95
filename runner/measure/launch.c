// The parent's side of a job: starts a worker, perhaps under perf, and makes sense of its end.
#include "runner/host/pipe.h"
#include "runner/measure/job.h"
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
    uint64_t launch_ns;
    int input, output;
    // Files in memory, so that the child never waits for them to be read.
    int messages; // the worker's
    int report;   // perf's
} Child;

static void die_with_parent(G_GNUC_UNUSED void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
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
    // The worker is this very executable, even if a build has replaced its file since.
    const char *self = record_format("/proc/%d/exe", getpid());
    const char *control = record_format("--control=fd:%d,%d", PERF_TAKES_COMMANDS, PERF_ANSWERS);
    const char *alone[] = {self, "worker", NULL};
    // The delay keeps perf's counters off until perf_switch, and the locale fixes its decimal mark.
    const char *under_perf[] = {"perf", "stat", "-x;", "--delay=-1", control, "-e",
                                events, "--",   self,  "worker",     NULL};
    g_auto(GStrv) environment =
        events ? g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE) : NULL;
    child->launch_ns = clock_nanoseconds();
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, events ? under_perf : alone, (const char *const *)environment,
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

static const char *describe_end(int status) {
    return WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status))
                               : record_format("exit status %d", WEXITSTATUS(status));
}

// For a worker that ended without its results.
static void explain_end(const Job *job, int status, const char *messages, Figures *figures) {
    const char *how = describe_end(status);
    if (was_stopped(status))
        figures->fatal = record_format("a worker was stopped: %s", how);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        figures->failure = record_format("time-out: an execution took over %g s", job->timeout);
    else
        figures->failure = record_format("crash: %s%s%.400s", how, *messages ? ": " : "", messages);
}

static void converse(const Child *child, const Job *job, const char *events, Reply *reply) {
    Job sent = *job;
    sent.under_perf = events != NULL;
    sent.launch_ns = child->launch_ns;
    g_autoptr(GBytes) request = job_encode(&sent);
    pipe_send(child->input, request); // if this fails the worker has died, and its status says why
    g_autoptr(GBytes) answer = pipe_receive(child->output);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->process, &status, 0));
    g_autofree char *messages = take_text(child->messages);
    g_autofree char *report = take_text(child->report);

    bool has_answered = status == 0 && reply_decode(answer, reply);
    if (!has_answered && events && !was_stopped(status)) {
        g_autofree char *complaint = perf_complaint(report);
        reply->complaint = *complaint ? record_text(complaint) : describe_end(status);
    } else if (!has_answered) {
        explain_end(job, status, messages, reply->figures);
    } else if (reply->figures->wait_status != ABSENT) {
        explain_end(job, (int)reply->figures->wait_status, messages, reply->figures);
    } else if (events) {
        perf_parse(report, events, reply->events);
    }
}

Reply *job_launch(const Job *job, const char *events, GError **error) {
    g_autoptr(Reply) reply = reply_new();
    g_autoptr(GError) obstacle = NULL;
    Child child = {0};
    if (start_child(&child, events, &obstacle))
        converse(&child, job, events, reply);
    else
        *(events ? &reply->complaint : &reply->figures->fatal) = record_text(obstacle->message);
    if (!reply->figures->fatal)
        return g_steal_pointer(&reply);
    g_set_error_literal(error, VMDUEL_ERROR, ERROR_INPUT, reply->figures->fatal);
    return NULL;
}
