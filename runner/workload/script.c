// Starts the process that answers a question, and receives its answer.
#include "runner/workload/script.h"
#include "runner/host/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

// Sends the Answer as it lies in memory, and then its bytes.
static G_NORETURN void answer_and_exit(const Workload *workload, const Question *question,
                                       int descriptor) {
    GError *error = NULL;
    Answer answer = {0};
    if (!interpreter_answer(workload, question, &answer, &error))
        answer = (Answer){error->message, strlen(error->message), true, error->code};
    _exit(write(descriptor, &answer, sizeof answer) != sizeof answer ||
          !pipe_send(descriptor, g_bytes_new_static(answer.bytes, answer.size)));
}

GBytes *script_ask(const Workload *workload, const Question *question, GError **error) {
    int ends[2], status = 0;
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        (void)FAIL(error, "cannot start a process for Lua: %s", g_strerror(errno));
        return NULL;
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        answer_and_exit(workload, question, ends[1]);
    g_autoptr(GBytes) sent = pipe_receive(ends[0]);
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    size_t size = 0;
    const Answer *answer = g_bytes_get_data(sent, &size);
    const char *name = sources_get(workload->script, 0)->name;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        (void)FAIL(error, "%s: " INTERPRETER_TIMED_OUT, name, workload->timeout);
    } else if (status != 0 || size < sizeof *answer) {
        (void)FAIL(error, "%s: the script gave no answer: %s", name,
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "its process ended");
    } else if (answer->failed) {
        g_set_error_literal(error, VMDUEL_ERROR, answer->error_code, (const char *)(answer + 1));
    } else {
        return g_bytes_new_from_bytes(sent, sizeof *answer, answer->size);
    }
    return NULL;
}
