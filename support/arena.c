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

void *arena_allocate(Arena *arena, size_t size) {
    size = (MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->room) {
        arena->room = MAX(size, arena->chunk_size);
        arena->next = g_malloc0(arena->room);
        arena->chunks = g_slist_prepend(arena->chunks, arena->next);
        arena->chunk_size = MIN(arena->chunk_size * 2, LARGEST_CHUNK);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), text, length);
}
