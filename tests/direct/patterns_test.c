// The variants of a micro, the list of patterns, and how micros are covered with them.
#include "support/paths.h"
#include "tests/direct/micros.h"
#include "vms/direct/mine.h"
#include "vms/direct/tile.h"

static bool is_taken(const Micro *branch, uint32_t x) {
    const uint8_t *where = branch->form.where;
    Value a = where[MICRO_FIRST] == WHERE_SLOT ? x : branch->values[MICRO_FIRST];
    Value b = where[MICRO_SECOND] == WHERE_SLOT ? x : branch->values[MICRO_SECOND];
    if (where[MICRO_ADJUSTMENT])
        a = op_evaluate(OP_I32_ADD, a, branch->values[MICRO_ADJUSTMENT]);
    return op_evaluate(branch->form.op, a, b);
}

Test(patterns, a_range_test_agrees_with_every_comparison_at_the_edges) {
    static const uint32_t edges[] = {0,   1,  2, INT32_MAX - 1, INT32_MAX, 1U << 31, (1U << 31) + 1,
                                     -2U, -1U};
    unsigned ranges = 0;
    for (Op op = OP_I32_EQ; op <= OP_I32_LE_S; op++)
        for (unsigned k = MICRO_FIRST; k <= MICRO_SECOND; k++)
            for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
                Micro plain = {.form = {ACTION_BRANCH, op, .where = {0, WHERE_SLOT, WHERE_SLOT}}};
                plain.form.where[k] = WHERE_CONSTANT;
                plain.values[k] = edges[i];
                Micro general = micro_variant(&plain, VARIANT_GENERAL);
                ranges += general.form.where[MICRO_ADJUSTMENT] != WHERE_NONE;
                for (size_t j = 0; j < G_N_ELEMENTS(edges); j++)
                    cr_expect_eq(is_taken(&general, edges[j]), is_taken(&plain, edges[j]),
                                 "%s with %u as operand %u, on %u", op_name(op), edges[i], k,
                                 edges[j]);
            }
    cr_expect_eq(ranges, 12 * G_N_ELEMENTS(edges) - 4, "only the four empty ranges are left");
}

Test(patterns, the_shipped_list_reads_back_as_it_was_written) {
    g_autofree char *path = paths_data(PATTERNS_FILE), *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GArray) patterns = MUST(patterns_parse, text);
    g_autofree char *again = patterns_print(patterns);
    cr_expect_gt(patterns->len, 1000);
    cr_expect(g_str_equal(again, strchr(text, '\n') + 1));
}

Test(patterns, a_word_that_is_no_form_is_named) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(patterns_parse("add:-sk | load32:-z", &error));
    cr_expect(strstr(error->message, "'load32:-z'"), "%s", error->message);
}

// Gives the cells' patterns, with "; " between them.
static void expect_cover(const char *list, const char *micros, const char *expected) {
    g_autoptr(GArray) patterns = MUST(patterns_parse, list);
    g_autoptr(GBytes) bytes = handlers_new(patterns);
    const Handlers *handlers = g_bytes_get_data(bytes, NULL);
    g_auto(MicroCode) code = micros_of(micros);
    g_autofree Tile *tiles = tiles_choose(&code, handlers);
    g_autoptr(GString) cover = g_string_new(NULL);
    for (uint32_t i = 0; i < code.micros->len; i += tiles[i].length) {
        Pattern pattern = handlers_pattern(handlers, tiles[i].handler);
        for (unsigned k = 0; k < pattern.length; k++)
            form_print(g_string_append(cover, k ? " " : i ? "; " : ""), pattern.forms[k]);
    }
    cr_expect_str_eq(cover->str, expected);
}

Test(patterns, a_general_handler_saves_a_dispatch) {
    expect_cover("load8:-s-k | ?le:-ak-k", "load8:-s 0\n?i32.lt_s:-ak 5", "load8:-s-k ?le:-ak-k");
}

Test(patterns, an_exact_handler_is_taken_where_it_fits) {
    static const char list[] = "add:ssk | ?ne:-ak\nadd:=sk | ?ne:-a0";
    expect_cover(list, "add:ssk 1 1 4\n?ne:-ak 0", "add:=sk ?ne:-a0");
    expect_cover(list, "add:ssk 2 1 4\n?ne:-ak 0", "add:ssk ?ne:-ak");
    expect_cover(list, "add:ssk 1 1 4\n?ne:-ak 7", "add:ssk ?ne:-ak");
}

Test(patterns, a_cell_rather_ends_after_a_branch_which_may_never_reach_the_next) {
    expect_cover("read: | ?eq:-as\n?eq:-as | write:-a", "read:\n?eq:-as 0\nwrite:-a",
                 "read: ?eq:-as; write:-a");
}

Test(patterns, no_cell_spans_a_label) {
    expect_cover("read: | pass:", "read:\nL", "read:; pass:");
}
