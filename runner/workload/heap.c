// Lua's memory: bounded, and with a number for each object that is the same in every process.
#include "runner/workload/script.h"

#include <stdlib.h>

// Stands before each block.
typedef struct {
    _Alignas(max_align_t) uint64_t birth;
} Header;

static size_t allocated;
static uint64_t births;

// For a new block, Lua passes the type of its object in place of the old size.
void *heap_allocate(G_GNUC_UNUSED void *context, void *block, size_t old_size, size_t size) {
    Header *header = block ? (Header *)block - 1 : NULL;
    size_t others = allocated - (block ? old_size : 0);
    if (size == 0) {
        free(header);
        allocated = others;
        return NULL;
    }
    bool fits = size <= ((size_t)HEAP_LIMIT_GIB << 30) - others;
    Header *resized = fits ? realloc(header, sizeof *header + size) : NULL;
    if (!resized)
        return NULL;
    if (!block && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION || old_size == LUA_TTHREAD))
        resized->birth = ++births;
    allocated = others + size;
    return resized + 1;
}

// A C function without upvalues is only an address of code.
static bool is_closure(lua_State *state, int index) {
    return lua_isfunction(state, index) &&
           (!lua_iscfunction(state, index) || lua_upvalueid(state, index, 1));
}

uint64_t heap_birth(lua_State *state, int index) {
    const Header *block = NULL;
    if (lua_isthread(state, index))
        block = lua_getextraspace(lua_tothread(state, index));
    else if (lua_istable(state, index) || is_closure(state, index))
        block = lua_topointer(state, index);
    return block ? block[-1].birth : 0;
}
