// How a guest calls its host. It puts the arguments in its first globals, and then does `host(n)`.
#pragma once

// Every guest has at least this many globals. They hold nothing from one call to the next.
enum { HOST_ARGUMENTS = 16 };

enum { MEMORY_PAGE_SIZE = 1 << 16 };

// The first three take a destination, a source or a byte, and a count, and trap before they write
// anything if either range is out of bounds.
typedef enum {
    HOST_COPY,
    HOST_FILL,
    HOST_COPY_DATA, // the source is an offset in the module's passive data
    HOST_FIRST_IMPORT,
} HostCall;
