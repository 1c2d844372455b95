// A run as tables for a paper.
#include "runner/cli/format.h"
#include "runner/results/analysis.h"
#include "runner/tables/figures.h"
#include "runner/tables/sweep.h"

#include <inttypes.h>
#include <math.h>

// As many columns as fit across a page.
enum { TIMED_ENGINES = 3, COUNTED_ENGINES = 6, MOST_LISTED = 8 };

typedef struct {
    Metric metric;
    const char *title, *unit;
} Section;

// The time of a timed run comes before these. Each is shown if some cell has a figure for it.
static const Section time_section = {METRIC_TIME, "Time, with 95% intervals", NULL};
static const Section counted_sections[] = {
    {METRIC_STEPS, "Steps", ""},
    {METRIC_CODE_BYTES, "Code size", " B"},
    {METRIC_BRANCH_MISSES, "Measured branch mispredictions", ""},
    {METRIC_ITTAGE, "Modelled mispredictions of dispatches (ittage)", ""},
    {METRIC_BTB, "Modelled mispredictions of dispatches (btb)", ""},
};

static GPtrArray *list_counted_sections(const StoredRun *run) {
    GPtrArray *sections = KEPT_LIST(run, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(counted_sections); i++) {
        bool has_figure = false;
        EACH (StoredCell, cell, run->cells)
            has_figure |= !isnan(metric_figure(counted_sections[i].metric, cell));
        if (has_figure)
            g_ptr_array_add(sections, (void *)&counted_sections[i]);
    }
    return sections;
}

// Cells that failed in the same way share a sentence.
static void note_failures(Table *table, const StoredRun *run) {
    g_autoptr(GPtrArray) statuses = groups_new();
    EACH (StoredCell, cell, run->cells)
        if (cell->state != STATE_OK)
            groups_add(statuses, cell->record->status, cell);
    EACH (Group, status, statuses)
        table_note(table, "No figures for %s: %s.", prose_cells(run->cells, status->members),
                   status->name);
}

static void add_means(GPtrArray *tables, const StoredRun *run, const GPtrArray *sections) {
    Table *table =
        tables_add(tables, "Geometric means over %s, relative to %s",
                   run->covers ? run->covers : "the workloads", run->baseline->record.name);
    table_column(table, ALIGN_LEFT, "engine");
    if (run->rounds)
        table_columns(table, ALIGN_LEFT, "time [95%]", "verdict");
    EACH (Section, section, sections)
        table_column(table, ALIGN_RIGHT, metric_table[section->metric].noun);
    bool has_partial = false;
    EACH (StoredEngine, engine, run->engines) {
        Ratio mean = mean_of((Pairing){run, metric_of_run(run), engine, run->baseline});
        has_partial |= mean.is_partial;
        table_text(table, engine->record.name);
        if (run->rounds) {
            add_mean(table, mean);
            table_text(table, verdict_name(mean.verdict));
        }
        EACH (Section, section, sections)
            add_mean(table, mean_of((Pairing){run, section->metric, engine, run->baseline}));
    }
    const char *whole = run->group ? "group" : "run";
    table_note(table,
               "Lower is better. Each mean covers the %s's %u workload%s (%u "
               "case%s), unless parentheses say how much of the %s it covers.",
               whole, run->workloads->len, PLURAL(run->workloads->len), run->cases->len,
               PLURAL(run->cases->len), whole);
    const char *agreement = agreement_of(run).sentence;
    if (agreement)
        table_add_note(table, agreement);
    if (has_partial)
        table_note(table, "An incomplete mean lacks a case that another engine finished, and must "
                          "not be set against other means.");
    table_note(table,
               "%s Misses are branch mispredictions; modelled ones come from a simulated "
               "predictor, not from the processor.",
               run->rounds ? "The intervals of time speak only of these programs."
                           : "Nothing was timed.");
    note_failures(table, run);
}

// The baseline's own figure says more than its ratio of 1, and any figure more than none.
static void add_result(Table *table, const StoredRun *run, const StoredCell *cell,
                       const Section *section) {
    Ratio ratio = ratio_of_cell(run, section->metric, cell, run->baseline);
    double figure = metric_figure(section->metric, cell);
    if (!ratio.gap && cell->engine != run->baseline) {
        add_ratio(table, STYLE_PLAIN, ratio);
    } else if (isnan(figure)) {
        table_text(table, ratio.gap);
    } else if (section == &time_section) {
        add_duration(table, figure);
    } else {
        g_autofree char *count = format_count(llround(figure));
        table_cell(table, STYLE_PLAIN, "%s%s", count, section->unit);
    }
}

static void add_mean_row(Table *table, const StoredRun *run, const Section *section,
                         const GPtrArray *engines) {
    const char *which = run->groups->len ? "all groups" : run->group;
    table_text(table, which ? record_format("geometric mean, %s", which) : "geometric mean");
    EACH (StoredEngine, engine, engines)
        add_mean(table, mean_of((Pairing){run, section->metric, engine, run->baseline}));
}

static void add_workloads(GPtrArray *tables, const StoredRun *run, const Section *section,
                          const GPtrArray *engines) {
    const char *baseline = run->baseline->record.name;
    Table *table = tables_add(tables, "%s: %s's own figure, and the others relative to it",
                              section->title, baseline);
    table_column(table, ALIGN_LEFT, "workload");
    EACH (StoredEngine, engine, engines)
        table_column(table, ALIGN_RIGHT, engine->record.name);
    bool lacks_baseline = false;
    EACH (StoredCase, which, run->cases) {
        table_text(table, which->label);
        EACH (StoredEngine, engine, engines)
            add_result(table, run, cell_of(which, engine), section);
        lacks_baseline |= metric_gap(section->metric, cell_of(which, run->baseline)) != NULL;
    }
    table->total_row = table_row_count(table);
    EACH (StoredRun, group, run->groups)
        add_mean_row(table, group, section, engines);
    add_mean_row(table, run, section, engines);
    if (lacks_baseline && engines->len > 1)
        table_note(table, "Where %s gives nothing to divide by, each engine's own figure is shown.",
                   baseline);
}

// Each table has the baseline, and as many of the other engines as fit.
static void add_section(GPtrArray *tables, const StoredRun *run, const Section *section) {
    unsigned most = section == &time_section ? TIMED_ENGINES : COUNTED_ENGINES;
    g_autoptr(GPtrArray) engines = g_ptr_array_new();
    g_ptr_array_add(engines, (void *)run->baseline);
    EACH (StoredEngine, engine, run->engines) {
        if (engine == run->baseline)
            continue;
        if (engines->len > most) {
            add_workloads(tables, run, section, engines);
            g_ptr_array_set_size(engines, 1);
        }
        g_ptr_array_add(engines, engine);
    }
    add_workloads(tables, run, section, engines);
}

static void add_breakeven(Table *table, Breakeven breakeven) {
    if (breakeven.gap)
        table_text(table, breakeven.gap);
    else
        add_count(table, breakeven.rows);
}

static void add_curves(GPtrArray *tables, const StoredRun *run) {
    Table *table = tables_add(tables, "The rows after which an evaluator's preparation has paid");
    table_column(table, ALIGN_RIGHT, "nodes");
    table_columns(table, ALIGN_LEFT, "evaluator", "against");
    table_columns(table, ALIGN_RIGHT, "preparation", "time for a row", "predicted rows",
                  "observed rows");
    EACH (CurveRecord, record, run->curves) {
        StoredCurve curve = stored_curve_read(record);
        bool is_named = curve.engine && g_strcmp0(curve.engine, curve.evaluator) != 0;
        table_cell(table, STYLE_PLAIN, "%" PRId64, curve.nodes);
        table_text(table, is_named ? record_format("%s, %s", curve.evaluator, curve.engine)
                                   : curve.evaluator);
        table_text(table, curve.against);
        add_duration(table, curve.prepare_ns);
        add_duration(table, curve.row_ns);
        add_breakeven(table, curve.predicted);
        add_breakeven(table, curve.observed);
    }
}

static void note_packages(Table *table, const StoredRun *run) {
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    EACH (StoredCase, which, run->cases) {
        g_auto(GStrv) packages =
            g_strsplit(which->record.packages ? which->record.packages : "", ", ", -1);
        for (char **package = packages; *package; package++)
            prose_add_once(libraries, record_text(*package));
    }
    if (libraries->len)
        table_note(table, "Packages: %s.", prose_list(libraries, libraries->len));
}

static void add_conditions(GPtrArray *tables, const StoredRun *run) {
    g_autoptr(GPtrArray) processors = g_ptr_array_new();
    g_autoptr(GPtrArray) compilers = g_ptr_array_new();
    EACH (HostRecord, host, run->hosts)
        prose_add_once(processors, host->processor);
    EACH (StoredEngine, engine, run->engines)
        prose_add_once(compilers, engine->record.compiler);
    Table *table = tables_add(tables, "How run %" PRId64 " was measured", run->record->id);
    table_note(table, "By vmduel %s on %s, on %.10s, with: %s", run->record->version,
               prose_list(processors, MOST_LISTED), run->started, run->record->command);
    if (run->rounds)
        table_note(table, "Trials of each cell: %zu.", run->rounds);
    if (compilers->len)
        table_note(table, "Built with %s.", prose_list(compilers, MOST_LISTED));
    EACH (StoredEngine, engine, run->engines)
        if (engine->record.version)
            table_note(table, "%s is %s.", engine->record.name, engine->record.version);
    note_packages(table, run);
    if (run->noise.engine)
        table_add_note(table, describe_noise_floor(run));
    if (run->record->note && *run->record->note)
        table_note(table, "Note: %s", run->record->note);
    add_notes(table, caveats_all(run));
}

GPtrArray *tables_of_run(const StoredRun *run) {
    GPtrArray *tables = KEPT_LIST(run, (GDestroyNotify)table_free);
    if (run->cells->len) {
        const GPtrArray *sections = list_counted_sections(run);
        add_means(tables, run, sections);
        EACH (StoredRun, group, run->groups)
            add_means(tables, group, sections);
        if (run->swept)
            tables_append(tables, table_of_sweep(run, SWEEP_FIGURES));
        if (run->rounds)
            add_section(tables, run, &time_section);
        EACH (Section, section, sections)
            add_section(tables, run, section);
    }
    if (run->curves->len)
        add_curves(tables, run);
    add_conditions(tables, run);
    return tables;
}
