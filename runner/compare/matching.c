#include "runner/compare/matching.h"

#include "runner/records/identity.h"

#include <inttypes.h>

// What two cases, or two engines, have in common. A higher bit outweighs all the lower ones, and 0
// is too little.
enum { SAME_FAMILY = 1, SAME_LABEL = 2, SAME_FILE = 4, SAME_CONTENT = 8 };
enum { MOST_LIKENESS = 2 * SAME_CONTENT - 1 };

// Either one file, or the same place in two folders, as in two checkouts of a project.
static bool is_same_file(const Provenance *a, const Provenance *b) {
    return a->path == b->path || (a->relative_path && a->relative_path == b->relative_path);
}

// A name alone is not enough: a/w.vmc and b/w.vmc are two programs, unless their texts are equal.
static unsigned liken_cases(const void *before, const void *after) {
    const StoredCase *a = before;
    const StoredCase *b = after;
    bool has_program = identity_equal(IDENTITY_PROGRAM, &a->record, &b->record);
    bool has_name = a->record.name == b->record.name;
    unsigned likeness =
        (has_program && identity_equal(IDENTITY_INPUT, &a->record, &b->record) ? SAME_CONTENT : 0) |
        (has_name && is_same_file(&a->provenance, &b->provenance) ? SAME_FILE : 0) |
        (has_name && has_program ? SAME_FAMILY : 0);
    return likeness && a->label == b->label ? likeness | SAME_LABEL : likeness;
}

static unsigned liken_engines(const void *before, const void *after) {
    const StoredEngine *a = before;
    const StoredEngine *b = after;
    bool has_options = identity_equal(IDENTITY_OPTIONS, &a->record, &b->record);
    return (has_options && identity_equal(IDENTITY_BUILD, &a->record, &b->record) ? SAME_CONTENT
                                                                                  : 0) |
           (has_options && is_same_file(&a->provenance, &b->provenance) ? SAME_FILE : 0) |
           (a->record.name == b->record.name ? SAME_LABEL : 0) |
           (has_options && a->record.isa && a->record.isa == b->record.isa ? SAME_FAMILY : 0);
}

// The likeness of every earlier thing to every later one; 0 once either has been matched.
typedef struct {
    size_t befores, afters;
    unsigned char *likeness;
} Candidates;

static unsigned char *likeness_at(const Candidates *candidates, size_t before, size_t after) {
    return &candidates->likeness[after * candidates->befores + before];
}

// Whether either of the two is just as like some third thing.
static bool is_tied(const Candidates *candidates, size_t before, size_t after) {
    unsigned likeness = *likeness_at(candidates, before, after);
    unsigned equals = 0;
    for (size_t i = 0; i < candidates->befores; i++)
        equals += i != before && *likeness_at(candidates, i, after) == likeness;
    for (size_t i = 0; i < candidates->afters; i++)
        equals += i != after && *likeness_at(candidates, before, i) == likeness;
    return equals > 0;
}

static void withdraw(Candidates *candidates, size_t before, size_t after) {
    for (size_t i = 0; i < candidates->befores; i++)
        *likeness_at(candidates, i, after) = 0;
    for (size_t i = 0; i < candidates->afters; i++)
        *likeness_at(candidates, before, i) = 0;
}

// Matches greedily, the most alike first. A tie is left open, unless the contents are equal and any
// will do. `new_match` makes each element of the result.
static GPtrArray *match_lists(const RunMatch *runs, const GPtrArray *befores,
                              const GPtrArray *afters,
                              unsigned (*liken)(const void *, const void *),
                              void *(*new_match)(const RunMatch *, void *, void *)) {
    size_t count = (size_t)befores->len * afters->len;
    g_autofree unsigned char *likeness = g_malloc(count);
    Candidates candidates = {befores->len, afters->len, likeness};
    g_autofree void **partners = g_new0(void *, afters->len);
    g_autofree bool *is_matched = g_new0(bool, befores->len);
    for (size_t i = 0; i < count; i++)
        likeness[i] = liken(befores->pdata[i % befores->len], afters->pdata[i / befores->len]);
    for (unsigned wanted = MOST_LIKENESS; wanted > 0; wanted--)
        for (size_t i = 0; i < count; i++) {
            if (likeness[i] != wanted)
                continue;
            size_t before = i % befores->len;
            size_t after = i / befores->len;
            if (wanted < SAME_CONTENT && is_tied(&candidates, before, after))
                continue;
            partners[after] = befores->pdata[before];
            is_matched[before] = true;
            withdraw(&candidates, before, after);
        }
    GPtrArray *matches = g_ptr_array_new_with_free_func(g_free);
    EACH (void, after, afters)
        g_ptr_array_add(matches, new_match(runs, partners[after_index], after));
    EACH (void, before, befores)
        if (!is_matched[before_index])
            g_ptr_array_add(matches, new_match(runs, before, NULL));
    return matches;
}

static const char *mark_as_earlier(const RunMatch *runs, const char *name) {
    return record_format("%s (run %" PRId64 ")", name, runs->side[BEFORE]->record->id);
}

static void *new_case_match(const RunMatch *runs, void *before, void *after) {
    const StoredCase *which = after ? after : before;
    CaseMatch *match =
        NEW(CaseMatch, {before, after}, which->record.workload, which->record.name, which->label);
    EACH (StoredCase, other, runs->side[AFTER]->cases)
        if (!after && other->label == which->label) {
            match->workload = mark_as_earlier(runs, which->record.workload);
            match->label = record_format("%s/%s", match->workload, match->name);
        }
    return match;
}

static void *new_engine_match(const RunMatch *runs, void *before, void *after) {
    const char *name = ((StoredEngine *)(after ? after : before))->record.name;
    EACH (StoredEngine, other, runs->side[AFTER]->engines)
        if (!after && other->record.name == name)
            return NEW(EngineMatch, {before, NULL}, mark_as_earlier(runs, name));
    return NEW(EngineMatch, {before, after}, name);
}

RunMatch match_runs(const StoredRun *before, const StoredRun *after) {
    RunMatch runs = {.side = {[BEFORE] = before, [AFTER] = after}};
    runs.cases = match_lists(&runs, before->cases, after->cases, liken_cases, new_case_match);
    runs.engines =
        match_lists(&runs, before->engines, after->engines, liken_engines, new_engine_match);
    return runs;
}

void match_clear(RunMatch *runs) {
    g_ptr_array_unref(runs->cases);
    g_ptr_array_unref(runs->engines);
}

bool match_is_edited(const CaseMatch *cases) {
    return IN_BOTH(cases) && !identity_equal(IDENTITY_PROGRAM, &cases->side[BEFORE]->record,
                                             &cases->side[AFTER]->record);
}

// An edited program does the same work as long as it gives the same output. Its size does not
// depend on its input, and neither size nor steps on the processor.
const char *match_obstacle(const CaseMatch *cases, Metric metric) {
    const StoredCase *a = cases->side[BEFORE];
    const StoredCase *b = cases->side[AFTER];
    bool is_edited = match_is_edited(cases);
    if (!identity_equal(IDENTITY_INPUT, &a->record, &b->record) &&
        (is_edited || metric != METRIC_CODE_BYTES))
        return "another input";
    if (is_edited && a->output_hash && b->output_hash && a->output_hash != b->output_hash)
        return "another program, with another output";
    if (metric_table[metric].is_timed &&
        !(a->host && b->host && identity_equal(IDENTITY_PROCESSOR, a->host, b->host)))
        return "another processor";
    return NULL;
}
