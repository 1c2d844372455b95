// What the front end hands to its callers.
#include "compiler/front/parser.h"
#include "tests/front/parse.h"

#include <string.h>

Test(program, reads_input_only_if_main_can) {
    g_autoptr(Program) idle = parse_good("fn unused() { read(); } fn main() { main(); }");
    cr_expect_not(idle->module.reads_input);
    cr_expect_not(idle->functions[0]->is_reachable);
    g_autoptr(Program) busy =
        parse_good("fn f() { read(); } gen g() { f(); } fn main() { for (let x in g()) ; }");
    cr_expect(busy->module.reads_input);
}

Test(program, the_image_ends_with_the_last_initial_value) {
    g_autoptr(Program) program = parse_good("u8 a[1]; u16 b[9] = {0x102}; u8 c[99]; fn main() {}");
    cr_expect_eq(program->statics_size, 123);
    cr_assert_eq(program->module.image_size, 6);
    cr_expect_arr_eq(program->module.image, "\0\0\0\0\2\1", 6);
}

Test(program, the_first_static_past_the_end_of_memory_is_blamed) {
    g_autoptr(Program) program = parse_good("u8 a[4];\nu32 b;\nu8 c[1];\nfn main() {}");
    g_autoptr(GError) error = NULL;
    cr_expect(module_check_memory(&program->module, 9, NULL));
    cr_assert_not(module_check_memory(&program->module, 7, &error));
    cr_expect(g_str_has_prefix(error->message,
                               "t.vmc:2:5: error: the statics do not fit in memory: "
                               "they need 9 bytes, and it has 7"));
}

Test(program, constants_fold_up_to_a_division_by_zero) {
    g_autoptr(Program) program = parse_good("fn main() { return 2 * 3 / 0 + 1; }");
    const Expr *chain = program->main->body->value;
    cr_assert(chain->kind == EXPR_CHAIN && chain->operand_count == 3);
    cr_expect_eq(chain->operands[0].number, 6);
    cr_expect_eq(chain->links[0].op, OP_I32_DIV_U);
}

Test(parser, reads_part_of_a_source_as_a_row_of_expressions) {
    g_autoptr(Sources) sources = sources_new();
    const char *text = "skipped\nk:u8 ( a -- f(a) + 1 a (a) )\nskipped";
    const Source *source = sources_add(sources, "t.isa", text, strlen(text), NULL);
    Parser parser;
    parser_start(&parser, sources, source, 8, 36, arena_new());
    parser.tight_calls = true;
    cr_expect(parser_accept_text(&parser, "k") && parser_accept(&parser, TOKEN_COLON));
    cr_expect(token_is_word(&parser.token) && parser_accept_text(&parser, "u8"));
    parser_expect(&parser, TOKEN_LEFT_PAREN);
    cr_expect_eq(parser_expression(&parser)->kind, SYNTAX_NAME);
    parser_expect(&parser, TOKEN_DECREMENT);
    cr_expect_eq(parser_expression(&parser)->left->kind, SYNTAX_CALL);
    cr_expect_eq(parser_expression(&parser)->kind, SYNTAX_NAME);
    cr_expect_eq(parser_expression(&parser)->kind, SYNTAX_NAME);
    parser_expect(&parser, TOKEN_RIGHT_PAREN);
    parser_expect(&parser, TOKEN_NAME);

    g_autoptr(GError) error = NULL;
    cr_assert_not(parser_finish(&parser, &error));
    cr_expect(g_str_has_prefix(error->message,
                               "t.isa:2:29: error: expected a name, found the end of the line"));
    arena_free(parser.arena);
}
