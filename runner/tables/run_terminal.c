// A run as tables on the terminal.
#include "runner/cli/format.h"
#include "runner/results/analysis.h"
#include "runner/tables/figures.h"
#include "runner/tables/sweep.h"

// A table with no rows is left out.
static void print_table(const Table *table) {
    if (table_row_count(table) < 2)
        return;
    table_print(table);
    putchar('\n');
}

static Table *new_cell_table(const char *caption) {
    Table *table = table_captioned("%s", caption);
    table_columns(table, ALIGN_LEFT, "workload", "engine");
    return table;
}

static void print_counts(const StoredRun *run) {
    g_autoptr(Table) table =
        new_cell_table("Size, steps and modelled mispredictions of dispatches");
    table_columns(table, ALIGN_RIGHT, "code bytes", "loaded", "steps", "work", "movement",
                  "control", "ittage (model)", "btb (model)");
    EACH (StoredCell, cell, run->cells) {
        const Counts *counts = &cell->record->counts;
        if (counts->steps == ABSENT)
            continue;
        const int64_t roles[] = {counts->work_steps, counts->movement_steps, counts->control_steps};
        add_names(table, cell->name);
        add_count(table, integer_to_number(counts->code_bytes));
        add_count(table, integer_to_number(counts->loaded_bytes));
        add_count(table, integer_to_number(counts->steps));
        for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
            table_cell(table, STYLE_PLAIN, "%.0f%%",
                       100 * integer_to_number(roles[i]) / (double)counts->steps);
        add_count(table, integer_to_number(counts->ittage_misses));
        add_count(table, integer_to_number(counts->btb_misses));
    }
    print_table(table);
}

static void print_events(const StoredRun *run) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (StoredCell, cell, run->cells)
        EACH (EventCount, event, cell->events)
            prose_add_once(names, event->name);
    if (!names->len)
        return;
    g_autoptr(Table) table = new_cell_table("Measured by perf, for one execution");
    EACH (char, name, names)
        table_column(table, ALIGN_RIGHT, name);
    EACH (StoredCell, cell, run->cells) {
        add_names(table, cell->name);
        EACH (char, name, names) {
            const EventCount *event = cell_event(cell, name);
            if (!event)
                table_text(table, NULL);
            else if (event->unit && *event->unit)
                table_cell(table, STYLE_PLAIN, "%.3f %s", event->value, event->unit);
            else
                add_count(table, event->value);
        }
    }
    print_table(table);
}

static const char *confidence(const StoredRun *run) {
    return run->rounds > 1 ? " [95%]" : "";
}

// Shown where there is a peer, whose compiling cannot be told from the rest of its start-up.
static void print_startup(const StoredRun *run) {
    bool has_peer = false;
    EACH (StoredEngine, engine, run->engines)
        has_peer |= !g_strcmp0(engine->record.kind, "peer");
    g_autoptr(Table) table = new_cell_table("From launch to the end of a first execution");
    table_columns(table, ALIGN_RIGHT, "start-up", "first execution", "together");
    EACH (StoredCell, cell, run->cells) {
        if (!has_peer || cell->record->startup_ns == ABSENT)
            continue;
        double startup = integer_to_number(cell->record->startup_ns);
        double first = integer_to_number(cell->record->first_ns);
        add_names(table, cell->name);
        table_take(table, STYLE_PLAIN, format_duration(startup));
        table_take(table, STYLE_PLAIN, format_duration(first));
        table_take(table, STYLE_PLAIN, format_duration(startup + first));
    }
    print_table(table);
}

static void add_outcome(Table *table, const StoredCell *cell) {
    if (cell->state == STATE_INCOMPLETE)
        table_cell(table, STYLE_WARNING, "not run");
    else
        table_cell(table, STYLE_BAD, "FAILED: %.100s", cell->record->status);
}

static void print_uncounted(const StoredRun *run) {
    g_autoptr(Table) table = new_cell_table("Without counts");
    table_column(table, ALIGN_LEFT, "");
    EACH (StoredCell, cell, run->cells)
        if (cell->state != STATE_OK) {
            add_names(table, cell->name);
            add_outcome(table, cell);
        }
    print_table(table);
}

static void print_times(const StoredRun *run) {
    g_autoptr(Table) table = new_cell_table("Time");
    table_columns(table, ALIGN_RIGHT, "compile", "time");
    table_columns(table, ALIGN_LEFT,
                  record_format("against %s%s", run->baseline->record.name, confidence(run)), "");
    EACH (StoredCell, cell, run->cells) {
        Ratio ratio = ratio_of_cell(run, METRIC_TIME, cell, run->baseline);
        add_names(table, cell->name);
        table_take(table, STYLE_PLAIN,
                   format_duration(integer_to_number(cell->record->compile_ns)));
        table_take(table, STYLE_PLAIN, format_duration(integer_to_number(cell->record->time_ns)));
        add_ratio(table, STYLE_PLAIN, ratio);
        if (cell->state != STATE_OK)
            add_outcome(table, cell);
        else
            table_cell(table, verdict_style(ratio.verdict), "%s",
                       ratio.gap ? "the baseline has no time" : verdict_name(ratio.verdict));
    }
    print_table(table);
}

// The metrics that the baseline has. Of any other, no engine has a mean.
static MetricSet metrics_with_means(const StoredRun *run) {
    MetricSet metrics = 0;
    EACH_METRIC (metric, ALL_METRICS)
        metrics |= !mean_of((Pairing){run, metric, run->baseline, run->baseline}).gap << metric;
    return metrics;
}

static void print_means(const StoredRun *run, MetricSet metrics) {
    const char *const headings[METRIC_COUNT] = {
        [METRIC_CODE_BYTES] = "code size",
        [METRIC_STEPS] = "steps",
        [METRIC_TIME] = record_format("time%s", confidence(run)),
        [METRIC_BRANCH_MISSES] = "misses (measured)",
        [METRIC_ITTAGE] = "ittage (model)",
        [METRIC_BTB] = "btb (model)",
    };
    g_autoptr(Table) table = table_captioned("Geometric means%s, %s = 1", describe_groups(run),
                                             run->baseline->record.name);
    table_column(table, ALIGN_LEFT, "engine");
    EACH_METRIC (metric, metrics)
        if (headings[metric])
            table_column(table, ALIGN_LEFT, headings[metric]);
    EACH (StoredEngine, engine, run->engines) {
        table_text(table, engine->record.name);
        EACH_METRIC (metric, metrics)
            if (headings[metric])
                add_mean(table, mean_of((Pairing){run, metric, engine, run->baseline}));
    }
    print_table(table);
}

static void add_tally(Table *table, int64_t count, int64_t workloads) {
    table_text(table,
               count == ABSENT ? NULL : record_format("%d of %d", (int)count, (int)workloads));
}

static void print_spread(const StoredRun *run) {
    g_autoptr(Table) table =
        table_captioned("Mean time against %s%s", run->baseline->record.name, describe_groups(run));
    table_columns(table, ALIGN_LEFT, "engine", "these programs", "wins", "losses", "range",
                  "across workloads [95%]");
    EACH (StoredEngine, engine, run->engines) {
        if (engine == run->baseline)
            continue;
        Pairing pairing = {run, METRIC_TIME, engine, run->baseline};
        Ratio mean = mean_of(pairing);
        Spread spread = mean.gap ? (Spread){.wins = ABSENT, .losses = ABSENT} : spread_of(pairing);
        table_text(table, engine->record.name);
        table_cell(table, verdict_style(mean.verdict), "%s",
                   mean.gap ? mean.gap : verdict_name(mean.verdict));
        add_tally(table, spread.wins, spread.workloads);
        add_tally(table, spread.losses, spread.workloads);
        table_text(table,
                   mean.gap ? NULL : record_format("%.3f to %.3f", spread.least, spread.most));
        table_text(table, spread.workloads < 2 ? NULL
                                               : record_format("[%.3f, %.3f]", spread.across.low,
                                                               spread.across.high));
    }
    print_table(table);
}

static void print_ranking(const StoredRun *run) {
    Ranking ranking = ranking_of(run, run->baseline);
    terminal_print(stdout, STYLE_BOLD, "%s", ranking.headline);
    putchar('\n');
    if (ranking.detail)
        puts(ranking.detail);
    if (ranking.scope)
        puts(ranking.scope);
    Agreement agreement = agreement_of(run);
    if (!agreement.sentence)
        return;
    terminal_print(stdout, STYLE_BOLD, "%s", agreement.sentence);
    putchar('\n');
    EACH (StoredRun, group, run->groups)
        printf("  On %s: %s\n", group->covers, ranking_of(group, run->baseline).headline);
}

static void print_summary(const StoredRun *run) {
    MetricSet metrics = metrics_with_means(run);
    if (metrics >> metric_of_run(run) & 1)
        print_means(run, metrics);
    if (metrics >> METRIC_TIME & 1)
        print_spread(run);
    if (run->swept) {
        g_autoptr(Table) table = table_of_sweep(run, SWEEP_FIGURES_AND_BARS);
        print_table(table);
    }
}

void tables_print_run(const StoredRun *run) {
    print_counts(run);
    print_events(run);
    print_startup(run);
    (run->rounds ? print_times : print_uncounted)(run);
    EACH (StoredRun, group, run->groups)
        print_summary(group);
    print_summary(run);
    if (run->engines->len > 1)
        print_ranking(run);
    if (run->noise.engine)
        puts(describe_noise_floor(run));
    const GPtrArray *unfair = caveats_unfair(run);
    const GPtrArray *caveats = caveats_all(run);
    EACH (char, caveat, caveats) {
        if (caveat_index < unfair->len)
            terminal_error("%s", caveat);
        else
            terminal_note("%s", caveat);
    }
}
