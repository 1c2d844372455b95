// Bump allocation for objects that die together.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
// One that is freed with `owner`, and that another thread can allocate from meanwhile.
Arena *arena_new_within(Arena *owner);
void arena_free(Arena *arena);

// The memory is zeroed and aligned for any scalar.
void *arena_allocate(Arena *arena, size_t size);
char *arena_copy_text(Arena *arena, const char *text, size_t length);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
