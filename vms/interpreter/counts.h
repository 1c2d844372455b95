// The counters: what is counted exactly about one execution of a bytecode program.
#pragma once

#include <stdint.h>

// To add a counter, add its row here and the line that counts it in profile.c. The row gives it a
// member of Counts, a column in the database, and a place in the exports and in `run --stats`.
//
// A row holds the counter's name, whether it needs the predictor models, and its key in an export,
// where "a.b" is the field b of the object a.
#define COUNTERS(X)                                                                                \
    X(code_bytes, false, "code_bytes")                                                             \
    X(loaded_bytes, false, "loaded_bytes")                                                         \
    X(steps, false, "steps") /* dispatches */                                                      \
    X(work_steps, false, "steps_by_role.work")                                                     \
    X(movement_steps, false, "steps_by_role.movement")                                             \
    X(control_steps, false, "steps_by_role.control")                                               \
    X(calls, false, "calls")                                                                       \
    X(loads, false, "loads")                                                                       \
    X(stores, false, "stores")                                                                     \
    X(branches, false, "branches")       /* the guest's conditional ones */                        \
    X(frame_reads, false, "frame_reads") /* of registers, locals and the operand stack */          \
    X(frame_writes, false, "frame_writes")                                                         \
    X(tag_tests, false, "tag_tests") /* these four are 0 where values are plain */                 \
    X(references_taken, false, "references_taken")                                                 \
    X(references_dropped, false, "references_dropped")                                             \
    X(allocations, false, "allocations")                                                           \
    X(btb_misses, true, "modelled_misses.btb")                                                     \
    X(ittage_misses, true, "modelled_misses.ittage")                                               \
    X(btb_branch_misses, true, "modelled_branch_misses.btb")                                       \
    X(ittage_branch_misses, true, "modelled_branch_misses.ittage")

#define COUNTER_MEMBER(name, ...) int64_t name;
typedef struct {
    COUNTERS(COUNTER_MEMBER)
} Counts;
