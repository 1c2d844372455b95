#include "runner/advise/forked.h"

#include "support/error.h"
#include "support/parallel.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int next;
    _Alignas(max_align_t) char results[];
} Shared;

static void work(Shared *shared, ForkedTask *task, unsigned count, size_t size,
                 const void *context) {
    for (unsigned i; (i = g_atomic_int_add(&shared->next, 1)) < count;)
        task(i, shared->results + i * size, context);
}

// Gives the wait status of one that ended badly, or 0.
static int wait_for_all(const GArray *children) {
    int worst = 0;
    for (unsigned i = 0; i < children->len; i++) {
        int status = 0;
        TEMP_FAILURE_RETRY(waitpid(g_array_index(children, pid_t, i), &status, 0));
        worst = worst ?: status;
    }
    return worst;
}

void *forked_run(ForkedTask *task, unsigned count, size_t size, const void *context,
                 GError **error) {
    size_t length = sizeof(Shared) + count * size;
    Shared *shared = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        (void)FAIL(error, "cannot share memory with the workers: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GArray) children = g_array_new(false, false, sizeof(pid_t));
    for (unsigned i = 1; i < MIN(parallel_cores(), count); i++) {
        pid_t child = fork();
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            work(shared, task, count, size, context);
            _exit(0);
        }
        if (child > 0) // else the others do its share
            g_array_append_val(children, child);
    }
    work(shared, task, count, size, context);
    int status = wait_for_all(children);
    void *results =
        status ? NULL : memcpy(g_malloc(count * size + 1), shared->results, count * size);
    munmap(shared, length);
    if (status)
        (void)FAIL(error, "a worker was stopped: %s",
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it failed");
    return results;
}
