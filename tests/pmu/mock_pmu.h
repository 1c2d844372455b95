// What the mock PMU counts for one execution.
#pragma once

enum {
    MOCK_BRANCH_MISSES = 4321,
    MOCK_OTHER_EVENTS = 70000,
    MOCK_IN_KERNEL = 500000, // more, for an event that counts the kernel too
};
