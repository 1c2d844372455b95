#include "runner/results/changes.h"

#include "runner/results/layouts.h"
#include "runner/results/ratios.h"

#include <math.h>
#include <string.h>

enum { SHORT_HASH = 12 };

// A set-up is an object that maps what was set to its value, as text.
static void put_setting(json_t *setup, const char *owner, const char *name, const json_t *value) {
    if (!value || json_is_null(value))
        return;
    g_autoptr(json_t) list =
        json_is_array(value) ? json_copy((json_t *)value) : json_pack("[O]", value);
    g_autofree char *text = values_join(list, ", ");
    g_autofree char *what = g_strconcat(owner, *owner ? " " : "", name, NULL);
    bool is_hash = g_str_has_suffix(name, "_hash") || g_str_equal(name, "description");
    g_strdelimit(what + strlen(owner), "_", ' ');
    json_object_set_new(setup, what, value_format("%.*s", is_hash ? SHORT_HASH : G_MAXINT, text));
}

static void put_columns(json_t *setup, const char *owner, const json_t *row, const char *columns) {
    g_auto(GStrv) names = g_strsplit(columns, " ", -1);
    for (char **name = names; *name; name++)
        put_setting(setup, owner, *name, json_object_get(row, *name));
}

static void put_host(json_t *setup, const json_t *host, bool is_alone) {
    g_autofree char *owner =
        is_alone ? g_strdup("host") : g_strdup_printf("host %d", (int)field_integer(host, "shard"));
    put_columns(setup, owner, host, "name processor system core_kind");
    // These two differ from run to run by themselves, so only a problem with them counts.
    FOR_EACH (fact, json_object_get(host, "facts")) {
        bool drifts = field_is(fact, "name", "load") || field_is(fact, "name", "pinned CPU");
        put_setting(setup, owner, field_text(fact, "name"),
                    json_object_get(fact, drifts ? "problem" : "value"));
    }
}

// Maps each case's label, or each engine's name, to its index.
static json_t *index_cases(const StoredRun *run) {
    json_t *indices = json_object();
    for (size_t i = 0; i < run->case_count; i++) {
        g_autofree char *label = stored_run_case_label(run, i);
        json_object_set_new(indices, label, json_integer((json_int_t)i));
    }
    return indices;
}

static json_t *index_engines(const StoredRun *run) {
    json_t *indices = json_object();
    for (size_t i = 0; i < run->engine_count; i++)
        json_object_set_new(indices, stored_run_engine_name(run, i), json_integer((json_int_t)i));
    return indices;
}

// An engine or a case that `other` lacks is told of once, and not column by column.
static json_t *describe_setup(const StoredRun *run, const StoredRun *other) {
    g_autoptr(json_t) other_engines = index_engines(other);
    g_autoptr(json_t) other_cases = index_cases(other);
    g_autoptr(json_t) present = json_string("measured");
    json_t *setup = json_object();
    put_columns(setup, "", run->row, "kind version");
    put_columns(setup, "", json_object_get(run->row, "settings"),
                "trials executions pause quick events training jit_above_cost "
                "jit_inline_above_cost jit_optimize_above_cost");
    FOR_EACH (host, run->hosts)
        put_host(setup, host, json_array_size(run->hosts) == 1);
    FOR_EACH (engine, run->engines) {
        const char *name = field_text(engine, "name");
        if (json_object_get(other_engines, name))
            put_columns(setup, name, engine, "description compiler flags");
        else
            json_object_set(setup, name, present);
    }
    FOR_EACH (row, run->cases) {
        g_autofree char *label = stored_run_case_label(run, row_index);
        if (json_object_get(other_cases, label))
            put_columns(setup, label, row, "source_hash script_hash input_hash memory_bytes");
        else
            json_object_set(setup, label, present);
    }
    return setup;
}

json_t *changes_in_setup(const StoredRun *before, const StoredRun *after) {
    g_autoptr(json_t) old_setup = describe_setup(before, after);
    g_autoptr(json_t) new_setup = describe_setup(after, before);
    g_autoptr(json_t) both = json_copy(old_setup);
    json_object_update(both, new_setup);
    json_t *changes = json_array();
    const char *what = NULL;
    json_t *unused = NULL;
    json_object_foreach (both, what, unused) {
        if (!field_is(old_setup, what, field_text(new_setup, what)))
            json_array_append_new(changes, json_pack("{ss so so}", "what", what, "before",
                                                     field_take(old_setup, what), "after",
                                                     field_take(new_setup, what)));
    }
    return changes;
}

static double log_noise(const StoredRun *run) {
    g_autoptr(json_t) noise = ratios_noise_floor(run);
    return fmax(0, log1p(field_number(noise, "typical")));
}

static void clear_pair(void *pair) {
    json_decref(((CellPair *)pair)->change);
}

GArray *changes_pair_cells(const StoredRun *before, const StoredRun *after) {
    // Trials of two runs cannot be paired, so the interval also takes in the noise floor.
    double noise = fmax(log_noise(before), log_noise(after));
    g_autoptr(json_t) old_cases = index_cases(before);
    g_autoptr(json_t) old_engines = index_engines(before);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(CellPair));
    g_array_set_clear_func(pairs, clear_pair);
    for (size_t i = 0; i < after->case_count * after->engine_count; i++) {
        CellPair pair = {.case_index = i / after->engine_count, .engine = i % after->engine_count};
        g_autofree char *label = stored_run_case_label(after, pair.case_index);
        const char *name = stored_run_engine_name(after, pair.engine);
        if (!json_object_get(old_cases, label) || !json_object_get(old_engines, name))
            continue;
        pair.before = stored_run_cell(before, field_integer(old_cases, label),
                                      field_integer(old_engines, name));
        pair.after = stored_run_cell(after, pair.case_index, pair.engine);
        if (pair.before->log_times && pair.after->log_times) {
            g_autoptr(GArray) old = layouts_log_times(pair.before);
            g_autoptr(GArray) new = layouts_log_times(pair.after);
            Interval change = statistics_trimmed_difference((double *)old->data, old->len,
                                                            (double *)new->data, new->len);
            change.low -= noise;
            change.high += noise;
            pair.change = ratio_to_json(interval_exp(change));
        }
        g_array_append_val(pairs, pair);
    }
    return pairs;
}
