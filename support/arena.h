// Bump allocation for objects that die together.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

// The memory is zeroed and aligned for any scalar.
void *arena_allocate(Arena *arena, size_t size);
char *arena_copy_text(Arena *arena, const char *text, size_t length);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
