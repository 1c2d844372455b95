#include "runner/advise/forked.h"

#include "runner/cli/terminal.h"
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

static void take_tasks(const ForkedWork *work, Shared *shared, bool shows_progress) {
    for (unsigned i, shown = 0;; shown = i) {
        i = g_atomic_int_add(&shared->next, 1);
        if (shows_progress) {
            progress_advance(MIN(i, work->count) - shown);
            progress_show(work->activity);
        }
        if (i >= work->count)
            return;
        work->task(i, shared->results + i * work->result_size, work->context);
    }
}

static bool wait_for_all(const GArray *children, GError **error) {
    int bad = 0;
    for (unsigned i = 0; i < children->len; i++) {
        int status = 0;
        TEMP_FAILURE_RETRY(waitpid(g_array_index(children, pid_t, i), &status, 0));
        bad = bad ?: status;
    }
    return !bad || FAIL(error, "a worker was stopped: %s",
                        WIFSIGNALED(bad) ? g_strsignal(WTERMSIG(bad)) : "it failed");
}

void *forked_run(const ForkedWork *work, GError **error) {
    size_t size = work->count * work->result_size + 1; // so that no results are not NULL
    Shared *shared = mmap(NULL, sizeof(Shared) + size, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        (void)FAIL(error, "cannot share memory with the workers: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GArray) children = g_array_new(false, false, sizeof(pid_t));
    for (unsigned i = 1; i < MIN(parallel_cores(), work->count); i++) {
        pid_t child = fork();
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            take_tasks(work, shared, false);
            _exit(0);
        }
        if (child > 0) // else the others do its share
            g_array_append_val(children, child);
    }
    take_tasks(work, shared, true);
    void *results = wait_for_all(children, error) ? g_memdup2(shared->results, size) : NULL;
    munmap(shared, sizeof(Shared) + size);
    return results;
}
