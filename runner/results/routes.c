#include "runner/results/routes.h"

#include "runner/cli/command.h"
#include "runner/results/factors.h"
#include "runner/results/means.h"

struct Routes {
    const StoredRun *run;
    Factors differences[]; // for each pair of engines
};

Routes *routes_new(const StoredRun *run, const json_t *isas) {
    size_t count = run->engine_count;
    Routes *routes = g_malloc(sizeof *routes + count * count * sizeof *routes->differences);
    routes->run = run;
    for (size_t i = 0; i < count * count; i++)
        routes->differences[i] = factors_between(isas, json_array_get(run->engines, i / count),
                                                 json_array_get(run->engines, i % count));
    return routes;
}

void routes_free(Routes *routes) {
    g_free(routes);
}

static Factors difference(const Routes *routes, size_t from, size_t to) {
    return routes->differences[from * routes->run->engine_count + to];
}

// Whether `stop` is `from` with some, but not all, of the changes that lead to `to`.
static bool lies_between(const Routes *routes, size_t from, size_t stop, size_t to) {
    Factors before = difference(routes, from, stop);
    Factors after = difference(routes, stop, to);
    return before && after && !(before & after) && (before | after) == difference(routes, from, to);
}

// Every leg is measured on the cases of the whole distance, or the legs would not add up to it.
static bool has_all_cases(const Pairing *whole, size_t engine) {
    for (size_t i = 0; i < whole->run->case_count; i++)
        if (!pairing_gap(whole, i) && !stored_run_cell(whole->run, i, engine)->log_times)
            return false;
    return true;
}

// The best way on from one engine.
typedef struct {
    size_t next;
    unsigned legs; // 0 until it is known
} Way;

// Finds the way with the most legs, since that tells the most changes apart.
static unsigned find_way(const Routes *routes, const Pairing *whole, size_t from, Way *ways) {
    if (ways[from].legs)
        return ways[from].legs;
    Way best = {whole->engine, 1};
    for (size_t stop = 0; stop < whole->run->engine_count; stop++) {
        if (!lies_between(routes, from, stop, whole->engine) || !has_all_cases(whole, stop))
            continue;
        unsigned legs = 1 + find_way(routes, whole, stop, ways);
        if (legs > best.legs)
            best = (Way){stop, legs};
    }
    ways[from] = best;
    return best.legs;
}

// The run's own command, on the engines that would measure each change alone.
static json_t *separating_command(const Routes *routes, size_t from, size_t to) {
    Factors factors = difference(routes, from, to);
    if (__builtin_popcount(factors) < 2)
        return json_null();
    g_auto(GStrv) engines = factors_separate(factors, json_array_get(routes->run->engines, from),
                                             json_array_get(routes->run->engines, to));
    g_autofree char *list = g_strjoinv(",", engines);
    g_auto(GStrv) stored = command_read_words(json_object_get(routes->run->row, "arguments"));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = stored; *word; word++) {
        if (word[1] && (g_str_equal(*word, "--on") || g_str_equal(*word, "--baseline")))
            word++;
        else
            g_strv_builder_add(builder, *word);
    }
    g_strv_builder_add(builder, "--on");
    g_strv_builder_add(builder, list);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *command = command_line((const char *const *)words);
    return value_text(command);
}

static json_t *describe_leg(const Routes *routes, const Pairing *whole, size_t from, size_t to) {
    const StoredRun *run = routes->run;
    return json_pack("{ss ss so so so}", "from", stored_run_engine_name(run, from), "to",
                     stored_run_engine_name(run, to), "changes",
                     factors_to_json(difference(routes, from, to)), "time",
                     means_within(&(Pairing){run, METRIC_TIME, to, from}, whole), "command",
                     separating_command(routes, from, to));
}

static json_t *describe_route(const Routes *routes, size_t baseline, size_t engine) {
    Pairing whole = {routes->run, METRIC_TIME, engine, baseline};
    g_autofree Way *ways = g_new0(Way, routes->run->engine_count);
    find_way(routes, &whole, baseline, ways);
    json_t *legs = json_array();
    for (size_t from = baseline; from != engine; from = ways[from].next)
        json_array_append_new(legs, describe_leg(routes, &whole, from, ways[from].next));
    return json_pack("{so so}", "changes", factors_to_json(difference(routes, baseline, engine)),
                     "legs", legs);
}

json_t *routes_from(const Routes *routes, size_t baseline) {
    json_t *list = json_array();
    for (size_t engine = 0; engine < routes->run->engine_count; engine++)
        json_array_append_new(list, describe_route(routes, baseline, engine));
    return list;
}
