// How two runs differ in all but their results.
#include "runner/compare/comparison.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { SHORT_HASH = 12 };

// The changes so far, and what the next ones belong to: "host", an engine, a case, or "" for the
// run.
typedef struct {
    GPtrArray *changes;
    const char *owner;
} Notes;

static void add_change(Notes notes, const char *what, const char *before, const char *after) {
    g_autofree char *words = g_strdelimit(g_strdup(what), "_", ' ');
    what = record_format("%s%s%s", notes.owner, *notes.owner && *words ? " " : "", words);
    g_ptr_array_add(notes.changes, NEW(SetupChange, what, {before, after}));
}

static const char *as_text(const char *key, json_t *value) {
    if (!value || json_is_null(value))
        return NULL;
    bool is_hash = g_str_has_suffix(key, "_hash") || g_str_equal(key, "description");
    g_autoptr(json_t) list = json_is_array(value) ? json_incref(value) : json_pack("[O]", value);
    g_autofree char *text = values_join(list, ", ");
    return record_format("%.*s", is_hash ? SHORT_HASH : G_MAXINT, text);
}

// Takes both values.
static void compare_values(Notes notes, const char *key, json_t *before, json_t *after) {
    if (!json_equal(before, after))
        add_change(notes, key, as_text(key, before), as_text(key, after));
    json_decref(before);
    json_decref(after);
}

static json_t *value_in(const void *record, const char *key) {
    if (!record)
        return json_null();
    EACH_COLUMN (column, RECORD_TYPE(record))
        if (g_str_equal(column->name, key))
            return record_value(record, column);
    g_assert_not_reached();
}

// Either record may be NULL.
static void compare_columns(Notes notes, const char *const *keys, const void *before,
                            const void *after) {
    for (; *keys; keys++)
        compare_values(notes, *keys, value_in(before, *keys), value_in(after, *keys));
}

// The load and the pinned CPU differ from run to run by themselves, so only a problem counts.
static json_t *fact_in(const HostRecord *host, const char *name) {
    bool drifts = g_str_equal(name, "load") || g_str_equal(name, "pinned CPU");
    FOR_EACH (fact, host->facts)
        if (field_is(fact, "name", name))
            return field_take(fact, drifts ? "problem" : "value");
    return json_null();
}

static void compare_hosts(Notes notes, const HostRecord *before, const HostRecord *after) {
    compare_columns(notes, KEYS("name", "processor", "system", "core_kind"), before, after);
    if (!before || !after || json_equal(before->facts, after->facts))
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (fact, before->facts)
        prose_add_once(names, field_text(fact, "name"));
    FOR_EACH (fact, after->facts)
        prose_add_once(names, field_text(fact, "name"));
    EACH (char, name, names)
        compare_values(notes, name, fact_in(before, name), fact_in(after, name));
}

// What only one run has is told of once, and not column by column.
static void compare_engines(Notes notes, const StoredEngine *before, const StoredEngine *after) {
    if (!before || !after) {
        add_change(notes, "", before ? before->provenance.given : NULL,
                   after ? after->provenance.given : NULL);
        return;
    }
    if (before->record.name != after->record.name)
        add_change(notes, "label", before->record.name, after->record.name);
    compare_columns(notes,
                    KEYS("kind", "isa", "dispatch", "fusion", "checks", "level", "description",
                         "compiler", "flags"),
                    &before->record, &after->record);
}

static void compare_cases(Notes notes, const StoredCase *before, const StoredCase *after) {
    if (!before || !after)
        add_change(notes, "", before ? before->provenance.given : NULL,
                   after ? after->provenance.given : NULL);
    else
        compare_columns(notes,
                        KEYS("workload", "name", "source_hash", "script_hash", "input_hash",
                             "input_bytes", "memory_bytes"),
                        &before->record, &after->record);
}

GPtrArray *compare_setups(const RunMatch *runs) {
    const StoredRun *before = runs->side[BEFORE];
    const StoredRun *after = runs->side[AFTER];
    GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
    compare_columns((Notes){changes, ""}, KEYS("kind", "version", "shards"), before->record,
                    after->record);
    for (const char *const *key =
             KEYS("trials", "executions", "pause", "timeout", "quick", "events", "training",
                  "jit_above_cost", "jit_inline_above_cost", "jit_optimize_above_cost");
         *key; key++)
        compare_values((Notes){changes, ""}, *key, field_take(before->record->settings, *key),
                       field_take(after->record->settings, *key));
    unsigned hosts = MAX(before->hosts->len, after->hosts->len);
    for (unsigned i = 0; i < hosts; i++)
        compare_hosts((Notes){changes, hosts > 1 ? record_format("host %u", i + 1) : "host"},
                      i < before->hosts->len ? before->hosts->pdata[i] : NULL,
                      i < after->hosts->len ? after->hosts->pdata[i] : NULL);
    EACH (EngineMatch, match, runs->engines)
        compare_engines((Notes){changes, match->name}, match->side[BEFORE], match->side[AFTER]);
    EACH (CaseMatch, match, runs->cases)
        compare_cases((Notes){changes, match->label}, match->side[BEFORE], match->side[AFTER]);
    return changes;
}
