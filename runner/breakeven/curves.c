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
    return point->prepare_ns + point->run_ns;
}

// The best of a few repeats: interference only ever adds time.
static bool measure(Evaluator *evaluator, const Formula *formula, Point *point, uint32_t *answer,
                    GError **error) {
    Query query = {formula, point->rows, false};
    point->prepare_ns = point->run_ns = INFINITY;
    uint64_t spent = 0;
    for (unsigned i = 0; i < MOST_REPEATS && spent < REPEAT_FOR_NS; i++) {
        Evaluation result;
        if (!evaluator->evaluate(evaluator, &query, &result, error))
            return false;
        point->prepare_ns = fmin(point->prepare_ns, (double)result.prepare_ns);
        point->run_ns = fmin(point->run_ns, (double)result.run_ns);
        spent += result.prepare_ns + result.run_ns;
        *answer = result.answer;
    }
    return true;
}

static bool takes_part(const Curve *curves, Way way, uint32_t rows, double limit_ns) {
    const Curve *curve = &curves[way];
    if (!curve->evaluator)
        return false;
    if (curve->point_count == 0 || way == WAY_JIT || way == WAY_AUTO)
        return true;
    const Point *last = &curve->points[curve->point_count - 1];
    const Curve *jit = &curves[WAY_JIT];
    bool awaits_crossing = way == WAY_REGISTER && jit->point_count == curve->point_count &&
                           total_ns(last) < total_ns(&jit->points[jit->point_count - 1]);
    return awaits_crossing || last->run_ns / last->rows * rows <= limit_ns;
}

static bool add_points(Curve *curves, const Formula *formula, uint32_t rows, double limit_ns,
                       GError **error) {
    const Evaluator *first = NULL;
    uint32_t expected = 0;
    for (Way way = 0; way < WAY_COUNT; way++) {
        if (!takes_part(curves, way, rows, limit_ns))
            continue;
        Curve *curve = &curves[way];
        Point *point = &curve->points[curve->point_count++];
        point->rows = rows;
        uint32_t answer = 0;
        if (!measure(curve->evaluator, formula, point, &answer, error))
            return false;
        if (!first) {
            first = curve->evaluator;
            expected = answer;
        }
        if (answer != expected)
            return FAIL(error, "the sums up to row %u differ: %s gives %u but %s gives %u", rows,
                        curve->evaluator->name, answer, first->name, expected);
    }
    return true;
}

static bool count_steps(Curve *curve, const Formula *formula, GError **error) {
    Evaluator *evaluator = curve->evaluator;
    uint32_t rows = MIN(COUNTED_ROWS, evaluator->rows->count);
    Evaluation none;
    Evaluation some;
    if (!evaluator->evaluate(evaluator, &(Query){formula, 0, true}, &none, error) ||
        !evaluator->evaluate(evaluator, &(Query){formula, rows, true}, &some, error))
        return false;
    if (some.steps > none.steps)
        curve->steps_per_row = (double)(some.steps - none.steps) / rows;
    return true;
}

// How `auto` prepares depends on the rows, so only its last point counts.
static void summarise(Curve *curve, Way way) {
    double times[CURVE_MOST_POINTS];
    unsigned count = 0;
    curve->row_ns = INFINITY;
    if (way == WAY_AUTO)
        curve->steps_per_row = NAN;
    for (unsigned i = way == WAY_AUTO ? curve->point_count - 1 : 0; i < curve->point_count; i++) {
        const Point *point = &curve->points[i];
        times[count++] = point->prepare_ns;
        curve->row_ns = fmin(curve->row_ns, fmax(point->run_ns, 1) / point->rows);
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
    uint32_t answer;
    if (!measure(curve->evaluator, formula, &ours, &answer, error) ||
        !measure(rival->evaluator, formula, &theirs, &answer, error))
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

bool curves_measure(Curve curves[WAY_COUNT], const Formula *formula, double limit_ns,
                    GError **error) {
    for (Way way = 0; way < WAY_COUNT; way++)
        curves[way] = (Curve){.evaluator = curves[way].evaluator,
                              .steps_per_row = NAN,
                              .predicted_rows = NAN,
                              .observed_rows = NAN};
    for (Way way = 0; way < WAY_COUNT; way++) // first, since it also loads each VM
        if (curves[way].evaluator && !count_steps(&curves[way], formula, error))
            return false;
    uint32_t all = curves[WAY_TREE].evaluator->rows->count;
    for (uint32_t rows = 1;; rows *= 10) {
        if (!add_points(curves, formula, MIN(rows, all), limit_ns, error))
            return false;
        if (rows >= all)
            break;
    }
    for (Way way = 0; way < WAY_COUNT; way++) {
        if (curves[way].evaluator)
            summarise(&curves[way], way);
    }
    return find_breakeven(&curves[WAY_STACK], &curves[WAY_TREE], formula, error) &&
           find_breakeven(&curves[WAY_REGISTER], &curves[WAY_TREE], formula, error) &&
           find_breakeven(&curves[WAY_JIT], &curves[WAY_REGISTER], formula, error);
}

double curves_auto_regret(const Curve curves[WAY_COUNT], uint32_t *rows) {
    double worst = NAN;
    for (unsigned i = 0; i < curves[WAY_AUTO].point_count; i++) {
        double best = total_ns(&curves[WAY_JIT].points[i]);
        if (i < curves[WAY_REGISTER].point_count)
            best = fmin(best, total_ns(&curves[WAY_REGISTER].points[i]));
        double regret = total_ns(&curves[WAY_AUTO].points[i]) / best;
        if (isnan(worst) || regret > worst) {
            worst = regret;
            *rows = curves[WAY_AUTO].points[i].rows;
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
