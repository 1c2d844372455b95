#include "vms/runtime/parallel.h"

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

// The kernel narrows a request for every core to those that this process may have.
bool parallel_run(ParallelTask *task, unsigned count, void *context, GError **error) {
    Queue queue = {task, context, (int)count, 0};
    cpu_set_t before;
    cpu_set_t widest;
    memset(&widest, 0xff, sizeof widest);
    bool widened = sched_getaffinity(0, sizeof before, &before) == 0 &&
                   sched_setaffinity(0, sizeof widest, &widest) == 0 &&
                   sched_getaffinity(0, sizeof widest, &widest) == 0;
    int workers = widened ? MIN(CPU_COUNT(&widest), queue.count) : 1;
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (int i = 1; i < workers; i++)
        g_ptr_array_add(threads, g_thread_new("worker", work, &queue));
    GError *first = work(&queue);
    for (unsigned i = 0; i < threads->len; i++) {
        g_autoptr(GError) other = g_thread_join(threads->pdata[i]);
        if (!first)
            first = g_steal_pointer(&other);
    }
    if (widened)
        sched_setaffinity(0, sizeof before, &before);
    if (first)
        g_propagate_error(error, first);
    return !first;
}
