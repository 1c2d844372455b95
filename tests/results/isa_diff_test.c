#include "runner/compare/comparison.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(isa_diff, .fini = cli_clean_up);

#define ROW(name, operands, effect)                                                                \
    "{\"name\": \"" name "\", \"operands\": \"" operands "\", \"effect\": \"" effect "\"}"
#define ISA(count, list, mined)                                                                    \
    (&(IsaRecord){.name = "m",                                                                     \
                  .family = "register",                                                            \
                  .registers = (count),                                                            \
                  .mined_text = (mined),                                                           \
                  .rows = cli_json("[" list "]")})

#define MOV ROW("MOV", "d:reg a:reg", "d = a")
#define RET ROW("RET", "", "return")

static const char *definition(const GPtrArray *diff, unsigned line, Side side) {
    return ((const IsaLine *)diff->pdata[line])->side[side];
}

Test(isa_diff, tells_settings_rows_and_mined_rows_apart) {
    const IsaRecord *before = ISA(
        8, MOV "," RET "," ROW("LI", "d:reg k:u4", "d = k") "," ROW("OLD", "d:reg", "d = d + 2"),
        "fused OLD\n");
    const IsaRecord *after =
        ISA(16, MOV "," ROW("LI", "d:reg k:u5", "d = k") "," ROW("NEG", "d:reg", "d = -d"), "");
    g_autoptr(GPtrArray) diff = isa_diff(before, after);
    cr_assert_str_eq(
        isa_diff_summary(diff),
        "1 setting changed, 1 row added, 1 row removed, 1 row changed and 1 mined row removed");
    cr_expect_str_eq(definition(diff, 0, AFTER), "16");
    cr_expect_str_eq(definition(diff, 1, BEFORE), "d:reg k:u4  d = k");
    cr_expect_str_eq(definition(diff, 1, AFTER), "d:reg k:u5  d = k");
    cr_expect_str_eq(definition(diff, 3, BEFORE), "return");
}

Test(isa_diff, spaces_and_order_change_no_row) {
    g_autoptr(GPtrArray) diff =
        isa_diff(ISA(8, MOV "," RET, ""), ISA(8, RET "," ROW("MOV", "d:reg   a:reg", "d=a"), ""));
    cr_expect_eq(diff->len, 0);
    cli_expect_text(isa_diff_summary(diff), "the same rows");
}
