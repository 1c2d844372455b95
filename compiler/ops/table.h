// The operations on values, one row each, under WebAssembly's names. An escape row numbers them in
// this order. There is no >, >=, -, ~ or !: they are b < a, b <= a, 0 - a, a ^ 0xffffffff and
// a == 0. spelling.c has those of WebAssembly's names that mean one of these.
//
// To read the table, define the macros for the kinds of row that you want and include this file,
// which undefines them again. OPERATION stands in for any kind that has no macro of its own.
//
//   ARITHMETIC(NAME, name, result, a, b, C, when it traps, flags, facts...)
//   LOAD(NAME, name, result, the C type in memory, facts...)      from the address a
//   STORE(NAME, name, b, the C type in memory, facts...)          of b, at the address a
//   SPECIAL(NAME, name, result, a, b, c, flags, facts...)         vms/runtime/access.h has its C
//
// `result`, `a`, `b` and `c` are types, or NONE. The flags and the facts are those of OpInfo, in
// op.h. Each is a licence for some pass, so it is always safe to leave one out of an arithmetic
// row. op.c defines the words in which the facts are written.

#ifndef OPERATION
#define OPERATION(...)
#endif
#ifndef ARITHMETIC
#define ARITHMETIC OPERATION
#endif
#ifndef LOAD
#define LOAD OPERATION
#endif
#ifndef STORE
#define STORE OPERATION
#endif
#ifndef SPECIAL
#define SPECIAL OPERATION
#endif

// clang-format off
ARITHMETIC(I32_ADD,   "i32.add",   I32, I32, I32, a + b, NEVER,
           OP_COMMUTES, SPELT("add", "+"), INVERSE(I32_SUB), TWIN(I64_ADD))
ARITHMETIC(I32_SUB,   "i32.sub",   I32, I32, I32, a - b, NEVER,
           OP_SAME_GIVES_0, SPELT("sub", "-"), INVERSE(I32_ADD), TWIN(I64_SUB))
ARITHMETIC(I32_MUL,   "i32.mul",   I32, I32, I32, a * b, NEVER,
           OP_COMMUTES, SPELT("mul", "*"), TWIN(I64_MUL))
ARITHMETIC(I32_DIV_U, "i32.div_u", I32, I32, I32, a / b, ON_ZERO_DIVISOR,
           0, SPELT("div", "/"), TWIN(I64_DIV_U))
ARITHMETIC(I32_REM_U, "i32.rem_u", I32, I32, I32, a % b, ON_ZERO_DIVISOR,
           0, SPELT("rem", "%"), TWIN(I64_REM_U),
           FALLBACK(DO(I32_DIV_U, A, B), DO(I32_MUL, T(0), B), DO(I32_SUB, A, T(1))))
ARITHMETIC(I32_AND,   "i32.and",   I32, I32, I32, a & b, NEVER,
           OP_COMMUTES | OP_IDEMPOTENT, SPELT("and", "&"), TWIN(I64_AND))
ARITHMETIC(I32_OR,    "i32.or",    I32, I32, I32, a | b, NEVER,
           OP_COMMUTES | OP_IDEMPOTENT, SPELT("or", "|"), TWIN(I64_OR))
ARITHMETIC(I32_XOR,   "i32.xor",   I32, I32, I32, a ^ b, NEVER,
           OP_COMMUTES | OP_SAME_GIVES_0, SPELT("xor", "^"), INVERSE(I32_XOR), TWIN(I64_XOR))
ARITHMETIC(I32_SHL,   "i32.shl",   I32, I32, I32, a << (b & 31), NEVER,
           OP_SHIFTS, SPELT("shl", "<<"), TWIN(I64_SHL))
ARITHMETIC(I32_SHR_U, "i32.shr_u", I32, I32, I32, a >> (b & 31), NEVER,
           OP_SHIFTS, SPELT("shr", ">>"), TWIN(I64_SHR_U))
ARITHMETIC(I32_SHR_S, "i32.shr_s", I32, I32, I32, (int32_t)a >> (b & 31), NEVER,
           OP_SHIFTS, TWIN(I64_SHR_S), UNSIGNED(I32_SHR_U),
           FALLBACK(DO(I32_XOR, A, K(1U << 31)), DO(I32_SHR_U, T(0), B),
                    DO(I32_SHR_U, K(1U << 31), B), DO(I32_SUB, T(1), T(2))))
ARITHMETIC(I32_ROTL,  "i32.rotl",  I32, I32, I32, a << (b & 31) | a >> (-b & 31), NEVER,
           OP_SHIFTS, SPELT("rotl", NULL), TWIN(I64_ROTL),
           SHORTCUT(DO(I32_SUB, K(0), B), DO(I32_ROTR, A, T(0))),
           FALLBACK(DO(I32_SUB, K(0), B), DO(I32_SHL, A, B), DO(I32_SHR_U, A, T(0)),
                    DO(I32_OR, T(1), T(2))))
ARITHMETIC(I32_ROTR,  "i32.rotr",  I32, I32, I32, a >> (b & 31) | a << (-b & 31), NEVER,
           OP_SHIFTS, SPELT("rotr", NULL), TWIN(I64_ROTR),
           SHORTCUT(DO(I32_SUB, K(0), B), DO(I32_ROTL, A, T(0))),
           FALLBACK(DO(I32_SUB, K(0), B), DO(I32_SHL, A, T(0)), DO(I32_SHR_U, A, B),
                    DO(I32_OR, T(1), T(2))))
ARITHMETIC(I32_EQ,    "i32.eq",    I32, I32, I32, a == b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_COMMUTES | OP_SAME_GIVES_1,
           SPELT("eq", "=="), OPPOSITE(I32_NE), TWIN(I64_EQ),
           SHORTCUT(DO(I32_XOR, A, B), DO(I32_LT_U, T(0), K(1))),
           FALLBACK(DO(I32_XOR, A, B), DO(I32_LT_U, T(0), K(1))))
ARITHMETIC(I32_NE,    "i32.ne",    I32, I32, I32, a != b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_COMMUTES | OP_SAME_GIVES_0,
           SPELT("ne", "!="), OPPOSITE(I32_EQ), TWIN(I64_NE),
           SHORTCUT(DO(I32_XOR, A, B), DO(I32_LT_U, K(0), T(0))),
           FALLBACK(DO(I32_XOR, A, B), DO(I32_LT_U, K(0), T(0))))
ARITHMETIC(I32_LT_U,  "i32.lt_u",  I32, I32, I32, a < b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_SAME_GIVES_0, SPELT("lt", "<"), OPPOSITE(I32_LE_U),
           TWIN(I64_LT_U))
ARITHMETIC(I32_LE_U,  "i32.le_u",  I32, I32, I32, a <= b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_SAME_GIVES_1, SPELT("le", "<="), OPPOSITE(I32_LT_U),
           TWIN(I64_LE_U))
ARITHMETIC(I32_LT_S, "i32.lt_s", I32, I32, I32, (int32_t)a < (int32_t)b, NEVER,
           OP_COMPARES | OP_SIGNED_ORDER | OP_SAME_GIVES_0, OPPOSITE(I32_LE_S),
           TWIN(I64_LT_S), UNSIGNED(I32_LT_U),
           FALLBACK(DO(I32_XOR, A, K(1U << 31)), DO(I32_XOR, B, K(1U << 31)),
                    DO(I32_LT_U, T(0), T(1))))
ARITHMETIC(I32_LE_S, "i32.le_s", I32, I32, I32, (int32_t)a <= (int32_t)b, NEVER,
           OP_COMPARES | OP_SIGNED_ORDER | OP_SAME_GIVES_1, OPPOSITE(I32_LT_S),
           TWIN(I64_LE_S), UNSIGNED(I32_LE_U),
           FALLBACK(DO(I32_XOR, A, K(1U << 31)), DO(I32_XOR, B, K(1U << 31)),
                    DO(I32_LE_U, T(0), T(1))))
ARITHMETIC(I32_DIV_S, "i32.div_s", I32, I32, I32, (int32_t)a / (int32_t)b, ON_BAD_QUOTIENT, 0,
           TWIN(I64_DIV_S), UNSIGNED(I32_DIV_U))
ARITHMETIC(I32_REM_S, "i32.rem_s", I32, I32, I32, b == UINT32_MAX ? 0 : (int32_t)a % (int32_t)b,
           ON_ZERO_DIVISOR, 0, TWIN(I64_REM_S), UNSIGNED(I32_REM_U))
ARITHMETIC(I32_CLZ, "i32.clz", I32, I32, NONE, a ? __builtin_clz(a) : 32, NEVER, OP_COUNTS_BITS,
           TWIN(I64_CLZ))
ARITHMETIC(I32_CTZ, "i32.ctz", I32, I32, NONE, a ? __builtin_ctz(a) : 32, NEVER, OP_COUNTS_BITS,
           TWIN(I64_CTZ))
ARITHMETIC(I32_POPCNT, "i32.popcnt", I32, I32, NONE, __builtin_popcount(a), NEVER, OP_COUNTS_BITS,
           TWIN(I64_POPCNT))
ARITHMETIC(I32_EXTEND8_S, "i32.extend8_s", I32, I32, NONE, (int8_t)a, NEVER, OP_SIGN_EXTENDS,
           .width = 1, TWIN(I64_EXTEND8_S),
           FALLBACK(DO(I32_AND, A, K(0xff)), DO(I32_XOR, T(0), K(0x80)),
                    DO(I32_SUB, T(1), K(0x80))))
ARITHMETIC(I32_EXTEND16_S, "i32.extend16_s", I32, I32, NONE, (int16_t)a, NEVER, OP_SIGN_EXTENDS,
           .width = 2, TWIN(I64_EXTEND16_S),
           FALLBACK(DO(I32_AND, A, K(0xffff)), DO(I32_XOR, T(0), K(0x8000)),
                    DO(I32_SUB, T(1), K(0x8000))))
ARITHMETIC(I32_WRAP_I64, "i32.wrap_i64", I32, I64, NONE, a, NEVER, 0, FALLBACK(DO(I32_OR, A, A)))
// An address plus an offset, where that must not wrap. No such memory reaches the last address.
ARITHMETIC(I32_ADD_SAT_U, "i32.add_sat_u", I32, I32, I32, a + b < a ? UINT32_MAX : a + b, NEVER,
           OP_COMMUTES,
           FALLBACK(DO(I32_ADD, A, B), DO(I32_LT_U, T(0), B), DO(I32_SUB, K(0), T(1)),
                    DO(I32_OR, T(0), T(2))))

ARITHMETIC(I64_ADD, "i64.add", I64, I64, I64, a + b, NEVER, OP_COMMUTES, INVERSE(I64_SUB),
           TWIN(I32_ADD))
ARITHMETIC(I64_SUB, "i64.sub", I64, I64, I64, a - b, NEVER, OP_SAME_GIVES_0, INVERSE(I64_ADD),
           TWIN(I32_SUB))
ARITHMETIC(I64_MUL, "i64.mul", I64, I64, I64, a * b, NEVER, OP_COMMUTES, TWIN(I32_MUL))
ARITHMETIC(I64_DIV_U, "i64.div_u", I64, I64, I64, a / b, ON_ZERO_DIVISOR, 0, TWIN(I32_DIV_U))
ARITHMETIC(I64_DIV_S, "i64.div_s", I64, I64, I64, (int64_t)a / (int64_t)b, ON_BAD_QUOTIENT, 0,
           TWIN(I32_DIV_S), UNSIGNED(I64_DIV_U))
ARITHMETIC(I64_REM_U, "i64.rem_u", I64, I64, I64, a % b, ON_ZERO_DIVISOR, 0, TWIN(I32_REM_U),
           FALLBACK(DO(I64_DIV_U, A, B), DO(I64_MUL, T(0), B), DO(I64_SUB, A, T(1))))
ARITHMETIC(I64_REM_S, "i64.rem_s", I64, I64, I64, b == UINT64_MAX ? 0 : (int64_t)a % (int64_t)b,
           ON_ZERO_DIVISOR, 0, TWIN(I32_REM_S), UNSIGNED(I64_REM_U))
ARITHMETIC(I64_AND, "i64.and", I64, I64, I64, a & b, NEVER, OP_COMMUTES | OP_IDEMPOTENT,
           TWIN(I32_AND))
ARITHMETIC(I64_OR, "i64.or", I64, I64, I64, a | b, NEVER, OP_COMMUTES | OP_IDEMPOTENT, TWIN(I32_OR))
ARITHMETIC(I64_XOR, "i64.xor", I64, I64, I64, a ^ b, NEVER, OP_COMMUTES | OP_SAME_GIVES_0,
           INVERSE(I64_XOR), TWIN(I32_XOR))
ARITHMETIC(I64_SHL, "i64.shl", I64, I64, I64, a << (b & 63), NEVER, OP_SHIFTS, TWIN(I32_SHL))
ARITHMETIC(I64_SHR_U, "i64.shr_u", I64, I64, I64, a >> (b & 63), NEVER, OP_SHIFTS, TWIN(I32_SHR_U))
ARITHMETIC(I64_SHR_S, "i64.shr_s", I64, I64, I64, (int64_t)a >> (b & 63), NEVER, OP_SHIFTS,
           TWIN(I32_SHR_S), UNSIGNED(I64_SHR_U))
ARITHMETIC(I64_ROTL, "i64.rotl", I64, I64, I64, a << (b & 63) | a >> (-b & 63), NEVER, OP_SHIFTS,
           TWIN(I32_ROTL),
           FALLBACK(DO(I64_SUB, K(0), B), DO(I64_SHL, A, B), DO(I64_SHR_U, A, T(0)),
                    DO(I64_OR, T(1), T(2))))
ARITHMETIC(I64_ROTR, "i64.rotr", I64, I64, I64, a >> (b & 63) | a << (-b & 63), NEVER, OP_SHIFTS,
           TWIN(I32_ROTR),
           FALLBACK(DO(I64_SUB, K(0), B), DO(I64_ROTL, A, T(0))))
ARITHMETIC(I64_EQ, "i64.eq", I32, I64, I64, a == b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_COMMUTES | OP_SAME_GIVES_1, OPPOSITE(I64_NE),
           TWIN(I32_EQ))
ARITHMETIC(I64_NE, "i64.ne", I32, I64, I64, a != b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_COMMUTES | OP_SAME_GIVES_0, OPPOSITE(I64_EQ),
           TWIN(I32_NE))
ARITHMETIC(I64_LT_U, "i64.lt_u", I32, I64, I64, a < b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_SAME_GIVES_0, OPPOSITE(I64_LE_U), TWIN(I32_LT_U))
ARITHMETIC(I64_LE_U, "i64.le_u", I32, I64, I64, a <= b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_SAME_GIVES_1, OPPOSITE(I64_LT_U), TWIN(I32_LE_U))
ARITHMETIC(I64_LT_S, "i64.lt_s", I32, I64, I64, (int64_t)a < (int64_t)b, NEVER,
           OP_COMPARES | OP_SIGNED_ORDER | OP_SAME_GIVES_0, OPPOSITE(I64_LE_S),
           TWIN(I32_LT_S), UNSIGNED(I64_LT_U))
ARITHMETIC(I64_LE_S, "i64.le_s", I32, I64, I64, (int64_t)a <= (int64_t)b, NEVER,
           OP_COMPARES | OP_SIGNED_ORDER | OP_SAME_GIVES_1, OPPOSITE(I64_LT_S),
           TWIN(I32_LE_S), UNSIGNED(I64_LE_U))
ARITHMETIC(I64_CLZ, "i64.clz", I64, I64, NONE, a ? __builtin_clzll(a) : 64, NEVER, OP_COUNTS_BITS,
           TWIN(I32_CLZ))
ARITHMETIC(I64_CTZ, "i64.ctz", I64, I64, NONE, a ? __builtin_ctzll(a) : 64, NEVER, OP_COUNTS_BITS,
           TWIN(I32_CTZ))
ARITHMETIC(I64_POPCNT, "i64.popcnt", I64, I64, NONE, __builtin_popcountll(a), NEVER, OP_COUNTS_BITS,
           TWIN(I32_POPCNT))
ARITHMETIC(I64_EXTEND8_S, "i64.extend8_s", I64, I64, NONE, (int8_t)a, NEVER, OP_SIGN_EXTENDS,
           .width = 1, TWIN(I32_EXTEND8_S))
ARITHMETIC(I64_EXTEND16_S, "i64.extend16_s", I64, I64, NONE, (int16_t)a, NEVER, OP_SIGN_EXTENDS,
           .width = 2, TWIN(I32_EXTEND16_S))
ARITHMETIC(I64_EXTEND32_S, "i64.extend32_s", I64, I64, NONE, (int32_t)a, NEVER, OP_SIGN_EXTENDS,
           .width = 4)

// Beside a NaN, !(a < b) is not b <= a. So < and <= have opposites that also hold for a NaN, and
// that WebAssembly has no names for. Which NaN an operation gives is left open, so sums commute.
ARITHMETIC(F32_ADD, "f32.add", F32, F32, F32, a + b, NEVER, OP_COMMUTES)
ARITHMETIC(F32_SUB, "f32.sub", F32, F32, F32, a - b, NEVER, 0)
ARITHMETIC(F32_MUL, "f32.mul", F32, F32, F32, a * b, NEVER, OP_COMMUTES)
ARITHMETIC(F32_DIV, "f32.div", F32, F32, F32, a / b, NEVER, 0)
ARITHMETIC(F32_MIN, "f32.min", F32, F32, F32, FLOAT_MIN(a, b), NEVER, OP_COMMUTES)
ARITHMETIC(F32_MAX, "f32.max", F32, F32, F32, FLOAT_MAX(a, b), NEVER, OP_COMMUTES)
ARITHMETIC(F32_COPYSIGN, "f32.copysign", F32, F32, F32, __builtin_copysignf(a, b), NEVER, 0)
ARITHMETIC(F32_EQ, "f32.eq", I32, F32, F32, a == b, NEVER, OP_COMPARES | OP_COMMUTES,
           OPPOSITE(F32_NE))
ARITHMETIC(F32_NE, "f32.ne", I32, F32, F32, a != b, NEVER, OP_COMPARES | OP_COMMUTES,
           OPPOSITE(F32_EQ))
ARITHMETIC(F32_LT, "f32.lt", I32, F32, F32, a < b, NEVER, OP_COMPARES | OP_SAME_GIVES_0,
           OPPOSITE(F32_LE_OR_NAN))
ARITHMETIC(F32_LE, "f32.le", I32, F32, F32, a <= b, NEVER, OP_COMPARES, OPPOSITE(F32_LT_OR_NAN))
ARITHMETIC(F32_LT_OR_NAN, "f32.lt_or_nan", I32, F32, F32, !(b <= a), NEVER, OP_COMPARES,
           OPPOSITE(F32_LE))
ARITHMETIC(F32_LE_OR_NAN, "f32.le_or_nan", I32, F32, F32, !(b < a), NEVER,
           OP_COMPARES | OP_SAME_GIVES_1, OPPOSITE(F32_LT))
ARITHMETIC(F32_ABS, "f32.abs", F32, F32, NONE, __builtin_fabsf(a), NEVER, 0)
ARITHMETIC(F32_NEG, "f32.neg", F32, F32, NONE, -a, NEVER, 0)
ARITHMETIC(F32_SQRT, "f32.sqrt", F32, F32, NONE, __builtin_sqrtf(a), NEVER, 0)
ARITHMETIC(F32_CEIL, "f32.ceil", F32, F32, NONE, FLOAT_ROUND(ceilf, a), NEVER, 0)
ARITHMETIC(F32_FLOOR, "f32.floor", F32, F32, NONE, FLOAT_ROUND(floorf, a), NEVER, 0)
ARITHMETIC(F32_TRUNC, "f32.trunc", F32, F32, NONE, FLOAT_ROUND(truncf, a), NEVER, 0)
ARITHMETIC(F32_NEAREST, "f32.nearest", F32, F32, NONE, FLOAT_ROUND(rintf, a), NEVER, 0)

ARITHMETIC(F64_ADD, "f64.add", F64, F64, F64, a + b, NEVER, OP_COMMUTES)
ARITHMETIC(F64_SUB, "f64.sub", F64, F64, F64, a - b, NEVER, 0)
ARITHMETIC(F64_MUL, "f64.mul", F64, F64, F64, a * b, NEVER, OP_COMMUTES)
ARITHMETIC(F64_DIV, "f64.div", F64, F64, F64, a / b, NEVER, 0)
ARITHMETIC(F64_MIN, "f64.min", F64, F64, F64, FLOAT_MIN(a, b), NEVER, OP_COMMUTES)
ARITHMETIC(F64_MAX, "f64.max", F64, F64, F64, FLOAT_MAX(a, b), NEVER, OP_COMMUTES)
ARITHMETIC(F64_COPYSIGN, "f64.copysign", F64, F64, F64, __builtin_copysign(a, b), NEVER, 0)
ARITHMETIC(F64_EQ, "f64.eq", I32, F64, F64, a == b, NEVER, OP_COMPARES | OP_COMMUTES,
           OPPOSITE(F64_NE))
ARITHMETIC(F64_NE, "f64.ne", I32, F64, F64, a != b, NEVER, OP_COMPARES | OP_COMMUTES,
           OPPOSITE(F64_EQ))
ARITHMETIC(F64_LT, "f64.lt", I32, F64, F64, a < b, NEVER, OP_COMPARES | OP_SAME_GIVES_0,
           OPPOSITE(F64_LE_OR_NAN))
ARITHMETIC(F64_LE, "f64.le", I32, F64, F64, a <= b, NEVER, OP_COMPARES, OPPOSITE(F64_LT_OR_NAN))
ARITHMETIC(F64_LT_OR_NAN, "f64.lt_or_nan", I32, F64, F64, !(b <= a), NEVER, OP_COMPARES,
           OPPOSITE(F64_LE))
ARITHMETIC(F64_LE_OR_NAN, "f64.le_or_nan", I32, F64, F64, !(b < a), NEVER,
           OP_COMPARES | OP_SAME_GIVES_1, OPPOSITE(F64_LT))
ARITHMETIC(F64_ABS, "f64.abs", F64, F64, NONE, __builtin_fabs(a), NEVER, 0)
ARITHMETIC(F64_NEG, "f64.neg", F64, F64, NONE, -a, NEVER, 0)
ARITHMETIC(F64_SQRT, "f64.sqrt", F64, F64, NONE, __builtin_sqrt(a), NEVER, 0)
ARITHMETIC(F64_CEIL, "f64.ceil", F64, F64, NONE, FLOAT_ROUND(ceil, a), NEVER, 0)
ARITHMETIC(F64_FLOOR, "f64.floor", F64, F64, NONE, FLOAT_ROUND(floor, a), NEVER, 0)
ARITHMETIC(F64_TRUNC, "f64.trunc", F64, F64, NONE, FLOAT_ROUND(trunc, a), NEVER, 0)
ARITHMETIC(F64_NEAREST, "f64.nearest", F64, F64, NONE, FLOAT_ROUND(rint, a), NEVER, 0)

ARITHMETIC(I32_TRUNC_F32_S, "i32.trunc_f32_s", I32, F32, NONE, (int32_t)a, OUTSIDE_SIGNED, 0)
ARITHMETIC(I32_TRUNC_F32_U, "i32.trunc_f32_u", I32, F32, NONE, (uint32_t)a, OUTSIDE_UNSIGNED, 0)
ARITHMETIC(I32_TRUNC_F64_S, "i32.trunc_f64_s", I32, F64, NONE, (int32_t)a, OUTSIDE_SIGNED, 0)
ARITHMETIC(I32_TRUNC_F64_U, "i32.trunc_f64_u", I32, F64, NONE, (uint32_t)a, OUTSIDE_UNSIGNED, 0)
ARITHMETIC(I64_TRUNC_F32_S, "i64.trunc_f32_s", I64, F32, NONE, (int64_t)a, OUTSIDE_SIGNED, 0)
ARITHMETIC(I64_TRUNC_F32_U, "i64.trunc_f32_u", I64, F32, NONE, (uint64_t)a, OUTSIDE_UNSIGNED, 0)
ARITHMETIC(I64_TRUNC_F64_S, "i64.trunc_f64_s", I64, F64, NONE, (int64_t)a, OUTSIDE_SIGNED, 0)
ARITHMETIC(I64_TRUNC_F64_U, "i64.trunc_f64_u", I64, F64, NONE, (uint64_t)a, OUTSIDE_UNSIGNED, 0)
ARITHMETIC(I32_TRUNC_SAT_F32_S, "i32.trunc_sat_f32_s", I32, F32, NONE,
           FLOAT_SATURATE(int32_t, a, INT32_MIN, INT32_MAX), NEVER, 0)
ARITHMETIC(I32_TRUNC_SAT_F32_U, "i32.trunc_sat_f32_u", I32, F32, NONE,
           FLOAT_SATURATE(uint32_t, a, 0, UINT32_MAX), NEVER, 0)
ARITHMETIC(I32_TRUNC_SAT_F64_S, "i32.trunc_sat_f64_s", I32, F64, NONE,
           FLOAT_SATURATE(int32_t, a, INT32_MIN, INT32_MAX), NEVER, 0)
ARITHMETIC(I32_TRUNC_SAT_F64_U, "i32.trunc_sat_f64_u", I32, F64, NONE,
           FLOAT_SATURATE(uint32_t, a, 0, UINT32_MAX), NEVER, 0)
ARITHMETIC(I64_TRUNC_SAT_F32_S, "i64.trunc_sat_f32_s", I64, F32, NONE,
           FLOAT_SATURATE(int64_t, a, INT64_MIN, INT64_MAX), NEVER, 0)
ARITHMETIC(I64_TRUNC_SAT_F32_U, "i64.trunc_sat_f32_u", I64, F32, NONE,
           FLOAT_SATURATE(uint64_t, a, 0, UINT64_MAX), NEVER, 0)
ARITHMETIC(I64_TRUNC_SAT_F64_S, "i64.trunc_sat_f64_s", I64, F64, NONE,
           FLOAT_SATURATE(int64_t, a, INT64_MIN, INT64_MAX), NEVER, 0)
ARITHMETIC(I64_TRUNC_SAT_F64_U, "i64.trunc_sat_f64_u", I64, F64, NONE,
           FLOAT_SATURATE(uint64_t, a, 0, UINT64_MAX), NEVER, 0)
ARITHMETIC(F32_CONVERT_I32_S, "f32.convert_i32_s", F32, I32, NONE, (float)(int32_t)a, NEVER, 0)
ARITHMETIC(F32_CONVERT_I32_U, "f32.convert_i32_u", F32, I32, NONE, (float)a, NEVER, 0)
ARITHMETIC(F32_CONVERT_I64_S, "f32.convert_i64_s", F32, I64, NONE, (float)(int64_t)a, NEVER, 0)
ARITHMETIC(F32_CONVERT_I64_U, "f32.convert_i64_u", F32, I64, NONE, (float)a, NEVER, 0)
ARITHMETIC(F64_CONVERT_I32_S, "f64.convert_i32_s", F64, I32, NONE, (double)(int32_t)a, NEVER, 0)
ARITHMETIC(F64_CONVERT_I32_U, "f64.convert_i32_u", F64, I32, NONE, (double)a, NEVER, 0)
ARITHMETIC(F64_CONVERT_I64_S, "f64.convert_i64_s", F64, I64, NONE, (double)(int64_t)a, NEVER, 0)
ARITHMETIC(F64_CONVERT_I64_U, "f64.convert_i64_u", F64, I64, NONE, (double)a, NEVER, 0)
ARITHMETIC(F32_DEMOTE_F64, "f32.demote_f64", F32, F64, NONE, (float)a, NEVER, 0)
ARITHMETIC(F64_PROMOTE_F32, "f64.promote_f32", F64, F32, NONE, (double)a, NEVER, 0)

LOAD(I32_LOAD8_U,  "i32.load8_u",  I32, uint8_t,  SPELT("load8", NULL))
LOAD(I32_LOAD16_U, "i32.load16_u", I32, uint16_t, SPELT("load16", NULL))
LOAD(I32_LOAD,     "i32.load",     I32, uint32_t, SPELT("load32", NULL))
LOAD(I32_LOAD8_S,  "i32.load8_s",  I32, int8_t,
     FALLBACK(DO(I32_LOAD8_U, A), DO(I32_EXTEND8_S, T(0))))
LOAD(I32_LOAD16_S, "i32.load16_s", I32, int16_t,
     FALLBACK(DO(I32_LOAD16_U, A), DO(I32_EXTEND16_S, T(0))))
LOAD(I64_LOAD,     "i64.load",     I64, uint64_t)
LOAD(I64_LOAD8_S,  "i64.load8_s",  I64, int8_t,
     FALLBACK(DO(I32_LOAD8_U, A), DO(I64_EXTEND8_S, T(0))))
LOAD(I64_LOAD16_S, "i64.load16_s", I64, int16_t,
     FALLBACK(DO(I32_LOAD16_U, A), DO(I64_EXTEND16_S, T(0))))
LOAD(I64_LOAD32_S, "i64.load32_s", I64, int32_t,
     FALLBACK(DO(I32_LOAD, A), DO(I64_EXTEND32_S, T(0))))
// A store takes the low bytes of any value, so these also serve for the other types.
STORE(I32_STORE8,  "i32.store8",   I32, uint8_t,  SPELT("store8", NULL))
STORE(I32_STORE16, "i32.store16",  I32, uint16_t, SPELT("store16", NULL))
STORE(I32_STORE,   "i32.store",    I32, uint32_t, SPELT("store32", NULL))
STORE(I64_STORE,   "i64.store",    I64, uint64_t)

SPECIAL(READ,  "read",  I32,  NONE, NONE, NONE, OP_ORDERED, SPELT("read", NULL))
SPECIAL(WRITE, "write", NONE, I32,  NONE, NONE, OP_ORDERED, SPELT("write", NULL), .width = 1)
// a if c is not 0, else b. The operands may be of any one type.
SPECIAL(SELECT, "select", I64, I64, I64, I32, 0)
// The globals are a second memory, of values, which no address reaches. The table is part of them.
SPECIAL(GLOBAL_GET, "global.get", I64,  I32, NONE, NONE, OP_ORDERED | OP_READS_GLOBALS)
SPECIAL(GLOBAL_SET, "global.set", NONE, I32, I64,  NONE, OP_ORDERED | OP_WRITES_GLOBALS)
// The number of the callable at index a of the table, which must have the signature b.
SPECIAL(TABLE_FIND, "table.find", I32, I32, I32, NONE, OP_ORDERED | OP_READS_GLOBALS)
// Adds a pages, and gives the number that there were, or -1.
SPECIAL(MEMORY_GROW, "memory.grow", I32, I32, NONE, NONE, OP_ORDERED | OP_GROWS)
// To the address a, from the address b or of the byte b, for c bytes.
SPECIAL(MEMORY_COPY, "memory.copy", NONE, I32, I32, I32, OP_ORDERED | OP_CLOBBERS,
        FALLBACK(DO(GLOBAL_SET, K(0), A), DO(GLOBAL_SET, K(1), B), DO(GLOBAL_SET, K(2), C),
                 DO(HOST, K(HOST_COPY))))
SPECIAL(MEMORY_FILL, "memory.fill", NONE, I32, I32, I32, OP_ORDERED | OP_CLOBBERS,
        FALLBACK(DO(GLOBAL_SET, K(0), A), DO(GLOBAL_SET, K(1), B), DO(GLOBAL_SET, K(2), C),
                 DO(HOST, K(HOST_FILL))))
// Makes the call that has the number a in host.h.
SPECIAL(HOST, "host", I64, I32, NONE, NONE, OP_ORDERED | OP_CLOBBERS | OP_READS_GLOBALS)
// Ends the run with the Trap a. It has a result so that it needs no escape row of its own.
SPECIAL(TRAP, "trap", I32, I32, NONE, NONE, OP_ORDERED)
// clang-format on

#undef OPERATION
#undef ARITHMETIC
#undef LOAD
#undef STORE
#undef SPECIAL
