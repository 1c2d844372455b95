// The canonical forms under which a row stands for code.
#include "compiler/back/compose.h"
#include "compiler/isa/match.h"
#include "tests/support/must.h"

// A field's place is the number of its letter, so that bindings read as the code does.
static void note(const Binding *binding, void *context) {
    GString *found = context;
    g_string_append(found, found->len ? " or" : "");
    for (unsigned i = 0; i < binding->row->field_count; i++) {
        if (!(binding->bound >> i & 1))
            continue;
        g_string_append_printf(found, " %s=", binding->row->fields[i].name);
        g_string_append_printf(found, binding->constants >> i & 1 ? "%d" : "%c",
                               (int)binding->inputs[i]);
    }
}

// A row with this effect, and a field for each letter that it uses.
static void append_row(GString *text, const char *name, const char *effect) {
    static const char *const fields[] = {"d:reg", "e:reg", "a:reg", "b:reg", "c:reg", "x:reg",
                                         "y:reg", "z:reg", "k:s8",  "u:u8",  "v:u32", "j:rel8"};
    g_string_append(text, name);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *word = g_strdup_printf("\\b%c\\b", fields[i][0]);
        if (g_regex_match_simple(word, effect, 0, 0))
            g_string_append_printf(text, " %s", fields[i]);
    }
    g_string_append_printf(text, " %s\n", effect);
}

static Isa *isa_with(const char *effect) {
    g_autoptr(GString) text =
        g_string_new("isa t family register unit 128 opcode 8 registers 256\n");
    append_row(text, "ROW", effect);
    return MUST(isa_parse, "t.isa", text->str, text->len);
}

// `expected` has the inputs of each way in which the row matches the code.
static void expect_match(const char *row, const char *code, const char *expected) {
    g_autoptr(Isa) isa = isa_with(row), other = isa_with(code);
    Instruction instruction = {.row = other->rows[0]};
    for (unsigned i = 0; i < instruction.row->field_count; i++)
        instruction.operands[i] = (unsigned char)instruction.row->fields[i].name[0];
    Composer composer;
    g_autoptr(GString) found = g_string_new(NULL);
    isa_match(isa, composer_single(&composer, &instruction, PLACE_NONE),
              &(BindingVisitor){.visit = note, .context = found});
    cr_expect_str_eq(g_strchug(found->str), expected, "'%s' for '%s': '%s'", row, code, found->str);
}

static void expect_no_match(const char *row, const char *code) {
    expect_match(row, code, "");
}

Test(match, a_multiplication_by_a_power_of_two_is_a_shift) {
    expect_match("d = a << u", "d = x * 4", "a=x u=2");
    expect_match("d = a << u", "d = 4 * x", "a=x u=2");
    expect_match("d = a * k", "d = x << 2", "a=x k=4");
    expect_match("d = load32(a + b * 4)", "d = load32((y << 2) + x)", "a=x b=y");
    expect_no_match("d = a << u", "d = x * 6");
    expect_no_match("d = a << u", "d = x * 0");
    expect_no_match("d = a * k", "d = 2 << x");
    expect_no_match("d = a * k", "d = x << 7");
}

Test(match, operands_commute_where_the_operation_does) {
    expect_match("d = a + b", "d = x + y", "a=x b=y or a=y b=x");
    expect_match("d = a - b", "d = x - y", "a=x b=y");
    expect_match("d = (a - b) * c", "d = z * (x - y)", "a=x b=y c=z");
    expect_match("d = a < b", "d = x > y", "a=y b=x");
    expect_no_match("d = (a - b) << c", "d = z << (x - y)");
}

Test(match, subtracting_a_constant_adds_its_negative) {
    expect_match("d = a + k", "d = x - 5", "a=x k=-5");
    expect_match("d = a + k", "d = x - 128", "a=x k=-128");
    expect_match("d = a - u", "d = x + 0xffffffff", "a=x u=1");
    expect_no_match("d = a + k", "d = x - 129");
    expect_no_match("d = a + k", "d = 5 - x");
    expect_no_match("d = a + b", "d = x - y");
}

Test(match, a_bound_moves_by_one_between_less_and_at_most) {
    expect_match("d = a < u", "d = x <= 9", "a=x u=10");
    expect_match("d = a <= u", "d = x < 9", "a=x u=8");
    expect_match("d = a > u", "d = x >= 9", "a=x u=8");
    expect_match("if (a >= u) goto j", "if (x > 9) goto j", "a=x u=10");
    expect_no_match("d = a < u", "d = x <= 255");
    expect_no_match("d = a < b", "d = x <= y");
}

Test(match, a_bound_never_wraps) {
    expect_no_match("d = a < v", "d = x <= 0xffffffff");
    expect_no_match("d = a <= v", "d = x < 0");
    expect_no_match("d = a > v", "d = x >= 0");
    expect_no_match("d = a >= v", "d = x > 0xffffffff");
}

Test(match, rotations_by_a_constant_go_either_way) {
    expect_match("d = rotl(a, u)", "d = rotr(x, 7)", "a=x u=25");
    expect_no_match("d = rotl(a, b)", "d = rotr(x, y)");
}

Test(match, a_branch_tests_a_comparison_as_it_is) {
    expect_match("if (a < b) goto j", "if ((x < y) != 0) goto j", "a=x b=y");
    expect_match("if (a <= b) goto j", "if (!(x < y)) goto j", "a=y b=x");
    expect_match("if (a != 0) goto j", "if (x) goto j", "a=x");
}

Test(match, immediates_are_solved_for) {
    expect_match("d = ~u", "d = 0xfffffffe", "u=1");
    expect_match("d = a + (k << 2)", "d = x - 8", "a=x k=-2");
    expect_match("d = a & 1 << u", "d = x & 1024", "a=x u=10");
    expect_match("d = k << 8 | u", "d = 0x1234", "k=18 u=52");
    expect_no_match("d = a + (k << 2)", "d = x + 6");
}

Test(match, a_field_stands_for_one_value) {
    expect_match("d = (a << 1) - a", "d = (x << 1) - x", "a=x");
    expect_no_match("d = (a << 1) - a", "d = (x << 1) - y");
    expect_no_match("d = a << u ^ u", "d = x << 1 ^ 2");
}

Test(match, an_array_at_address_0_is_indexed) {
    expect_match("d = load32(u + (b << 2))", "d = load32(x << 2)", "b=x u=0");
}

Test(match, no_access_is_reordered) {
    static const char row[] = "d = load8(a); store8(b, c)";
    expect_match(row, "d = load8(x); store8(y, z)", "a=x b=y c=z");
    expect_no_match(row, "store8(y, z); d = load8(x)");
    expect_match("d = load8(a) + load8(b)", "d = load8(x) + load8(y)", "a=x b=y");
    expect_no_match("d = read() - read()", "let t = read(); d = read() - t");
    expect_no_match("d = a / b + load8(c)", "d = load8(z) + x / y");
}

Test(match, no_access_is_lost_or_repeated) {
    expect_no_match("d = a", "load8(y); d = x");
    expect_no_match("d = a", "let t = x / y; d = x");
    expect_no_match("let t = load8(a); d = t + t", "d = load8(x) + load8(x)");
    expect_no_match("d = load8(a) + load8(a)", "let t = load8(x); d = t + t");
    expect_no_match("d = load8(a)", "d = load16(x)");
}

Test(match, signed_bounds_move_by_one_unless_they_would_wrap) {
    expect_match("d = i32.lt_s(a, v)", "d = i32.le_s(x, -1)", "a=x v=0");
    expect_match("d = i32.lt_s(a, v)", "d = i32.le_s(x, 0x7fffffff)", "");
    expect_match("d = i32.le_s(a, v)", "d = i32.lt_s(x, 0x80000000)", "");
    expect_match("d = i32.lt_s(v, a)", "d = i32.ge_s(x, 0)", "a=x v=-1");
}

Test(match, a_64_bit_constant_is_not_taken_for_its_low_half) {
    expect_match("d = i64.add(a, k)", "d = i64.add(x, i64.extend_i32_s(-1))", "");
    expect_match("d = i64.sub(a, k)", "d = i64.add(x, i64.extend_i32_s(-1))", "a=x k=1");
    expect_match("d = i64.and(a, i64.extend_i32_s(k))", "d = i64.and(x, i64.extend_i32_s(-8))",
                 "a=x k=-8");
    expect_match("d = i64.shl(a, u)", "d = i64.mul(x, i64.shl(1, 40))", "a=x u=40");
}

Test(match, spellings_are_their_operations) {
    expect_match("d = f64.gt(a, b)", "d = f64.lt(x, y)", "a=y b=x");
    expect_match("d = i64.eqz(a)", "d = i64.eq(x, 0)", "a=x");
    expect_match("d = f64.load(a)", "d = i64.load(x)", "a=x");
    expect_match("d = f32.reinterpret_i32(a)", "d = x", "a=x");
}

Test(match, a_float_comparison_is_not_the_negation_of_its_mirror) {
    expect_match("if (f64.le(a, b)) goto j", "if (!f64.lt(x, y)) goto j", "");
    expect_match("if (f64.le_or_nan(a, b)) goto j", "if (!f64.lt(x, y)) goto j", "a=y b=x");
}
