#include "tools/spec/spec.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const Engine *engine;
    Tally *tally;
    char *folder, *name;
    Instance *latest;
    GHashTable *named;     // instances, by the names that the script gives them
    GPtrArray *registered; // those that other modules may import from
    GPtrArray *kept;       // owns all of both
    bool keeps_latest;

    const json_t *command;
    Outcome outcome;
} Script;

// The tests' words for each trap.
static const char *const trap_texts[TRAP_COUNT] = {
    [TRAP_DIVISION] = "integer divide by zero",
    [TRAP_MEMORY] = "out of bounds memory access",
    [TRAP_STACK] = "call stack exhausted",
    [TRAP_OVERFLOW] = "integer overflow",
    [TRAP_CONVERSION] = "invalid conversion to integer",
    [TRAP_UNREACHABLE] = "unreachable",
    [TRAP_UNDEFINED_ELEMENT] = "undefined element",
    [TRAP_NULL_ELEMENT] = "uninitialized element",
    [TRAP_SIGNATURE] = "indirect call type mismatch",
    [TRAP_TABLE] = "out of bounds table access",
};

static bool has_type(const json_t *object, const char *type) {
    return g_str_equal(script_text(object, "type"), type);
}

G_GNUC_PRINTF(2, 3) static void fail(Script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("%s:%u: on %s: %s %s: %s\n", script->name, script->tally->line, script->engine->name,
           script_text(script->command, "type"),
           script_text(json_object_get(script->command, "action"), "field"), cause);
    script->tally->failed++;
}

// Whether the command trapped just if it should have, and rightly. If not, it has been counted.
static bool check_outcome(Script *script) {
    const Outcome *outcome = &script->outcome;
    const char *wanted = script_text(script->command, "text");
    if (outcome->lack)
        script->tally->skipped[outcome->lack]++;
    else if (outcome->error)
        fail(script, "%s", outcome->error->message);
    else if (outcome->trap ? !g_str_has_prefix(wanted, trap_texts[outcome->trap] ?: "?") : *wanted)
        fail(script, "%s, but should have %s", outcome->trap ? trap_name(outcome->trap) : "no trap",
             *wanted ? wanted : "none");
    else
        return true;
    return false;
}

static bool is_expected(Value found, const json_t *expected) {
    const char *text = script_text(expected, "value");
    if (!g_str_has_prefix(text, "nan:"))
        return found == script_value(expected);
    ValueType type = has_type(expected, "f32") ? TYPE_F32 : TYPE_F64;
    Value canonical = type == TYPE_F32 ? 0x7fc00000 : 0x7ff8000000000000;
    Value fixed = g_str_equal(text, "nan:canonical") ? type_mask(type) >> 1 : canonical;
    return found <= type_mask(type) && (found & fixed) == canonical;
}

static bool check_results(Script *script) {
    const json_t *results = json_object_get(script->command, "expected");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *expected = json_array_get(results, i);
        Value found = script->outcome.results[i];
        if (json_object_get(expected, "value") && !is_expected(found, expected)) {
            fail(script, "result %zu is %" PRIu64 " (0x%" PRIx64 "), but should be %s %s", i, found,
                 found, script_text(expected, "type"), script_text(expected, "value"));
            return false;
        }
    }
    return true;
}

static bool has_reference(const json_t *values) {
    for (size_t i = 0; i < json_array_size(values); i++)
        if (g_str_has_suffix(script_text(json_array_get(values, i), "type"), "ref"))
            return true;
    return false;
}

static void run_action(Script *script) {
    const json_t *action = json_object_get(script->command, "action");
    const json_t *expected = json_object_get(script->command, "expected");
    const char *name = script_text(action, "module");
    Instance *instance = *name ? g_hash_table_lookup(script->named, name) : script->latest;
    if (has_reference(json_object_get(action, "args")) || has_reference(expected))
        script->outcome.lack = FEATURE_REFERENCES;
    else
        instance_act(instance, action, &script->outcome);
    // A call that has no result and no trap is made for its effects.
    if (!json_array_size(expected) && !json_object_get(script->command, "text"))
        instance_spoil(instance, script->outcome.lack);
    script->tally->passed += check_outcome(script) && check_results(script);
}

static Instance *load(Script *script, bool is_strict) {
    g_autofree char *path =
        g_build_filename(script->folder, script_text(script->command, "filename"), NULL);
    return instance_new(path, script->engine, is_strict, &script->outcome);
}

// A module that could not be linked may have written to the memory or the table of another.
static void spoil_registered(Script *script) {
    if (script->outcome.lack == FEATURE_LINKING)
        for (unsigned i = 0; i < script->registered->len; i++)
            instance_spoil(script->registered->pdata[i], FEATURE_LINKING);
}

static void keep_latest(Script *script) {
    if (!script->keeps_latest)
        g_ptr_array_add(script->kept, script->latest);
    script->keeps_latest = true;
}

// Where each program costs a run of the C compiler, a module that nothing calls is only loaded.
static void run_module(Script *script) {
    if (script->latest && !script->keeps_latest)
        instance_free(script->latest);
    script->latest = load(script, false);
    script->keeps_latest = false;
    const char *name = script_text(script->command, "name");
    if (*name) {
        g_hash_table_insert(script->named, (char *)name, script->latest);
        keep_latest(script);
    }
    const EngineKind *kind = script->engine->kind;
    if (!script->outcome.error && (kind->prebuild || !kind->build))
        instance_start(script->latest, &script->outcome);
    spoil_registered(script);
    script->tally->passed += check_outcome(script);
}

static void run_register(Script *script) {
    const char *name = script_text(script->command, "name");
    keep_latest(script);
    g_ptr_array_add(script->registered,
                    *name ? g_hash_table_lookup(script->named, name) : script->latest);
}

static void run_uninstantiable(Script *script) {
    g_autoptr(Instance) instance = load(script, false);
    if (!script->outcome.error)
        instance_start(instance, &script->outcome);
    spoil_registered(script);
    script->tally->passed += check_outcome(script);
}

// An invalid module must be refused for the cause that the test gives. What is first wrong with a
// malformed one depends on the order in which a decoder looks.
static void run_refusal(Script *script) {
    g_autoptr(Instance) instance = load(script, true);
    const GError *error = script->outcome.error;
    const char *cause = script_text(script->command, "text");
    // wast2json writes a select that states no results as one that states no type.
    if (g_str_equal(cause, "invalid result arity") && error && strstr(error->message, "mismatch"))
        cause = "type mismatch";
    bool has_cause = error && strstr(error->message, cause);
    if (!error)
        fail(script, "the module loads, in spite of: %s", cause);
    else if (script->outcome.lack && !has_cause)
        script->tally->skipped[script->outcome.lack]++;
    else if (!has_cause && has_type(script->command, "assert_invalid"))
        fail(script, "%s, but the cause should be: %s", error->message, cause);
    else
        script->tally->passed++;
}

static void run_command(Script *script) {
    const json_t *command = script->command;
    if (g_str_equal(script_text(command, "module_type"), "text"))
        script->tally->skipped[SKIP_TEXT]++;
    else if (json_object_get(command, "action"))
        run_action(script);
    else if (has_type(command, "module"))
        run_module(script);
    else if (has_type(command, "register"))
        run_register(script);
    else if (has_type(command, "assert_uninstantiable"))
        run_uninstantiable(script);
    else if (has_type(command, "assert_unlinkable"))
        script->tally->skipped[FEATURE_LINKING]++;
    else if (has_type(command, "assert_invalid") || has_type(command, "assert_malformed"))
        run_refusal(script);
    else
        fail(script, "unknown command");
    g_clear_error(&script->outcome.error);
    script->outcome = (Outcome){0};
}

void spec_run_script(const char *path, const Engine *engine, Tally *tally) {
    json_error_t fault;
    json_auto_t *file = json_load_file(path, JSON_ALLOW_NUL, &fault);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(file ? script_text(file, "source_filename") : path);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) registered = g_ptr_array_new();
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)instance_free);
    Script script = {engine, tally, folder, name, NULL, named, registered, .kept = kept};
    if (!file)
        fail(&script, "%s", fault.text);
    const json_t *commands = json_object_get(file, "commands");
    for (size_t i = 0; i < json_array_size(commands); i++) {
        script.command = json_array_get(commands, i);
        tally->line = json_integer_value(json_object_get(script.command, "line"));
        run_command(&script);
    }
    if (script.latest)
        keep_latest(&script);
}
