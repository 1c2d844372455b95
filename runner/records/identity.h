// What makes two cells the same measurement: the contents of their programs, inputs and engines,
// and their processors. Names and paths are no part of it. Resuming, merging and comparing all
// ask here.
#pragma once

#include "runner/records/types.h"

// Each part is read from the record that holds it, and parts of one record can be combined.
typedef enum {
    IDENTITY_PROGRAM = 1 << 0, // of a CaseRecord: the sources, and the memory that they are given
    IDENTITY_INPUT = 1 << 1,
    IDENTITY_SCRIPT = 1 << 2, // it also says which output is right
    IDENTITY_CASE = IDENTITY_PROGRAM | IDENTITY_INPUT | IDENTITY_SCRIPT,

    IDENTITY_OPTIONS = 1 << 3, // of an EngineRecord
    IDENTITY_BUILD = 1 << 4,   // the ISA, what was mined for it, and the C compiler with its flags
    IDENTITY_ENGINE = IDENTITY_OPTIONS | IDENTITY_BUILD,

    IDENTITY_PROCESSOR = 1 << 5, // of a HostRecord
} IdentityParts;

// The first thing in which two records differ, in words such as "source hash", or else NULL.
const char *identity_difference(IdentityParts parts, const void *a, const void *b);
#define identity_equal(parts, a, b) (!identity_difference(parts, a, b))

// A new array of the record's values, which is equal for just those records that do not differ.
json_t *identity_values(IdentityParts parts, const void *record);
