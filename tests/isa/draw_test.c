// Which layouts an experiment's engines draw.
#include "vms/engine/layouts.h"

#include "tests/support/must.h"

static GPtrArray *open_engines(const char *list) {
    GPtrArray *engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(engines, MUST(engine_new, *name, NULL));
    return engines;
}

// A bit for each layout, of which there must be `count` different ones.
static uint64_t drawn_set(const GPtrArray *engines, unsigned index, unsigned rounds, uint32_t seed,
                          int count) {
    g_autoptr(GArray) drawn = layouts_draw(engines, index, rounds, seed);
    uint64_t set = 0;
    for (unsigned round = 0; round < rounds; round++) {
        cr_assert_lt(layouts_of_round(drawn, round), layouts_count(engines->pdata[index]));
        set |= (uint64_t)1 << layouts_of_round(drawn, round);
    }
    cr_expect_eq(__builtin_popcountll(set), count, "engine %u", index);
    return set;
}

Test(layouts, copies_of_an_engine_share_none_under_any_name) {
    g_autoptr(GPtrArray) engines =
        open_engines("s8:nofuse,native,s8:switch:nofuse,native,s8:nofuse:O2,s8:nofuse:check");
    for (uint32_t seed = 0; seed < 20; seed++) {
        uint64_t all = drawn_set(engines, 0, 12, seed, 12) | drawn_set(engines, 2, 12, seed, 12) |
                       drawn_set(engines, 4, 12, seed, 12) | drawn_set(engines, 5, 12, seed, 12);
        cr_expect_eq(__builtin_popcountll(all), 48);
        cr_expect_eq(drawn_set(engines, 1, 12, seed, 12) & drawn_set(engines, 3, 12, seed, 12), 0);
    }
}

Test(layouts, the_seed_decides_them) {
    g_autoptr(GPtrArray) engines = open_engines("s8:nofuse");
    cr_expect_eq(drawn_set(engines, 0, 12, 7, 12), drawn_set(engines, 0, 12, 7, 12));
    cr_expect_neq(drawn_set(engines, 0, 12, 7, 12), drawn_set(engines, 0, 12, 8, 12));
}

Test(layouts, too_few_repeat_in_the_same_rounds_for_all) {
    g_autoptr(GPtrArray) engines = open_engines("s8:nofuse,r32:nofuse,tree,s8:nofuse");
    cr_expect_eq(drawn_set(engines, 0, 100, 1, 24) & drawn_set(engines, 3, 100, 1, 24), 0);
    drawn_set(engines, 1, 100, 1, 24);
    cr_expect_eq(drawn_set(engines, 2, 100, 1, 1), 1);
}
