#include "runner/workload/script.h"

#include "runner/workload/interpreter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

// What the child sends, before `size` bytes: the answer, or the error's message.
typedef struct {
    uint64_t size, nanoseconds;
    uint32_t failed, error_code;
} Reply;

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
    Reply reply = {.failed = !interpreter_answer(script, question, &answer, &error)};
    if (reply.failed) {
        answer = (Answer){.bytes = error->message, .size = strlen(error->message)};
        reply.error_code = error->code;
    }
    reply.size = answer.size;
    reply.nanoseconds = answer.nanoseconds;
    FILE *parent = fdopen(descriptor, "w");
    _exit(!parent || fwrite(&reply, sizeof reply, 1, parent) != 1 ||
          fwrite(answer.bytes, 1, answer.size, parent) != answer.size || fclose(parent) != 0);
}

static bool read_fully(int descriptor, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, (char *)buffer + done, size - done));
        if (count <= 0)
            return false;
        done += count;
    }
    return true;
}

// Gives the bytes after the reply, with a NUL; NULL if the child ended before it had sent them.
static char *receive(int descriptor, Reply *reply) {
    if (!read_fully(descriptor, reply, sizeof *reply))
        return NULL;
    g_autofree char *bytes = g_malloc0(reply->size + 1);
    return read_fully(descriptor, bytes, reply->size) ? g_steal_pointer(&bytes) : NULL;
}

static bool explain_silence(const WorkloadScript *script, int status, GError **error) {
    const char *name = sources_get(script->sources, 0)->name;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        return FAIL(error, "%s: " INTERPRETER_TIMED_OUT, name, script->timeout);
    return FAIL(error, "%s: the script gave no answer: %s", name,
                WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "its process ended");
}

// Gives the child, and the pipe from it; -1 on failure.
static pid_t start_child(const WorkloadScript *script, const Question *question, int *descriptor) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child <= 0)
        close(ends[0]);
    if (child == 0)
        answer_and_exit(script, question, ends[1]);
    close(ends[1]);
    *descriptor = ends[0];
    return child;
}

GBytes *script_ask(const WorkloadScript *script, const Question *question, uint64_t *nanoseconds,
                   GError **error) {
    int descriptor, status = 0;
    pid_t child = start_child(script, question, &descriptor);
    if (child < 0) {
        (void)FAIL(error, "cannot start a process for Lua: %s", g_strerror(errno));
        return NULL;
    }
    Reply reply;
    g_autofree char *bytes = receive(descriptor, &reply);
    close(descriptor);
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (!bytes) {
        explain_silence(script, status, error);
        return NULL;
    }
    if (reply.failed) {
        g_set_error_literal(error, VMDUEL_ERROR, (int)reply.error_code, bytes);
        return NULL;
    }
    if (nanoseconds)
        *nanoseconds = reply.nanoseconds;
    return g_bytes_new_take(g_steal_pointer(&bytes), reply.size);
}
