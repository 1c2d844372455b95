#include "vms/runtime/scratch.h"

#include "support/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 4000 };

struct Scratch {
    char *folder;
    GPid janitor; // leads the process group that the commands join
    int lifeline; // the janitor's input
};

// A killed process cannot clean up, and PR_SET_PDEATHSIG would reach a compiler's driver but not
// the programs that it starts. So another process waits for the end of a pipe that only we hold.
// Its group is its own, which also keeps it from a signal that is sent to all of ours.
static const char JANITOR[] = "trap '' HUP INT TERM; read -r nothing; kill -s TERM 0; "
                              "command -p rm -rf -- \"$0\"; kill -s KILL 0";

static void join_group(void *leader) {
    setpgid(0, *(const GPid *)leader); // with 0, a new one
}

Scratch *scratch_new(const char *parent, GError **error) {
    g_autoptr(Scratch) scratch = g_new0(Scratch, 1);
    scratch->folder =
        g_strdup_printf("%s/vmduel-%08x%08x.partial", parent, getpid(), g_random_int());
    const char *command[] = {"/bin/sh", "-c", JANITOR, scratch->folder, NULL};
    if (!g_spawn_async_with_pipes(
            NULL, (char **)command, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
            join_group, &(GPid){0}, &scratch->janitor, &scratch->lifeline, NULL, NULL, error))
        return NULL;
    if (mkdir(scratch->folder, 0700) == 0)
        return g_steal_pointer(&scratch);
    (void)FAIL(error, "cannot write in %s: %s", parent, g_strerror(errno));
    return NULL;
}

void scratch_free(Scratch *scratch) {
    if (scratch->janitor) {
        close(scratch->lifeline);
        TEMP_FAILURE_RETRY(waitpid(scratch->janitor, NULL, 0));
    }
    g_free(scratch->folder);
    g_free(scratch);
}

char *scratch_path(const Scratch *scratch, const char *name) {
    return g_build_filename(scratch->folder, name, NULL);
}

char *scratch_write(const Scratch *scratch, const char *name, const char *bytes, gssize size,
                    GError **error) {
    g_autofree char *path = scratch_path(scratch, name);
    return g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0666, error)
               ? g_steal_pointer(&path)
               : NULL;
}

// With a fixed date, __DATE__ and __TIME__ do not make each build another program.
bool scratch_run_in(const Scratch *scratch, const char *folder, const char *const *command,
                    char **output, char **messages, GError **error) {
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    environment = g_environ_setenv(environment, "TMPDIR", scratch->folder, true);
    environment = g_environ_setenv(environment, "SOURCE_DATE_EPOCH", "0", true);
    int status = 0;
    return g_spawn_sync(folder, (char **)command, environment,
                        output ? G_SPAWN_DEFAULT : G_SPAWN_STDOUT_TO_DEV_NULL, join_group,
                        (void *)&scratch->janitor, output, messages, &status, error) &&
           g_spawn_check_exit_status(status, error);
}

char *scratch_run(const Scratch *scratch, const char *const *command, GError **error) {
    g_autofree char *output = NULL;
    g_autofree char *messages = NULL;
    g_autoptr(GError) cause = NULL;
    if (scratch_run_in(scratch, NULL, command, &output, &messages, &cause))
        return g_steal_pointer(&output);
    (void)FAIL(error, "%s%s%.*s", cause->message, messages && *messages ? "\n" : "",
               LONGEST_MESSAGE, messages ? g_strchomp(messages) : "");
    return NULL;
}
