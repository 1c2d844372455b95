#include "vms/runtime/predictor.h"

#include <criterion/criterion.h>
#include <glib.h>

enum { EVENTS = 100000 };

static Predictors *predictors;
static GRand *dice;
static unsigned misses[MODEL_COUNT];

static void set_up(void) {
    predictors = predictors_new();
    dice = g_rand_new_with_seed(1);
}

static void tear_down(void) {
    predictors_free(predictors);
    g_rand_free(dice);
}

static void tally(unsigned missed) {
    for (Model model = 0; model < MODEL_COUNT; model++)
        misses[model] += missed >> model & 1;
}

TestSuite(predictor, .init = set_up, .fini = tear_down);

Test(predictor, btb_misses_exactly_when_a_site_changes_its_target) {
    static const struct {
        uint32_t site, target;
        bool missed;
    } jumps[] = {{1, 5, true},  {1, 5, false}, {2, 6, true}, {1, 5, false},
                 {2, 6, false}, {1, 6, true},  {1, 5, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(jumps); i++) {
        unsigned missed = predictors_dispatch(predictors, jumps[i].site, jumps[i].target);
        cr_expect_eq(missed >> MODEL_BTB & 1, jumps[i].missed, "jump %zu", i);
    }
}

Test(predictor, ittage_learns_any_stream_of_period_20) {
    for (int targets = 2; targets <= 64; targets++) {
        uint32_t period[20];
        for (int i = 0; i < 20; i++)
            period[i] = g_rand_int_range(dice, 0, targets);
        misses[MODEL_ITTAGE] = 0;
        for (int i = 0; i < 10000; i++)
            tally(predictors_dispatch(predictors, 0, period[i % 20]));
        cr_expect_lt(misses[MODEL_ITTAGE], 100, "%d targets", targets);
    }
}

Test(predictor, ittage_learns_one_odd_target_in_20) {
    for (int i = 0; i < EVENTS; i++)
        tally(predictors_dispatch(predictors, 0, i % 20 == 19 ? 7 : 3));
    cr_expect_eq(misses[MODEL_BTB], EVENTS / 10);
    cr_expect_lt(misses[MODEL_ITTAGE], 20);
}

// A loop of 100 blocks that differ only in their first handler, so that only the longest history
// tells which is next. They fit many times over, but under most numberings two hash alike.
Test(predictor, ittage_learns_a_loop_that_fits_however_its_handlers_are_numbered) {
    enum { BLOCKS = 100, LENGTH = 40, WARM_UP = 100, ROUNDS = 120 };
    for (int numbering = 0; numbering < 20; numbering++) {
        uint32_t numbers[BLOCKS + LENGTH];
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            numbers[i] = g_rand_int(dice);
        for (int round = 0; round < ROUNDS; round++) {
            if (round == WARM_UP)
                misses[MODEL_ITTAGE] = 0;
            for (int block = 0; block < BLOCKS; block++)
                for (int i = 0; i < LENGTH; i++)
                    tally(predictors_dispatch(predictors, 0, numbers[i ? BLOCKS + i : block]));
        }
        cr_expect_eq(misses[MODEL_ITTAGE], 0, "numbering %d", numbering);
    }
}

Test(predictor, neither_model_learns_a_random_stream) {
    for (int i = 0; i < EVENTS; i++)
        tally(predictors_dispatch(predictors, 0, g_rand_int_range(dice, 0, 16)));
    for (Model model = 0; model < MODEL_COUNT; model++)
        cr_expect_float_eq((double)misses[model] / EVENTS, 15.0 / 16, 0.01);
}

Test(predictor, only_ittage_learns_where_a_short_loop_ends) {
    for (int i = 0; i < EVENTS; i++)
        tally(predictors_branch(predictors, 9, i % 10 != 9));
    cr_expect_float_eq(misses[MODEL_BTB], EVENTS / 10.0, 3);
    cr_expect_lt(misses[MODEL_ITTAGE], 20);
}

Test(predictor, a_random_branch_is_missed_once_and_not_again_at_the_dispatch) {
    unsigned branch_misses = 0;
    for (int i = 0; i < EVENTS; i++) {
        bool taken = g_rand_boolean(dice);
        branch_misses += predictors_branch(predictors, 4, taken) >> MODEL_ITTAGE & 1;
        tally(predictors_dispatch(predictors, 0, taken ? 1 : 2));
        tally(predictors_dispatch(predictors, 0, 4));
    }
    cr_expect_float_eq((double)branch_misses / EVENTS, 0.5, 0.01);
    cr_expect_lt(misses[MODEL_ITTAGE], EVENTS / 100);
}

// Stored runs are compared with new ones, so a faster model must still count exactly the same.
Test(predictor, the_counts_for_a_stream_that_fills_the_tables_are_fixed) {
    uint32_t state = 0;
    for (int i = 0; i < EVENTS; i++) {
        bool strays = g_rand_int_range(dice, 0, 8) == 0;
        uint32_t next = (state * 5 + 1 + strays) % 509;
        tally(predictors_branch(predictors, state % 7, strays || next % 3 == 0));
        tally(predictors_dispatch(predictors, state % 4, next % 40));
        state = next;
    }
    cr_expect_eq(misses[MODEL_BTB], 139059);
    cr_expect_eq(misses[MODEL_ITTAGE], 25651);
}
