#include "vms/mine/cover.h"

typedef struct {
    uint32_t start, length;
    unsigned program;
    double saving; // by the best tiling with what has been taken
} Run;

struct Cover {
    GArray *runs;
    GArray *run_of;   // for each instruction
    GPtrArray *taken; // for each instruction, a GSList of the occurrences that start there
    GArray *scratch;
    GPtrArray *candidates; // in the order in which they were proposed
    GHashTable *by_key;
    unsigned programs;
    bool is_trusted;
};

static void free_candidate(void *item) {
    Candidate *candidate = item;
    g_string_free(candidate->key, true);
    g_array_unref(candidate->occurrences);
    g_free(candidate->note);
    g_free(candidate);
}

Cover *cover_new(void) {
    Cover *cover = g_new(Cover, 1);
    *cover =
        (Cover){g_array_new(false, false, sizeof(Run)),
                g_array_new(false, false, sizeof(uint32_t)),
                g_ptr_array_new_with_free_func((GDestroyNotify)g_slist_free),
                g_array_new(false, false, sizeof(double)),
                g_ptr_array_new_with_free_func(free_candidate),
                .by_key = g_hash_table_new((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal)};
    return cover;
}

void cover_free(Cover *cover) {
    g_array_unref(cover->runs);
    g_array_unref(cover->run_of);
    g_ptr_array_unref(cover->taken);
    g_array_unref(cover->scratch);
    g_ptr_array_unref(cover->candidates);
    g_hash_table_unref(cover->by_key);
    g_free(cover);
}

uint32_t cover_add_run(Cover *cover, unsigned program, uint32_t length) {
    Run run = {cover->run_of->len, length, program, 0};
    for (uint32_t i = 0; i < length; i++)
        g_array_append_val(cover->run_of, cover->runs->len);
    g_array_append_val(cover->runs, run);
    g_ptr_array_set_size(cover->taken, (gint)cover->run_of->len);
    g_array_set_size(cover->scratch, MAX(cover->scratch->len, length + 1));
    cover->programs = program + 1;
    return run.start;
}

Candidate *cover_propose(Cover *cover, const void *key, size_t size, uint32_t cost,
                         Occurrence occurrence) {
    Candidate *candidate = g_hash_table_lookup(cover->by_key, &(GString){(char *)key, size, 0});
    if (!candidate) {
        candidate = g_new(Candidate, 1);
        *candidate = (Candidate){g_string_new_len(key, (gssize)size),
                                 g_array_new(false, false, sizeof(Occurrence)), .cost = cost};
        g_ptr_array_add(cover->candidates, candidate);
        g_hash_table_insert(cover->by_key, candidate->key, candidate);
    }
    g_array_append_val(candidate->occurrences, occurrence);
    return candidate;
}

// The best tiling of a run, with the occurrences from `first` up to `end` as well.
static double tile(const Cover *cover, const Run *run, const Occurrence *first,
                   const Occurrence *end) {
    double *best = (double *)cover->scratch->data;
    best[run->length] = 0;
    for (uint32_t i = run->length; i-- > 0;) {
        best[i] = best[i + 1];
        for (const GSList *item = cover->taken->pdata[run->start + i]; item; item = item->next) {
            const Occurrence *taken = item->data;
            best[i] = MAX(best[i], taken->saving + best[i + taken->length]);
        }
        for (; end > first && end[-1].start == run->start + i; end--)
            best[i] = MAX(best[i], end[-1].saving + best[i + end[-1].length]);
    }
    return best[0];
}

typedef struct {
    double total, rank;
} Gain;

static Gain gain_of(const Cover *cover, const Candidate *candidate, bool keep) {
    double total = 0, largest = 0, of_program = 0;
    unsigned program = 0;
    const Occurrence *first = (const Occurrence *)candidate->occurrences->data;
    const Occurrence *last = first + candidate->occurrences->len;
    for (const Occurrence *end = first; first < last; first = end) {
        Run *run =
            &g_array_index(cover->runs, Run, g_array_index(cover->run_of, uint32_t, first->start));
        while (end < last && end->start < run->start + run->length)
            end++;
        double saving = tile(cover, run, first, end);
        of_program = (run->program == program ? of_program : 0) + saving - run->saving;
        program = run->program;
        largest = MAX(largest, of_program);
        total += saving - run->saving;
        run->saving = keep ? saving : run->saving;
    }
    // A sequence that is hot in just one program says little about the next program, and the less
    // the longer it is. So only a part of the largest contribution counts toward the rank.
    double trust = cover->is_trusted ? 1 : 1.0 / (1U << last[-1].length);
    return (Gain){total / cover->programs, (total - (1 - trust) * largest) / candidate->cost};
}

static void take(Cover *cover, const Candidate *candidate) {
    gain_of(cover, candidate, true);
    for (guint i = 0; i < candidate->occurrences->len; i++) {
        Occurrence *occurrence = &g_array_index(candidate->occurrences, Occurrence, i);
        cover->taken->pdata[occurrence->start] =
            g_slist_prepend(cover->taken->pdata[occurrence->start], occurrence);
    }
}

void cover_grant(Cover *cover, const void *key, size_t size) {
    const Candidate *candidate =
        g_hash_table_lookup(cover->by_key, &(GString){(char *)key, size, 0});
    if (candidate)
        take(cover, candidate);
}

void cover_trust(Cover *cover) {
    cover->is_trusted = true;
}

typedef struct {
    Candidate *candidate;
    double rank; // when it was last worked out
} Entry;

static int best_first(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
    const Entry *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank > right->rank ? -1 : 1;
    return (left > right) - (left < right);
}

// Taking a candidate seldom makes another worth more, so only the leader's rank is kept fresh.
GPtrArray *cover_choose(Cover *cover, uint32_t budget) {
    static const double WORTHLESS = 1e-9;
    g_autofree Entry *entries = g_new(Entry, cover->candidates->len);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    for (size_t i = 0; i < cover->candidates->len; i++) {
        entries[i] = (Entry){cover->candidates->pdata[i],
                             gain_of(cover, cover->candidates->pdata[i], false).rank};
        g_sequence_insert_sorted(queue, &entries[i], best_first, NULL);
    }
    GPtrArray *chosen = g_ptr_array_new();
    while (budget > 0 && !g_sequence_is_empty(queue)) {
        GSequenceIter *top = g_sequence_get_begin_iter(queue);
        Entry *entry = g_sequence_get(top);
        Gain gain = entry->candidate->cost <= budget ? gain_of(cover, entry->candidate, false)
                                                     : (Gain){0, 0};
        if (gain.rank > WORTHLESS && gain.rank < entry->rank) {
            entry->rank = gain.rank;
            g_sequence_sort_changed(top, best_first, NULL);
            continue;
        }
        g_sequence_remove(top);
        if (gain.rank <= WORTHLESS)
            continue;
        take(cover, entry->candidate);
        entry->candidate->saving = gain.total;
        budget -= entry->candidate->cost;
        g_ptr_array_add(chosen, entry->candidate);
    }
    return chosen;
}
