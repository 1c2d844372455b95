// The two predictor models. docs/predictors.md gives their parameters.
#include "vms/runtime/predictor.h"

#include <glib.h>
#include <string.h>

enum {
    SITES = 1 << 20, // an entry each: how a VM numbers its handlers must not matter
    TABLES = 6,
    INDEX_BITS = 10,
    TAG_BITS = 12,
    FULL_CONFIDENCE = 3,
    LONGEST_HISTORY = 2 << (TABLES - 1),
    HISTORY_ROOM = 1024,
};

#define HISTORY_LENGTH(table) (2u << (table))
#define HISTORY_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define SITE_FACTOR UINT64_C(0xd6e8feb86659fd93)

// With the targets "taken" and "not taken", target and confidence together are TAGE's 3-bit
// counter, so the same tables serve both kinds of branch.
typedef struct {
    uint32_t target;
    uint8_t confidence;
    bool useful;
} Entry;

// The tags lie apart, since most that are looked at do not match. Above its own bits each has some
// of its index, which spares masking them off.
typedef struct {
    uint16_t tags[TABLES][1 << INDEX_BITS];
    Entry entries[TABLES][1 << INDEX_BITS];
} Tables;

// A polynomial hash of all outcomes so far. That of the last n is the newest hash less the one
// from n outcomes ago times FACTOR^n, so a history costs one multiplication whatever its length.
typedef struct {
    uint64_t *newest;
    uint64_t weights[TABLES]; // each is -FACTOR^n
    uint64_t dropped;         // the number of outcomes before those that `hashes` has gained
    uint64_t hashes[HISTORY_ROOM];
} History;

struct Predictors {
    History history;
    Tables indirect, conditional;
    uint32_t last_target[SITES];
    uint8_t taken_count[SITES];
};

// Where a branch falls in one table.
typedef struct {
    size_t index;
    uint16_t tag;
} Key;

Predictors *predictors_new(void) {
    Predictors *predictors = g_new0(Predictors, 1);
    predictors->history.newest = &predictors->history.hashes[LONGEST_HISTORY];
    for (unsigned table = 0; table < TABLES; table++) {
        uint64_t power = 1;
        for (unsigned i = 0; i < HISTORY_LENGTH(table); i++)
            power *= HISTORY_FACTOR;
        predictors->history.weights[table] = -power;
        for (unsigned index = 0; index < 1 << INDEX_BITS; index++)
            predictors->indirect.tags[table][index] = predictors->conditional.tags[table][index] =
                (uint16_t)(index << TAG_BITS);
    }
    return predictors;
}

void predictors_free(Predictors *predictors) {
    g_free(predictors);
}

static G_GNUC_NO_INLINE void drop_oldest(History *history) {
    const uint64_t *kept = history->newest - LONGEST_HISTORY;
    history->dropped += (uint64_t)(kept - history->hashes);
    memcpy(history->hashes, kept, (LONGEST_HISTORY + 1) * sizeof *kept);
    history->newest = &history->hashes[LONGEST_HISTORY];
}

static inline void remember(History *history, uint64_t outcome) {
    uint64_t *next = ++history->newest;
    *next = (next[-1] + outcome) * HISTORY_FACTOR;
    if (G_UNLIKELY(next == &history->hashes[HISTORY_ROOM - 1]))
        drop_oldest(history);
}

static inline Key key_in(unsigned table, const History *history, uint32_t site) {
    const uint64_t *newest = history->newest, *older = newest - HISTORY_LENGTH(table);
    uint64_t hash = *newest + site * SITE_FACTOR + *older * history->weights[table];
    return (Key){hash >> (64 - INDEX_BITS), (uint16_t)(hash >> (64 - INDEX_BITS - TAG_BITS))};
}

// Takes the first entry, from the table `first` on, that is not useful. If all are, they age.
// Skipping a table now and then keeps two branches from evicting each other for ever.
static G_GNUC_NO_INLINE void allocate(Tables *tables, unsigned first, const History *history,
                                      uint32_t site, uint32_t target) {
    uint32_t now = (uint32_t)(history->dropped + (uint64_t)(history->newest - history->hashes) -
                              LONGEST_HISTORY);
    first += now * HISTORY_FACTOR >> 62 == 0 && first + 1 < TABLES;
    for (unsigned table = first; table < TABLES; table++) {
        Key key = key_in(table, history, site);
        if (!tables->entries[table][key.index].useful) {
            tables->entries[table][key.index] = (Entry){.target = target};
            tables->tags[table][key.index] = key.tag;
            return;
        }
    }
    for (unsigned table = first; table < TABLES; table++)
        tables->entries[table][key_in(table, history, site).index].useful = false;
}

static void train(Entry *entry, uint32_t target) {
    if (entry->target == target)
        entry->confidence += entry->confidence < FULL_CONFIDENCE;
    else if (entry->confidence > 0)
        entry->confidence--;
    else
        entry->target = target;
}

// It is right, and has nothing left to learn, whatever the shorter histories say.
static inline bool is_settled(const Entry *entry, uint32_t target) {
    return entry->target == target && entry->confidence == FULL_CONFIDENCE && entry->useful;
}

// The provider is the matching entry with the longest history, and the alternative is what the next
// one predicts. `base` is the prediction that needs no history.
static inline __attribute__((always_inline)) bool
tagged_miss(Tables *tables, const History *history, uint32_t site, uint32_t base, uint32_t target) {
    Entry *provider = NULL;
    uint32_t alternative = base;
    unsigned longer = 0; // the first table beyond the provider's
#pragma GCC unroll 6
    for (unsigned table = TABLES; table-- > 0;) {
        Key key = key_in(table, history, site);
        if (tables->tags[table][key.index] != key.tag)
            continue;
        Entry *entry = &tables->entries[table][key.index];
        if (provider) {
            alternative = entry->target;
            break;
        }
        if (is_settled(entry, target))
            return false;
        provider = entry;
        longer = table + 1;
    }
    bool missed = alternative != target, wants_entry = missed;
    if (provider) {
        missed = (provider->confidence > 0 ? provider->target : alternative) != target;
        wants_entry = missed && provider->target != target;
        provider->useful |= provider->target == target && alternative != target;
        train(provider, target);
    }
    if (wants_entry)
        allocate(tables, longer, history, site, target);
    return missed;
}

unsigned predictors_dispatch(Predictors *predictors, uint32_t site, uint32_t target) {
    uint32_t base = predictors->last_target[site % SITES];
    predictors->last_target[site % SITES] = target;
    bool missed = tagged_miss(&predictors->indirect, &predictors->history, site, base, target);
    remember(&predictors->history, (uint64_t)target + 2); // 0 and 1 are conditional outcomes
    return (unsigned)(base != target) << MODEL_BTB | (unsigned)missed << MODEL_ITTAGE;
}

unsigned predictors_branch(Predictors *predictors, uint32_t site, bool taken) {
    uint8_t *count = &predictors->taken_count[site % SITES];
    bool base = *count >= 2;
    *count += taken ? *count < 3 : -(*count > 0);
    bool missed = tagged_miss(&predictors->conditional, &predictors->history, site, base, taken);
    remember(&predictors->history, taken);
    return (unsigned)(base != taken) << MODEL_BTB | (unsigned)missed << MODEL_ITTAGE;
}
