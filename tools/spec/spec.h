// Runs the commands of one of WebAssembly's specification tests, as wast2json writes them.
#pragma once

#include "compiler/wasm/feature.h"
#include "vms/engine/engine.h"

#include <jansson.h>

// Why a command is skipped: a WasmFeature, or this.
enum { SKIP_TEXT = FEATURE_COUNT, SKIP_COUNT };

typedef struct {
    unsigned passed, failed, skipped[SKIP_COUNT];
    unsigned line; // of the command in hand
} Tally;

// script.c: prints each failure. `path` is the JSON file, beside its modules.
void spec_run_script(const char *path, const Engine *engine, Tally *tally);

// instance.c: a module of a script, which is compiled and started only once it is needed.
typedef struct Instance Instance;

// What came of loading a module or of a request. It went well if all is zero but `results`.
typedef struct {
    GError *error;
    WasmFeature lack;
    Trap trap;
    const Value *results;
} Outcome;

// If the module is refused for a feature, all that is asked of the instance lacks that too.
Instance *instance_new(const char *path, const Engine *engine, bool is_strict, Outcome *outcome);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

void instance_start(Instance *instance, Outcome *outcome);

// Calls an exported function, or reads an exported global.
void instance_act(Instance *instance, const json_t *action, Outcome *outcome);

// Something that was skipped would have changed its state, so it can be tested no further.
void instance_spoil(Instance *instance, WasmFeature lack);

// A number as a script has it: its bits, in decimal.
static inline Value script_value(const json_t *value) {
    return g_ascii_strtoull(json_string_value(json_object_get(value, "value")), NULL, 10);
}

static inline const char *script_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key)) ?: "";
}
