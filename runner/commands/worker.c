// `vmduel worker`, which only bench starts: one job from standard input, one reply to its output.
#include "runner/commands/commands.h"
#include "runner/host/pipe.h"
#include "runner/measure/job.h"
#include "runner/measure/perf.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static ExitStatus send_reply(const Reply *reply) {
    g_autoptr(GBytes) answer = reply_encode(reply);
    return pipe_send(dup(STDOUT_FILENO), answer) ? STATUS_DONE : STATUS_FAILED;
}

// perf exits with 0 when a signal ends its command. So under perf a child does the job, and this
// process stays to tell how it ended. The child inherits the counters.
static ExitStatus perform(const Job *job, Reply *reply, GError **error) {
    if (job->under_perf)
        dup2(WORKER_MESSAGES, STDERR_FILENO);
    pid_t child = job->under_perf ? fork() : 0;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        job_perform(job, reply);
        return send_reply(reply);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        (void)FAIL(error, "cannot run a job: %s", g_strerror(errno));
        return STATUS_FAILED;
    }
    reply->figures->wait_status = status;
    return status == 0 ? STATUS_DONE : send_reply(reply);
}

static ExitStatus run(G_GNUC_UNUSED char **operands, GError **error) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // the parent may be perf, which does not pass this on
    prctl(PR_SET_NAME, "vmduel-worker");
    g_autoptr(GBytes) request = pipe_receive(dup(STDIN_FILENO));
    g_autoptr(Reply) reply = reply_new();
    const Job *job = job_decode(request, error);
    if (job)
        return perform(job, reply, error);
    if (g_error_matches(*error, VMDUEL_ERROR, ERROR_USAGE))
        return STATUS_USAGE;
    reply->figures->fatal = record_text((*error)->message);
    g_clear_error(error);
    return send_reply(reply);
}

const Command worker_command = {.name = "worker", .run = run};
