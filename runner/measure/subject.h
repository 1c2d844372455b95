// One case of a workload, made ready to run: its program and its input.
#pragma once

#include "runner/workload/workload.h"
#include "vms/engine/engine.h"

typedef struct {
    Module *module;
    GBytes *input;
    uint64_t memory_size, output_limit;
} Subject;

// `given_input`, which may be NULL, feeds a workload that makes no input of its own. Without it,
// such a workload is refused if its program is VMC that reads.
Subject *subject_new(Workload *workload, const WorkloadCase *which, GBytes *given_input,
                     GError **error);
// Only for compiling: its input is NULL.
Subject *subject_without_input(Workload *workload, const WorkloadCase *which, GError **error);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

// The name of the engine that the others must agree with, for the caller to free.
char *subject_reference(const Subject *subject);

// Of the program at this path. NULL stands for one that a script generates.
Languages subject_language(const char *path);

CompileOptions subject_compile_options(const Subject *subject, unsigned layout);
Sandbox *subject_sandbox(const Subject *subject, const Engine *engine, GError **error);
