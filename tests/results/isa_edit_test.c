#include "runner/results/isa_edit.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(isa_edit, .fini = cli_clean_up);

#define ROW(name, operands, effect, mined)                                                         \
    "{\"name\": \"" name "\", \"operands\": \"" operands "\", \"effect\": \"" effect               \
    "\", \"mined\": " #mined "}"
#define ISA(registers, rows)                                                                       \
    cli_json("{\"name\": \"m\", \"family\": \"register\", \"unit_bits\": 16, \"opcode_bits\": 8,"  \
             "\"registers\": " #registers ", \"rows\": [" rows "]}")

#define MOV ROW("MOV", "d:reg a:reg", "d = a", false)
#define RET ROW("RET", "", "return", false)

Test(isa_edit, tells_settings_rows_and_mined_rows_apart) {
    json_t *before = ISA(8, MOV "," RET "," ROW("LI", "d:reg k:u4", "d = k",
                                                false) "," ROW("OLD", "d:reg", "d = d + 2", true));
    json_t *after = ISA(16, MOV "," ROW("LI", "d:reg k:u5", "d = k",
                                        false) "," ROW("NEG", "d:reg", "d = -d", false));
    g_autoptr(json_t) edit = isa_edit(before, after);
    cr_expect_str_eq(
        field_text(edit, "summary"),
        "1 setting changed, 1 row added, 1 row removed, 1 row changed and 1 mined row removed");
    cr_expect_str_eq(cli_text_at(edit, "lines/0/after"), "16");
    cr_expect_str_eq(cli_text_at(edit, "lines/1/before"), "d:reg k:u4  d = k");
    cr_expect_str_eq(cli_text_at(edit, "lines/1/after"), "d:reg k:u5  d = k");
    cr_expect_str_eq(cli_text_at(edit, "lines/3/before"), "return");
}

Test(isa_edit, spaces_and_order_change_no_row) {
    g_autoptr(json_t) edit =
        isa_edit(ISA(8, MOV "," RET), ISA(8, RET "," ROW("MOV", "d:reg   a:reg", "d=a", false)));
    cr_expect_eq(json_array_size(cli_at(edit, "lines")), 0);
    cli_expect_text(field_text(edit, "summary"), "the same rows");
}
