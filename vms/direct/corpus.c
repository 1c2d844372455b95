// The next program will have the training set's idioms, but joined in other ways. So the model is
// an interpolated n-gram model, which is sampled without tables of probabilities: the next micro is
// one that has the same context somewhere in the corpus. The fewer the places that have it, the
// more likely a vaguer context is taken instead. The constants were chosen by cross-validation.
#include "vms/direct/corpus.h"

#include "vms/direct/analyse.h"
#include "vms/direct/generic.h"

#include <math.h>

enum { LEVELS = 4, END = -1 };

// A context that the corpus has in this number of places, squared, is trusted half of the time.
static const double DOUBT = 16;
static const double VARIED = 0.15;     // the share of operations that are exchanged
static const double UNLIKELY = 0.1;    // a sample ends where it is so seldom reached
static const double UNEXECUTED = 1e-7; // as a share of a program's steps

typedef struct {
    Micro micro;
    float onward;
} Entry;

// One of the entries that share a key, with the sum of the weights up to it.
typedef struct {
    int32_t entry; // or END
    float total;
} Choice;

struct Corpus {
    GArray *entries;
    GHashTable *choices; // from a hash to an array of Choice
};

Corpus *corpus_new(void) {
    Corpus corpus = {g_array_new(false, false, sizeof(Entry)),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return g_memdup2(&corpus, sizeof corpus);
}

void corpus_free(Corpus *corpus) {
    g_array_unref(corpus->entries);
    g_hash_table_unref(corpus->choices);
    g_free(corpus);
}

// Forms of one kind differ in their operations, but could have the same homes.
static uint64_t kind_of(Form form) {
    const OpInfo *op = &op_table[form.op];
    uint64_t hash = form_mix(form.action + 1, form_is_access(form));
    for (unsigned k = 0; k < OP_OPERANDS && form_is(form, ACTIONS_WITH_OP); k++)
        hash = form_mix(hash, form_is_access(form) ? !op->operands[k]
                                                   : op->operands[k] << 8 | op->result);
    return form_mix(hash, form_is(form, ACTIONS_WITH_OP) && !op->result);
}

// The context of the entry that follows `count` others in a run. At level 0 it is the kind of the
// last, where its result went, and whether the result before still waits to be read. Each further
// level reaches one entry further back, and has the whole form of all but the furthest.
static uint64_t context_of(const Entry *run, unsigned count, unsigned level) {
    if (count == 0)
        return 0;
    Form last = run[count - 1].micro.form, before = count > 1 ? run[count - 2].micro.form : last;
    bool waits = count > 1 && !before.where[MICRO_RESULT] && !form_reads(last, form_queue(before));
    uint64_t hash =
        form_mix(form_mix(kind_of(last), last.where[MICRO_RESULT]), waits ? form_queue(before) : 0);
    for (unsigned i = 1; i <= level; i++) {
        Form form = i <= count ? run[count - i].micro.form : (Form){.action = ACTION_COUNT};
        hash = form_mix(hash, form_key(i < level ? form : (Form){form.action, .op = form.op}));
    }
    return form_mix(hash, level + 1);
}

static GArray *choices_of(const Corpus *corpus, uint64_t key) {
    return g_hash_table_lookup(corpus->choices, GSIZE_TO_POINTER(key));
}

static void add_choice(Corpus *corpus, uint64_t key, int32_t entry, float weight) {
    GArray *choices = choices_of(corpus, key);
    if (!choices) {
        choices = g_array_new(false, false, sizeof(Choice));
        g_hash_table_insert(corpus->choices, GSIZE_TO_POINTER(key), choices);
    }
    float before = choices->len ? g_array_index(choices, Choice, choices->len - 1).total : 0;
    g_array_append_vals(choices, (&(Choice){entry, before + weight}), 1);
}

// It follows the entries from `start` on.
static void add_follower(Corpus *corpus, uint32_t start, int32_t entry, float weight) {
    const Entry *run = &g_array_index(corpus->entries, Entry, start);
    unsigned count = corpus->entries->len - start;
    for (unsigned level = 0; level < (count ? LEVELS : 1); level++)
        add_choice(corpus, context_of(run, count, level), entry, weight);
}

// One hot loop says little more about other programs than a warm one does, and code that never ran
// still shows idioms. So weights are much flatter than the counts.
static double weight_of(double share) {
    return sqrt(share + UNEXECUTED);
}

static void add_function(Corpus *corpus, const MicroCode *code, const double *shares,
                         double scale) {
    uint32_t start = corpus->entries->len;
    for (const Micro *micro = micro_begin(code); micro < micro_end(code); micro++) {
        bool is_last = micro + 1 == micro_end(code) || micro[1].starts_cell ||
                       form_is(micro->form, ACTIONS_LEAVING);
        double share = shares[micro->origin];
        float weight = (float)(scale * weight_of(share));
        Entry entry = {*micro, 1};
        if (micro->form.action == ACTION_BRANCH && !is_last)
            entry.onward = (float)MIN(1, weight_of(shares[micro[1].origin]) / weight_of(share));
        add_follower(corpus, start, (int32_t)corpus->entries->len, weight);
        add_choice(corpus, kind_of(micro->form), (int32_t)corpus->entries->len, weight);
        g_array_append_val(corpus->entries, entry);
        if (is_last) {
            add_follower(corpus, start, END, weight);
            start = corpus->entries->len;
        }
    }
}

static bool add_run(const TrainingRun *run, void *corpus, G_GNUC_UNUSED GError **error) {
    const Bytecode *bytecode = run->bytecode;
    double total = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        total += weight_of(run->shares[i]);
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        const BytecodeFunction *function = &bytecode->functions[i];
        g_auto(MicroCode) code = micro_analyse(bytecode, function, true);
        add_function(corpus, &code, run->shares + function->first, run->weight / total);
    }
    return true;
}

bool corpus_add(Corpus *corpus, const Training *training, const Target *target, GError **error) {
    return training_survey(training, target, TRAINING_FUSED, add_run, corpus, error);
}

unsigned corpus_size(const Corpus *corpus) {
    return corpus->entries->len;
}

// Gives NULL for END.
static const Entry *draw(const Corpus *corpus, const GArray *choices, GRand *random) {
    g_assert(choices);
    const Choice *all = (const Choice *)choices->data;
    double wanted = g_rand_double(random) * all[choices->len - 1].total;
    uint32_t low = 0, high = choices->len - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (all[middle].total <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return all[low].entry == END ? NULL : &g_array_index(corpus->entries, Entry, all[low].entry);
}

static const Entry *draw_next(const Corpus *corpus, GRand *random, const Entry *run,
                              unsigned count) {
    for (unsigned level = count ? LEVELS : 1; level-- > 0;) {
        const GArray *choices = choices_of(corpus, context_of(run, count, level));
        double trust = choices ? sqrt(choices->len) : 0;
        if (g_rand_double(random) * (trust + (level ? DOUBT : 0)) < trust)
            return draw(corpus, choices, random);
    }
    return NULL;
}

// The same idioms also come with another operation of the same kind. This gives the micro as it is
// if that operation could not have its operands.
static Micro vary(const Corpus *corpus, GRand *random, const Micro *micro) {
    if (!form_is(micro->form, ACTIONS_WITH_OP) || g_rand_double(random) >= VARIED)
        return *micro;
    const Micro *other = &draw(corpus, choices_of(corpus, kind_of(micro->form)), random)->micro;
    Micro varied = *micro;
    varied.form.op = other->form.op;
    varied.values[MICRO_SECOND] = other->values[MICRO_SECOND];
    for (unsigned k = MICRO_FIRST; k <= op_table[varied.form.op].arity; k++) {
        uint8_t *where = &varied.form.where[k];
        if (where_is_queued(*where) && !generic_can_read(varied.form, k, *where))
            return *micro;
        *where = where_is_constant(*where) ? generic_constant_home(varied.form, k, 0) : *where;
    }
    micro_order_operands(&varied);
    return form_folds(varied.form) ? *micro : varied;
}

unsigned corpus_sample(const Corpus *corpus, GRand *random, Site sites[LONGEST_SAMPLE]) {
    Entry run[LONGEST_SAMPLE];
    unsigned count = 0;
    for (float chance = 1; count < LONGEST_SAMPLE && chance >= UNLIKELY;
         chance *= run[count++].onward) {
        const Entry *next = draw_next(corpus, random, run, count);
        if (!next)
            break;
        run[count] = *next;
        Micro micro = vary(corpus, random, &next->micro);
        sites[count].onward = next->onward;
        for (Variant variant = 0; variant < VARIANT_COUNT; variant++)
            sites[count].variants[variant] = micro_variant(&micro, variant).form;
    }
    return count;
}
