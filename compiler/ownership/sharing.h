// How two places can hold one counted value.
#pragma once

// The ways in which a second holder can come by a value.
typedef enum {
    SHARE_COPY,   // it takes a reference of its own
    SHARE_MOVE,   // it gets the first holder's, and that is left empty
    SHARE_BORROW, // it relies on the first holder's
    SHARE_LEND,   // it gets the first holder's, and that relies on it
} Sharing;

// Which of those a VM has, as the number of bits that tell them apart.
typedef enum { OWNERSHIP_NONE, OWNERSHIP_MOVES, OWNERSHIP_LOANS } OwnershipRules;
