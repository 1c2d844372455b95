#include "tests/ops/oracle.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

typedef __int128 Whole;

#define MEANS(spelling, number)                                                                    \
    if (g_str_equal(name, spelling))                                                               \
        return number;

Edges oracle_edges(ValueType type) {
    // clang-format off
    static const Value none[] = {0};
    static const Value words[] = {0, 1, 2, 31, 32, 33, 255, 0x9234567c, 0x7fffffff, 0x80000000,
                                  0x80000001, 0xfffffffe, 0xffffffff};
    static const Value longs[] = {0, 1, 2, 32, 63, 65, 0x8080, 0x80000000, 0xffffffff, 0x100000000,
                                  0x9234567c89abcd7f, 0x20000020000001, INT64_MAX, 1ULL << 63,
                                  UINT64_MAX - 1, UINT64_MAX};
    // Zeros, halves, -1, the least and the greatest, infinities and NaNs; then each end of the
    // integers' ranges, from both sides.
    static const Value singles[] = {
        0, 0x80000000, 0x3f000000, 0xbf000000, 0x3fc00000, 0x40200000, 0xbf800000, 1, 0x7f7fffff,
        0x7f800000, 0xff800000, 0x7fc00000, 0xffa00001,
        0x4effffff, 0x4f000000, 0xcf000000, 0xcf000001, 0x4f7fffff, 0x4f800000, 0x5effffff,
        0x5f000000, 0xdf000000, 0xdf000001, 0x5f7fffff, 0x5f800000};
    static const Value doubles[] = {
        0, 1ULL << 63, 0x3fe0ULL << 48, 0xbfe0ULL << 48, 0x3ff8ULL << 48, 0x4004ULL << 48,
        0xbff0ULL << 48, 1, 0x7fefffffffffffff, 0x7ff0ULL << 48, 0xfff0ULL << 48, 0x7ff8ULL << 48,
        0xfff4000000000001,
        0x41dfffffffffffff, 0x41e0ULL << 48, 0xc1e00000001fffff, 0xc1e0000000200000,
        0x41efffffffffffff, 0x41f0ULL << 48, 0x43dfffffffffffff, 0x43e0ULL << 48, 0xc3e0ULL << 48,
        0xc3e0000000000001, 0x43efffffffffffff, 0x43f0ULL << 48};
    // clang-format on
#define EDGES(items) {items, G_N_ELEMENTS(items)}
    static const Edges edges[] = {[TYPE_NONE] = EDGES(none),
                                  [TYPE_I32] = EDGES(words),
                                  [TYPE_I64] = EDGES(longs),
                                  [TYPE_F32] = EDGES(singles),
                                  [TYPE_F64] = EDGES(doubles)};
    return edges[type];
}

static Whole two_to(Whole power) {
    return (Whole)1 << power;
}

static Whole with_sign(Whole number, int bits) {
    number %= two_to(bits);
    return number < two_to(bits - 1) ? number : number - two_to(bits);
}

// Bit 2x + y of `truth` is the result for the bits x and y.
static Whole bit_by_bit(unsigned truth, Value a, Value b) {
    Whole sum = 0;
    for (int place = 0; a || b; place++, a /= 2, b /= 2)
        sum += two_to(place) * (truth >> (2 * (a % 2) + b % 2) & 1);
    return sum;
}

static int digits(Value a) {
    return a ? 1 + digits(a / 2) : 0;
}

static int ones(Value a) {
    return a ? (int)(a % 2) + ones(a / 2) : 0;
}

static int factors_of_two(Value a) {
    return a % 2 ? 0 : 1 + factors_of_two(a / 2);
}

static Whole rounded_down(Whole dividend, Whole divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

static Whole meet(Oracle *oracle, Trap trap) {
    oracle->trap = oracle->trap ?: trap;
    return 0;
}

static Whole compare(const char *name, Whole difference) {
    MEANS("eq", difference == 0)
    MEANS("ne", difference != 0)
    cr_assert(strchr("lg", name[0]) && strchr("te", name[1]), "the oracle does not know %s", name);
    return difference == 0 ? name[1] == 'e' : (difference < 0) == (name[0] == 'l');
}

// With whole numbers; the caller takes the result modulo 2^bits.
static Whole on_integers(Oracle *oracle, const char *name, int bits, Whole a, Whole b) {
    Whole power = two_to(b % bits), rest = two_to(bits) / power;
    Whole x = with_sign(a, bits), y = with_sign(b, bits);
    MEANS("add", a + b)
    MEANS("add_sat_u", MIN(a + b, two_to(bits) - 1))
    MEANS("sub", a - b)
    MEANS("mul", x * y)
    MEANS("div_u", b ? a / b : meet(oracle, TRAP_DIVISION))
    MEANS("rem_u", b ? a - a / b * b : meet(oracle, TRAP_DIVISION))
    MEANS("div_s", !y                         ? meet(oracle, TRAP_DIVISION)
                   : x / y < two_to(bits - 1) ? x / y
                                              : meet(oracle, TRAP_OVERFLOW))
    MEANS("rem_s", y ? x - x / y * y : meet(oracle, TRAP_DIVISION))
    MEANS("and", bit_by_bit(8, a, b))
    MEANS("or", bit_by_bit(14, a, b))
    MEANS("xor", bit_by_bit(6, a, b))
    MEANS("shl", a % rest * power)
    MEANS("shr_u", a / power)
    MEANS("shr_s", rounded_down(x, power))
    MEANS("rotl", a % rest * power + a / rest)
    MEANS("rotr", a % power * rest + a / power)
    MEANS("clz", bits - digits(a))
    MEANS("ctz", a ? factors_of_two(a) : bits)
    MEANS("popcnt", ones(a))
    MEANS("extend8_s", with_sign(a, 8))
    MEANS("extend16_s", with_sign(a, 16))
    MEANS("extend32_s", with_sign(a, 32))
    MEANS("extend_i32_s", with_sign(a, 32))
    MEANS("extend_i32_u", a)
    MEANS("wrap_i64", a)
    MEANS("eqz", a == 0)
    return compare(name, g_str_has_suffix(name, "_s") ? x - y : a - b);
}

// A double holds any float, and has so many more digits that rounding twice does no harm.
static double number_of(Value value, int bits) {
    return bits == 32 ? VALUE_AS_F32(value) : VALUE_AS_F64(value);
}

static double nearest(double x) {
    double low = floor(x), over = x - low;
    return copysign(over < 0.5 || (over == 0.5 && fmod(low, 2) == 0) ? low : low + 1, x);
}

// Its reciprocal tells the sign of a zero.
static double lesser(double x, double y) {
    return isnan(x) || isnan(y) ? NAN : (x == y ? 1 / x < 1 / y : x < y) ? x : y;
}

static double on_floats(const char *name, double x, double y) {
    MEANS("add", x + y)
    MEANS("sub", x + -y)
    MEANS("mul", x * y)
    MEANS("div", x / y)
    MEANS("min", lesser(x, y))
    MEANS("max", -lesser(-x, -y))
    MEANS("sqrt", sqrt(x))
    MEANS("floor", floor(x))
    MEANS("ceil", -floor(-x))
    MEANS("trunc", copysign(floor(fabs(x)), x))
    MEANS("nearest", nearest(x))
    cr_assert_fail("the oracle does not know %s", name);
    return 0;
}

// The names are like trunc_f32_s and trunc_sat_f64_u.
static Whole truncate_float(Oracle *oracle, const char *name, int bits, Value a) {
    double x = number_of(a, strstr(name, "f32") ? 32 : 64);
    bool saturates = strstr(name, "sat");
    if (isnan(x))
        return saturates ? 0 : meet(oracle, TRAP_CONVERSION);
    Whole least = g_str_has_suffix(name, "_s") ? -two_to(bits - 1) : 0;
    Whole whole = (Whole)CLAMP(x, -0x1p100, 0x1p100);
    Whole fitted = CLAMP(whole, least, least + two_to(bits) - 1);
    return saturates || fitted == whole ? fitted : meet(oracle, TRAP_OVERFLOW);
}

static Value float_of(double number, int bits) {
    return bits == 32 ? VALUE_FROM_F32((float)number) : VALUE_FROM_F64(number);
}

static Whole float_operation(const char *name, int bits, Value a, Value b) {
    Value sign = two_to(bits - 1);
    MEANS("abs", a % sign)
    MEANS("neg", (Whole)a + sign)
    MEANS("copysign", a % sign + b / sign * sign)
    MEANS("demote_f64", float_of(number_of(a, 64), bits))
    MEANS("promote_f32", float_of(number_of(a, 32), bits))
    if (g_str_has_prefix(name, "convert")) {
        Whole whole = g_str_has_suffix(name, "_u") ? a : with_sign(a, strstr(name, "32") ? 32 : 64);
        return bits == 32 ? VALUE_FROM_F32((float)whole) : VALUE_FROM_F64((double)whole);
    }
    double x = number_of(a, bits), y = number_of(b, bits);
    bool takes_nan = g_str_has_suffix(name, "_or_nan") || g_str_equal(name, "ne");
    if (strlen(name) == 2 || takes_nan)
        return isnan(x) || isnan(y) ? takes_nan : compare(name, (x > y) - (x < y));
    return float_of(on_floats(name, x, y), bits);
}

// The name gives the width and the sign: load8_u, store.
static Whole access_memory(Oracle *oracle, const char *name, int bits, Value address, Value value) {
    const char *figures = strpbrk(name, "138");
    int width = (figures ? (int)g_ascii_strtoll(figures, NULL, 10) : bits) / 8;
    if (oracle->trap || address + width > ORACLE_MEMORY)
        return meet(oracle, TRAP_MEMORY);
    bool stores = g_str_has_prefix(name, "store");
    Whole loaded = 0, place = 1;
    for (int i = 0; i < width; i++, place *= 256) {
        if (stores)
            oracle->memory[address + i] = value / place % 256;
        loaded += oracle->memory[address + i] * place;
    }
    return stores ? 0 : g_str_has_suffix(name, "_s") ? with_sign(loaded, 8 * width) : loaded;
}

Value oracle_apply(Oracle *oracle, const char *name, Value a, Value b) {
    int bits = name[1] == '3' ? 32 : 64;
    const char *word = name + strlen("i32.");
    Whole result = g_str_has_prefix(word, "load") || g_str_has_prefix(word, "store")
                       ? access_memory(oracle, word, bits, a, b)
                   : g_str_has_prefix(word, "reinterpret") ? a
                   : name[0] == 'f'                        ? float_operation(word, bits, a, b)
                   : g_str_has_prefix(word, "trunc")       ? truncate_float(oracle, word, bits, a)
                                                           : on_integers(oracle, word, bits, a, b);
    return bits == 32 ? (uint32_t)result : (uint64_t)result;
}

bool oracle_accepts(const char *name, Value wanted, Value found) {
    if (found == wanted || !name || name[0] != 'f')
        return found == wanted;
    static const char *const exact[] = {
        "abs", "neg", "copysign", "load", "reinterpret_i32", "reinterpret_i64", NULL};
    int bits = name[1] == '3' ? 32 : 64;
    return !g_strv_contains(exact, name + strlen("f32.")) && found < two_to(bits) &&
           isnan(number_of(wanted, bits)) && isnan(number_of(found, bits));
}
