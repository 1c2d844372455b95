// The limits that more than one stage relies on. docs/limits.md states them for users.
#pragma once

enum {
    LIMIT_PARAMETERS = 255,
    LIMIT_FRAME_SLOTS = 65535,
    LIMIT_CODE_UNITS = 1 << 23,
};
