#include "support/phases.h"

#include <glib.h>
#include <time.h>

uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void phases_start(Phases *phases) {
    if (phases)
        phases->last_mark = clock_nanoseconds();
}

void phases_add(Phases *phases, const char *name, uint64_t nanoseconds) {
    unsigned index = 0;
    while (index < phases->count && phases->items[index].name != name &&
           !g_str_equal(phases->items[index].name, name))
        index++;
    g_assert(index < PHASES_LIMIT);
    if (index == phases->count)
        phases->items[phases->count++].name = name;
    phases->items[index].nanoseconds += nanoseconds;
}

void phases_mark(Phases *phases, const char *name) {
    if (!phases)
        return;
    uint64_t now = clock_nanoseconds();
    phases_add(phases, name, now - phases->last_mark);
    phases->last_mark = now;
}

uint64_t phases_total(const Phases *phases) {
    uint64_t total = 0;
    for (unsigned i = 0; i < phases->count; i++)
        total += phases->items[i].nanoseconds;
    return total;
}
