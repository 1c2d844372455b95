#include "runner/results/setup_changes.h"

#include "runner/results/isa_edit.h"
#include "runner/results/stored_isa.h"

enum { SHORT_HASH = 12 };

static json_t *as_text(const json_t *value, bool is_hash) {
    if (json_is_null(value))
        return json_null();
    g_autoptr(json_t) list =
        json_is_array(value) ? json_copy((json_t *)value) : json_pack("[O]", value);
    g_autofree char *text = values_join(list, ", ");
    return value_format("%.*s", is_hash ? SHORT_HASH : G_MAXINT, text);
}

// `what` may be NULL, to go by the key.
static void note_change(json_t *changes, const char *owner, const char *what, const char *key,
                        const json_t *before, const json_t *after) {
    g_autoptr(json_t) old = field_take(before, key);
    g_autoptr(json_t) new = field_take(after, key);
    if (json_equal(old, new))
        return;
    bool is_hash = g_str_has_suffix(key, "_hash") || g_str_equal(key, "description");
    g_autofree char *words = g_strdelimit(g_strdup(what ? what : key), "_", ' ');
    json_array_append_new(
        changes, json_pack("{so so so}", "what",
                           value_format("%s%s%s", owner, *owner && *words ? " " : "", words),
                           "before", as_text(old, is_hash), "after", as_text(new, is_hash)));
}

static void note_columns(json_t *changes, const char *owner, const char *const *keys,
                         const json_t *before, const json_t *after) {
    for (; *keys; keys++)
        note_change(changes, owner, NULL, *keys, before, after);
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// The load and the pinned CPU differ from run to run by themselves, so only a problem counts.
static json_t *index_facts(const json_t *host) {
    json_t *facts = json_object();
    FOR_EACH (fact, json_object_get(host, "facts")) {
        bool drifts = field_is(fact, "name", "load") || field_is(fact, "name", "pinned CPU");
        json_object_set_new(facts, field_text(fact, "name"),
                            field_take(fact, drifts ? "problem" : "value"));
    }
    return facts;
}

static void note_host(json_t *changes, const char *owner, const json_t *before,
                      const json_t *after) {
    note_columns(changes, owner, KEYS("name", "processor", "system", "core_kind"), before, after);
    if (!before || !after ||
        json_equal(json_object_get(before, "facts"), json_object_get(after, "facts")))
        return;
    g_autoptr(json_t) old = index_facts(before);
    g_autoptr(json_t) new = index_facts(after);
    g_autoptr(json_t) both = json_copy(old);
    json_object_update(both, new);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (both, name, unused)
        note_change(changes, owner, NULL, name, old, new);
}

static void note_hosts(json_t *changes, const StoredRun *before, const StoredRun *after) {
    size_t count = MAX(json_array_size(before->hosts), json_array_size(after->hosts));
    for (size_t i = 0; i < count; i++) {
        g_autofree char *owner = count > 1 ? g_strdup_printf("host %zu", i + 1) : g_strdup("host");
        note_host(changes, owner, json_array_get(before->hosts, i),
                  json_array_get(after->hosts, i));
    }
}

// What only one run has is told of once, and not column by column.
static void note_engine(json_t *changes, const RunPair *runs, Counterparts pair) {
    const json_t *before = json_array_get(runs->before->engines, pair.before);
    const json_t *after = json_array_get(runs->after->engines, pair.after);
    g_autoptr(json_t) name = run_pair_engine(runs, pair);
    const char *owner = json_string_value(name);
    if (!counterparts_are_paired(pair)) {
        note_change(changes, owner, "", "given", before, after);
        return;
    }
    note_change(changes, owner, "label", "name", before, after);
    note_columns(changes, owner,
                 KEYS("kind", "isa", "dispatch", "fusion", "checks", "level", "description",
                      "compiler", "flags"),
                 before, after);
}

static void note_case(json_t *changes, const RunPair *runs, Counterparts pair) {
    const json_t *before = json_array_get(runs->before->cases, pair.before);
    const json_t *after = json_array_get(runs->after->cases, pair.after);
    g_autoptr(json_t) workload = run_pair_workload(runs, pair);
    g_autoptr(json_t) name = run_pair_case(runs, pair);
    g_autofree char *owner =
        g_strconcat(json_string_value(workload), "/", json_string_value(name), NULL);
    if (!counterparts_are_paired(pair))
        note_change(changes, owner, "", "given", before, after);
    else
        note_columns(changes, owner,
                     KEYS("workload", "name", "source_hash", "script_hash", "input_hash",
                          "input_bytes", "memory_bytes"),
                     before, after);
}

json_t *setup_changes(const RunPair *runs) {
    const json_t *before = runs->before->row;
    const json_t *after = runs->after->row;
    json_t *changes = json_array();
    note_columns(changes, "", KEYS("kind", "version", "shards"), before, after);
    note_columns(changes, "",
                 KEYS("trials", "executions", "pause", "timeout", "quick", "events", "training",
                      "jit_above_cost", "jit_inline_above_cost", "jit_optimize_above_cost"),
                 json_object_get(before, "settings"), json_object_get(after, "settings"));
    note_hosts(changes, runs->before, runs->after);
    for (unsigned i = 0; i < runs->engines->len; i++)
        note_engine(changes, runs, g_array_index(runs->engines, Counterparts, i));
    for (unsigned i = 0; i < runs->cases->len; i++)
        note_case(changes, runs, g_array_index(runs->cases, Counterparts, i));
    return changes;
}

static const json_t *recall_isa(Store *store, json_t *memo, const char *hash) {
    if (!json_object_get(memo, hash))
        json_object_set_new(memo, hash, stored_isa_load(store, hash));
    return json_object_get(memo, hash);
}

// Engines that differ only in their options share one edit.
json_t *setup_isa_edits(const RunPair *runs, Store *store, json_t *memo) {
    g_autoptr(json_t) by_hashes = json_object();
    json_t *edits = json_array();
    for (unsigned i = 0; i < runs->engines->len; i++) {
        Counterparts pair = g_array_index(runs->engines, Counterparts, i);
        const char *old =
            field_text(json_array_get(runs->before->engines, pair.before), "description");
        const char *new =
            field_text(json_array_get(runs->after->engines, pair.after), "description");
        if (!old || !new || g_str_equal(old, new) || !recall_isa(store, memo, old) ||
            !recall_isa(store, memo, new))
            continue;
        g_autofree char *hashes = g_strconcat(old, " ", new, NULL);
        if (!json_object_get(memo, hashes))
            json_object_set_new(memo, hashes,
                                isa_edit(json_object_get(memo, old), json_object_get(memo, new)));
        json_t *edit = json_object_get(by_hashes, hashes);
        if (!edit) {
            edit = json_pack("{s[]}", "engines");
            json_object_update(edit, json_object_get(memo, hashes));
            json_object_set_new(by_hashes, hashes, edit);
            json_array_append(edits, edit);
        }
        json_array_append_new(json_object_get(edit, "engines"), run_pair_engine(runs, pair));
    }
    return edits;
}
