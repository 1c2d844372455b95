// Choosing a CPU to measure on. `root` is "/", or a tree that stands in for /sys and /proc.
#pragma once

#include <glib.h>
#include <sched.h>
#include <stdbool.h>

#define CPU_FOLDER "sys/devices/system/cpu/"

// A file's text without its surrounding space, or NULL. The caller frees it.
char *host_read(const char *root, const char *relative);

cpu_set_t cpus_allowed(void);
cpu_set_t cpus_parse(const char *list); // the kernel's "0-3,8"; NULL gives the empty set
char *cpus_format(const cpu_set_t *set);

// "performance" or "efficiency" on a hybrid processor, else "uniform".
const char *cpus_kind(const char *root, int cpu);

// An allowed CPU of the given kind, or -1. For NULL it is a performance core if one is allowed.
// It is the idlest; among equals, each `turn` takes a different one, from the last down.
int cpus_choose(const char *root, const cpu_set_t *allowed, const char *kind, unsigned turn);

bool cpus_pin(int cpu, GError **error);
