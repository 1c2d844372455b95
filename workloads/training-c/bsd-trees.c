// A scheduler's tasks in BSD's intrusive containers: a red-black tree, a splay tree and a queue.
#pragma vmduel package "libbsd-dev"
#include "training.h"

#include <bsd/sys/queue.h>
#include <bsd/sys/tree.h>

typedef struct Task {
    int id, deadline;
    RB_ENTRY(Task) in_schedule;
    SPLAY_ENTRY(Task) in_directory;
    TAILQ_ENTRY(Task) in_queue;
} Task;

static int by_id(const Task *a, const Task *b) {
    return a->id - b->id;
}

static int by_deadline(const Task *a, const Task *b) {
    return a->deadline != b->deadline ? a->deadline - b->deadline : by_id(a, b);
}

static RB_HEAD(Schedule, Task) schedule = RB_INITIALIZER(schedule);
static SPLAY_HEAD(Directory, Task) directory = SPLAY_INITIALIZER(directory);
static TAILQ_HEAD(Queue, Task) recent = TAILQ_HEAD_INITIALIZER(recent);
RB_PROTOTYPE(Schedule, Task, in_schedule, by_deadline)
RB_GENERATE(Schedule, Task, in_schedule, by_deadline)
SPLAY_PROTOTYPE(Directory, Task, in_directory, by_id)
SPLAY_GENERATE(Directory, Task, in_directory, by_id)

static void postpone(Task *task, int delay) {
    RB_REMOVE(Schedule, &schedule, task);
    task->deadline += delay;
    RB_INSERT(Schedule, &schedule, task);
    TAILQ_REMOVE(&recent, task, in_queue);
    TAILQ_INSERT_TAIL(&recent, task, in_queue);
}

int main(void) {
    static Task tasks[300];
    for (int i = 0; i < COUNT_OF(tasks); i++) {
        tasks[i] = (Task){.id = i * 7 % 401, .deadline = random_below(1000)};
        RB_INSERT(Schedule, &schedule, &tasks[i]);
        SPLAY_INSERT(Directory, &directory, &tasks[i]);
        TAILQ_INSERT_HEAD(&recent, &tasks[i], in_queue);
    }
    for (int tick = 0; tick < 1500; tick++) {
        Task *named = SPLAY_FIND(Directory, &directory, &(Task){.id = random_below(401)});
        postpone(named ? named : TAILQ_FIRST(&recent), 50);
        Task *due = RB_MIN(Schedule, &schedule);
        note(due->id);
        postpone(due, 100 + tick % 700);
    }
    return finish();
}
