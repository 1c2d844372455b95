#include "vms/direct/shapes.h"

#include "compiler/back/backend.h"
#include "vms/interpreter.h"
#include "vms/mine/cover.h"
#include "vms/mine/training.h"

#include <string.h>

// As a share of a program's instructions.
static const double COLDEST = 1e-4;

typedef struct {
    const Engine *engine;
    Handlers *usual;
    Cover *cover;
    GArray *candidates; // each one's owner is its shape
    GHashTable *by_shape;
} Survey;

// A shape under construction, and the slot that each of its variables stands for here.
typedef struct {
    Pattern shape;
    uint32_t slots[SHAPE_VARIABLES];
    unsigned variables;
    unsigned symmetries; // commutative operations on two variables, which halve its handlers
} Sketch;

static guint hash_shape(const void *key) {
    const Pattern *shape = key;
    guint hash = 0;
    for (uint32_t i = 0; i < shape->length; i++)
        hash = hash * 0x9e3779b1U + shape->tokens[i].bits;
    return hash;
}

static gboolean same_shape(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Pattern)) == 0;
}

static unsigned variable_for(const Sketch *sketch, uint32_t slot) {
    unsigned variable = 0;
    while (variable < sketch->variables && sketch->slots[variable] != slot)
        variable++;
    return variable;
}

static bool extend(Sketch *sketch, const Micro *micro) {
    Token token = micro->token;
    unsigned fresh = 0;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++) {
        if (!where_is_slot(token.where[k]))
            continue;
        unsigned variable = variable_for(sketch, micro->values[k]);
        if (variable == SHAPE_VARIABLES)
            return false;
        fresh += variable == sketch->variables && k != MICRO_RESULT;
        sketch->slots[variable] = micro->values[k];
        sketch->variables = MAX(sketch->variables, variable + 1);
        token.where[k] = WHERE_VARIABLE + variable;
    }
    if (token_commutes(token) && token.where[MICRO_FIRST] > token.where[MICRO_SECOND]) {
        uint8_t first = token.where[MICRO_FIRST];
        token.where[MICRO_FIRST] = token.where[MICRO_SECOND];
        token.where[MICRO_SECOND] = first;
    }
    sketch->symmetries += token_commutes(token) && fresh == 2;
    sketch->shape.tokens[sketch->shape.length++] = token;
    return true;
}

// The ways to put variables in memory or each in a register of its own.
static uint32_t count_assignments(unsigned variables, unsigned registers) {
    if (variables == 0)
        return 1;
    return count_assignments(variables - 1, registers) +
           (registers ? registers * count_assignments(variables - 1, registers - 1) : 0);
}

static void propose(Survey *survey, const Sketch *sketch, Occurrence occurrence) {
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(survey->by_shape, &sketch->shape));
    if (index == 0) {
        uint32_t cost =
            (count_assignments(sketch->variables, CELL_REGISTERS) >> sketch->symmetries) + 1;
        Candidate candidate = {g_array_new(false, false, sizeof(Occurrence)), cost,
                               g_memdup2(&sketch->shape, sizeof(Pattern)), 0};
        g_array_append_val(survey->candidates, candidate);
        g_hash_table_insert(survey->by_shape, candidate.owner,
                            GUINT_TO_POINTER(index = survey->candidates->len));
    }
    g_array_append_val(g_array_index(survey->candidates, Candidate, index - 1).occurrences,
                       occurrence);
}

// A generic handler is slow enough to count as a dispatch more.
static void survey_run(Survey *survey, const Micro *micros, uint32_t count, const double *shares,
                       unsigned program) {
    uint32_t first = cover_add_run(survey->cover, program, count);
    for (uint32_t start = 0; start < count; start++) {
        Sketch sketch = {0};
        double saving = 0;
        for (uint32_t i = start;
             i < MIN(count, start + PATTERN_LENGTH) && extend(&sketch, &micros[i]); i++) {
            double share = shares[micros[i].instruction];
            saving += share * ((i > start) + !handlers_step(survey->usual, 0, micros[i].token));
            if (share < COLDEST)
                break;
            if (saving > 0)
                propose(survey, &sketch, (Occurrence){first + start, i + 1 - start, (float)saving});
        }
    }
}

static bool survey_lesson(const Lesson *lesson, void *context, GError **error) {
    Survey *survey = context;
    VmEntry *probe = interpreter_probe(survey->engine, error);
    g_autoptr(Bytecode) bytecode =
        probe ? bytecode_compile(lesson->ir, survey->engine->interpreter->target, NULL, error)
              : NULL;
    g_autofree double *shares = bytecode ? lesson_profile(lesson, bytecode, probe, error) : NULL;
    if (!shares)
        return false;
    g_autoptr(MicroCode) code = micro_code_new(bytecode, survey->engine->fuse);
    const Micro *micros = (const Micro *)code->micros->data;
    for (uint32_t start = 0, end = 1; start < code->micros->len; start = end++) {
        while (end < code->micros->len && !micros[end].starts_cell &&
               micros[end - 1].token.action < ACTION_JUMP)
            end++;
        if (shares[micros[start].instruction] >= COLDEST)
            survey_run(survey, micros + start, end - start, shares, lesson->index);
    }
    return true;
}

static void clear_candidate(void *item) {
    g_free(((Candidate *)item)->owner);
    g_array_unref(((Candidate *)item)->occurrences);
}

// Shapes share handlers, so the costs are too high, and more are chosen than the budget seems to
// allow.
static GBytes *choose_shapes(const void *context, GError **error) {
    const Engine *engine = context;
    g_autoptr(Handlers) usual = handlers_new();
    g_autoptr(Cover) cover = cover_new();
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    g_autoptr(GHashTable) by_shape = g_hash_table_new(hash_shape, same_shape);
    Survey survey = {engine, usual, cover, candidates, by_shape};
    if (!training_visit(engine->settings.training, survey_lesson, &survey, error))
        return NULL;
    g_autoptr(GPtrArray) chosen =
        cover_choose(cover, (Candidate *)candidates->data, candidates->len, HANDLER_BUDGET);
    Pattern *shapes = g_new(Pattern, chosen->len);
    for (guint i = 0; i < chosen->len; i++)
        shapes[i] = *(const Pattern *)((const Candidate *)chosen->pdata[i])->owner;
    return g_bytes_new_take(shapes, chosen->len * sizeof(Pattern));
}

GBytes *shapes_mine(const Engine *engine, GError **error) {
    return training_derive(engine->fuse ? "shapes" : "unfused-shapes", engine->isa->text,
                           engine->settings.training, choose_shapes, engine, error);
}

void shapes_add(GBytes *shapes, Handlers *handlers) {
    gsize size;
    const Pattern *shape = g_bytes_get_data(shapes, &size);
    for (gsize i = 0; i < size / sizeof(Pattern) && handlers_count(handlers) < HANDLER_BUDGET; i++)
        handlers_add_shape(handlers, &shape[i]);
}
