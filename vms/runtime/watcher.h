// Sees a guest's calls of its imports.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Watcher Watcher;
struct Watcher {
    void (*on_call)(Watcher *watcher, uint32_t import);
    // The host is about to read or write these bytes of the guest's memory.
    void (*on_touch)(Watcher *watcher, const uint8_t *bytes, size_t size);
    void (*on_return)(Watcher *watcher, uint32_t result); // unless the call traps or exits
};
