#include "runner/compare/matching.h"

#include "runner/records/identity.h"

#include <inttypes.h>
#include <string.h>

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
    return (identity_equal(IDENTITY_ENGINE, &a->record, &b->record) ? SAME_CONTENT : 0) |
           (has_options && is_same_file(&a->provenance, &b->provenance) ? SAME_FILE : 0) |
           (a->record.name == b->record.name ? SAME_LABEL : 0) |
           (has_options && a->record.isa && a->record.isa == b->record.isa ? SAME_FAMILY : 0);
}

static unsigned occurrences(const unsigned char *line, size_t stride, size_t length,
                            unsigned value) {
    unsigned count = 0;
    for (size_t i = 0; i < length; i++)
        count += line[i * stride] == value;
    return count;
}

// Gives the earlier thing that each later one is matched with, or NULL, and then each earlier
// thing that is left over, in an array that the caller frees.
//
// The matching is greedy, the most alike first, on a matrix with a row for each later thing and a
// column for each earlier one. A match strikes out its row and its column. If another entry in
// either of those is just as alike, the tie is left open, unless the contents are equal and any
// match will do.
static GPtrArray *find_partners(const GPtrArray *befores, const GPtrArray *afters,
                                unsigned (*liken)(const void *, const void *)) {
    unsigned rows = afters->len;
    unsigned columns = befores->len;
    g_autofree unsigned char *likeness = g_malloc_n(rows, columns);
    GPtrArray *partners = g_ptr_array_new();
    g_ptr_array_set_size(partners, (int)rows);
    for (unsigned i = 0; i < rows * columns; i++)
        likeness[i] = liken(befores->pdata[i % columns], afters->pdata[i / columns]);
    for (unsigned wanted = MOST_LIKENESS; wanted > 0; wanted--)
        for (unsigned i = 0; i < rows * columns; i++) {
            if (likeness[i] != wanted)
                continue;
            unsigned char *row = &likeness[i - i % columns];
            unsigned char *column = &likeness[i % columns];
            bool is_tied = occurrences(row, 1, columns, wanted) > 1 ||
                           occurrences(column, columns, rows, wanted) > 1;
            if (is_tied && wanted < SAME_CONTENT)
                continue;
            partners->pdata[i / columns] = befores->pdata[i % columns];
            memset(row, 0, columns);
            for (size_t j = 0; j < rows; j++)
                column[j * columns] = 0;
        }
    EACH (void, before, befores)
        if (!g_ptr_array_find(partners, before, NULL))
            g_ptr_array_add(partners, before);
    return partners;
}

static const char *mark_as_earlier(const StoredRun *before, const char *name) {
    return record_format("%s (run %" PRId64 ")", name, before->record->id);
}

GPtrArray *match_cases(const StoredRun *before, const StoredRun *after) {
    g_autoptr(GPtrArray) partners = find_partners(before->cases, after->cases, liken_cases);
    GPtrArray *matches = KEPT_LIST(after, g_free);
    for (unsigned i = 0; i < partners->len; i++) {
        StoredCase *later = i < after->cases->len ? after->cases->pdata[i] : NULL;
        const StoredCase *named = later ? later : partners->pdata[i];
        const char *workload = named->record.workload;
        EACH (StoredCase, other, after->cases)
            if (!later && other->label == named->label)
                workload = mark_as_earlier(before, named->record.workload);
        g_ptr_array_add(matches,
                        NEW(CaseMatch, {partners->pdata[i], later}, workload, named->record.name,
                            record_format("%s/%s", workload, named->record.name)));
    }
    return matches;
}

GPtrArray *match_engines(const StoredRun *before, const StoredRun *after) {
    g_autoptr(GPtrArray) partners = find_partners(before->engines, after->engines, liken_engines);
    GPtrArray *matches = KEPT_LIST(after, g_free);
    for (unsigned i = 0; i < partners->len; i++) {
        StoredEngine *later = i < after->engines->len ? after->engines->pdata[i] : NULL;
        const StoredEngine *named = later ? later : partners->pdata[i];
        const char *name = named->record.name;
        EACH (StoredEngine, other, after->engines)
            if (!later && other->record.name == named->record.name)
                name = mark_as_earlier(before, named->record.name);
        g_ptr_array_add(matches, NEW(EngineMatch, {partners->pdata[i], later}, name));
    }
    return matches;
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
