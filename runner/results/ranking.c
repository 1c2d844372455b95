// Ranks the engines of a run, and puts the outcome in words.
#include "runner/results/analysis.h"

enum { MOST_LISTED = 4 };

typedef struct {
    const StoredEngine *engine;
    double figure; // against the first engine that is ranked
    Pairing pair;  // with the winner as the baseline
    Ratio lead;    // this engine's time over the winner's, which is the winner's speed over its own
} Place;

static int by_figure(const void *a, const void *b) {
    double x = ((const Place *)a)->figure;
    double y = ((const Place *)b)->figure;
    return (x > y) - (x < y);
}

static const char *name_of(const Place *place) {
    return place->engine->record.name;
}

static const char *bounds_of(const Place *place) {
    return record_format("%s to %s", prose_ratio(place->lead.interval.low),
                         prose_ratio(place->lead.interval.high));
}

// The cases that another engine finished, and that this one left in the given state; or "".
static const char *list_lacking(const StoredRun *run, const StoredEngine *engine, CellState state) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    EACH (StoredCase, which, run->cases)
        if (which->is_finished && cell_of(which, engine)->state == state)
            prose_add_once(labels, which->label);
    return prose_list(labels, MOST_LISTED);
}

static void explain_unranked(GPtrArray *sentences, const StoredRun *run, const StoredEngine *engine,
                             bool is_baseline) {
    const char *failed = list_lacking(run, engine, STATE_FAILED);
    const char *not_run = list_lacking(run, engine, STATE_INCOMPLETE);
    if (*failed || *not_run)
        PROSE_ADD(sentences, "%s%s%s is not ranked: it %s %s.", is_baseline ? "The baseline, " : "",
                  engine->record.name, is_baseline ? "," : "",
                  *failed ? "failed on" : "has not run", *failed ? failed : not_run);
}

static const char *announce(const Place *winner, const Place *rival, bool is_fastest,
                            bool has_unranked) {
    const char *name = name_of(winner);
    const char *margin =
        record_format("%s× as fast as %s", prose_ratio(rival->lead.interval.value), name_of(rival));
    if (rival->lead.verdict == VERDICT_TOO_FEW_TRIALS)
        return record_format("%s ran %s, with too few trials to say how surely.", name, margin);
    margin = record_format("%s (95%% interval %s)", margin, bounds_of(rival));
    if (rival->lead.verdict == VERDICT_UNCLEAR)
        return record_format("No clear difference: %s ran %s.", name, margin);
    if (!is_fastest)
        return record_format("%s runs %s.", name, margin);
    return record_format("%s is fastest%s: it runs %s.", name,
                         has_unranked ? " of those ranked" : "", margin);
}

static void tell_breadth(GPtrArray *sentences, const Place *rival) {
    Spread spread = spread_of(rival->pair);
    int programs = (int)spread.workloads;
    if (programs < 2)
        return;
    const char *range =
        record_format("from %s× to %s×", prose_ratio(spread.least), prose_ratio(spread.most));
    if (rival->lead.verdict == VERDICT_TOO_FEW_TRIALS)
        PROSE_ADD(sentences, "Over the %d programs the ratios range %s.", programs, range);
    else
        PROSE_ADD(sentences, "It is clearly ahead of %s on %d of %d programs; the ratios range %s.",
                  name_of(rival), (int)MAX(spread.losses, 0), programs, range);
}

static void tell_closest(GPtrArray *sentences, const Place *closest) {
    const char *name = name_of(closest);
    const char *lead = prose_ratio(closest->lead.interval.value);
    if (closest->lead.verdict == VERDICT_TOO_FEW_TRIALS)
        PROSE_ADD(sentences, "It ran %s× as fast as the next, %s.", lead, name);
    else if (closest->lead.verdict == VERDICT_SLOWER)
        PROSE_ADD(sentences, "Its lead over the next, %s, is %s× (%s).", name, lead,
                  bounds_of(closest));
    else
        PROSE_ADD(sentences, "It is not clearly ahead of %s: %s× (%s).", name, lead,
                  bounds_of(closest));
}

// The headline sets the winner against a rival: the baseline, or the runner-up if the baseline has
// won or is not ranked. The winner is called the fastest only if it has no contender, which is an
// engine that it is not clearly ahead of. Gives the headline, and adds the details to `sentences`.
static const char *compare_leaders(const StoredRun *run, const StoredEngine *baseline,
                                   Place *places, size_t count, GPtrArray *sentences) {
    const Place *rival = &places[1];
    const Place *contender = NULL;
    for (Place *place = &places[1]; place < places + count; place++) {
        place->pair = (Pairing){run, METRIC_TIME, place->engine, places[0].engine};
        place->lead = mean_of(place->pair);
        if (place->engine == baseline)
            rival = place;
        if (!contender && place->lead.verdict != VERDICT_SLOWER)
            contender = place;
    }
    const Place *closest = contender ? contender : &places[1];
    tell_breadth(sentences, rival);
    if (closest != rival)
        tell_closest(sentences, closest);
    return announce(&places[0], rival, !contender, count < run->engines->len);
}

static double mean_between(const StoredRun *run, Metric metric, const Place *place,
                           const Place *other) {
    return mean_of((Pairing){run, metric, place->engine, other->engine}).interval.value;
}

// Counts are exact, so there are no intervals. The rival is as it is for times.
static const char *tell_least(const StoredRun *run, Metric metric, const StoredEngine *baseline,
                              const Place *places, size_t count) {
    const Place *least = places, *rival = NULL;
    for (const Place *place = places; place < places + count; place++)
        if (mean_between(run, metric, place, least) < 1)
            least = place;
    for (const Place *place = places; place < places + count; place++)
        if (place != least &&
            (!rival || place->engine == baseline ||
             (rival->engine != baseline && mean_between(run, metric, place, rival) < 1)))
            rival = place;
    bool is_steps = metric == METRIC_STEPS;
    double ratio = mean_between(run, metric, least, rival);
    if (ratio == 1)
        return record_format("%s and %s %s.", name_of(least), name_of(rival),
                             is_steps ? "take as many steps" : "have as much code");
    return record_format("%s %s%s: %s× %s %s.", name_of(least),
                         is_steps ? "takes the fewest steps" : "has the least code",
                         count < run->engines->len ? " of those ranked" : "", prose_ratio(ratio),
                         is_steps ? "as many as" : "as much as", name_of(rival));
}

static const char *compare_counts(const StoredRun *run, const StoredEngine *baseline, Place *places,
                                  size_t count, GPtrArray *sentences) {
    prose_add_once(sentences, tell_least(run, METRIC_CODE_BYTES, baseline, places, count));
    return tell_least(run, METRIC_STEPS, baseline, places, count);
}

static const char *decline(const StoredRun *run, const Place *only, bool is_any_explained) {
    if (!only)
        return is_any_explained ? "No verdict: each engine lacks a result that another has."
                                : "No verdict: no engine finished a program.";
    if (run->engines->len == 1)
        return record_format("%s has no other engine to be compared with.", name_of(only));
    return record_format("No verdict: no other engine finished all that %s did.", name_of(only));
}

// A value model prices a representation. A reader must not take it for a dynamic language.
static const char *describe_values(const StoredRun *run) {
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    bool is_any_modelled = false;
    EACH (StoredEngine, engine, run->engines) {
        const char *model = engine->record.value_model;
        prose_add_once(models, record_text(model ? model : "untagged"));
        is_any_modelled |= model != NULL;
    }
    return record_format("%s values%s", prose_list(models, models->len),
                         is_any_modelled ? " but no dynamic types" : "");
}

static const char *describe_scope(const StoredRun *run) {
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_autoptr(GPtrArray) processors = g_ptr_array_new();
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new();
    EACH (StoredCase, which, run->cases) {
        if (!which->is_finished) {
            prose_add_once(unfinished, which->label);
            continue;
        }
        const char *processor = which->host ? which->host->processor : NULL;
        prose_add_once(programs, which->record.workload);
        prose_add_once(processors, processor ? processor : "an unknown processor");
    }
    const char *conditions =
        run->rounds ? record_format(", on %s, with %s.", prose_list(processors, MOST_LISTED),
                                    describe_values(run))
                    : ". Nothing was timed, so it says nothing of speed.";
    return record_format(
        "This speaks only of %s%s%s%s",
        programs->len == 1 ? record_format("this one program (%s)", prose_join(programs, ""))
                           : record_format("these %u programs", programs->len),
        run->groups->len ? record_format(" (%s)", run->covers) : "", conditions,
        unfinished->len
            ? record_format(" No engine finished %s.", prose_list(unfinished, MOST_LISTED))
            : "");
}

// An engine must have finished all that any other did, or it would gain by failing a hard case.
Ranking ranking_of(const StoredRun *run, const StoredEngine *baseline) {
    Ranking ranking = {.ranked = KEPT_LIST(run, NULL), .unranked = KEPT_LIST(run, NULL)};
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(Place), run->engines->len);
    Place *places = (Place *)order->data;
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    g_autoptr(GPtrArray) about_unranked = g_ptr_array_new();
    EACH (StoredEngine, engine, run->engines) {
        Ratio mean = mean_of(
            (Pairing){run, metric_of_run(run), engine, order->len ? places->engine : engine});
        if (mean.gap || mean.is_partial) {
            prose_add_once(ranking.unranked, engine->record.name);
            explain_unranked(about_unranked, run, engine, engine == baseline);
        } else {
            g_array_append_vals(order, &(Place){engine, .figure = mean.interval.value}, 1);
        }
    }
    g_array_sort(order, by_figure);
    for (unsigned i = 0; i < order->len; i++)
        prose_add_once(ranking.ranked, name_of(&places[i]));
    ranking.headline = order->len > 1
                           ? (run->rounds ? compare_leaders : compare_counts)(run, baseline, places,
                                                                              order->len, sentences)
                           : decline(run, order->len ? places : NULL, about_unranked->len);
    g_ptr_array_extend(sentences, about_unranked, NULL, NULL);
    ranking.detail = sentences->len ? prose_join(sentences, " ") : NULL;
    ranking.scope = order->len ? describe_scope(run) : NULL;
    return ranking;
}
