#include "runner/results/run_pair.h"

#include "runner/store/cell_identity.h"

#include <inttypes.h>

// What two rows have in common. A higher bit outweighs all the lower ones, and 0 is too little.
typedef enum { SAME_FAMILY = 1, SAME_LABEL = 2, SAME_FILE = 4, SAME_CONTENT = 8 } Likeness;
enum { MOST_LIKENESS = 2 * SAME_CONTENT - 1 };

typedef unsigned (*Liken)(const json_t *before, const json_t *after);

static bool agree(const json_t *a, const json_t *b, const char *key) {
    return field_text(a, key) && field_is(b, key, field_text(a, key));
}

// Either one file, or the same place in two folders, as in two checkouts of a project.
static bool is_same_file(const json_t *a, const json_t *b) {
    return agree(a, b, "path") || agree(a, b, "relative_path");
}

// A name alone is not enough: a/w.vmc and b/w.vmc are two programs, unless their texts are equal.
static unsigned liken_cases(const json_t *a, const json_t *b) {
    bool has_program = cell_identity_equal(IDENTITY_PROGRAM, a, b);
    bool has_name = agree(a, b, "name");
    unsigned likeness =
        (has_program && cell_identity_equal(IDENTITY_INPUT, a, b) ? SAME_CONTENT : 0) |
        (has_name && is_same_file(a, b) ? SAME_FILE : 0) |
        (has_name && has_program ? SAME_FAMILY : 0);
    return likeness && has_name && agree(a, b, "workload") ? likeness | SAME_LABEL : likeness;
}

static unsigned liken_engines(const json_t *a, const json_t *b) {
    bool has_options = cell_identity_equal(IDENTITY_OPTIONS, a, b);
    return (has_options && cell_identity_equal(IDENTITY_BUILD, a, b) ? SAME_CONTENT : 0) |
           (has_options && is_same_file(a, b) ? SAME_FILE : 0) |
           (agree(a, b, "name") ? SAME_LABEL : 0) |
           (has_options && agree(a, b, "isa") ? SAME_FAMILY : 0);
}

// The likeness of every earlier row to every later one; 0 once either has its counterpart.
typedef struct {
    size_t befores, afters;
    unsigned char *likeness;
} Candidates;

static unsigned char *likeness_at(const Candidates *candidates, size_t before, size_t after) {
    return &candidates->likeness[after * candidates->befores + before];
}

static bool has_rival(const Candidates *candidates, Counterparts pair) {
    unsigned likeness = *likeness_at(candidates, pair.before, pair.after);
    unsigned equals = 0;
    for (size_t before = 0; before < candidates->befores; before++)
        equals += before != pair.before && *likeness_at(candidates, before, pair.after) == likeness;
    for (size_t after = 0; after < candidates->afters; after++)
        equals += after != pair.after && *likeness_at(candidates, pair.before, after) == likeness;
    return equals > 0;
}

static void withdraw(Candidates *candidates, Counterparts pair) {
    for (size_t before = 0; before < candidates->befores; before++)
        *likeness_at(candidates, before, pair.after) = 0;
    for (size_t after = 0; after < candidates->afters; after++)
        *likeness_at(candidates, pair.before, after) = 0;
}

// The most alike go first. A tie is left open, unless the contents are equal and any will do.
static GArray *pair_rows(const json_t *befores, const json_t *afters, Liken liken) {
    Candidates candidates = {json_array_size(befores), json_array_size(afters), NULL};
    size_t count = candidates.befores * candidates.afters;
    g_autofree unsigned char *likeness = candidates.likeness = g_malloc0(count + 1);
    g_autofree bool *is_paired = g_new0(bool, candidates.befores + 1);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Counterparts));
    FOR_EACH (after, afters) {
        g_array_append_vals(pairs, &(Counterparts){NO_COUNTERPART, after_index}, 1);
        FOR_EACH (before, befores)
            *likeness_at(&candidates, before_index, after_index) = liken(before, after);
    }
    for (unsigned wanted = MOST_LIKENESS; wanted > 0; wanted--) {
        for (size_t i = 0; i < count; i++) {
            if (likeness[i] != wanted)
                continue;
            Counterparts pair = {i % candidates.befores, i / candidates.befores};
            if (wanted < SAME_CONTENT && has_rival(&candidates, pair))
                continue;
            g_array_index(pairs, Counterparts, pair.after) = pair;
            is_paired[pair.before] = true;
            withdraw(&candidates, pair);
        }
    }
    for (size_t before = 0; before < candidates.befores; before++)
        if (!is_paired[before])
            g_array_append_vals(pairs, &(Counterparts){before, NO_COUNTERPART}, 1);
    return pairs;
}

RunPair run_pair_of(const StoredRun *before, const StoredRun *after) {
    return (RunPair){before, after, pair_rows(before->cases, after->cases, liken_cases),
                     pair_rows(before->engines, after->engines, liken_engines)};
}

void run_pair_clear(RunPair *runs) {
    g_array_unref(runs->cases);
    g_array_unref(runs->engines);
}

static json_t *name_of(const RunPair *runs, const json_t *befores, const json_t *afters,
                       Counterparts pair, const char *key) {
    if (pair.after != NO_COUNTERPART)
        return field_take(json_array_get(afters, pair.after), key);
    const json_t *row = json_array_get(befores, pair.before);
    FOR_EACH (other, afters)
        if (agree(row, other, key) && agree(row, other, "name"))
            return value_format("%s (run %" PRId64 ")", field_text(row, key), runs->before->id);
    return field_take(row, key);
}

json_t *run_pair_workload(const RunPair *runs, Counterparts cases) {
    return name_of(runs, runs->before->cases, runs->after->cases, cases, "workload");
}

json_t *run_pair_case(const RunPair *runs, Counterparts cases) {
    const json_t *row = json_array_get(runs->after->cases, cases.after);
    return field_take(row ? row : json_array_get(runs->before->cases, cases.before), "name");
}

json_t *run_pair_engine(const RunPair *runs, Counterparts engines) {
    return name_of(runs, runs->before->engines, runs->after->engines, engines, "name");
}

// An edited program does the same work as long as it gives the same output. Its size does not
// depend on its input, and neither size nor steps on the processor.
const char *run_pair_obstacle(const RunPair *runs, Counterparts cases, Metric metric) {
    const StoredRun *before = runs->before;
    const StoredRun *after = runs->after;
    const json_t *a = json_array_get(before->cases, cases.before);
    const json_t *b = json_array_get(after->cases, cases.after);
    bool is_edited = !cell_identity_equal(IDENTITY_PROGRAM, a, b);
    if (!cell_identity_equal(IDENTITY_INPUT, a, b) && (is_edited || metric != METRIC_CODE_BYTES))
        return "another input";
    if (is_edited && field_text(a, "output_hash") && field_text(b, "output_hash") &&
        !agree(a, b, "output_hash"))
        return "another program, with another output";
    if (metric_is_timed(metric) &&
        !cell_identity_equal(IDENTITY_PROCESSOR, stored_run_host(before, a),
                             stored_run_host(after, b)))
        return "another processor";
    return NULL;
}
