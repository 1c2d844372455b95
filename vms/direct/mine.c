// The patterns are chosen on made-up code, which has many more of the likely sequences than the
// training set itself. Every stretch of it is a candidate, once in each variant.
#include "vms/direct/mine.h"

#include "vms/direct/tile.h"
#include "vms/mine/cover.h"

enum { SAMPLED_MICROS = 3000000, SAMPLES_PER_MICRO = 64 };

// Most stretches are too rare to stand a chance. A first pass counts them by their hashes, which
// spares the memory of proposing them.
enum { FEWEST_OCCURRENCES = 8, COUNTER_BITS = 26 };

typedef struct {
    uint8_t *counts;
    Cover *cover; // NULL in the first pass
} Survey;

// A saving is against running each micro by its generic handler.
static void survey_from(Survey *survey, const Site *sites, unsigned count, Variant variant,
                        uint32_t start, float chance) {
    Form forms[PATTERN_LENGTH];
    uint64_t hash = 0;
    float saving = -chance;
    bool is_new = variant == VARIANT_PLAIN;
    for (unsigned i = 0; i < MIN(count, PATTERN_LENGTH); chance *= sites[i++].onward) {
        Form plain = sites[i].variants[VARIANT_PLAIN];
        forms[i] = sites[i].variants[variant];
        is_new |= form_key(forms[i]) != form_key(plain);
        saving += chance * (1 + form_cost(plain) - form_cost(forms[i]));
        hash = form_mix(hash, form_key(forms[i]));
        uint8_t *seen = &survey->counts[hash >> (64 - COUNTER_BITS)];
        if (saving <= 0 || !is_new)
            continue;
        if (!survey->cover)
            *seen += *seen < FEWEST_OCCURRENCES;
        else if (*seen == FEWEST_OCCURRENCES)
            cover_propose(survey->cover, forms, (i + 1) * sizeof(Form), 1,
                          (Occurrence){start, i + 1, saving});
    }
}

// To the cover, each sample is a program.
static void survey_samples(Survey *survey, const Corpus *corpus, unsigned micros) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned total = 0, sample = 0; total < micros; sample++) {
        Site sites[LONGEST_SAMPLE];
        unsigned count = corpus_sample(corpus, random, sites);
        uint32_t first = survey->cover ? cover_add_run(survey->cover, sample, count) : 0;
        float chance = 1;
        for (unsigned i = 0; i < count; chance *= sites[i++].onward)
            for (Variant variant = 0; variant < VARIANT_COUNT; variant++)
                survey_from(survey, &sites[i], count - i, variant, first + i, chance);
        total += count;
    }
}

GArray *patterns_mine(const Corpus *corpus) {
    g_autofree uint8_t *counts = g_malloc0(1 << COUNTER_BITS);
    g_autoptr(Cover) cover = cover_new();
    unsigned micros = MIN(SAMPLED_MICROS, SAMPLES_PER_MICRO * corpus_size(corpus));
    survey_samples(&(Survey){counts, NULL}, corpus, micros);
    survey_samples(&(Survey){counts, cover}, corpus, micros);
    g_autoptr(GPtrArray) chosen = cover_choose(cover, PATTERN_BUDGET);
    GArray *patterns = g_array_new(false, false, sizeof(Pattern));
    for (guint i = 0; i < chosen->len; i++) {
        const GString *key = ((const Candidate *)chosen->pdata[i])->key;
        Pattern pattern = {.length = key->len / sizeof(Form)};
        memcpy(pattern.forms, key->str, key->len);
        g_array_append_val(patterns, pattern);
    }
    return patterns;
}
