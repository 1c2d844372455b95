#include "runner/breakeven/curves.h"

#include "runner/fields.h"
#include "runner/statistics/statistics.h"
#include "support/error.h"

#include <math.h>

enum {
    MOST_REPEATS = 15,
    REPEAT_FOR_NS = 40000000,
    BISECTIONS = 3,
    COUNTED_ROWS = 4096, // to count steps on
};

static double total_ns(const Point *point) {
    return (double)(point->best.prepare_ns + point->best.run_ns);
}

static bool measure(const Evaluator *evaluator, const Formula *formula, Point *point,
                    GError **error) {
    Query query = {evaluator, formula, .count = point->rows};
    Repetitions repetitions = {.most = MOST_REPEATS, .budget_ns = REPEAT_FOR_NS};
    bool is_done = timing_repeat(evaluator->evaluate, &query, &repetitions, error);
    *point = (Point){point->rows, query.answer, repetitions.shortest};
    return is_done;
}

static bool takes_part(const Curve *curves, EvaluatorKind kind, uint32_t rows, double limit_ns) {
    const Curve *curve = &curves[kind];
    if (!curve->evaluator)
        return false;
    if (curve->point_count == 0 || kind == EVALUATOR_JIT || kind == EVALUATOR_AUTO)
        return true;
    const Point *last = &curve->points[curve->point_count - 1];
    const Curve *jit = &curves[EVALUATOR_JIT];
    bool awaits_crossing = kind == EVALUATOR_REGISTER && jit->point_count == curve->point_count &&
                           total_ns(last) < total_ns(&jit->points[jit->point_count - 1]);
    return awaits_crossing || (double)last->best.run_ns / last->rows * rows <= limit_ns;
}

static bool add_points(Curve *curves, const Formula *formula, uint32_t rows, double limit_ns,
                       GError **error) {
    const Curve *first = NULL; // that takes part
    for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT; kind++) {
        if (!takes_part(curves, kind, rows, limit_ns))
            continue;
        Curve *curve = &curves[kind];
        Point *point = &curve->points[curve->point_count++];
        point->rows = rows;
        if (!measure(curve->evaluator, formula, point, error))
            return false;
        first = first ? first : curve;
        uint32_t expected = first->points[first->point_count - 1].answer;
        if (point->answer != expected)
            return FAIL(error, "the sums up to row %u differ: %s gives %u but %s gives %u", rows,
                        curve->evaluator->name, point->answer, first->evaluator->name, expected);
    }
    return true;
}

static bool count_steps(Curve *curve, const Formula *formula, GError **error) {
    const Evaluator *evaluator = curve->evaluator;
    Query none = {evaluator, formula, 0, .counts_steps = true};
    Query some = {evaluator, formula, MIN(COUNTED_ROWS, evaluator->rows->count),
                  .counts_steps = true};
    Timing unused;
    if (!evaluator->evaluate(&none, &unused, error) || !evaluator->evaluate(&some, &unused, error))
        return false;
    if (some.steps > none.steps)
        curve->steps_per_row = (double)(some.steps - none.steps) / some.count;
    return true;
}

// How `auto` prepares depends on the rows, so only its last point counts.
static void summarise(Curve *curve, EvaluatorKind kind) {
    double times[CURVE_MOST_POINTS];
    unsigned count = 0;
    curve->row_ns = INFINITY;
    if (kind == EVALUATOR_AUTO)
        curve->steps_per_row = NAN;
    for (unsigned i = kind == EVALUATOR_AUTO ? curve->point_count - 1 : 0; i < curve->point_count;
         i++) {
        const Point *point = &curve->points[i];
        times[count++] = (double)point->best.prepare_ns;
        curve->row_ns = fmin(curve->row_ns, fmax((double)point->best.run_ns, 1) / point->rows);
    }
    curve->prepare_ns = statistics_median(times, count);
}

// By how much a curve is behind its rival at some number of rows.
typedef struct {
    double rows, behind_ns;
} Lag;

static bool measure_lag(const Curve *curve, const Curve *rival, const Formula *formula, Lag *lag,
                        GError **error) {
    Point ours = {.rows = (uint32_t)lag->rows};
    Point theirs = ours;
    if (!measure(curve->evaluator, formula, &ours, error) ||
        !measure(rival->evaluator, formula, &theirs, error))
        return false;
    lag->behind_ns = total_ns(&ours) - total_ns(&theirs);
    return true;
}

// Narrows down, by further measurements, the rows from which the curve stays below its rival.
static bool observe_crossing(Curve *curve, const Curve *rival, const Formula *formula,
                             GError **error) {
    Lag behind = {0};
    Lag ahead = {0};
    for (unsigned i = 0; i < MIN(curve->point_count, rival->point_count); i++) {
        Lag lag = {curve->points[i].rows,
                   total_ns(&curve->points[i]) - total_ns(&rival->points[i])};
        if (lag.behind_ns > 0)
            behind = lag;
        if (lag.behind_ns > 0 || ahead.behind_ns > 0 || i == 0)
            ahead = lag;
    }
    if (ahead.behind_ns > 0)
        return true;
    for (int i = 0; i < BISECTIONS && behind.rows > 0 && ahead.rows - behind.rows > 1; i++) {
        Lag middle = {.rows = ceil(sqrt(behind.rows * ahead.rows))};
        if (!measure_lag(curve, rival, formula, &middle, error))
            return false;
        *(middle.behind_ns > 0 ? &behind : &ahead) = middle;
    }
    double fraction = behind.rows > 0 ? behind.behind_ns / (behind.behind_ns - ahead.behind_ns) : 1;
    curve->observed_rows = ceil(behind.rows + fraction * (ahead.rows - behind.rows));
    return true;
}

static bool find_breakeven(Curve *curve, const Curve *rival, const Formula *formula,
                           GError **error) {
    if (!curve->evaluator || !rival->evaluator)
        return true;
    curve->against = rival->evaluator;
    if (curve->row_ns < rival->row_ns)
        curve->predicted_rows = fmax(
            ceil((curve->prepare_ns - rival->prepare_ns) / (rival->row_ns - curve->row_ns)), 1);
    return observe_crossing(curve, rival, formula, error);
}

bool curves_measure(Curve curves[EVALUATOR_COUNT], const Formula *formula, double limit_ns,
                    GError **error) {
    for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT; kind++)
        curves[kind] = (Curve){.evaluator = curves[kind].evaluator,
                               .steps_per_row = NAN,
                               .predicted_rows = NAN,
                               .observed_rows = NAN};
    for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT;
         kind++) // first, since it also loads each VM
        if (curves[kind].evaluator && !count_steps(&curves[kind], formula, error))
            return false;
    uint32_t all = curves[EVALUATOR_TREE].evaluator->rows->count;
    for (uint32_t rows = 1;; rows *= 10) {
        if (!add_points(curves, formula, MIN(rows, all), limit_ns, error))
            return false;
        if (rows >= all)
            break;
    }
    for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT; kind++)
        if (curves[kind].evaluator)
            summarise(&curves[kind], kind);
    return find_breakeven(&curves[EVALUATOR_STACK], &curves[EVALUATOR_TREE], formula, error) &&
           find_breakeven(&curves[EVALUATOR_REGISTER], &curves[EVALUATOR_TREE], formula, error) &&
           find_breakeven(&curves[EVALUATOR_JIT], &curves[EVALUATOR_REGISTER], formula, error);
}

double curves_auto_regret(const Curve curves[EVALUATOR_COUNT], uint32_t *rows) {
    double worst = NAN;
    for (unsigned i = 0; i < curves[EVALUATOR_AUTO].point_count; i++) {
        double best = total_ns(&curves[EVALUATOR_JIT].points[i]);
        if (i < curves[EVALUATOR_REGISTER].point_count)
            best = fmin(best, total_ns(&curves[EVALUATOR_REGISTER].points[i]));
        double regret = total_ns(&curves[EVALUATOR_AUTO].points[i]) / best;
        if (isnan(worst) || regret > worst) {
            worst = regret;
            *rows = curves[EVALUATOR_AUTO].points[i].rows;
        }
    }
    return worst;
}

json_t *curve_json(const Curve *curve, const Formula *formula) {
    json_t *points = json_array();
    for (const Point *point = curve->points; point < curve->points + curve->point_count; point++)
        json_array_append_new(points, json_pack("{s:I, s:f}", "rows", (json_int_t)point->rows,
                                                "total_ns", total_ns(point)));
    g_autofree char *text = g_utf8_make_valid(formula->text, -1);
    // clang-format off
    return json_pack("{s:i, s:s, s:s, s:o, s:f, s:f, s:f, s:o, s:s?, s:o, s:o, s:o}",
                     "nodes", (int)formula->nodes,
                     "expression", text,
                     "evaluator", curve->evaluator->name,
                     "engine", value_text(curve->evaluator->engine),
                     "prepare_ns", curve->prepare_ns,
                     "row_ns", curve->row_ns,
                     "rows_per_second", 1e9 / curve->row_ns,
                     "steps_per_row", value_number(curve->steps_per_row),
                     "against", curve->against ? curve->against->name : NULL,
                     "predicted_rows", value_number(curve->predicted_rows),
                     "observed_rows", value_number(curve->observed_rows),
                     "points", points);
    // clang-format on
}
