#include "runner/results/factors.h"

#include "runner/measure/describe.h"

#include <criterion/criterion.h>

// The engine's row, whose ISA joins `isas`. Nothing is built until an engine compiles a program.
static json_t *describe(const char *typed, json_t *isas) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Engine) engine = engine_new(typed, NULL, &error);
    cr_assert_not_null(engine, "%s: %s", typed, error->message);
    g_autoptr(EngineRecord) record = describe_engine(engine);
    g_autoptr(IsaRecord) isa = engine_isa(engine) ? describe_isa(engine) : NULL;
    json_t *row = record_export(json_object(), record);
    json_object_set_new(row, "given", json_string(typed));
    if (field_text(row, "description"))
        json_object_set_new(isas, field_text(row, "description"),
                            record_export(json_object(), isa));
    return row;
}

static Factors difference(const char *one, const char *other) {
    g_autoptr(json_t) isas = json_object();
    g_autoptr(json_t) first = describe(one, isas);
    g_autoptr(json_t) second = describe(other, isas);
    return factors_between(isas, first, second);
}

static void expect_changes(const char *one, const char *other, const char *expected) {
    g_autoptr(json_t) changes = factors_to_json(difference(one, other));
    g_autofree char *text = values_join(changes, " ");
    cr_expect_str_eq(text, expected);
}

Test(factors, engines_differ_only_in_what_both_have) {
    expect_changes("r32", "r32:switch:O2", "");
    expect_changes("r32", "r32:nofuse", "fusion");
    expect_changes("s16", "r32:goto:guard", "machine dispatch checks");
    expect_changes("r32:goto", "native", "machine");
    expect_changes("native:O1", "tree", "machine level");
}

Test(factors, the_separating_engines_exist_and_change_one_thing_each) {
    static const char *const engines[] = {"r32:tail:guard", "s16:nofuse:O0", "r32:goto:cc=gcc",
                                          "native:guard:O1", "tree"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines) * G_N_ELEMENTS(engines); i++) {
        g_autoptr(json_t) isas = json_object();
        g_autoptr(json_t) from = describe(engines[i / G_N_ELEMENTS(engines)], isas);
        g_autoptr(json_t) to = describe(engines[i % G_N_ELEMENTS(engines)], isas);
        Factors whole = factors_between(isas, from, to);
        g_auto(GStrv) chain = factors_separate(whole, from, to);
        Factors seen = 0;
        for (char **next = chain + 1; whole && *next; next++) {
            Factors step = difference(next[-1], *next);
            cr_expect_eq(__builtin_popcount(step), 1, "%s to %s", next[-1], *next);
            seen |= step;
        }
        cr_expect_eq(seen, whole);
    }
}
