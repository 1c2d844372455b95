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
#define SAFE(traps, operand) (TRAPS_##traps == TRAPS_ON_ZERO_DIVISOR ? MAX(operand, 1) : (operand))
#define ARITHMETIC(NAME, name, result, first, second, text, traps, ...)                            \
    KERNEL(NAME##_vector, NAME(a[i], SAFE(traps, b[i])))                                           \
    KERNEL(NAME##_constant, NAME(a[i], SAFE(traps, constant)))
#include "compiler/ops/table.h"

KERNEL(broadcast, constant)
KERNEL(both, (a[i] != 0) & (b[i] != 0))
KERNEL(either, (a[i] | b[i]) != 0)
KERNEL(choose, c[i] ^ ((b[i] ^ c[i]) & -(uint32_t)(a[i] != 0)))

static Kernel *const arithmetic_kernels[OP_COUNT][2] = {
#define ARITHMETIC(NAME, ...) [OP_##NAME] = {NAME##_vector, NAME##_constant},
#include "compiler/ops/table.h"
};

typedef struct {
    Step steps[2 * FORMULA_MOST_NODES];
    unsigned step_count, vector_count;
    unsigned stack[2 * FORMULA_MOST_NODES], depth;
    unsigned spare[2 * FORMULA_MOST_NODES], spare_count;
} Pipeline;

// The result gets its vector before the operands give theirs up, as `restrict` requires.
static void add_step(Pipeline *pipeline, Kernel *kernel, unsigned arity, uint32_t constant) {
    Step *step = &pipeline->steps[pipeline->step_count++];
    *step = (Step){.kernel = kernel, .constant = constant};
    step->out = pipeline->spare_count > 0 ? pipeline->spare[--pipeline->spare_count]
                                          : pipeline->vector_count++;
    pipeline->depth -= arity;
    for (unsigned i = 0; i < arity; i++) {
        step->operands[i] = pipeline->stack[pipeline->depth + i];
        if (step->operands[i] >= FORMULA_COLUMNS)
            pipeline->spare[pipeline->spare_count++] = step->operands[i];
    }
    pipeline->stack[pipeline->depth++] = step->out;
}

static void compile_formula(Pipeline *pipeline, const Formula *formula) {
    pipeline->step_count = pipeline->depth = pipeline->spare_count = 0;
    pipeline->vector_count = FORMULA_COLUMNS;
    const Term *term = (const Term *)formula->terms->data;
    for (const Term *end = term + formula->terms->len; term < end; term++) {
        switch (term->kind) {
        case TERM_COLUMN: pipeline->stack[pipeline->depth++] = term->number; break;
        case TERM_ARITHMETIC: add_step(pipeline, arithmetic_kernels[term->op][0], 2, 0); break;
        case TERM_AND: add_step(pipeline, both, 2, 0); break;
        case TERM_OR: add_step(pipeline, either, 2, 0); break;
        case TERM_CHOICE: add_step(pipeline, choose, 3, 0); break;
        case TERM_CONSTANT:
            if (term + 1 < end && term[1].kind == TERM_ARITHMETIC) {
                add_step(pipeline, arithmetic_kernels[term[1].op][1], 1, term->number);
                term++;
            } else {
                add_step(pipeline, broadcast, 0, term->number);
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

static void run_pipeline(const Pipeline *pipeline, const Rows *rows, Query *query) {
    uint32_t count = query->count;
    query->answer = query->steps = 0;
    g_autofree uint32_t *room = g_new(uint32_t, (pipeline->vector_count - FORMULA_COLUMNS) * BATCH);
    g_autofree uint32_t **vectors = g_new(uint32_t *, pipeline->vector_count);
    for (unsigned i = FORMULA_COLUMNS; i < pipeline->vector_count; i++)
        vectors[i] = room + (i - FORMULA_COLUMNS) * BATCH;
    for (uint32_t first = 0; first < count; first += BATCH) {
        size_t size = MIN(count - first, BATCH);
        for (unsigned i = 0; i < FORMULA_COLUMNS; i++)
            vectors[i] = (uint32_t *)rows->columns[i] + first;
        for (const Step *step = pipeline->steps; step < pipeline->steps + pipeline->step_count;
             step++)
            step->kernel(vectors[step->out], vectors[step->operands[0]], vectors[step->operands[1]],
                         vectors[step->operands[2]], step->constant,
                         (size + ROWS_PADDING - 1) / ROWS_PADDING);
        query->answer += sum_vector(vectors[pipeline->stack[0]], size);
        query->steps += pipeline->step_count + 1;
    }
}

static bool evaluate(void *context, Timing *timing, GError **error) {
    Query *query = context;
    const Evaluator *self = query->evaluator;
    uint64_t start = clock_thread_nanoseconds();
    g_autoptr(Formula) formula = formula_parse(query->formula->text, error);
    if (!formula)
        return false;
    compile_formula(self->state, formula);
    uint64_t prepared = clock_thread_nanoseconds();
    run_pipeline(self->state, self->rows, query);
    *timing =
        (Timing){.prepare_ns = prepared - start, .run_ns = clock_thread_nanoseconds() - prepared};
    return true;
}

Evaluator evaluator_vectorised(const char *name, const Rows *rows) {
    return (Evaluator){name, rows, evaluate, g_new0(Pipeline, 1), NULL};
}
