// The vectorised evaluator: each step applies one operation to a whole batch of rows.
#include "runner/breakeven/evaluator.h"

// The vectors of a large expression still fit in a first-level cache.
enum { BATCH = 512 };

typedef struct Step Step;

// `chunks` counts ROWS_PADDING rows each: a loop of known length is one that -O2 vectorises.
typedef void Kernel(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b,
                    const uint32_t *restrict c, uint32_t constant, size_t chunks);

// A vector is known by a number: the columns come first, then the temporary ones.
struct Step {
    Kernel *kernel;
    unsigned out, operands[3];
    uint32_t constant;
};

#define KERNEL(name, value)                                                                        \
    static void name(uint32_t *restrict out, G_GNUC_UNUSED const uint32_t *restrict a,             \
                     G_GNUC_UNUSED const uint32_t *restrict b,                                     \
                     G_GNUC_UNUSED const uint32_t *restrict c, G_GNUC_UNUSED uint32_t constant,    \
                     size_t chunks) {                                                              \
        for (size_t i = 0; i < chunks * ROWS_PADDING; i++)                                         \
            out[i] = value;                                                                        \
    }

// Every arm of a choice is computed for every row, so a divisor of 0 may be one that goes unused.
#define SAFE(flags, operand) ((flags) & OP_ORDERED ? MAX(operand, 1) : (operand))
#define KERNELS(NAME, name, symbol, arity, flags)                                                  \
    KERNEL(name##_vector, arithmetic_##name(a[i], SAFE(flags, b[i])))                              \
    KERNEL(name##_constant, arithmetic_##name(a[i], SAFE(flags, constant)))
#define KERNEL_PAIR(NAME, name, ...) [OP_##NAME] = {name##_vector, name##_constant},

OP_ARITHMETIC(KERNELS)
KERNEL(broadcast, constant)
KERNEL(both, (a[i] != 0) & (b[i] != 0))
KERNEL(either, (a[i] | b[i]) != 0)
KERNEL(choose, c[i] ^ ((b[i] ^ c[i]) & -(uint32_t)(a[i] != 0)))

static Kernel *const arithmetic_kernels[OP_COUNT][2] = {OP_ARITHMETIC(KERNEL_PAIR)};

typedef struct {
    Step steps[2 * FORMULA_MOST_NODES];
    unsigned step_count, vector_count;
    unsigned stack[2 * FORMULA_MOST_NODES], depth;
    unsigned spare[2 * FORMULA_MOST_NODES], spare_count;
} Plan;

// The result gets its vector before the operands give theirs up, as `restrict` requires.
static void add_step(Plan *plan, Kernel *kernel, unsigned arity, uint32_t constant) {
    Step *step = &plan->steps[plan->step_count++];
    *step = (Step){.kernel = kernel, .constant = constant};
    step->out = plan->spare_count > 0 ? plan->spare[--plan->spare_count] : plan->vector_count++;
    plan->depth -= arity;
    for (unsigned i = 0; i < arity; i++) {
        step->operands[i] = plan->stack[plan->depth + i];
        if (step->operands[i] >= FORMULA_COLUMNS)
            plan->spare[plan->spare_count++] = step->operands[i];
    }
    plan->stack[plan->depth++] = step->out;
}

static void make_plan(Plan *plan, const Formula *formula) {
    plan->step_count = plan->depth = plan->spare_count = 0;
    plan->vector_count = FORMULA_COLUMNS;
    const Term *term = (const Term *)formula->terms->data;
    for (const Term *end = term + formula->terms->len; term < end; term++) {
        switch (term->kind) {
        case TERM_COLUMN: plan->stack[plan->depth++] = term->number; break;
        case TERM_ARITHMETIC: add_step(plan, arithmetic_kernels[term->op][0], 2, 0); break;
        case TERM_AND: add_step(plan, both, 2, 0); break;
        case TERM_OR: add_step(plan, either, 2, 0); break;
        case TERM_CHOICE: add_step(plan, choose, 3, 0); break;
        case TERM_CONSTANT:
            if (term + 1 < end && term[1].kind == TERM_ARITHMETIC) {
                add_step(plan, arithmetic_kernels[term[1].op][1], 1, term->number);
                term++;
            } else {
                add_step(plan, broadcast, 0, term->number);
            }
            break;
        }
    }
}

static uint32_t sum_vector(const uint32_t *values, size_t count) {
    uint32_t sum = 0;
    size_t whole = count / ROWS_PADDING * ROWS_PADDING;
    for (size_t i = 0; i < whole; i++)
        sum += values[i];
    for (size_t i = whole; i < count; i++)
        sum += values[i];
    return sum;
}

static void run_plan(const Plan *plan, const Rows *rows, uint32_t count, Evaluation *result) {
    g_autofree uint32_t *room = g_new(uint32_t, (plan->vector_count - FORMULA_COLUMNS) * BATCH);
    g_autofree uint32_t **vectors = g_new(uint32_t *, plan->vector_count);
    for (unsigned i = FORMULA_COLUMNS; i < plan->vector_count; i++)
        vectors[i] = room + (i - FORMULA_COLUMNS) * BATCH;
    for (uint32_t first = 0; first < count; first += BATCH) {
        size_t size = MIN(count - first, BATCH);
        for (unsigned i = 0; i < FORMULA_COLUMNS; i++)
            vectors[i] = (uint32_t *)rows->columns[i] + first;
        for (const Step *step = plan->steps; step < plan->steps + plan->step_count; step++)
            step->kernel(vectors[step->out], vectors[step->operands[0]], vectors[step->operands[1]],
                         vectors[step->operands[2]], step->constant,
                         (size + ROWS_PADDING - 1) / ROWS_PADDING);
        result->answer += sum_vector(vectors[plan->stack[0]], size);
        result->steps += plan->step_count + 1;
    }
}

static bool evaluate(Evaluator *self, const Query *query, Evaluation *result, GError **error) {
    uint64_t start = evaluator_clock();
    g_autoptr(Formula) formula = formula_parse(query->formula->text, error);
    if (!formula)
        return false;
    make_plan(self->state, formula);
    uint64_t prepared = evaluator_clock();
    *result = (Evaluation){.prepare_ns = prepared - start};
    run_plan(self->state, self->rows, query->count, result);
    result->run_ns = evaluator_clock() - prepared;
    return true;
}

Evaluator evaluator_vectorised(const char *name, const Rows *rows) {
    return (Evaluator){name, rows, evaluate, g_free, g_new0(Plan, 1), NULL};
}
