// The operations on values, one row each, under WebAssembly's names. Their order means nothing.
// There is no >, >=, -, ~ or !: they are b < a, b <= a, 0 - a, a ^ 0xffffffff and a == 0.
//
// To read the table, define the macros for the kinds of row that you want and include this file,
// which undefines them again. OPERATION stands in for any kind that has no macro of its own.
//
//   ARITHMETIC(NAME, name, result, a, b, C, when it traps, flags, facts...)
//   LOAD(NAME, name, result, the C type in memory, facts...)      from the address a
//   STORE(NAME, name, b, the C type in memory, facts...)          of b, at the address a
//   STREAM(NAME, name, result, a, facts...)
//
// `result`, `a` and `b` are types; a unary operation's b is NONE. The flags and the facts are those
// of OpInfo, in op.h. Each is a licence for some pass, so it is always safe to leave one out.
// op.c defines the words in which the facts are written.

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
#ifndef STREAM
#define STREAM OPERATION
#endif

// clang-format off
ARITHMETIC(I32_ADD,   "i32.add",   I32, I32, I32, a + b, NEVER,
           OP_COMMUTES, SPELT("add", "+"), INVERSE(I32_SUB))
ARITHMETIC(I32_SUB,   "i32.sub",   I32, I32, I32, a - b, NEVER,
           OP_SAME_GIVES_0, SPELT("sub", "-"), INVERSE(I32_ADD))
ARITHMETIC(I32_MUL,   "i32.mul",   I32, I32, I32, a * b, NEVER,
           OP_COMMUTES, SPELT("mul", "*"))
ARITHMETIC(I32_DIV_U, "i32.div_u", I32, I32, I32, a / b, ON_ZERO_DIVISOR,
           0, SPELT("div", "/"))
ARITHMETIC(I32_REM_U, "i32.rem_u", I32, I32, I32, a % b, ON_ZERO_DIVISOR,
           0, SPELT("rem", "%"),
           FALLBACK(DO(I32_DIV_U, A, B), DO(I32_MUL, T(0), B), DO(I32_SUB, A, T(1))))
ARITHMETIC(I32_AND,   "i32.and",   I32, I32, I32, a & b, NEVER,
           OP_COMMUTES | OP_IDEMPOTENT, SPELT("and", "&"))
ARITHMETIC(I32_OR,    "i32.or",    I32, I32, I32, a | b, NEVER,
           OP_COMMUTES | OP_IDEMPOTENT, SPELT("or", "|"))
ARITHMETIC(I32_XOR,   "i32.xor",   I32, I32, I32, a ^ b, NEVER,
           OP_COMMUTES | OP_SAME_GIVES_0, SPELT("xor", "^"), INVERSE(I32_XOR))
ARITHMETIC(I32_SHL,   "i32.shl",   I32, I32, I32, a << (b & 31), NEVER,
           OP_SHIFTS, SPELT("shl", "<<"))
ARITHMETIC(I32_SHR_U, "i32.shr_u", I32, I32, I32, a >> (b & 31), NEVER,
           OP_SHIFTS, SPELT("shr", ">>"))
ARITHMETIC(I32_SHR_S, "i32.shr_s", I32, I32, I32, (int32_t)a >> (b & 31), NEVER,
           OP_SHIFTS,
           FALLBACK(DO(I32_XOR, A, K(1U << 31)), DO(I32_SHR_U, T(0), B),
                    DO(I32_SHR_U, K(1U << 31), B), DO(I32_SUB, T(1), T(2))))
ARITHMETIC(I32_ROTL,  "i32.rotl",  I32, I32, I32, a << (b & 31) | a >> (-b & 31), NEVER,
           OP_SHIFTS, SPELT("rotl", NULL),
           SHORTCUT(DO(I32_SUB, K(0), B), DO(I32_ROTR, A, T(0))),
           FALLBACK(DO(I32_SUB, K(0), B), DO(I32_SHL, A, B), DO(I32_SHR_U, A, T(0)),
                    DO(I32_OR, T(1), T(2))))
ARITHMETIC(I32_ROTR,  "i32.rotr",  I32, I32, I32, a >> (b & 31) | a << (-b & 31), NEVER,
           OP_SHIFTS, SPELT("rotr", NULL),
           SHORTCUT(DO(I32_SUB, K(0), B), DO(I32_ROTL, A, T(0))),
           FALLBACK(DO(I32_SUB, K(0), B), DO(I32_SHL, A, T(0)), DO(I32_SHR_U, A, B),
                    DO(I32_OR, T(1), T(2))))
ARITHMETIC(I32_EQ,    "i32.eq",    I32, I32, I32, a == b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_COMMUTES | OP_SAME_GIVES_1,
           SPELT("eq", "=="), OPPOSITE(I32_NE))
ARITHMETIC(I32_NE,    "i32.ne",    I32, I32, I32, a != b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_COMMUTES | OP_SAME_GIVES_0,
           SPELT("ne", "!="), OPPOSITE(I32_EQ))
ARITHMETIC(I32_LT_U,  "i32.lt_u",  I32, I32, I32, a < b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_SAME_GIVES_0, SPELT("lt", "<"), OPPOSITE(I32_LE_U))
ARITHMETIC(I32_LE_U,  "i32.le_u",  I32, I32, I32, a <= b, NEVER,
           OP_COMPARES | OP_UNSIGNED_ORDER | OP_SAME_GIVES_1, SPELT("le", "<="), OPPOSITE(I32_LT_U))
ARITHMETIC(I32_LT_S,  "i32.lt_s",  I32, I32, I32, (int32_t)a < (int32_t)b, NEVER,
           OP_BOOLEAN | OP_SAME_GIVES_0,
           FALLBACK(DO(I32_XOR, A, K(1U << 31)), DO(I32_XOR, B, K(1U << 31)),
                    DO(I32_LT_U, T(0), T(1))))

LOAD(I32_LOAD8_U,  "i32.load8_u",  I32, uint8_t,  SPELT("load8", NULL))
LOAD(I32_LOAD16_U, "i32.load16_u", I32, uint16_t, SPELT("load16", NULL))
LOAD(I32_LOAD,     "i32.load",     I32, uint32_t, SPELT("load32", NULL))
STORE(I32_STORE8,  "i32.store8",   I32, uint8_t,  SPELT("store8", NULL))
STORE(I32_STORE16, "i32.store16",  I32, uint16_t, SPELT("store16", NULL))
STORE(I32_STORE,   "i32.store",    I32, uint32_t, SPELT("store32", NULL))

STREAM(READ,  "read",  I32,  NONE, SPELT("read", NULL))
STREAM(WRITE, "write", NONE, I32,  SPELT("write", NULL), .width = 1)
// clang-format on

#undef OPERATION
#undef ARITHMETIC
#undef LOAD
#undef STORE
#undef STREAM
