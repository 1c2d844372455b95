// Runs with chosen figures, written straight to the test's vmduel.db.
#pragma once

#include "runner/store/runs.h"

typedef struct {
    int64_t run, shard;
} ShardKey;

enum { FIXTURE_ROUNDS = 4 };

typedef struct {
    const char *workload, *name;
    double times[3][FIXTURE_ROUNDS]; // of engines "a" and "b", and of the control
    int steps[2];
} FixtureCase;

Store *fixture_open(const char *file);

// `cases` ends with one that has no workload. The shard is left finished.
ShardKey fixture_add_shard(const char *file, unsigned shard, unsigned shards,
                           const FixtureCase *cases);
void fixture_add_run(const FixtureCase *cases);

// Adds a run as fixture_add_run does, in which each workload is a program of its own, each case
// has an input of its own, and each engine has an ISA of its own. `changes`, which may be NULL,
// are statements that then edit it, ending in NULL; in them ?1 is the run's number.
void fixture_add_hashed_run(const FixtureCase *cases, const char *const *changes);
#define CHANGES(...) ((const char *const[]){__VA_ARGS__, NULL})

void fixture_sql(const char *file, const char *sql);
