// The C functions that host.lua is built on. A script never sees them.
#include "runner/workload/script.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/suggest.h"
#include "vms/program/packages.h"
#include "vms/runtime/sandbox.h"

#include <jansson.h>
#include <lauxlib.h>

// Lua's errors jump out of these functions. What that leaks goes when the process ends.

static int push_owned(lua_State *state, char *text) {
    lua_pushstring(state, text);
    g_free(text);
    return 1;
}

static int native_compile(lua_State *state) {
    Sources *sources = lua_touserdata(state, lua_upvalueindex(1));
    GError *error = NULL;
    const Source *source = lua_isnil(state, 2)
                               ? sources_get(sources, 0)
                               : sources_load(sources, luaL_checkstring(state, 2), &error);
    if (error)
        return luaL_error(state, "%s", error->message);
    // As in a file that `lua` runs, a first line such as "#!/usr/bin/lua" is skipped.
    size_t skipped = source->text[0] == '#' ? strcspn(source->text, "\n") : 0;
    const char *name = lua_pushfstring(state, "=" NATIVES_CHUNK_MARK "%d", (int)source->index);
    if (luaL_loadbufferx(state, source->text + skipped, source->size - skipped, name, "t"))
        return lua_error(state);
    lua_pushvalue(state, 1);
    lua_setupvalue(state, -2, 1); // a chunk's first upvalue is its _ENV
    return 1;
}

static int native_find(lua_State *state) {
    const char *path = luaL_checkstring(state, 1);
    GError *error = NULL;
    if (!files_is_inside(path, luaL_checkstring(state, 2))) {
        lua_pushboolean(state, false);
        return 1;
    }
    if (!files_check_readable(path, &error))
        return luaL_error(state, "%s", error->message);
    return push_owned(state, realpath(path, NULL));
}

static int native_packaged(lua_State *state) {
    return push_owned(state, packages_find_file(luaL_checkstring(state, 1)));
}

static int native_birth(lua_State *state) {
    uint64_t birth = heap_birth(state, 1);
    if (birth)
        lua_pushinteger(state, (lua_Integer)birth);
    return birth != 0;
}

static int native_suggest(lua_State *state) {
    const char *typed = luaL_checkstring(state, 1);
    g_auto(GStrv) names = g_strsplit(lua_tostring(state, 2), " ", -1);
    return push_owned(state, suggest_hint(typed, (const char *const *)names));
}

static json_t *to_json(lua_State *state);

static json_t *table_to_json(lua_State *state) {
    luaL_checkstack(state, 3, NULL);
    size_t length = lua_rawlen(state, -1);
    json_t *table = length ? json_array() : json_object();
    for (size_t i = 1; i <= length; i++, lua_pop(state, 1)) {
        lua_rawgeti(state, -1, (lua_Integer)i);
        json_array_append_new(table, to_json(state));
    }
    if (length)
        return table;
    for (lua_pushnil(state); lua_next(state, -2); lua_pop(state, 1))
        json_object_set_new(table, lua_tostring(state, -2), to_json(state));
    return table;
}

// Converts the value on top of the stack, which host.lua has checked and copied.
static json_t *to_json(lua_State *state) {
    switch (lua_type(state, -1)) {
    case LUA_TTABLE: return table_to_json(state);
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(state, -1));
    case LUA_TNUMBER:
        return lua_isinteger(state, -1) ? json_integer(lua_tointeger(state, -1))
                                        : json_real(lua_tonumber(state, -1));
    default: {
        g_autofree char *text = g_utf8_make_valid(lua_tostring(state, -1), -1);
        return json_string(text);
    }
    }
}

static int native_json(lua_State *state) {
    return push_owned(state, json_dumps(to_json(state), JSON_COMPACT | JSON_SORT_KEYS));
}

void natives_push(lua_State *state, const Workload *workload) {
    static const luaL_Reg functions[] = {
        {"compile", native_compile},
        {"find", native_find},
        {"packaged", native_packaged},
        {"birth", native_birth},
        {"suggest", native_suggest},
        {"json", native_json},
        {NULL, NULL},
    };
    lua_newtable(state);
    lua_pushlightuserdata(state, workload->script);
    luaL_setfuncs(state, functions, 1);
    lua_pushstring(state, workload->folder);
    lua_setfield(state, -2, "folder");
    push_owned(state, paths_data(""));
    lua_setfield(state, -2, "share");
    lua_pushinteger(state, (lua_Integer)SANDBOX_LARGEST_MEMORY);
    lua_setfield(state, -2, "largest_memory");
}
