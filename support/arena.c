#include "support/arena.h"

#include <glib.h>
#include <string.h>

enum { FIRST_CHUNK = 4 << 10, LARGEST_CHUNK = 1 << 20, ALIGNMENT = 8 };

struct Arena {
    GSList *chunks, *inner;
    char *next;
    size_t room;
    size_t chunk_size;
};

Arena *arena_new(void) {
    Arena *arena = g_new0(Arena, 1);
    arena->chunk_size = FIRST_CHUNK;
    return arena;
}

Arena *arena_new_within(Arena *owner) {
    owner->inner = g_slist_prepend(owner->inner, arena_new());
    return owner->inner->data;
}

void arena_free(Arena *arena) {
    if (!arena)
        return;
    g_slist_free_full(arena->inner, (GDestroyNotify)arena_free);
    g_slist_free_full(arena->chunks, g_free);
    g_free(arena);
}

static void *keep(Arena *arena, void *chunk) {
    arena->chunks = g_slist_prepend(arena->chunks, chunk);
    return chunk;
}

// Memory is cleared as it is given out: the rest of a chunk may never be, and clearing it early
// would push what is in use out of the processor's cache.
void *arena_allocate(Arena *arena, size_t size) {
    size = (MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->room) {
        if (size > arena->chunk_size / 2)
            return keep(arena, g_malloc0(size));
        arena->room = arena->chunk_size;
        arena->next = keep(arena, g_malloc(arena->room));
        arena->chunk_size = MIN(arena->chunk_size * 2, LARGEST_CHUNK);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memset(memory, 0, size);
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), text, length);
}
