// In a pattern, T is an integer type that is chosen for it. After a percent sign, t is an
// expression of that type, v a local and k a constant; e and E are expressions of i32 and i64, c a
// condition, a an address and s a statement.
#include "tests/opt/shorthand.h"

typedef struct {
    GRand *random;
    GString *text;
    unsigned counting; // a bit for each width that a loop around counts in
    unsigned callee_count;
} Writer;

#define PICK(array) ((array)[g_rand_int_range(writer->random, 0, G_N_ELEMENTS(array))])

static const char *const numbers[] = {
    "0",  "0",  "1",  "1",      "2",      "3",          "4",          "7",         "8",
    "16", "24", "31", "32",     "48",     "56",         "63",         "127",       "255",
    "-1", "-2", "-8", "0x7fff", "0xffff", "0x7fffffff", "0x80000000", "0xffffffff"};
static const char *const long_numbers[] = {"0x100000000", "0x7fffffffffffffff", "-0x80000000",
                                           "0x8000000000000000", "0xffffffff00000000"};

static const char *const either_width[] = {"(T.add %t %t)",
                                           "(T.add %t %k)",
                                           "(T.add %t %k)",
                                           "(T.sub %t %t)",
                                           "(T.sub %k %t)",
                                           "(T.sub %t %k)",
                                           "(T.mul %t %t)",
                                           "(T.mul %t %k)",
                                           "(T.and %t %k)",
                                           "(T.and %t %k)",
                                           "(T.and %t %t)",
                                           "(T.or %t %t)",
                                           "(T.or %t %k)",
                                           "(T.xor %t %t)",
                                           "(T.xor %t %k)",
                                           "(T.shl %t %k)",
                                           "(T.shl %t %t)",
                                           "(T.shr_u %t %k)",
                                           "(T.shr_u %t %t)",
                                           "(T.shr_s %t %k)",
                                           "(T.shr_s %t %t)",
                                           "(T.rotl %t %k)",
                                           "(T.rotr %t %t)",
                                           "(T.shr_s (T.shl %t %k) %k)",
                                           "(T.or (T.shl %v %k) (T.shr_u %v %k))",
                                           "(T.div_u %t (T.or %t (T.const \\1)))",
                                           "(T.div_s %t (T.const \\4))",
                                           "(T.rem_s %t (T.or %t (T.const \\2)))",
                                           "(T.rem_u %t (T.const \\8))",
                                           "(T.clz %t)",
                                           "(T.ctz %t)",
                                           "(T.popcnt %t)",
                                           "(T.extend8_s %t)",
                                           "(T.extend16_s %t)",
                                           "(select %t %t %c)",
                                           "(select %k %k %c)",
                                           "(if (result T) %c (then %t) (else %t))",
                                           "(T.load %a)",
                                           "(T.load8_u %a)",
                                           "(T.load8_s %a)",
                                           "(T.load16_s %a)",
                                           "(T.extend16_s (T.load16_u %a))",
                                           "(T.trunc_sat_f64_s F)"};
static const char *const only_narrow[] = {"(i32.wrap_i64 %E)", "(i32.wrap_i64 %E)", "%c",
                                          "(global.get $g)", "(memory.size)"};
static const char *const only_wide[] = {"(i64.extend_i32_u %e)", "(i64.extend_i32_u %e)",
                                        "(i64.extend_i32_s %e)", "(i64.extend32_s %E)",
                                        "(i64.load32_s %a)",     "(i64.load32_u %a)",
                                        "(global.get $H)"};
static const char *const conditions[] = {
    "(T.eqz %t)",     "(T.eq %t %k)",   "(T.ne %t %t)",   "(T.lt_u %v %k)", "(T.le_u %t %t)",
    "(T.lt_s %v %k)", "(T.le_s %v %k)", "(T.ge_s %v %k)", "(T.gt_s %t %k)", "(T.lt_s %v %v)",
    "(T.le_s %v %v)", "(T.lt_u %v %v)", "(T.ne %v %v)",   "(i32.eqz %c)",   "(f64.lt F G)",
    "(f64.ge F G)",   "(f64.eq F F)",   "(i32.and %e 1)"};
static const char *const addresses[] = {"40",
                                        "48",
                                        "52",
                                        "offset=8 40",
                                        "offset=4 48",
                                        "(i32.and %e 56)",
                                        "(i32.and x 56)",
                                        "offset=2 (i32.and x 56)",
                                        "(i32.add (i32.and x 56) 4)",
                                        "(i32.or (i32.and y 48) 8)",
                                        "offset=16 (i32.add (i32.or (i32.and y 7) 32) -8)",
                                        "(i32.add (i32.and i 0xfff) 40)"};
static const char *const statements[] = {
    "(local.set $x %e)",
    "(local.set $y %e)",
    "(local.set $X %E)",
    "(local.set $Y %E)",
    "(local.set $F (f64.convert_T_s %t))",
    "(T.store %a %t)",
    "(T.store %a %t)",
    "(T.store8 %a %t)",
    "(T.store16 %a %t)",
    "(i64.store32 %a %E)",
    "(global.set $g %e)",
    "(global.set $H (i64.add (global.get $H) %E))",
    "(memory.fill 44 %e (i32.and %e 15))",
    "(if %c (then %s))",
    "(if %c (then %s %s) (else %s))",
    "(if %c (then (if %c (then %s))))",
    "(if (T.eq %t (T.const \\48)) (then unreachable))",
    "(drop (memory.grow (i32.and %e 1)))",
    "(block $d (block $c (block $b (block $a (br_table $a $c $b $a $d $c %e)) %s) %s (br $d)) %s)",
    "(block $c (block $b (block $a (br_table $a $b $b $c $a (i32.and %e 3))) %s)) ",
    "(block $b (block $a (br_table $b $a $b %e)) (local.set $x %e))",
    ("(block $c (block $b (block $a (br_table $a $b $c"
     " (if (result i32) %c (then %s 1) (else (i32.and %e 7))))) %s) %s)")};
static const char *const calls[] = {
    "(local.set $X (call $f0 %e %E))", "(drop (call $f0 3 %E))",
    "(local.set $Y (call_indirect (type $both) %e %E 0))", "(local.set $Y (call $f1 %e %E))",
    "(local.set $X (call_indirect (type $both) %e %E (i32.and %e 1)))"};

static void fill(Writer *writer, const char *pattern, bool is_wide, unsigned depth);

static bool chance(Writer *writer, int one_in) {
    return g_rand_int_range(writer->random, 0, one_in) == 0;
}

static void constant(Writer *writer, bool is_wide) {
    g_string_append(writer->text,
                    is_wide && chance(writer, 6) ? PICK(long_numbers) : PICK(numbers));
    g_string_append(writer->text, is_wide ? "L" : "");
}

static void local(Writer *writer, bool is_wide) {
    g_string_append_c(writer->text, (is_wide ? "XXYI" : "xxyi")[g_rand_int(writer->random) % 4]);
}

static void expression(Writer *writer, bool is_wide, unsigned depth) {
    if (depth == 0 || chance(writer, 5))
        (chance(writer, 6) ? constant : local)(writer, is_wide);
    else if (chance(writer, 5))
        fill(writer, is_wide ? PICK(only_wide) : PICK(only_narrow), is_wide, depth - 1);
    else
        fill(writer, PICK(either_width), is_wide, depth - 1);
}

// The counter meets its bound exactly, so every strict comparison ends the loop. The inner loop
// counts in the other width.
static void loop(Writer *writer, bool is_wide, unsigned depth) {
    static const char *const tests[] = {"ne", "ne", "lt_s", "lt_u", "gt_s", "gt_u"};
    static const int steps[] = {1, 1, 2, 8, -1, -4};
    const char *counter = is_wide ? "I" : "i", *test = PICK(tests);
    int step = PICK(steps), trips = g_rand_int_range(writer->random, 1, 13);
    g_autofree char *pattern = g_strdup_printf(
        "(local.set $%s %s) (local.set $end_T (T.add %s (T.const \\%d))) (loop $again %%s %%s"
        " (br_if $again (T.%s (local.tee $%s (T.add %s (T.const \\%d))) (local.get $end_T))))",
        counter, chance(writer, 4) ? "(T.and %v %k)" : "%k", counter, step * trips, test, counter,
        counter, step);
    writer->counting |= 1U << is_wide;
    fill(writer, pattern, is_wide, depth);
    writer->counting &= ~(1U << is_wide);
}

// The first so many statements hold no others.
enum { SIMPLE_STATEMENTS = 13 };

static void statement(Writer *writer, unsigned depth) {
    bool is_wide = chance(writer, 2);
    if (depth == 0)
        fill(writer, statements[g_rand_int_range(writer->random, 0, SIMPLE_STATEMENTS)], is_wide,
             1);
    else if (!(writer->counting >> is_wide & 1) && chance(writer, 5))
        loop(writer, is_wide, depth - 1);
    else if (writer->callee_count && chance(writer, 8))
        fill(writer, calls[g_rand_int(writer->random) % (writer->callee_count == 1 ? 3 : 5)], false,
             1);
    else
        fill(writer, PICK(statements), is_wide, depth - 1);
}

static void fill(Writer *writer, const char *pattern, bool is_wide, unsigned depth) {
    for (; *pattern; pattern++) {
        if (*pattern == 'T')
            g_string_append(writer->text, is_wide ? "i64" : "i32");
        else if (*pattern != '%')
            g_string_append_c(writer->text, *pattern);
        else if (*++pattern == 'v')
            local(writer, is_wide);
        else if (*pattern == 'k')
            constant(writer, is_wide);
        else if (*pattern == 'c')
            fill(writer, PICK(conditions), chance(writer, 2), depth / 2);
        else if (*pattern == 'a')
            fill(writer, PICK(addresses), false, depth / 2);
        else if (*pattern == 's')
            statement(writer, depth);
        else
            expression(writer, *pattern == 't' ? is_wide : *pattern == 'E', depth);
    }
}

#define HEAD                                                                                       \
    "(type $both) " LOCALS "(local $end_i32 i32) (local $end_i64 i64)"                             \
    "(local.set $x (local.get \\0)) (local.set $X (local.get \\1))"                                \
    "(local.set $y (i32.load 20)) (local.set $Y (i64.load 8))"                                     \
    "(local.set $F (f64.load 24)) (local.set $G (f64.load 32))"
#define RESULT "(i64.add (i64.xor X (i64.rotl Y 7L)) (i64.extend_i32_u (i32.sub x y))))"

// A function calls only those before it.
Module *shorthand_random(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new("(type $both (func (param i32 i64) (result i64)))"
                                           "(table funcref (elem $f0 $f1))");
    Writer writer = {random, text, 0, 0};
    for (; writer.callee_count < 3; writer.callee_count++) {
        g_string_append_printf(text, "\n(func $f%u " HEAD, writer.callee_count);
        for (unsigned i = 0; i < 1 + 4 * writer.callee_count; i++)
            fill(&writer, "\n%s", false, 2 + g_rand_int(random) % 3);
        g_string_append(text, RESULT);
    }
    return shorthand_module(text->str, "(i64.store 200 (call $f2 x X))"
                                       "(i64.store 208 (global.get $H))"
                                       "(i32.store 216 (global.get $g))");
}
