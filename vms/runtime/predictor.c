// The two predictor models. docs/predictors.md gives their parameters.
#include "vms/runtime/predictor.h"

#include <glib.h>

enum {
    SITES = 1 << 20, // an entry each: how a VM numbers its handlers must not matter
    TABLES = 6,
    INDEX_BITS = 10,
    TAG_BITS = 12,
    FULL_CONFIDENCE = 3,
    RING = 128, // a power of two above the longest history
};

#define HISTORY_LENGTH(table) (2u << (table))
#define HISTORY_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define SITE_FACTOR UINT64_C(0xd6e8feb86659fd93)

// With the targets "taken" and "not taken", target and confidence together are TAGE's 3-bit
// counter, so the same tables serve both kinds of branch.
typedef struct {
    uint32_t target;
    uint16_t tag;
    uint8_t confidence;
    bool useful;
} Entry;

typedef Entry Table[1 << INDEX_BITS];

// A polynomial hash of all outcomes so far. That of the last n is the newest hash less the one
// from n outcomes ago times FACTOR^n, so a history costs one multiplication whatever its length.
typedef struct {
    uint64_t hashes[RING];
    uint64_t powers[TABLES];
    unsigned now;
} History;

struct Predictors {
    uint32_t last_target[SITES];
    uint8_t taken_count[SITES];
    History history;
    Table indirect[TABLES], conditional[TABLES];
};

// Where a branch falls in each table, given the history before it.
typedef struct {
    Entry *entries[TABLES];
    uint16_t tags[TABLES];
    unsigned hits; // a bit for each table whose tag matches
} Lookup;

Predictors *predictors_new(void) {
    Predictors *predictors = g_new0(Predictors, 1);
    for (unsigned table = 0; table < TABLES; table++) {
        uint64_t power = 1;
        for (unsigned i = 0; i < HISTORY_LENGTH(table); i++)
            power *= HISTORY_FACTOR;
        predictors->history.powers[table] = power;
    }
    return predictors;
}

void predictors_free(Predictors *predictors) {
    g_free(predictors);
}

static void remember(History *history, uint64_t outcome) {
    uint64_t hash = (history->hashes[history->now % RING] + outcome) * HISTORY_FACTOR;
    history->hashes[++history->now % RING] = hash;
}

static inline void look_up(Lookup *lookup, Table *tables, const History *history, uint32_t site) {
    uint64_t newest = history->hashes[history->now % RING] + site * SITE_FACTOR;
    lookup->hits = 0;
#pragma GCC unroll 6
    for (unsigned table = 0; table < TABLES; table++) {
        uint64_t older = history->hashes[(history->now - HISTORY_LENGTH(table)) % RING];
        uint64_t key = (newest - older * history->powers[table]) >> (64 - INDEX_BITS - TAG_BITS);
        lookup->entries[table] = &tables[table][key >> TAG_BITS];
        lookup->tags[table] = key % (1 << TAG_BITS);
        lookup->hits |= (unsigned)(lookup->entries[table]->tag == lookup->tags[table]) << table;
    }
}

// The matching entry with the longest history, or NULL.
static Entry *longest(const Lookup *lookup, unsigned hits) {
    return hits ? lookup->entries[g_bit_storage(hits) - 1] : NULL;
}

// Takes the first entry of a longer history that is not useful. If all are, they age. Skipping a
// table now and then keeps two branches from evicting each other for ever.
static void allocate(const Lookup *lookup, uint32_t target, bool skip) {
    unsigned first = lookup->hits ? g_bit_storage(lookup->hits) : 0;
    first += skip && first + 1 < TABLES;
    for (unsigned table = first; table < TABLES; table++) {
        if (!lookup->entries[table]->useful) {
            *lookup->entries[table] = (Entry){.target = target, .tag = lookup->tags[table]};
            return;
        }
    }
    for (unsigned table = first; table < TABLES; table++)
        lookup->entries[table]->useful = false;
}

static void train(Entry *entry, uint32_t target) {
    if (entry->target == target)
        entry->confidence += entry->confidence < FULL_CONFIDENCE;
    else if (entry->confidence > 0)
        entry->confidence--;
    else
        entry->target = target;
}

// `base` is the prediction that needs no history.
static inline bool tagged_miss(Table *tables, const History *history, uint32_t site, uint32_t base,
                               uint32_t target) {
    Lookup lookup;
    look_up(&lookup, tables, history, site);
    Entry *provider = longest(&lookup, lookup.hits);
    bool missed = base != target, wants_entry = missed;
    if (provider) {
        const Entry *next =
            longest(&lookup, lookup.hits & ~(1u << (g_bit_storage(lookup.hits) - 1)));
        uint32_t alternative = next ? next->target : base;
        missed = (provider->confidence > 0 ? provider->target : alternative) != target;
        wants_entry = missed && provider->target != target;
        provider->useful |= provider->target == target && alternative != target;
        train(provider, target);
    }
    if (wants_entry)
        allocate(&lookup, target, history->now * HISTORY_FACTOR >> 62 == 0);
    return missed;
}

unsigned predictors_dispatch(Predictors *predictors, uint32_t site, uint32_t target) {
    uint32_t base = predictors->last_target[site % SITES];
    predictors->last_target[site % SITES] = target;
    bool missed = tagged_miss(predictors->indirect, &predictors->history, site, base, target);
    remember(&predictors->history, (uint64_t)target + 2); // 0 and 1 are conditional outcomes
    return (unsigned)(base != target) << MODEL_BTB | (unsigned)missed << MODEL_ITTAGE;
}

unsigned predictors_branch(Predictors *predictors, uint32_t site, bool taken) {
    uint8_t *count = &predictors->taken_count[site % SITES];
    bool base = *count >= 2;
    *count += taken ? *count < 3 : -(*count > 0);
    bool missed = tagged_miss(predictors->conditional, &predictors->history, site, base, taken);
    remember(&predictors->history, taken);
    return (unsigned)(base != taken) << MODEL_BTB | (unsigned)missed << MODEL_ITTAGE;
}
