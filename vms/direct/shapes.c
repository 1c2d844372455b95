// Chooses the shapes that get handlers, on the training set, by the rule that chooses fused rows.
#include "vms/direct/load.h"

#include "vms/direct/analyse.h"
#include "vms/mine/cover.h"

#include <string.h>

// As a share of a program's instructions.
static const double COLDEST = 1e-4, COLDEST_VARIED = 1e-3;

// Shapes share some of their handlers, so more are chosen than there would seem to be room for.
enum { VARIATIONS = 12, SHAPE_BUDGET = 20000 };

typedef struct {
    const Target *target;
    bool fuse;
    Cover *cover;
    GRand *random;
} Survey;

static unsigned find_slot(const uint32_t *slots, unsigned count, uint32_t slot) {
    unsigned index = 0;
    while (index < count && slots[index] != slot)
        index++;
    return index;
}

// Its variables are the slots that the micros write, or with `is_tight` all that they touch. Gives
// how many there are.
static unsigned generalise(const Micro *micros, uint32_t length, bool is_tight, Pattern *shape) {
    uint32_t slots[PATTERN_LENGTH * MICRO_OPERANDS];
    unsigned count = 0;
    for (uint32_t i = 0; i < length; i++)
        for (unsigned k = 0; k < (is_tight ? MICRO_THIRD : 1); k++)
            if (where_is_slot(micros[i].form.where[k]) &&
                find_slot(slots, count, micros[i].values[k]) == count)
                slots[count++] = micros[i].values[k];
    *shape = (Pattern){.length = length};
    for (uint32_t i = 0; i < length; i++) {
        Form *form = &shape->forms[i];
        *form = micros[i].form;
        for (unsigned k = 0; k < MICRO_THIRD; k++) {
            unsigned variable = find_slot(slots, count, micros[i].values[k]);
            if (where_is_slot(form->where[k]))
                form->where[k] = variable < count ? WHERE_VARIABLE + variable : WHERE_MEMORY;
        }
    }
    return count;
}

static void propose(Survey *survey, const Pattern *shape, unsigned variables,
                    Occurrence occurrence) {
    if (occurrence.saving > 0 && variables <= SHAPE_VARIABLES)
        cover_propose(survey->cover, shape, offsetof(Pattern, forms) + shape->length * sizeof(Form),
                      shape_cost(variables), occurrence);
}

static unsigned count_detours(const Micro *micros, uint32_t length) {
    Pattern pattern = {.length = length};
    for (uint32_t i = 0; i < length; i++)
        pattern.forms[i] = micros[i].form;
    return pattern_loosen(&pattern);
}

// A saving is against running each micro by its generic handler.
static void survey_run(Survey *survey, const Micro *micros, uint32_t count, const double *shares,
                       double weight, unsigned program) {
    uint32_t first = cover_add_run(survey->cover, program, count);
    for (uint32_t start = 0; start < count; start++) {
        double saving = 0;
        for (uint32_t length = 1; length <= MIN(count - start, PATTERN_LENGTH); length++) {
            const Micro *last = &micros[start + length - 1];
            double share = shares[last->instruction];
            if (share < COLDEST)
                break;

            share *= weight;
            saving += share * ((length > 1) * COST_CELL + count_detours(last, 1) * COST_DETOUR);
            double loose_saving =
                saving - share * count_detours(&micros[start], length) * COST_DETOUR;
            Pattern loose, tight;
            unsigned written = generalise(&micros[start], length, false, &loose);
            unsigned touched = generalise(&micros[start], length, true, &tight);
            propose(survey, &loose, written,
                    (Occurrence){first + start, length, (float)loose_saving});
            if (touched > written)
                propose(survey, &tight, touched,
                        (Occurrence){first + start, length, (float)saving});
        }
    }
}

// The next program will have the same idioms with other details: another comparison or operator,
// a variable for a constant. So each run is also counted, lightly, with some of those changed.
static void vary(Micro *micro, uint32_t fresh_slot, GRand *random) {
    static const Op kin[] = {OP_I32_ADD, OP_I32_ADD, OP_I32_SUB, OP_I32_AND,
                             OP_I32_OR,  OP_I32_XOR, OP_I32_MUL, OP_I32_SHR_U};
    static const Op comparisons[] = {OP_I32_EQ, OP_I32_NE, OP_I32_LT_U, OP_I32_LE_U};
    Form *form = &micro->form;
    bool has_kin = form->op == OP_I32_DIV_U || form->op == OP_I32_REM_U;
    for (size_t i = 0; i < G_N_ELEMENTS(kin); i++)
        has_kin |= form->op == kin[i];
    uint8_t *second = &form->where[MICRO_SECOND];
    bool changes_operand = g_rand_boolean(random) && form_is(*form, ACTIONS_WITH_OP);
    if (changes_operand && (*second == WHERE_CONSTANT || *second == WHERE_MEMORY)) {
        *second = *second == WHERE_CONSTANT ? WHERE_MEMORY
                                            : generic_constant_home(*form, MICRO_SECOND, 0);
        micro->values[MICRO_SECOND] = fresh_slot;
    } else if (form->action == ACTION_BRANCH && op_type(form->op) == TYPE_I32) {
        form->op = comparisons[g_rand_int_range(random, 0, G_N_ELEMENTS(comparisons))];
    } else if (form->action == ACTION_OPERATE && has_kin) {
        form->op = kin[g_rand_int_range(random, 0, G_N_ELEMENTS(kin))];
    }
    micro_order_operands(micro);
}

static void survey_variations(Survey *survey, const Micro *micros, uint32_t count,
                              const TrainingRun *run) {
    const double *shares = run->shares;
    survey_run(survey, micros, count, shares, run->weight, run->index);
    for (unsigned copy = 0; copy < VARIATIONS && shares[micros->instruction] > COLDEST_VARIED;
         copy++) {
        g_autofree Micro *varied = g_memdup2(micros, count * sizeof(Micro));
        for (uint32_t i = 0; i < count; i++)
            if (g_rand_boolean(survey->random))
                vary(&varied[i], UINT32_MAX - i, survey->random);
        survey_run(survey, varied, count, shares, run->weight * 2 / VARIATIONS, run->index);
    }
}

static bool survey_example(const TrainingRun *example, void *context,
                           G_GNUC_UNUSED GError **error) {
    Survey *survey = context;
    g_auto(MicroCode) code = micro_analyse(example->bytecode, survey->fuse);
    const Micro *micros = (const Micro *)code.micros->data;
    for (uint32_t start = 0, end = 1; start < code.micros->len; start = end++) {
        while (end < code.micros->len && !micros[end].starts_cell &&
               !form_is(micros[end - 1].form, ACTIONS_LEAVING))
            end++;
        if (example->shares[micros[start].instruction] >= COLDEST)
            survey_variations(survey, micros + start, end - start, example);
    }
    return true;
}

static GBytes *choose_shapes(G_GNUC_UNUSED const Isa *isa, const Training *training, void *context,
                             GError **error) {
    const Survey *asked = context;
    g_autoptr(Cover) cover = cover_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Survey survey = {asked->target, asked->fuse, cover, random};
    if (!training_survey(training, survey.target, TRAINING_FUSED, survey_example, &survey, error))
        return NULL;
    g_autoptr(GPtrArray) chosen = cover_choose(cover, SHAPE_BUDGET);
    Pattern *shapes = g_new0(Pattern, chosen->len);
    for (guint i = 0; i < chosen->len; i++) {
        const GString *key = ((const Candidate *)chosen->pdata[i])->key;
        memcpy(&shapes[i], key->str, key->len);
    }
    return g_bytes_new_take(shapes, chosen->len * sizeof(Pattern));
}

GBytes *shapes_mine(const Target *target, const Training *training, bool fuse, GError **error) {
    return training_derive(fuse ? "shapes" : "unfused-shapes", target->isa, training, choose_shapes,
                           &(Survey){target, .fuse = fuse}, error);
}
