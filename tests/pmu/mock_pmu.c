// Preloaded into the real perf, this stands in for a processor's performance monitoring unit.
// Each hardware event is opened as the kernel's task clock, so perf really starts, stops and reads
// it. If it ran, its count is its weight for each time that it was started.
//
// MOCK_PMU holds any of these, separated by spaces:
//   counters=N   only the first N hardware events run
//   cpu=N        they run on that CPU alone, as on one cluster of a big.LITTLE processor
//   lacks=TYPE   there are no events of that perf_type_id
//   denied=N     1: events that count the kernel are denied; 2: all events are
//   stuck=1      the counts stay at zero
// These strike once the counters are started a second time, so that they spare a trial run:
//   signal=N     the worker gets that signal
//   exit=N       perf exits with that status
//   taken=1      the counters never ran, as if another program held them
#include "tests/pmu/mock_pmu.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { MOST_DESCRIPTORS = 1024, SYSCALL_ARGUMENTS = 6 };

typedef struct {
    uint64_t weight; // 0 for any other descriptor
    unsigned place, starts;
    pid_t process;
} Counter;

static Counter counters[MOST_DESCRIPTORS];
static unsigned counter_count;

// What perf starts is not to be mocked, and may have a sanitizer that must be loaded first.
__attribute__((constructor)) static void spare_children(void) {
    unsetenv("LD_PRELOAD");
}

// The number after "name=", or -1.
static long setting(const char *name) {
    const char *settings = getenv("MOCK_PMU");
    const char *found = settings ? strstr(settings, name) : NULL;
    return found ? strtol(found + strlen(name) + 1, NULL, 10) : -1;
}

static Counter *counter_of(int descriptor) {
    bool is_counter =
        descriptor >= 0 && descriptor < MOST_DESCRIPTORS && counters[descriptor].weight;
    return is_counter ? &counters[descriptor] : NULL;
}

static long refuse(int cause) {
    errno = cause;
    return -1;
}

static uint64_t weight_of(const struct perf_event_attr *event) {
    bool is_miss =
        event->type == PERF_TYPE_HARDWARE && (uint32_t)event->config == PERF_COUNT_HW_BRANCH_MISSES;
    return (is_miss ? MOCK_BRANCH_MISSES : MOCK_OTHER_EVENTS) +
           (event->exclude_kernel ? 0 : MOCK_IN_KERNEL);
}

static long open_event(const struct perf_event_attr *asked, pid_t process, long cpu, long group,
                       long flags) {
    if (setting("denied") > (asked->exclude_kernel ? 1 : 0))
        return refuse(EACCES);
    bool is_hardware = asked->type == PERF_TYPE_HARDWARE || asked->type == PERF_TYPE_HW_CACHE;
    if (!is_hardware)
        return REAL(syscall)(SYS_perf_event_open, asked, process, cpu, group, flags);
    if (setting("lacks") == asked->type)
        return refuse(ENOENT);

    // Only the fields of the first version are copied, since perf's structure may differ from ours.
    struct perf_event_attr clock = {0};
    memcpy(&clock, asked, PERF_ATTR_SIZE_VER0);
    clock.size = PERF_ATTR_SIZE_VER0;
    clock.type = PERF_TYPE_SOFTWARE;
    clock.config = PERF_COUNT_SW_TASK_CLOCK;
    clock.exclude_kernel = clock.exclude_hv = 1; // so that the tests need no privilege
    long descriptor =
        REAL(syscall)(SYS_perf_event_open, &clock, process, setting("cpu"), group, flags);
    if (descriptor >= 0 && descriptor < MOST_DESCRIPTORS)
        counters[descriptor] =
            (Counter){.weight = weight_of(asked), .place = counter_count++, .process = process};
    return descriptor;
}

// The C library's headers give the parameters below names that are reserved to it.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
long syscall(long number, ...) {
    va_list list;
    va_start(list, number);
    void *first = va_arg(list, void *);
    long rest[SYSCALL_ARGUMENTS - 1];
    for (int i = 0; i < SYSCALL_ARGUMENTS - 1; i++)
        rest[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_perf_event_open)
        return open_event(first, (pid_t)rest[0], rest[1], rest[2], rest[3]);
    return REAL(syscall)(number, first, rest[0], rest[1], rest[2], rest[3], rest[4]);
}

// perf's command leaves the job to a child.
static void signal_worker(pid_t command, int number) {
    char text[64];
    snprintf(text, sizeof text, "/proc/%d/task/%d/children", command, command);
    FILE *children = fopen(text, "r");
    if (!children || !fgets(text, sizeof text, children))
        abort();
    fclose(children);
    kill((pid_t)strtol(text, NULL, 10), number);
}

static void strike(const Counter *counter) {
    if (setting("signal") > 0)
        signal_worker(counter->process, (int)setting("signal"));
    if (setting("exit") > 0) {
        fputs("the PMU has gone\n", stderr);
        _exit((int)setting("exit"));
    }
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list list;
    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    Counter *counter = counter_of(descriptor);
    if (counter && request == PERF_EVENT_IOC_ENABLE && ++counter->starts == 2 &&
        counter->place == 0)
        strike(counter);
    return REAL(ioctl)(descriptor, request, argument);
}

ssize_t read(int descriptor, void *buffer, size_t size) {
    ssize_t done = REAL(read)(descriptor, buffer, size);
    const Counter *counter = counter_of(descriptor);
    struct {
        uint64_t value, time_enabled, time_running;
    } *reading = buffer;
    if (!counter || done < (ssize_t)sizeof *reading)
        return done;
    if ((setting("counters") >= 0 && counter->place >= setting("counters")) ||
        (setting("taken") > 0 && counter->starts > 1))
        reading->time_running = 0;
    bool has_run = reading->value > 0 && reading->time_running > 0 && setting("stuck") < 0;
    reading->value = has_run ? counter->weight * counter->starts : 0;
    return done;
}

int close(int descriptor) {
    if (counter_of(descriptor))
        counters[descriptor] = (Counter){0};
    return REAL(close)(descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
