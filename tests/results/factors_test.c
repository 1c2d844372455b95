#include "runner/results/analysis.h"

#include "runner/measure/describe.h"

#include <criterion/criterion.h>

// Nothing is built until an engine compiles a program.
static StoredEngine describe(const char *typed) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Engine) engine = engine_new(typed, NULL, &error);
    cr_assert_not_null(engine, "%s: %s", typed, error->message);
    g_autoptr(EngineRecord) record = describe_engine(engine);
    g_autoptr(IsaRecord) isa = record->description ? describe_isa(engine) : NULL;
    return (StoredEngine){*record, .provenance.given = typed,
                          .isa_text = record_text(isa ? isa->text : NULL)};
}

static Factors difference(const char *one, const char *other) {
    StoredEngine first = describe(one);
    StoredEngine second = describe(other);
    return factors_between(&first, &second);
}

static void expect_changes(const char *one, const char *other, const char *expected) {
    g_autoptr(GPtrArray) names = factors_names(difference(one, other));
    cr_expect_str_eq(prose_join(names, " "), expected);
}

Test(factors, engines_differ_only_in_what_both_have) {
    expect_changes("r32", "r32:switch:O2", "");
    expect_changes("r32", "r32:nofuse", "fusion");
    expect_changes("s16", "r32:goto:guard", "machine dispatch checks");
    expect_changes("r32", "r32:values=plain", "");
    expect_changes("s16:tos", "r32:values=tagged", "machine tos values");
    expect_changes("r32:goto", "native", "machine");
    expect_changes("native:O1", "tree", "machine level");
}

Test(factors, the_separating_engines_exist_and_change_one_thing_each) {
    static const char *const engines[] = {
        "r32:tail:guard", "s16:nofuse:O0", "r32:goto:cc=gcc",        "native:guard:O1",
        "tree",           "s16:tos:tail",  "r32:values=counted:goto"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines) * G_N_ELEMENTS(engines); i++) {
        StoredEngine from = describe(engines[i / G_N_ELEMENTS(engines)]);
        StoredEngine to = describe(engines[i % G_N_ELEMENTS(engines)]);
        Factors whole = factors_between(&from, &to);
        g_autoptr(GPtrArray) chain = factors_separate(&from, &to);
        const char **names = (const char **)chain->pdata;
        Factors seen = 0;
        for (unsigned next = 1; whole && next < chain->len; next++) {
            Factors step = difference(names[next - 1], names[next]);
            cr_expect_eq(__builtin_popcount(step), 1, "%s to %s", names[next - 1], names[next]);
            seen |= step;
        }
        cr_expect_eq(seen, whole);
    }
}
