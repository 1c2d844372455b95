// A comparison of two runs as the JSON of docs/compare.md.
#include "runner/export/parts.h"

#define BOTH_SIDES(thing) KEY("before", (thing)->side[BEFORE]), KEY("after", (thing)->side[AFTER])

json_t *export_setup(const Comparison *comparison) {
    return ARRAY(SetupChange, change, comparison->setup,
                 OBJECT(KEY("what", change->what), BOTH_SIDES(change)));
}

static json_t *export_edit(const IsaEdit *edit) {
    json_t *lines = ARRAY(IsaLine, line, edit->lines,
                          OBJECT(KEY("change", line->change), KEY("sort", line->sort),
                                 KEY("name", line->name), BOTH_SIDES(line)));
    return OBJECT(KEY("engines", edit->engines), KEY("summary", isa_diff_summary(edit->lines)),
                  KEY("lines", lines));
}

// An exact figure's ratio has no bounds.
static json_t *export_change(Metric metric, Ratio ratio) {
    if (ratio.gap || metric_table[metric].is_timed)
        return export_ratio(ratio);
    return OBJECT(KEY("value", ratio.interval.value), KEY("verdict", verdict_name(ratio.verdict)));
}

json_t *export_change_name(const CellChange *cell) {
    return OBJECT(KEY("workload", cell->cases->workload), KEY("case", cell->cases->name),
                  KEY("engine", cell->name.engine));
}

static json_t *export_cell(const CellChange *cell, MetricSet metrics) {
    const StoredCell *before = cell->side[BEFORE];
    const StoredCell *after = cell->side[AFTER];
    json_t *status = OBJECT(KEY("before", before ? before->record->status : NULL),
                            KEY("after", after ? after->record->status : NULL));
    json_t *object = PUT(export_change_name(cell), KEY("status", status),
                         KEY("edited", match_is_edited(cell->cases)));
    EACH_METRIC (metric, metrics) {
        Ratio ratio = cell->ratios[metric];
        json_t *figures = OBJECT(KEY("before", value_rounded(metric_figure(metric, before))),
                                 KEY("after", value_rounded(metric_figure(metric, after))),
                                 KEY("ratio", export_change(metric, ratio)), KEY("gap", ratio.gap));
        PUT(object, KEY(metric_table[metric].key, figures));
    }
    return object;
}

static json_t *export_means(const EngineChange *change, MetricSet metrics) {
    json_t *object = OBJECT(KEY("engine", change->engine));
    EACH_METRIC (metric, metrics) {
        Ratio mean = change->means[metric];
        json_t *entry = export_change(metric, mean);
        if (!mean.gap)
            PUT(entry, KEY("partial", mean.is_partial), KEY("cases", mean.cases),
                KEY("coverage", mean.coverage));
        PUT(object, KEY(metric_table[metric].key, entry));
    }
    return object;
}

json_t *export_comparison(const Comparison *comparison) {
    MetricSet metrics = comparison->metrics;
    json_t *keys = json_array();
    EACH_METRIC (metric, metrics)
        json_array_append_new(keys, json_string(metric_table[metric].key));
    return OBJECT(
        KEY("findings", summary_findings(comparison)), KEY("gaps", summary_gaps(comparison)),
        KEY("before", comparison->side[BEFORE]->record->id),
        KEY("after", comparison->side[AFTER]->record->id), KEY("metrics", keys),
        KEY("setup", export_setup(comparison)),
        KEY("isas", ARRAY(IsaEdit, edit, comparison->isas, export_edit(edit))),
        KEY("cells", ARRAY(CellChange, cell, comparison->cells, export_cell(cell, metrics))),
        KEY("means",
            ARRAY(EngineChange, change, comparison->engines, export_means(change, metrics))));
}
