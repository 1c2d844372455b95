#include "support/parallel.h"

#include <sched.h>

typedef struct {
    ParallelTask *task;
    void *context;
    int count, next;
} Queue;

// Gives the error that stopped it, if any.
static void *work(void *context) {
    Queue *queue = context;
    GError *error = NULL;
    for (int i; (i = g_atomic_int_add(&queue->next, 1)) < queue->count;)
        if (!queue->task(i, queue->context, &error))
            g_atomic_int_set(&queue->next, queue->count);
    return error;
}

unsigned parallel_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

bool parallel_run_on(unsigned threads, ParallelTask *task, unsigned count, void *context,
                     GError **error) {
    Queue queue = {task, context, (int)count, 0};
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 1; i < MIN(threads, count); i++) {
        GThread *thread = g_thread_try_new("worker", work, &queue, NULL);
        if (thread) // else the others do its share
            g_ptr_array_add(others, thread);
    }
    GError *first = work(&queue);
    for (unsigned i = 0; i < others->len; i++) {
        g_autoptr(GError) other = g_thread_join(others->pdata[i]);
        if (!first)
            first = g_steal_pointer(&other);
    }
    if (first)
        g_propagate_error(error, first);
    return !first;
}

// The kernel narrows a request for every core to those that this process may have.
bool parallel_run(ParallelTask *task, unsigned count, void *context, GError **error) {
    cpu_set_t before;
    cpu_set_t widest;
    memset(&widest, 0xff, sizeof widest);
    bool widened = sched_getaffinity(0, sizeof before, &before) == 0 &&
                   sched_setaffinity(0, sizeof widest, &widest) == 0;
    bool is_done = parallel_run_on(parallel_cores(), task, count, context, error);
    if (widened)
        sched_setaffinity(0, sizeof before, &before);
    return is_done;
}
