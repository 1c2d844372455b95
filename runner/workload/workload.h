// A workload is a program with its inputs and right answers, described by a sandboxed Lua script.
#pragma once

#include "compiler/module/module.h"

#include <jansson.h>

#define WORKLOAD_DEFAULT_TIMEOUT 60.0
#define WORKLOAD_DEFAULT_MEMORY UINT64_MAX // as suits the program

typedef enum {
    WORKLOADS_NONE = 0,
    WORKLOADS_STUDY = 1,                 // those that workloads/study.txt lists, in its order
    WORKLOADS_ALL = WORKLOADS_STUDY | 2, // the same, then the others that are in VMC, by name
    WORKLOADS_REAL = 4,                  // the scripts of workloads/real, by name
    WORKLOADS_NAMED = WORKLOADS_ALL | WORKLOADS_REAL,
} WorkloadSet;

GStrv workload_names(WorkloadSet set, GError **error);

// The script of a shipped workload; NULL if none has this name.
char *workload_shipped_path(const char *name);

// Results are summed up for each group of workloads. Databases hold these names.
#define GROUP_STUDY "study"
#define GROUP_EXTRA "extra" // the rest of WORKLOADS_ALL
#define GROUP_REAL "real"
#define GROUP_USER "user" // any workload that has no name of its own

const char *workload_group_of_shipped(const char *name);

typedef struct {
    const char *name;
    bool quick;                                 // a small case, for --quick only
    const char *program;                        // its path; NULL if the script generates it
    GStrv arguments, sources, include, defines; // as a ProgramRecipe has them
} WorkloadCase;

typedef struct {
    char *name;           // "maze", whether it was found as maze, ./maze.lua or ./maze.vmc
    char *path;           // absolute: the script, or the bare program
    const char *about;    // never NULL
    uint64_t memory_size; // or WORKLOAD_DEFAULT_MEMORY
    uint64_t output_limit;
    GPtrArray *cases; // of WorkloadCase, by name; never empty
    GBytes *text;     // the script as it was read, for hashing; NULL for a bare program
    bool has_input, has_expect, has_picture; // the optional functions; a bare program has none
    Sources *script; // with the files that it loads; NULL for a bare program
    char *folder;    // with its links resolved: the script may read what lies in it
    double timeout;  // seconds for each call into the script
} Workload;

typedef struct {
    double timeout; // seconds for each call into the script; 0 for the default
} WorkloadOptions;

// Opens a shipped workload by name, a script by a path ending in .lua, or a bare program by a path
// ending in .vmc, .wasm or .c, which has one case, "default". An unknown name is an ERROR_USAGE
// that suggests the nearest. `options` may be NULL.
Workload *workload_open(const char *name_or_path, const WorkloadOptions *options, GError **error);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

// Opens each Workload once. A name may also be "study", "all" or "real"; no names at all stand for
// the study's.
GPtrArray *workloads_open(const char *const *names, double timeout, GError **error);

// Reads the file of --input, unless `path` is NULL. Some workload must make no input of its own.
bool workloads_read_input(const GPtrArray *workloads, const char *path, GBytes **input,
                          GError **error);

// A shipped script is in its group even if it was opened by its path.
const char *workload_group(const Workload *workload);

// The cases that a full run or a quick run takes; all of them if none is of that kind. Never
// empty. Free the array; its WorkloadCases stay the workload's.
GPtrArray *workload_cases(const Workload *workload, bool quick);

// Generated text has a name beside the script, for messages and imports.
Module *workload_program(const Workload *workload, const WorkloadCase *which, GError **error);

uint64_t workload_memory_size(const Workload *workload, const Module *program);

// Empty unless it `has_input`. The same bytes on every call.
GBytes *workload_input(Workload *workload, const WorkloadCase *which, GError **error);

// Runs the Lua reference; needs `has_expect`.
GBytes *workload_expect(Workload *workload, const WorkloadCase *which, GBytes *input,
                        GError **error);

// The picture, as docs/workloads.md describes it; needs `has_picture`.
json_t *workload_picture(Workload *workload, const WorkloadCase *which, GBytes *input,
                         GError **error);
