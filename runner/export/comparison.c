// A comparison of two runs as the JSON of docs/compare.md.
#include "runner/export/parts.h"

json_t *export_setup(const GPtrArray *changes) {
    json_t *list = json_array();
    EACH (SetupChange, change, changes)
        APPEND(list, json_pack("{ss ss? ss?}", "what", change->what, "before", change->side[BEFORE],
                               "after", change->side[AFTER]));
    return list;
}

static json_t *export_edit(const IsaEdit *edit) {
    json_t *lines = json_array();
    EACH (IsaLine, line, edit->diff->lines)
        APPEND(lines,
               json_pack("{ss ss ss ss? ss?}", "change", line->change, "sort", line->sort, "name",
                         line->name, "before", line->side[BEFORE], "after", line->side[AFTER]));
    return json_pack("{so ss so}", "engines", export_texts(edit->engines), "summary",
                     edit->diff->summary, "lines", lines);
}

// An exact figure's ratio has no bounds.
static json_t *export_change(Metric metric, Ratio ratio) {
    if (ratio.gap || metric_table[metric].is_timed)
        return export_ratio(ratio);
    return json_pack("{sf ss}", "value", ratio.interval.value, "verdict",
                     verdict_name(ratio.verdict));
}

json_t *export_cell_key(const CellChange *cell) {
    return json_pack("{ss ss ss}", "workload", cell->cases->workload, "case", cell->cases->name,
                     "engine", cell->name.engine);
}

static json_t *export_cell(const CellChange *cell, MetricSet metrics) {
    json_t *object = export_cell_key(cell);
    SET(object, "status",
        json_pack("{ss? ss?}", "before",
                  cell->side[BEFORE] ? cell->side[BEFORE]->record->status : NULL, "after",
                  cell->side[AFTER] ? cell->side[AFTER]->record->status : NULL));
    SET(object, "edited", json_boolean(match_is_edited(cell->cases)));
    EACH_METRIC (metric, metrics)
        SET(object, metric_table[metric].key,
            json_pack(
                "{so so so ss?}", "before", value_rounded(cell_change_figure(cell, BEFORE, metric)),
                "after", value_rounded(cell_change_figure(cell, AFTER, metric)), "ratio",
                export_change(metric, cell->ratios[metric]), "gap", cell->ratios[metric].gap));
    return object;
}

static json_t *export_means(const EngineChange *change, MetricSet metrics) {
    json_t *object = json_pack("{ss}", "engine", change->engine);
    EACH_METRIC (metric, metrics) {
        Ratio mean = change->means[metric];
        json_t *entry = export_change(metric, mean);
        if (!mean.gap)
            json_object_update_new(entry,
                                   json_pack("{sb si ss?}", "partial", mean.is_partial, "cases",
                                             (int)mean.cases, "coverage", mean.coverage));
        SET(object, metric_table[metric].key, entry);
    }
    return object;
}

json_t *export_comparison(const Comparison *comparison) {
    json_t *metrics = json_array();
    json_t *isas = json_array();
    json_t *cells = json_array();
    json_t *means = json_array();
    EACH_METRIC (metric, comparison->metrics)
        APPEND(metrics, json_string(metric_table[metric].key));
    EACH (IsaEdit, edit, comparison->isas)
        APPEND(isas, export_edit(edit));
    EACH (CellChange, cell, comparison->cells)
        APPEND(cells, export_cell(cell, comparison->metrics));
    EACH (EngineChange, change, comparison->engines)
        APPEND(means, export_means(change, comparison->metrics));
    return json_pack(
        "{so so so so so so so so so}", "findings", export_list(summary_findings(comparison)),
        "gaps", export_list(summary_gaps(comparison)), "before",
        json_integer(comparison->runs.side[BEFORE]->record->id), "after",
        json_integer(comparison->runs.side[AFTER]->record->id), "metrics", metrics, "setup",
        export_setup(comparison->setup), "isas", isas, "cells", cells, "means", means);
}
