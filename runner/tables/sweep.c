#include "runner/tables/sweep.h"

#include "runner/results/analysis.h"
#include "runner/tables/figures.h"

#include <inttypes.h>
#include <math.h>

enum { BAR_WIDTH = 16 };

// A partial mean cannot be set against the others, so it is not on the curve.
static double height_of(Ratio mean) {
    return mean.gap || mean.is_partial ? 0 : mean.interval.value;
}

static double greatest_mean(const StoredRun *run, Metric metric) {
    double most = 0;
    EACH (StoredEngine, engine, run->engines)
        most = fmax(most, height_of(mean_of((Pairing){run, metric, engine, run->baseline})));
    return most;
}

// The bars start from 0, and their ends draw the curve, to an eighth of a character.
static void add_bar(Table *table, double share) {
    enum { FULL_BLOCK = 0x2588 }; // the seven characters after it are each an eighth narrower
    GString *bar = g_string_new(NULL);
    for (long eighths = share > 0 ? lround(share * BAR_WIDTH * 8) : 0; eighths > 0; eighths -= 8)
        g_string_append_unichar(bar, FULL_BLOCK + 8 - MIN(eighths, 8));
    table_take(table, STYLE_DIM, g_string_free(bar, false));
}

Table *table_of_sweep(const StoredRun *run, SweepForm form) {
    MetricSet metrics = 1U << METRIC_CODE_BYTES | 1U << METRIC_STEPS | 1U << metric_of_run(run);
    Table *table = table_captioned("Geometric means%s as %s varies, %s = 1", describe_groups(run),
                                   run->swept, run->baseline->record.name);
    table_column(table, ALIGN_LEFT, "engine");
    table_column(table, ALIGN_RIGHT, run->swept);
    double most[METRIC_COUNT] = {0};
    EACH_METRIC (metric, metrics) {
        most[metric] = greatest_mean(run, metric);
        table_column(
            table, ALIGN_LEFT,
            record_format("%s%s", metric_table[metric].noun,
                          metric_table[metric].is_timed && run->rounds > 1 ? " [95%]" : ""));
        if (form == SWEEP_FIGURES_AND_BARS)
            table_column(table, ALIGN_LEFT, "");
    }
    EACH (SweptCurve, curve, run->swept_curves)
        EACH (StoredEngine, point, curve->points) {
            table_text(table, curve->label);
            table_cell(table, STYLE_PLAIN, "%" PRId64, point->swept_value);
            EACH_METRIC (metric, metrics) {
                Ratio mean = mean_of((Pairing){run, metric, point, run->baseline});
                add_mean(table, mean);
                if (form == SWEEP_FIGURES_AND_BARS)
                    add_bar(table, height_of(mean) / most[metric]);
            }
        }
    return table;
}
