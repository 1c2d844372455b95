// The kinds of engine, and what a name without its options stands for.
#include "vms/engine/name.h"

#include "compiler/isa/catalog.h"
#include "support/strv.h"
#include "support/suggest.h"
#include "vms/engine/defaults.h"
#include "vms/engine/derive.h"
#include "vms/engine/engine.h"
#include "vms/evaluator/evaluator.h"
#include "vms/interpreter/interpreter.h"
#include "vms/jit/auto.h"
#include "vms/native/native.h"
#include "vms/tree/tree.h"

static bool open_named_isa(Engine *engine, const char *machine, GError **error) {
    Isa *isa = engine_derive_isa(engine, machine, "", error);
    return isa && interpreter_open(engine, isa, error);
}

static bool open_default_isa(Engine *engine, G_GNUC_UNUSED const char *machine, GError **error) {
    g_autofree char *name = defaults_get("run");
    return open_named_isa(engine, name, error);
}

#define HAS(NAME) (1U << CHOICE_##NAME)
#define INTERPRETS(more)                                                                           \
    .choices = HAS(DISPATCH) | HAS(FUSION) | HAS(CHECKS) | HAS(LEVEL) | HAS(COMPILER) |            \
               HAS(REGISTERS) | (more),                                                            \
    .layouts = LIBRARY_LAYOUTS, .close = interpreter_close, .flags = interpreter_flags,            \
    .build = interpreter_build, .prebuild = interpreter_prebuild

static const EngineKind bytecode_kind = {"bytecode", INTERPRETS(HAS(TOS) | HAS(VALUES)),
                                         .open = open_named_isa, .prepare = interpreter_prepare};

// The first two are part of this program, and so have one layout. Those of native code are linked
// anew for every program.
static const EngineKind named_kinds[] = {
    {"tree", .layouts = 1, .prepare = tree_prepare},
    {"ir", HAS(LEVEL), .preset = "O0", .layouts = 1, .prepare = evaluator_prepare},
    {"native", HAS(CHECKS) | HAS(LEVEL) | HAS(COMPILER), .layouts = LIBRARY_FEWER_LAYOUTS,
     .prepare = native_prepare, .flags = native_flags, .build = native_build},
    {"jit", HAS(CHECKS) | HAS(LEVEL), .layouts = LIBRARY_LAYOUTS, .prepare = jit_prepare},
    {"auto", INTERPRETS(0), .heeds_input = true, .open = open_default_isa, .prepare = auto_prepare},
};

static const EngineKind peer_kind = {"peer",
                                     .layouts = 1,
                                     .prepare = peer_prepare,
                                     .open = peer_open,
                                     .close = peer_close,
                                     .flags = peer_flags};

// Our own names come first. If the user's file is faulty, opening the peer says how.
static bool is_peer(const char *machine) {
    g_autofree char *shipped = catalog_path(machine);
    if (shipped || engine_is_path(machine))
        return false;
    g_auto(GStrv) names = peer_names(NULL);
    return !names || g_strv_contains((const char *const *)names, machine);
}

const EngineKind *engine_kind_find(const char *machine) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_kinds); i++)
        if (g_str_equal(machine, named_kinds[i].name))
            return &named_kinds[i];
    return is_peer(machine) ? &peer_kind : &bytecode_kind;
}

const Peer *engine_peer(const Engine *engine) {
    return engine->kind == &peer_kind ? engine->state : NULL;
}

GStrv engine_peer_names(GError **error) {
    g_auto(GStrv) names = peer_names(error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **name = names; name && *name; name++)
        if (engine_kind_find(*name) == &peer_kind)
            g_strv_builder_add(builder, *name);
    return names ? g_strv_builder_end(builder) : NULL;
}

const Isa *engine_isa(const Engine *engine) {
    return engine->kind == &bytecode_kind ? interpreter_of(engine)->isa : NULL;
}

static bool reject_isa(const char *name, GError **error) {
    if (engine_kind_find(name) != &bytecode_kind)
        return FAIL_USAGE(error, "%s runs no bytecode, so it has no ISA", name);
    if (strchr(name, ','))
        return FAIL_USAGE(error, "one engine is wanted here, not the list '%s'", name);
    if (engine_name_has_options(name))
        return FAIL_USAGE(error, "an ISA is wanted here, without the options in '%s'", name);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) shipped = catalog_names();
    strv_builder_add_all(builder, (const char **)shipped);
    for (size_t i = 0; i < G_N_ELEMENTS(named_kinds); i++)
        g_strv_builder_add(builder, named_kinds[i].name);
    g_auto(GStrv) peers = peer_names(NULL);
    if (peers)
        strv_builder_add_all(builder, (const char **)peers);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *hint = suggest_hint(name, (const char *const *)names);
    return FAIL_USAGE(error, "unknown engine '%s'%s", name,
                      *hint ? hint
                            : "; 'vmduel isa list' names the ISAs, and a path must end in .isa");
}

Isa *engine_load_isa(const char *name, GError **error) {
    g_autofree char *shipped = catalog_path(name);
    return shipped || engine_is_path(name) || reject_isa(name, error) ? isa_load(name, error)
                                                                      : NULL;
}
