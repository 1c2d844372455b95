#include "tests/ops/oracle.h"

#include <criterion/criterion.h>
#include <glib.h>

#define WORD (INT64_C(1) << 32)

const Value oracle_edges[ORACLE_EDGES] = {
    0,          1,          2,          31,         32,         33,        255,
    0x9234567c, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff};

static int64_t with_sign(int64_t number, int64_t modulus) {
    return number < modulus / 2 ? number : number - modulus;
}

// Bit 2x + y of `truth` is the result for the bits x and y.
static int64_t bit_by_bit(unsigned truth, int64_t a, int64_t b) {
    int64_t sum = 0;
    for (int64_t place = 1; place < WORD; place *= 2)
        sum += place * (truth >> (2 * (a / place % 2) + b / place % 2) & 1);
    return sum;
}

static int64_t rounded_down(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

static int64_t meet(Oracle *oracle, Trap trap) {
    oracle->trap = oracle->trap ?: trap;
    return 0;
}

// With whole numbers; the caller takes the result modulo 2^32.
static int64_t arithmetic(Oracle *oracle, const char *name, int64_t a, int64_t b) {
    int64_t power = INT64_C(1) << b % 32, rest = WORD / power;
#define MEANS(spelling, number)                                                                    \
    if (g_str_equal(name, spelling))                                                               \
        return number;
    MEANS("i32.add", a + b)
    MEANS("i32.sub", a - b)
    MEANS("i32.mul", with_sign(a, WORD) * with_sign(b, WORD))
    MEANS("i32.div_u", b ? a / b : meet(oracle, TRAP_DIVISION))
    MEANS("i32.rem_u", b ? a - a / b * b : meet(oracle, TRAP_DIVISION))
    MEANS("i32.and", bit_by_bit(8, a, b))
    MEANS("i32.or", bit_by_bit(14, a, b))
    MEANS("i32.xor", bit_by_bit(6, a, b))
    MEANS("i32.shl", a * power)
    MEANS("i32.shr_u", a / power)
    MEANS("i32.shr_s", rounded_down(with_sign(a, WORD), power))
    MEANS("i32.rotl", a % rest * power + a / rest)
    MEANS("i32.rotr", a % power * rest + a / power)
    MEANS("i32.eq", a - b == 0)
    MEANS("i32.ne", a - b != 0)
    MEANS("i32.lt_u", a - b < 0)
    MEANS("i32.le_u", a - b <= 0)
    MEANS("i32.lt_s", with_sign(a, WORD) - with_sign(b, WORD) < 0)
    cr_assert_fail("the oracle does not know %s", name);
    return 0;
}

// The name gives the width and the sign: i32.load8_u, i32.store.
static int64_t access_memory(Oracle *oracle, const char *name, int64_t address, int64_t value) {
    int width = strchr(name, '8') ? 1 : strstr(name, "16") ? 2 : 4;
    if (oracle->trap || address + width > ORACLE_MEMORY)
        return meet(oracle, TRAP_MEMORY);
    bool stores = strstr(name, ".store");
    int64_t loaded = 0, place = 1;
    for (int i = 0; i < width; i++, place *= 256) {
        if (stores)
            oracle->memory[address + i] = value / place % 256;
        loaded += oracle->memory[address + i] * place;
    }
    return stores ? 0 : g_str_has_suffix(name, "_s") ? with_sign(loaded, place) : loaded;
}

Value oracle_apply(Oracle *oracle, Op op, Value a, Value b) {
    const char *name = op_table[op].full_name;
    bool is_access = strstr(name, ".load") || strstr(name, ".store");
    return (Value)(is_access ? access_memory : arithmetic)(oracle, name, a, b);
}
