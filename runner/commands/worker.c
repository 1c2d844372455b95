// `vmduel worker`, which only bench starts: one job from standard input, one reply to its output.
#include "runner/commands/commands.h"
#include "runner/measure/passes.h"
#include "runner/measure/perf.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static ExitStatus send_reply(Reply *reply) {
    g_autoptr(GBytes) answer = reply_encode(reply);
    reply_free(reply);
    return pipe_send(dup(STDOUT_FILENO), answer) ? STATUS_DONE : STATUS_FAILED;
}

// perf exits with 0 when a signal ends its command. So under perf a child does the job, and this
// process stays to tell how it ended. The child inherits the counters.
static ExitStatus perform_in_child(const Job *job, GError **error) {
    dup2(WORKER_MESSAGES, STDERR_FILENO);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return send_reply(passes_perform(job));
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "cannot run a job: %s", g_strerror(errno));
        return STATUS_FAILED;
    }
    return status == 0 ? STATUS_DONE
                       : send_reply(reply_new(json_pack("{si}", "wait_status", status), NULL));
}

static ExitStatus run(G_GNUC_UNUSED char **operands, GError **error) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // the parent may be perf, which does not pass this on
    prctl(PR_SET_NAME, "vmduel-worker");
    g_autoptr(GBytes) request = pipe_receive(dup(STDIN_FILENO));
    g_autoptr(GError) cause = NULL;
    const Job *job = job_decode(request, &cause);
    if (g_error_matches(cause, VMDUEL_ERROR, ERROR_USAGE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return STATUS_USAGE;
    }
    if (!job)
        return send_reply(reply_new_fatal(cause));
    return job->orders.under_perf ? perform_in_child(job, error) : send_reply(passes_perform(job));
}

const Command worker_command = {.name = "worker", .run = run};
