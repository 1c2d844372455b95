// SQLite's integers are signed and 64 bits wide, and turn into floats when they overflow. A mask
// after every operation would be a handicap, so a value is cut to 32 bits only where it matters.
#include "runner/breakeven/formula.h"

enum { WORD_BITS = 32, SAFE_BITS = 62 };

// Operators of one level group from the left, so a run of them needs no parentheses.
typedef enum {
    LEVEL_ATOM,
    LEVEL_PRODUCT,
    LEVEL_SUM,
    LEVEL_BITS,
    LEVEL_ORDER,
    LEVEL_EQUALITY,
    LEVEL_AND,
    LEVEL_OR,
    LEVEL_CASE,
} Level;

// Its low 32 bits are right, and its magnitude is at most 2^bits.
typedef struct {
    GString *text;
    Level level;
    unsigned bits;
    bool may_be_negative;
    const Term *constant; // if it is one
} Sql;

static bool is_exact(const Sql *sql) {
    return !sql->may_be_negative && sql->bits <= WORD_BITS;
}

static void enclose(Sql *sql) {
    if (sql->level != LEVEL_ATOM)
        g_string_append_c(g_string_prepend_c(sql->text, '('), ')');
    sql->level = LEVEL_ATOM;
}

static void mask(Sql *sql, unsigned bits) {
    if (sql->level != LEVEL_BITS)
        enclose(sql);
    g_string_append_printf(sql->text, " & %u", UINT32_MAX >> (WORD_BITS - bits));
    *sql = (Sql){sql->text, LEVEL_BITS, bits, false, NULL};
}

static void make_exact(Sql *sql) {
    if (!is_exact(sql))
        mask(sql, WORD_BITS);
}

// Both use up `right`, and leave the result in `left`.
static void join(Sql *left, const char *symbol, Sql *right, Level level, unsigned bits,
                 bool may_be_negative) {
    if (left->level != level)
        enclose(left);
    enclose(right);
    g_string_append_printf(left->text, " %s %s", symbol, right->text->str);
    g_string_free(right->text, true);
    *left = (Sql){left->text, level, bits, may_be_negative, NULL};
}

static void call(Sql *left, Op op, Sql *right) {
    g_autofree char *opening = g_strdup_printf(SQL_FUNCTION_PREFIX "%s(", op_name(op));
    g_string_append_printf(g_string_prepend(left->text, opening), ", %s)", right->text->str);
    g_string_free(right->text, true);
    *left = (Sql){left->text, LEVEL_ATOM, WORD_BITS, false, NULL};
}

static unsigned result_bits(Op op, const Sql *left, const Sql *right) {
    return op == OP_I32_MUL ? left->bits + right->bits : MAX(left->bits, right->bits) + 1;
}

static void wrapping(Sql *left, Op op, Sql *right) {
    if (result_bits(op, left, right) > SAFE_BITS) {
        make_exact(left);
        make_exact(right);
    }
    unsigned bits = result_bits(op, left, right);
    if (bits > SAFE_BITS)
        call(left, op, right);
    else
        join(left, op_table[op].symbol, right, op == OP_I32_MUL ? LEVEL_PRODUCT : LEVEL_SUM, bits,
             op == OP_I32_SUB || left->may_be_negative || right->may_be_negative);
}

static void bitwise(Sql *left, Op op, Sql *right) {
    bool may_be_negative = left->may_be_negative || right->may_be_negative;
    unsigned bits = MAX(left->bits, right->bits);
    if (op == OP_I32_AND && (is_exact(left) || is_exact(right))) {
        bits = MIN(is_exact(left) ? left->bits : bits, is_exact(right) ? right->bits : bits);
        may_be_negative = false;
    }
    join(left, op_table[op].symbol, right, LEVEL_BITS, bits, may_be_negative);
}

static void shift(Sql *left, Op op, Sql *right) {
    unsigned most = WORD_BITS - 1;
    if (right->constant && right->constant->number < WORD_BITS)
        most = right->constant->number;
    else
        mask(right, 5);
    make_exact(left);
    join(left, op_table[op].symbol, right, LEVEL_BITS, left->bits + (op == OP_I32_SHL ? most : 0),
         false);
}

static void on_exact(Sql *left, const char *symbol, Sql *right, Level level) {
    make_exact(left);
    make_exact(right);
    join(left, symbol, right, level, level == LEVEL_PRODUCT ? left->bits : 1, false);
}

static void arithmetic(Sql *left, Op op, Sql *right) {
    const char *symbol = op_table[op].symbol;
    switch (op) {
    case OP_I32_ADD:
    case OP_I32_SUB:
    case OP_I32_MUL: wrapping(left, op, right); break;
    case OP_I32_AND:
    case OP_I32_OR: bitwise(left, op, right); break;
    case OP_I32_SHL:
    case OP_I32_SHR_U: shift(left, op, right); break;
    case OP_I32_DIV_U:
    case OP_I32_REM_U: on_exact(left, symbol, right, LEVEL_PRODUCT); break;
    case OP_I32_LT_U:
    case OP_I32_LE_U: on_exact(left, symbol, right, LEVEL_ORDER); break;
    case OP_I32_EQ:
    case OP_I32_NE: on_exact(left, symbol, right, LEVEL_EQUALITY); break;
    default: call(left, op, right);
    }
}

// A choice in the last arm becomes further arms of this one.
static void choice(Sql *condition, Sql *value, Sql *other) {
    make_exact(condition);
    GString *text = g_string_prepend(condition->text, "CASE WHEN ");
    g_string_append_printf(text, " THEN %s", value->text->str);
    if (other->level == LEVEL_CASE)
        g_string_append(text, other->text->str + strlen("CASE"));
    else
        g_string_append_printf(text, " ELSE %s END", other->text->str);
    *condition = (Sql){text, LEVEL_CASE, MAX(value->bits, other->bits),
                       value->may_be_negative || other->may_be_negative, NULL};
    g_string_free(value->text, true);
    g_string_free(other->text, true);
}

static Sql leaf(const Term *term) {
    GString *text = g_string_new(NULL);
    if (term->kind == TERM_COLUMN)
        return (Sql){g_string_append_c(text, 'a' + term->number), .bits = FORMULA_COLUMN_BITS};
    g_string_printf(text, "%u", term->number);
    return (Sql){text, .bits = g_bit_storage(term->number), .constant = term};
}

// Takes terms from the end of the postfix order, so operands come last to first.
static Sql translate(const Term **end) {
    const Term *term = --*end;
    if (term->kind == TERM_COLUMN || term->kind == TERM_CONSTANT)
        return leaf(term);
    Sql right = translate(end);
    Sql left = translate(end);
    if (term->kind == TERM_CHOICE) {
        Sql condition = translate(end);
        choice(&condition, &left, &right);
        return condition;
    }
    if (term->kind == TERM_ARITHMETIC)
        arithmetic(&left, term->op, &right);
    else if (term->kind == TERM_AND)
        on_exact(&left, "AND", &right, LEVEL_AND);
    else
        on_exact(&left, "OR", &right, LEVEL_OR);
    return left;
}

char *sql_expression(const Formula *formula) {
    const Term *end = (const Term *)formula->terms->data + formula->terms->len;
    Sql sql = translate(&end);
    make_exact(&sql);
    return g_string_free(sql.text, false);
}
