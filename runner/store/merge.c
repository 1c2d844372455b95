// Copies runs between databases. It first decides which run each shard belongs to, and then copies.
//
// A shard keeps its uuid in every copy of it, so merging the same files again adds nothing. Of two
// copies the one that got further is kept. A shard that is new to the target joins a run of its
// experiment that lacks its number, or else starts a run.
#include "runner/store/experiment.h"
#include "runner/store/store.h"

#include <inttypes.h>

// A run of the target, as it is to be.
typedef struct {
    int64_t id;        // 0 until it is stored
    GPtrArray *shards; // of Shard, which may still lie in a source
    GPtrArray *notes;  // of each run in the sources that has a part in it
} Run;

typedef struct {
    Store *target;
    GPtrArray *runs; // the target's, newest first, and then the new ones
} Merge;

static void free_run(void *run) {
    g_ptr_array_unref(((Run *)run)->shards);
    g_ptr_array_unref(((Run *)run)->notes);
    g_free(run);
}

static Run *add_run(const Merge *merge, int64_t id) {
    Run *run = g_new(Run, 1);
    *run = (Run){id, g_ptr_array_new(), g_ptr_array_new()};
    g_ptr_array_add(merge->runs, run);
    return run;
}

static const Shard *first_of(const GPtrArray *shards) {
    return shards->pdata[0];
}

// A batch is the shards that one run of a source has of one experiment. They stay together.
static void add_to_batch(GPtrArray *batches, Shard *shard) {
    EACH (GPtrArray, batch, batches) {
        const Shard *first = first_of(batch);
        if (first->store == shard->store && first->run->id == shard->run->id &&
            experiment_is_same(first, shard)) {
            g_ptr_array_add(batch, shard);
            return;
        }
    }
    g_ptr_array_add(batches, g_ptr_array_new());
    g_ptr_array_add(batches->pdata[batches->len - 1], shard);
}

static const char *latest_start(const GPtrArray *shards) {
    const char *latest = NULL;
    EACH (Shard, shard, shards)
        latest = g_strcmp0(shard->host->started, latest) > 0 ? shard->host->started : latest;
    return latest;
}

static int by_size_and_start(const void *a, const void *b) {
    const GPtrArray *one = *(GPtrArray *const *)a;
    const GPtrArray *other = *(GPtrArray *const *)b;
    return one->len != other->len ? (int)one->len - (int)other->len
                                  : g_strcmp0(latest_start(one), latest_start(other));
}

static int64_t over_trials(const char *aggregate, const Shard *shard) {
    const char *sql = record_format("SELECT %s FROM trials WHERE run = ? AND shard = ?", aggregate);
    return store_integer(shard->store, sql, "ii", shard->host->run, shard->host->shard);
}

static bool is_further(const Shard *a, const Shard *b) {
    return !b->host->finished &&
           (a->host->finished || over_trials("count(*)", a) > over_trials("count(*)", b));
}

// The copy of this shard that is kept so far, with its run; or NULL.
static Shard *find_kept(const Merge *merge, const Shard *shard, Run **home) {
    EACH (Run, run, merge->runs) {
        EACH (Shard, copy, run->shards) {
            *home = run;
            if (g_str_equal(copy->host->uuid, shard->host->uuid))
                return copy;
        }
    }
    return NULL;
}

// Copies of an interrupted shard that were finished apart hold different trials, so one becomes a
// shard in its own right.
static Shard *find_copy(const Merge *merge, Shard *shard, Run **home) {
    Shard *copy = find_kept(merge, shard, home);
    if (!copy || !copy->host->finished || !shard->host->finished)
        return copy;
    int64_t time = over_trials("sum(time_ns)", shard);
    if (over_trials("sum(time_ns)", copy) == time)
        return copy;
    shard->host->uuid = record_format("%s/%" PRId64, shard->host->uuid, time);
    return find_kept(merge, shard, home);
}

static bool has_room(const Run *run, const GPtrArray *shards) {
    EACH (Shard, member, run->shards)
        EACH (Shard, shard, shards)
            if (member->host->shard == shard->host->shard || !experiment_is_same(member, shard))
                return false;
    return run->shards->len > 0;
}

// What a stored run lacks is not filled in once the experiment has been repeated in full.
static Run *choose_run(const Merge *merge, const GPtrArray *shards) {
    const Shard *shard = first_of(shards);
    bool is_superseded = false;
    EACH (Run, run, merge->runs) {
        if (!(run->id && is_superseded) && has_room(run, shards))
            return run;
        unsigned stored = 0;
        EACH (Shard, member, run->shards)
            stored += member->store == merge->target && experiment_is_same(member, shard);
        is_superseded |= stored == shard->run->shards;
    }
    return add_run(merge, 0);
}

// Puts a shard that got further in the place of its kept copy, and gives whether it could. It
// cannot if the copy was stopped before it had loaded, and so may have the wrong partners. A run
// that this leaves empty passes its notes on.
static bool replace(const Merge *merge, Run *run, Shard *copy, Shard *shard, GPtrArray *notes) {
    bool stays = shard->run->shards == 1 || experiment_is_same(copy, shard);
    g_ptr_array_remove(run->shards, copy);
    if (copy->store == merge->target)
        runs_discard(merge->target, copy->host, stays || run->shards->len);
    if (stays) {
        g_ptr_array_add(run->shards, shard);
    } else if (!run->shards->len) {
        g_ptr_array_add(notes, (char *)copy->run->note);
        g_ptr_array_extend(notes, run->notes, NULL, NULL);
    }
    return stays;
}

static void place_batch(const Merge *merge, const GPtrArray *batch) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_ptr_array_add(notes, (char *)first_of(batch)->run->note);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    Run *home = NULL; // of those of the batch that were known
    EACH (Shard, shard, batch) {
        Run *run = NULL;
        Shard *copy = find_copy(merge, shard, &run);
        if (!copy || (is_further(shard, copy) && !replace(merge, run, copy, shard, notes))) {
            g_ptr_array_add(fresh, shard);
        } else {
            home = run;
            g_ptr_array_extend(home->notes, notes, NULL, NULL);
        }
    }
    if (!fresh->len)
        return;
    Run *run = home && has_room(home, fresh) ? home : choose_run(merge, fresh);
    g_ptr_array_extend(run->shards, fresh, NULL, NULL);
    g_ptr_array_extend(run->notes, notes, NULL, NULL);
}

static void copy_shard(Store *target, const Shard *shard, int64_t run) {
    const HostRecord *host = shard->host;
    for (RecordTypeGetter *const *type = schema_shard_types; *type; type++) {
        // Of two columns with one name, a record takes the later.
        const char *sql = record_format(
            "SELECT *, ?3 AS run, ?4 AS uuid FROM %s t WHERE t.run = ?1 AND shard = ?2",
            (*type)()->table);
        g_autoptr(GPtrArray) records = store_select(shard->store, (*type)(), sql, "iiis", host->run,
                                                    host->shard, run, host->uuid);
        EACH (void, record, records)
            store_insert(target, record);
    }
    g_autoptr(json_t) blobs =
        store_rows(shard->store,
                   "SELECT listing AS hash FROM cells WHERE run = ?1 AND shard = ?2"
                   " UNION SELECT source FROM cases WHERE run = ?1 AND shard = ?2"
                   " UNION SELECT picture FROM cases WHERE run = ?1 AND shard = ?2",
                   "ii", host->run, host->shard);
    FOR_EACH (blob, blobs)
        blobs_copy(target, shard->store, field_text(blob, "hash"));
    g_autoptr(GPtrArray) isas = store_select(
        shard->store, isa_type(),
        "SELECT * FROM isas WHERE hash IN (SELECT description FROM engines WHERE run = ?)", "i",
        host->run);
    EACH (IsaRecord, isa, isas)
        store_insert(target, isa);
}

static MergedRun *write_run(Store *target, const Run *run) {
    MergedRun *merged = g_new0(MergedRun, 1);
    merged->run = run->id ? run->id : runs_add(target, first_of(run->shards)->run);
    EACH (Shard, shard, run->shards) {
        if (shard->store != target) {
            copy_shard(target, shard, merged->run);
            merged->added++;
        }
    }
    for (unsigned i = run->notes->len; i-- > 0;)
        runs_add_note(target, merged->run, run->notes->pdata[i]);
    return merged;
}

// The stored runs by number, and then the new ones from the oldest on.
static int in_order_of_writing(const void *a, const void *b) {
    const Run *one = *(Run *const *)a;
    const Run *other = *(Run *const *)b;
    if (!one->id && !other->id)
        return g_strcmp0(latest_start(one->shards), latest_start(other->shards));
    return !one->id ? 1 : !other->id ? -1 : one->id < other->id ? -1 : 1;
}

static GPtrArray *write_runs(const Merge *merge) {
    g_autoptr(GPtrArray) touched = g_ptr_array_new();
    EACH (Run, run, merge->runs)
        if (run->shards->len && run->notes->len)
            g_ptr_array_insert(touched, 0, run);
    g_ptr_array_sort(touched, in_order_of_writing);
    GPtrArray *outcomes = g_ptr_array_new_with_free_func(g_free);
    EACH (Run, run, touched)
        g_ptr_array_add(outcomes, write_run(merge->target, run));
    return outcomes;
}

// The largest batches choose their runs first, and of those the newest.
static GPtrArray *merge_all(Store *target, GPtrArray *sources) {
    g_autoptr(GPtrArray) shards = experiment_list_shards(target);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_run);
    g_autoptr(GPtrArray) batches =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Merge merge = {target, runs};
    Run *run = NULL;
    for (unsigned i = shards->len; i-- > 0;) {
        Shard *shard = shards->pdata[i];
        if (!run || run->id != shard->run->id)
            run = add_run(&merge, shard->run->id);
        g_ptr_array_add(run->shards, shard);
    }
    EACH (Store, source, sources)
        g_ptr_array_extend_and_steal(shards, experiment_list_shards(source));
    EACH (Shard, shard, shards)
        if (shard->store != target)
            add_to_batch(batches, shard);
    g_ptr_array_sort(batches, by_size_and_start);
    for (unsigned i = batches->len; i-- > 0;)
        place_batch(&merge, batches->pdata[i]);
    return write_runs(&merge);
}

GPtrArray *merge_stores(Store *target, GPtrArray *sources, GError **error) {
    store_begin(target, STORE_WRITE);
    EACH (Store, source, sources)
        store_begin(source, STORE_READ);
    g_autoptr(GPtrArray) outcomes = merge_all(target, sources);

    // The sources end first: one may be the target's own file, and one that failed spoils the copy.
    g_autoptr(GError) failure = NULL;
    EACH (Store, source, sources)
        store_end(source, failure ? NULL : &failure);
    if (failure)
        store_fail(target, g_steal_pointer(&failure));
    return store_end(target, error) ? g_steal_pointer(&outcomes) : NULL;
}
