// The engines and cases of one shard, loaded. All Lua runs here, before anything is timed.
#pragma once

#include "runner/bench/plan.h"
#include "runner/measure/identity.h"
#include "runner/measure/subject.h"

typedef struct {
    Engine *engine;
    char *name; // its label, which is unique in the run
    Hash description;
    bool is_control; // the first engine again, to measure the noise; it comes last
} BenchEngine;

typedef struct {
    unsigned id; // the same in every shard
    char *label; // "maze/large"
    Subject *subject;
    Hash source;
    GBytes *expected; // NULL until the reference engine has given it
    json_t *row;      // its columns of `cases`, but for the keys and the blobs
    json_t *picture;  // or NULL
    json_t *cells;    // its rows of `cells`, by engine; filled in by record.c
} BenchCase;

typedef struct {
    GPtrArray *engines; // of BenchEngine
    GPtrArray *cases;   // of BenchCase
    Hash content;       // of the engines, and of the cases of every shard
} Matrix;

// A baseline, unless it is NULL, must be an engine's label, or its name as it was typed.
bool matrix_check_baseline(const Plan *plan, const char *baseline, GError **error);

// The workloads that `names` stands for, each once, as an array of Workload.
GPtrArray *matrix_open_workloads(const char *const *names, double timeout, GError **error);

Matrix *matrix_load(const Plan *plan, GPtrArray *workloads, GError **error);
void matrix_free(Matrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)
