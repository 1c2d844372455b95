#include "runner/workload/script.h"

#include "runner/host/pipe.h"
#include "runner/workload/interpreter.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

// What the child sends first. The rest is the answer, or the error's message.
typedef struct {
    uint64_t nanoseconds;
    int failed, error_code;
} Preamble;

WorkloadScript *script_open(const char *path, double timeout, GError **error) {
    g_autoptr(Sources) sources = sources_new();
    if (!sources_load(sources, path, error))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(path);
    char *folder = realpath(parent, NULL);
    if (!folder) {
        (void)FAIL(error, "cannot read %s: %s", parent, g_strerror(errno));
        return NULL;
    }
    WorkloadScript *script = g_new(WorkloadScript, 1);
    *script = (WorkloadScript){
        .sources = g_steal_pointer(&sources), .folder = folder, .timeout = timeout};
    return script;
}

void script_free(WorkloadScript *script) {
    if (!script)
        return;
    sources_free(script->sources);
    free(script->folder);
    g_free(script);
}

static G_NORETURN void answer_and_exit(const WorkloadScript *script, const Question *question,
                                       int descriptor) {
    GError *error = NULL;
    Answer answer = {0};
    Preamble preamble = {.failed = !interpreter_answer(script, question, &answer, &error)};
    if (preamble.failed) {
        answer = (Answer){.bytes = error->message, .size = strlen(error->message)};
        preamble.error_code = error->code;
    }
    preamble.nanoseconds = answer.nanoseconds;
    _exit(write(descriptor, &preamble, sizeof preamble) != sizeof preamble ||
          !pipe_send(descriptor, g_bytes_new_static(answer.bytes, answer.size)));
}

GBytes *script_ask(const WorkloadScript *script, const Question *question, uint64_t *nanoseconds,
                   GError **error) {
    int ends[2], status = 0;
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        (void)FAIL(error, "cannot start a process for Lua: %s", g_strerror(errno));
        return NULL;
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        answer_and_exit(script, question, ends[1]);
    g_autoptr(GBytes) sent = pipe_receive(ends[0]);
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    size_t size = 0;
    const Preamble *preamble = g_bytes_get_data(sent, &size);
    const char *name = sources_get(script->sources, 0)->name;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        (void)FAIL(error, "%s: " INTERPRETER_TIMED_OUT, name, script->timeout);
    } else if (status != 0 || size < sizeof *preamble) {
        (void)FAIL(error, "%s: the script gave no answer: %s", name,
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "its process ended");
    } else if (preamble->failed) {
        g_set_error_literal(error, VMDUEL_ERROR, preamble->error_code,
                            (const char *)(preamble + 1));
    } else {
        if (nanoseconds)
            *nanoseconds = preamble->nanoseconds;
        return g_bytes_new_from_bytes(sent, sizeof *preamble, size - sizeof *preamble);
    }
    return NULL;
}
