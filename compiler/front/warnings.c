// A value is suspect if it was written with a minus sign, or is read from a variable that is given
// such a constant anywhere. Arithmetic clears the suspicion: adding -1 means the same without
// signs.
#include "compiler/front/warnings.h"

enum { MOST_SHOWN = 20, MOST_ROUNDS = 8 };

#define UNSIGNED "since every value is unsigned"
#define IF_MEANT "if that is meant, write the number in hexadecimal, or '0 - x' for '-x'"

static void warn(GArray *warnings, uint32_t position, const char *cause) {
    g_array_append_vals(warnings, &(Warning){position, cause}, 1);
}

static bool is_constant(const Expr *expr, Value number) {
    return expr->kind == EXPR_CONSTANT && expr->number == number;
}

static bool is_difference(const Expr *expr) {
    return expr->kind == EXPR_CHAIN && expr->links[expr->operand_count - 2].op == OP_I32_SUB;
}

static bool is_narrow_load(const Expr *expr) {
    return expr->kind == EXPR_ACCESS && op_is(expr->op, OP_ZERO_EXTENDS) && op_width(expr->op) < 4;
}

// For `low < high`, or `low <= high` if it is not strict.
static const char *order_cause(bool is_strict, const Expr *low, const Expr *high) {
    if (low->is_negative || high->is_negative)
        return "a negative value compares as a large one here, " UNSIGNED "; " IF_MEANT;
    if (low->kind == EXPR_CONSTANT && high->kind == EXPR_CONSTANT)
        return NULL;
    if (is_strict && is_constant(high, 0))
        return "this is never true, " UNSIGNED "; 'x >> 31' tests the sign bit";
    if (!is_strict && is_constant(low, 0))
        return "this is always true, " UNSIGNED "; 'x >> 31 == 0' tests the sign bit";
    if (is_constant(is_strict ? low : high, UINT32_MAX))
        return is_strict ? "this is never true, since no value is above 0xffffffff"
                         : "this is always true, since no value is above 0xffffffff";
    if (!is_strict && is_constant(high, 0))
        return "this is true only for 0, " UNSIGNED "; if that is meant, write '== 0'";
    if (is_strict && is_constant(low, 0) && is_difference(high))
        return "this difference is never below 0, " UNSIGNED "; compare its two sides instead";
    return NULL;
}

static const char *operation_cause(Op op, const Expr *a, const Expr *b) {
    switch (op) {
    case OP_I32_LT_U:
    case OP_I32_LE_U: return order_cause(op == OP_I32_LT_U, a, b);
    case OP_I32_EQ:
    case OP_I32_NE:
        return (is_narrow_load(a) && b->kind == EXPR_CONSTANT && b->is_negative) ||
                       (is_narrow_load(b) && a->kind == EXPR_CONSTANT && a->is_negative)
                   ? "these are never equal, since a narrow load fills the upper bits with zeros"
                   : NULL;
    case OP_I32_DIV_U:
    case OP_I32_REM_U:
        return a->is_negative || b->is_negative
                   ? "a negative value divides as a large one here, " UNSIGNED "; " IF_MEANT
                   : NULL;
    case OP_I32_SHR_U:
    case OP_I32_SHL:
        if (b->kind == EXPR_CONSTANT && b->number >= 32)
            return "this count is taken modulo 32, since every value has 32 bits";
        return op == OP_I32_SHR_U && a->is_negative && !is_constant(b, 31)
                   ? "a negative value loses its sign here, since '>>' shifts in zeros; " IF_MEANT
                   : NULL;
    default: return NULL;
    }
}

void warnings_check_operation(GArray *warnings, const Link *link, const Expr *left,
                              const Expr *right) {
    const char *cause =
        operation_cause(link->op, link->swapped ? right : left, link->swapped ? left : right);
    if (cause)
        warn(warnings, link->position, cause);
}

void warnings_check_stored(GArray *warnings, const Static *storage, const Expr *value) {
    if (storage->width < 4 && value->kind == EXPR_CONSTANT && value->is_negative)
        warn(warnings, value->position,
             "this reads back as a positive number, since u8 and u16 have no sign; " IF_MEANT);
}

void warnings_check_string(GArray *warnings, uint32_t position, const char *text, size_t length) {
    for (size_t i = 0; i + 2 < length; i += text[i] == '\\' ? 2 : 1)
        if (text[i] == '\\' && text[i + 1] == '0' && text[i + 2] >= '0' && text[i + 2] <= '7')
            warn(
                warnings, position + i,
                "this is a zero byte and then digits, since there are no octal escapes; use \\xHH");
}

typedef struct {
    const Program *program;
    GArray *warnings;
    bool *statics, *results, **locals; // whether each may be given a negative constant
    const Function *function;
    bool has_tested_sign; // earlier in the function: -x is then likely to be a magnitude
    bool has_changed;
} Finder;

static void give(Finder *finder, bool *variable, bool is_negative) {
    finder->has_changed |= is_negative && !*variable;
    *variable |= is_negative;
}

static const Static *storage_of(const Finder *finder, const Expr *access) {
    bool is_memory = access->kind == EXPR_ACCESS && op_is(access->op, OP_LOADS | OP_STORES);
    return is_memory && access->operands[0].storage
               ? finder->program->statics[access->operands[0].storage - 1]
               : NULL;
}

static void check_end_test(Finder *finder, const Expr *tested) {
    const Static *storage = storage_of(finder, tested);
    if (storage && storage->is_unterminated)
        warn(finder->warnings, tested->position,
             "no zero ends this array's string; add '\\0' to it, or stop at lengthof()");
}

static bool visit(Finder *finder, const Expr *expr);

static bool visit_condition(Finder *finder, const Expr *condition) {
    check_end_test(finder, condition);
    return visit(finder, condition);
}

static Expr visit_operand(Finder *finder, const Expr *operand) {
    Expr seen = *operand;
    seen.is_negative = visit(finder, operand) || (operand->is_negative && !finder->has_tested_sign);
    return seen;
}

static void visit_chain(Finder *finder, const Expr *chain) {
    Expr left = visit_operand(finder, chain->operands);
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        const Link *link = &chain->links[i - 1];
        Expr right = visit_operand(finder, &chain->operands[i]);
        finder->has_tested_sign |= is_constant(&right, 1U << 31) ||
                                   is_constant(&right, INT32_MAX) ||
                                   (link->op == OP_I32_SHR_U && is_constant(&right, 31));
        warnings_check_operation(finder->warnings, link, &left, &right);
        if ((link->op == OP_I32_EQ || link->op == OP_I32_NE) && is_constant(&right, 0))
            check_end_test(finder, &left);
        left = *chain;
        left.operand_count = i + 1;
        left.is_negative = false;
    }
}

static bool visit_access(Finder *finder, const Expr *access) {
    bool is_negative = false;
    for (uint32_t i = 0; i < access->operand_count; i++)
        is_negative = visit(finder, &access->operands[i]);
    const Static *storage = storage_of(finder, access);
    if (!storage)
        return false;
    bool *variable = &finder->statics[access->operands[0].storage - 1];
    if (op_is(access->op, OP_STORES)) {
        warnings_check_stored(finder->warnings, storage, &access->operands[1]);
        give(finder, variable, is_negative);
    }
    return storage->width == 4 && (*variable || storage->has_negative);
}

// Gives whether the value may be a negative constant.
static bool visit(Finder *finder, const Expr *expr) {
    bool is_negative = false;
    switch (expr->kind) {
    case EXPR_CONSTANT: return expr->is_negative;
    case EXPR_LOCAL: return finder->locals[finder->function->id][expr->number];
    case EXPR_CHAIN: visit_chain(finder, expr); return false;
    case EXPR_ACCESS: return visit_access(finder, expr);
    case EXPR_CALL:
        for (uint32_t i = 0; i < expr->operand_count; i++)
            give(finder, &finder->locals[expr->callee->id][i], visit(finder, &expr->operands[i]));
        return finder->results[expr->callee->id];
    default:
        for (uint32_t i = 0; i < expr->operand_count; i++) {
            if (expr->kind == EXPR_CHOICE && (i % 2 || i + 1 == expr->operand_count))
                is_negative |= visit(finder, &expr->operands[i]);
            else
                visit_condition(finder, &expr->operands[i]);
        }
        return is_negative;
    }
}

static void visit_block(Finder *finder, const Statement *statement) {
    uint32_t function = finder->function->id;
    for (; statement; statement = statement->next) {
        StatementKind kind = statement->kind;
        bool is_loop = kind == STATEMENT_WHILE || kind == STATEMENT_DO;
        bool is_negative =
            statement->value && (is_loop ? visit_condition : visit)(finder, statement->value);
        if (kind == STATEMENT_ASSIGN || kind == STATEMENT_FOR_IN)
            give(finder, &finder->locals[function][statement->local], is_negative);
        if (kind == STATEMENT_RETURN || kind == STATEMENT_YIELD)
            give(finder, &finder->results[function], is_negative);
        for (const Arm *arm = statement->arms; arm; arm = arm->next) {
            if (arm->condition)
                visit_condition(finder, arm->condition);
            visit_block(finder, arm->body);
        }
        visit_block(finder, statement->body);
        visit_block(finder, statement->step);
    }
}

// A round carries suspicion forward through the source; it takes another to carry it back.
static void visit_program(const Program *program, GArray *warnings) {
    Arena *arena = arena_new();
    Finder finder = {
        .program = program,
        .warnings = warnings,
        .statics = ARENA_NEW(arena, bool, program->static_count),
        .results = ARENA_NEW(arena, bool, program->function_count),
        .locals = ARENA_NEW(arena, bool *, program->function_count),
        .has_changed = true,
    };
    for (uint32_t i = 0; i < program->function_count; i++)
        finder.locals[i] = ARENA_NEW(arena, bool, program->functions[i]->local_count);
    unsigned earlier = warnings->len;
    for (unsigned round = 0; round < MOST_ROUNDS && finder.has_changed; round++) {
        finder.has_changed = false;
        g_array_set_size(warnings, earlier);
        for (uint32_t i = 0; i < program->function_count; i++) {
            finder.function = program->functions[i];
            finder.has_tested_sign = false;
            if (finder.function->is_reachable)
                visit_block(&finder, finder.function->body);
        }
    }
    arena_free(arena);
}

static int compare_positions(const void *a, const void *b) {
    uint32_t left = ((const Warning *)a)->position, right = ((const Warning *)b)->position;
    return (left > right) - (left < right);
}

GStrv warnings_find(const Module *module) {
    const Program *program = vmc_program(module);
    g_autoptr(GArray) warnings = g_array_copy(program->warnings);
    visit_program(program, warnings);
    g_array_sort(warnings, compare_positions);
    GStrv texts = g_new0(char *, MOST_SHOWN + 2);
    for (unsigned i = 0; i < MIN(warnings->len, MOST_SHOWN); i++) {
        const Warning *warning = &g_array_index(warnings, Warning, i);
        texts[i] =
            sources_describe(program->module.sources, warning->position, "warning", warning->cause);
    }
    if (warnings->len > MOST_SHOWN)
        texts[MOST_SHOWN] = g_strdup_printf("%s: warning: %u more are not shown",
                                            sources_get(program->module.sources, 0)->name,
                                            warnings->len - MOST_SHOWN);
    return texts;
}
