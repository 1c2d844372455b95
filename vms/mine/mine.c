#include "vms/mine/mine.h"

#include "compiler/back/combine.h"
#include "compiler/back/compose.h"
#include "compiler/back/defer.h"
#include "vms/mine/cover.h"
#include "vms/mine/phrase.h"

#include <stdlib.h>

// Colder blocks are not looked at; this is a share of a program's dispatches.
static const double COLDEST = 1e-4;

enum { MOST_WRITES = 3, MOST_CHOSEN_CONSTANTS = 3, MOST_ACCESSES = 3 };

// A candidate's key is its row's operands and effect, and this is its note.
typedef struct {
    unsigned replaces;
    char name[];
} Proposal;

typedef struct {
    const Target *target; // of the program in hand
    bool pops_fields;
    Cover *cover;
    GArray *fittings;
    Phrase phrase;
    GString *text;
} Miner;

// The neighbouring instructions that a row would stand for.
typedef struct {
    const Instruction *code;
    unsigned count;
    Occurrence place;
    double share;
    unsigned steps, units;
} Window;

bool mine_has_room(const Isa *isa) {
    return isa->longest_mined > 0 && isa->opcodes_used < 1U << isa->opcode_bits;
}

static Proposal *proposal_new(const Window *window) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (unsigned i = 0; i < window->count; i++) {
        const Row *row = window->code[i].row;
        g_string_append_printf(name, "%s%s", i ? "_" : "",
                               row_selected_op(row) ? row_selected_op(row)->c_name : row->name);
    }
    Proposal *proposal = g_malloc(sizeof(Proposal) + name->len + 1);
    proposal->replaces = window->steps;
    memcpy(proposal->name, name->str, name->len + 1);
    return proposal;
}

static void propose_fitting(Miner *miner, const Fitting *fitting, const Window *window) {
    unsigned steps = 1, units = fitting->units;
    for (unsigned i = 0; i < fitting->count; i++) {
        const Field *field = &fitting->fields[i];
        Value value = miner->phrase.blanks[i].value;
        if (!field_holds(field, value))
            return;
        if (field->popped) {
            LiteralSize size =
                field_is_distance(field)
                    ? literal_size_below(miner->target, (uint32_t)abs((int32_t)value))
                    : literal_size(miner->target, value);
            steps += size.steps;
            units += size.units;
        }
    }
    if (steps >= window->steps || units > window->units)
        return;
    Occurrence occurrence = window->place;
    occurrence.saving = (float)(window->share * (window->steps - steps));
    GString *text = g_string_truncate(miner->text, 0);
    widths_print(text, miner->target->isa, miner->phrase.blanks, fitting);
    g_string_append(g_string_append_c(text, '\n'), miner->phrase.text->str);
    Candidate *candidate =
        cover_propose(miner->cover, text->str, text->len, fitting->opcodes, occurrence);
    candidate->note = candidate->note ?: proposal_new(window);
}

static void propose_phrase(Miner *miner, const Window *window) {
    const Phrase *phrase = &miner->phrase;
    g_array_set_size(miner->fittings, 0);
    widths_share(miner->target->isa, phrase->blanks, phrase->blank_count, miner->fittings);
    for (unsigned popped = 0;
         miner->pops_fields && phrase->blank_count && popped <= phrase->blank_count; popped++) {
        Fitting fitting;
        if (widths_build_in(phrase->blanks, phrase->blank_count, popped, &fitting))
            g_array_append_val(miner->fittings, fitting);
    }
    for (guint i = 0; i < miner->fittings->len; i++)
        propose_fitting(miner, &g_array_index(miner->fittings, Fitting, i), window);
}

// Only constants that any program might have are written into a row: small ones, and masks. Each
// program numbers its signatures in its own way.
static uint64_t common_constants(const Effect *effect) {
    uint8_t uses[EFFECT_NODES];
    effect_count_uses(effect, uses);
    uint64_t nodes = 0;
    for (unsigned i = 0; i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        if (uses[i] && node->kind == NODE_CONSTANT && node->value <= UINT32_MAX &&
            (node->value <= 32 || (node->value & (node->value + 1)) == 0))
            nodes |= (uint64_t)1 << i;
        if (node->kind == NODE_OPERATION && node->op == OP_TABLE_FIND)
            nodes &= ~((uint64_t)1 << node->operands[1]);
    }
    return nodes;
}

// Tries each subset of the ties with each subset of the constants written out.
static void propose(Miner *miner, Phrasing phrasing, const Window *window) {
    unsigned tieable = phrase_tieable(&phrasing);
    uint64_t common = common_constants(phrasing.effect);
    bool has_choice = __builtin_popcountll(common) <= MOST_CHOSEN_CONSTANTS;
    for (phrasing.tied = tieable;; phrasing.tied = (phrasing.tied - 1) & tieable) {
        for (phrasing.literal = common;;
             phrasing.literal = has_choice ? (phrasing.literal - 1) & common : 0) {
            if (phrase_write(&phrasing, &miner->phrase))
                propose_phrase(miner, window);
            if (phrasing.literal == 0)
                break;
        }
        if (phrasing.tied == 0 || miner->pops_fields)
            break;
    }
}

// As the combiner does, it tries the effect with and without the writes that are dead.
static void propose_window(Miner *miner, Composer *composer, uint32_t last, const Window *window) {
    unsigned needed_writes = UINT_MAX;
    for (unsigned keeps_dead = 0; keeps_dead < 2; keeps_dead++) {
        const Effect *effect = composer_effect(composer, keeps_dead ? 0 : last);
        if (!effect || effect->write_count == needed_writes || effect->write_count > MOST_WRITES ||
            effect->ordered_count > MOST_ACCESSES)
            return;
        needed_writes = effect->write_count;
        propose(miner,
                (Phrasing){miner->target->isa, effect, composer->depth, composer->stack_base,
                           window->code[window->count - 1].reach, miner->target->place_kind, 0, 0},
                window);
    }
}

static void add_to_window(Window *window) {
    window->steps += window->code[window->count].steps;
    window->units += window->code[window->count++].units;
}

// A row that takes over earlier fetches stands in the place of the instruction that pops them.
static void propose_deferral(Miner *miner, Deferral *deferral, uint32_t place, double share) {
    Window window = {deferral->parts, 0, {place, 1, 0}, share, 0, 0};
    while (window.count <= deferral->count)
        add_to_window(&window);
    propose_window(miner, &deferral->composer, 0, &window);
}

static void survey_block(Miner *miner, Liveness *liveness, const Block *block, unsigned program,
                         double share) {
    g_autofree Lifetime *lifetimes = liveness_scan(liveness, block);
    uint32_t first = cover_add_run(miner->cover, program, block->count);
    uint32_t stack_base = target_stack_base(miner->target, liveness->routine);
    for (uint32_t start = 0; start < block->count; start++) {
        Deferral deferral;
        if (block->loop && deferral_find(liveness->routine, miner->target, block, start, &deferral))
            propose_deferral(miner, &deferral, first + start, share);
        Composer composer;
        composer_start(&composer, block->code[start].depth, stack_base);
        Window window = {&block->code[start], 0, {first + start, 0, 0}, share, 0, 0};
        for (uint32_t last = start; last < MIN(block->count, start + COMBINE_FUSED_LENGTH);
             last++) {
            const Instruction *instruction = &block->code[last];
            if (!composer_add(&composer, instruction, &lifetimes[last]))
                break;
            window.place.length++;
            add_to_window(&window);
            if (window.steps > 1)
                propose_window(miner, &composer, last, &window);
        }
    }
}

static bool survey_run(const TrainingRun *run, void *context, G_GNUC_UNUSED GError **error) {
    Miner *miner = context;
    miner->target = run->draft->target;
    for (uint32_t f = 0; f < run->draft->routine_count; f++) {
        const Routine *routine = run->draft->routines[f];
        g_autoptr(Liveness) liveness = NULL;
        EACH_BLOCK (block, routine) {
            double share = training_block_share(run, block);
            if (share < COLDEST)
                continue;
            liveness = liveness ?: liveness_new(routine);
            survey_block(miner, liveness, block, run->index, share * run->weight);
        }
    }
    return true;
}

// Gives the candidate's line. Its name is none of the ISA's, and joins `names`.
static char *row_of(const Candidate *candidate, const Isa *isa, GHashTable *names) {
    const Proposal *proposal = candidate->note;
    g_auto(GStrv) parts = g_strsplit(candidate->key->str, "\n", 2);
    char *name = g_strdup(proposal->name);
    for (unsigned suffix = 2; isa_find_row(isa, name) || g_hash_table_contains(names, name);
         suffix++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", proposal->name, suffix);
    }
    g_hash_table_add(names, name);
    return g_strdup_printf("fused %u %-24s %-32s %s", proposal->replaces, name, parts[0], parts[1]);
}

static GBytes *print_rows(const Isa *isa, const GPtrArray *chosen) {
    GString *out = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < chosen->len; i++) {
        const Candidate *candidate = chosen->pdata[i];
        g_autofree char *row = row_of(candidate, isa, names);
        char saving[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(
            out, "%s  // saves %s%%\n", row,
            g_ascii_formatd(saving, sizeof saving, "%.2f", 100 * candidate->saving));
    }
    return g_string_free_to_bytes(g_string_append_c(out, '\0'));
}

static Cover *survey(const Isa *isa, const Training *training, GError **error) {
    g_autoptr(Target) target = target_new(isa, error);
    if (!target)
        return NULL;
    target_expect_mining(target);
    g_autoptr(Cover) cover = cover_new();
    g_autoptr(GArray) fittings = g_array_new(false, false, sizeof(Fitting));
    g_autoptr(GString) phrase = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Miner miner = {.cover = cover, fittings, {.text = phrase}, text};
    for (unsigned i = 0; i < isa->row_count; i++)
        miner.pops_fields |= isa->rows[i]->popped && !isa->rows[i]->selector;
    return training_survey(training, target, TRAINING_UNFUSED, survey_run, &miner, error)
               ? g_steal_pointer(&cover)
               : NULL;
}

GBytes *mine_rows(const Isa *isa, const Training *training, G_GNUC_UNUSED void *context,
                  GError **error) {
    g_autoptr(Cover) cover = survey(isa, training, error);
    if (!cover)
        return NULL;
    g_autoptr(GPtrArray) chosen = cover_choose(cover, (1U << isa->opcode_bits) - isa->opcodes_used);
    return print_rows(isa, chosen);
}

GPtrArray *mine_suggestions(const Isa *isa, const Isa *present, const Training *training,
                            unsigned most, GError **error) {
    g_autoptr(Cover) cover = survey(isa, training, error);
    if (!cover)
        return NULL;
    cover_trust(cover);
    for (unsigned i = 0; i < present->row_count; i++) {
        const Row *row = present->rows[i];
        g_autofree char *key = g_strconcat(row->operands_text, "\n", row->effect_text, NULL);
        cover_grant(cover, key, strlen(key));
    }
    g_autoptr(GPtrArray) chosen = cover_choose(cover, 1U << isa->opcode_bits);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *suggestions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(chosen->len, most); i++) {
        const Candidate *candidate = chosen->pdata[i];
        g_autofree char *row = row_of(candidate, present, names);
        Suggestion *suggestion = g_malloc(sizeof *suggestion + strlen(row) + 1);
        suggestion->opcodes = candidate->cost;
        memcpy(suggestion->row, row, strlen(row) + 1);
        g_ptr_array_add(suggestions, suggestion);
    }
    return suggestions;
}

GBytes *mine_rows_cached(const Isa *isa, const Training *training, GError **error) {
    return training_derive("rows", isa, training, mine_rows, NULL, error);
}
