// Descriptions that libFuzzer found to crash the compiler, cut down to their cause.
#include "compiler/back/target.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_refusal(const char *text, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Isa) isa = isa_parse("found.isa", text, strlen(text), &error);
    g_autoptr(Target) target = isa ? target_new(isa, &error) : NULL;
    cr_assert_null(target);
    cr_expect(strstr(error->message, cause), "%s", error->message);
}

Test(descriptions, a_short_signed_constant_does_not_stand_for_all_large_ones) {
    expect_refusal("isa found\nfrom s8-var\nremove SHLI\nreplace PUSH32 + k:u31 ( -- k )\n",
                   "no way to build a constant above 2147483647");
}
