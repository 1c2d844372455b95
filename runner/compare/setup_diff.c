// How two runs differ in all but their results. Each part of a set-up is first described as an
// object, from what a setting is called to its value, and then the two descriptions are compared.
#include "runner/compare/comparison.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { SHORT_HASH = 12 };

static const char *as_text(const char *name, json_t *value) {
    if (json_is_null(value))
        return NULL;
    bool is_hash = g_str_has_suffix(name, "_hash") || g_str_equal(name, "description");
    g_autoptr(json_t) list = json_is_array(value) ? json_incref(value) : json_pack("[O]", value);
    g_autofree char *text = values_join(list, ", ");
    return record_format("%.*s", is_hash ? SHORT_HASH : G_MAXINT, text);
}

// Takes both descriptions. `owner` is a host, an engine, a case, or "" for the run.
static void compare(GPtrArray *changes, const char *owner, json_t *before, json_t *after) {
    g_autoptr(json_t) both = json_equal(before, after) ? NULL : json_copy(before);
    json_object_update(both, after);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (both, name, unused) {
        g_autoptr(json_t) old = field_take(before, name);
        g_autoptr(json_t) new = field_take(after, name);
        g_autofree char *words = g_strdelimit(g_strdup(name), "_", ' ');
        const char *what = record_format("%s%s%s", owner, *owner && *words ? " " : "", words);
        if (!json_equal(old, new))
            g_ptr_array_add(changes,
                            NEW(SetupChange, what, {as_text(name, old), as_text(name, new)}));
    }
    json_decref(before);
    json_decref(after);
}

static json_t *add_columns(json_t *description, const void *record, const char *const *names) {
    for (; record && *names; names++)
        EACH_COLUMN (column, RECORD_TYPE(record))
            if (g_str_equal(column->name, *names))
                json_object_set_new(description, *names, record_value(record, column));
    return description;
}

static json_t *describe_run(const RunRecord *run) {
    json_t *description = add_columns(json_object(), run, NAMES("kind", "version", "shards"));
    json_object_update(description, run->settings);
    json_object_del(description, "experiment"); // a hash of what is compared one by one here
    return description;
}

static json_t *describe_host(const HostRecord *host) {
    return add_columns(json_object(), host, NAMES("name", "processor", "system", "core_kind"));
}

// The load and the pinned CPU differ from run to run by themselves, so only a problem counts.
static json_t *describe_facts(const HostRecord *host) {
    json_t *description = json_object();
    FOR_EACH (fact, host->facts) {
        bool drifts = field_is(fact, "name", "load") || field_is(fact, "name", "pinned CPU");
        json_object_set_new(description, field_text(fact, "name"),
                            field_take(fact, drifts ? "problem" : "value"));
    }
    return description;
}

// An engine or a case that only one run has is told of once, as it was typed.
static json_t *describe_engine(const EngineMatch *match, Side side) {
    const StoredEngine *engine = match->side[side];
    if (!IN_BOTH(match))
        return json_pack("{ss?}", "", engine ? engine->provenance.given : NULL);
    return add_columns(json_pack("{ss}", "label", engine->record.name), &engine->record,
                       NAMES("kind", "isa", "dispatch", "fusion", "checks", "level",
                             "stack_caching", "value_model", "training", "description", "compiler",
                             "flags", "version"));
}

static json_t *describe_case(const CaseMatch *match, Side side) {
    const StoredCase *which = match->side[side];
    if (!IN_BOTH(match))
        return json_pack("{ss?}", "", which ? which->provenance.given : NULL);
    return add_columns(json_object(), &which->record,
                       NAMES("workload", "name", "source_hash", "script_hash", "input_hash",
                             "input_bytes", "memory_bytes", "arguments", "compiler"));
}

GPtrArray *compare_setups(const Comparison *comparison) {
    const StoredRun *before = comparison->side[BEFORE];
    const StoredRun *after = comparison->side[AFTER];
    GPtrArray *changes = KEPT_LIST(after, g_free);
    compare(changes, "", describe_run(before->record), describe_run(after->record));
    unsigned hosts = MAX(before->hosts->len, after->hosts->len);
    for (unsigned i = 0; i < hosts; i++) {
        const char *owner = hosts > 1 ? record_format("host %u", i + 1) : "host";
        const HostRecord *old = i < before->hosts->len ? before->hosts->pdata[i] : NULL;
        const HostRecord *new = i < after->hosts->len ? after->hosts->pdata[i] : NULL;
        compare(changes, owner, describe_host(old), describe_host(new));
        if (old && new && before->rounds && after->rounds)
            compare(changes, owner, describe_facts(old), describe_facts(new));
    }
    EACH (EngineMatch, match, comparison->engine_matches)
        compare(changes, match->name, describe_engine(match, BEFORE),
                describe_engine(match, AFTER));
    EACH (CaseMatch, match, comparison->case_matches)
        compare(changes, match->label, describe_case(match, BEFORE), describe_case(match, AFTER));
    return changes;
}
