// The two predictor models. docs/predictors.md gives their parameters.
#include "vms/runtime/predictor.h"

#include <glib.h>
#include <string.h>

enum {
    SITES = 1 << 20, // an entry each: how a VM numbers its handlers must not matter
    TABLES = 6,
    SET_BITS = 7,
    WAYS = 8,
    TAG_BITS = 32,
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
    uint16_t upper_tag;
    uint8_t confidence;
    bool useful;
} Entry;

typedef uint16_t Tags __attribute__((vector_size(WAYS * sizeof(uint16_t))));
typedef int8_t Matches __attribute__((vector_size(WAYS)));

// With one way, two histories of a hot loop that hash alike evict each other for ever, and the
// count depends a hundredfold on how the handlers happen to be numbered. With eight, they soon
// settle in different ways. The tags are long for the same reason. Their lower halves lie apart,
// since most that are looked at do not match.
typedef struct {
    Tags tags[TABLES][1 << SET_BITS];
    Entry entries[TABLES][1 << SET_BITS][WAYS];
    uint64_t chance; // a linear congruential generator
} Tables;

// A polynomial hash of all outcomes so far. That of the last n is the newest hash less the one
// from n outcomes ago times FACTOR^n, so a history costs one multiplication whatever its length.
typedef struct {
    uint64_t *newest;
    uint64_t weights[TABLES]; // each is -FACTOR^n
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
    size_t set;
    uint32_t tag;
} Key;

Predictors *predictors_new(void) {
    Predictors *predictors = g_new0(Predictors, 1);
    predictors->history.newest = &predictors->history.hashes[LONGEST_HISTORY];
    for (unsigned table = 0; table < TABLES; table++) {
        uint64_t power = 1;
        for (unsigned i = 0; i < HISTORY_LENGTH(table); i++)
            power *= HISTORY_FACTOR;
        predictors->history.weights[table] = -power;
    }
    return predictors;
}

void predictors_free(Predictors *predictors) {
    g_free(predictors);
}

static G_GNUC_NO_INLINE void drop_oldest(History *history) {
    const uint64_t *kept = history->newest - LONGEST_HISTORY;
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
    return (Key){hash >> (64 - SET_BITS), (uint32_t)(hash >> (64 - SET_BITS - TAG_BITS))};
}

static inline Entry *find(Tables *tables, unsigned table, Key key) {
    uint64_t matches = (uint64_t)__builtin_convertvector(
        tables->tags[table][key.set] == (uint16_t)key.tag, Matches);
    if (!matches)
        return NULL;
    Entry *entry = &tables->entries[table][key.set][__builtin_ctzll(matches) / 8];
    return entry->upper_tag == key.tag >> 16 ? entry : NULL;
}

// Takes the first entry, from the table `first` on, that is not useful. If all are, they age.
// Chance picks the way, and now and then skips a table, so that no two branches evict each other
// for ever. Searching a set for its free way would bring that back where only one is free.
static G_GNUC_NO_INLINE void allocate(Tables *tables, unsigned first, const History *history,
                                      uint32_t site, uint32_t target) {
    tables->chance = (tables->chance + 1) * HISTORY_FACTOR;
    unsigned way = (tables->chance >> 56) % WAYS;
    first += tables->chance >> 62 == 0 && first + 1 < TABLES;
    for (unsigned table = first; table < TABLES; table++) {
        Key key = key_in(table, history, site);
        if (!tables->entries[table][key.set][way].useful) {
            tables->entries[table][key.set][way] =
                (Entry){.target = target, .upper_tag = key.tag >> 16};
            tables->tags[table][key.set][way] = (uint16_t)key.tag;
            return;
        }
    }
    for (unsigned table = first; table < TABLES; table++)
        tables->entries[table][key_in(table, history, site).set][way].useful = false;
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
        Entry *entry = find(tables, table, key_in(table, history, site));
        if (!entry)
            continue;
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
