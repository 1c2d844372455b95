// Splits a run into its groups of workloads, and finds where they disagree.
#include "runner/results/analysis.h"
#include "runner/workload/workload.h"

#include <math.h>

static const struct {
    const char *name, *title;
} known_groups[] = {
    {GROUP_STUDY, "the study's workloads"},
    {GROUP_EXTRA, "the extra workloads"},
    {GROUP_REAL, "the real programs"},
    {GROUP_USER, "the user's workloads"},
};

static const char *title_of(const char *group) {
    for (size_t i = 0; i < G_N_ELEMENTS(known_groups); i++)
        if (g_str_equal(group, known_groups[i].name))
            return record_text(known_groups[i].title);
    return group;
}

// Older databases have no column for it. A shipped workload's path is its name.
static const char *recall_group(const StoredCase *which) {
    const char *path = which->provenance.path;
    return record_text(g_path_is_absolute(path) ? GROUP_USER : workload_group_of_shipped(path));
}

static StoredRun *narrow(const StoredRun *run, const Group *group) {
    StoredRun *part = g_memdup2(run, sizeof *run);
    part->group = group->name;
    part->covers = title_of(group->name);
    part->groups = KEPT_LIST(run, NULL);
    part->cases = group->members;
    part->workloads = stored_run_keep(run, groups_new());
    part->cells = KEPT_LIST(run, NULL);
    EACH (StoredCase, which, part->cases) {
        groups_add(part->workloads, which->record.workload, which);
        EACH (StoredEngine, engine, run->engines)
            g_ptr_array_add(part->cells, cell_of(which, engine));
    }
    return part;
}

void stored_run_split(StoredRun *run) {
    GPtrArray *groups = stored_run_keep(run, groups_new());
    EACH (StoredCase, which, run->cases) {
        if (!which->record.workload_group)
            which->record.workload_group = recall_group(which);
        groups_add(groups, which->record.workload_group, which);
    }
    run->groups = KEPT_LIST(run, g_free);
    if (groups->len < 2)
        return;
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    EACH (Group, group, groups) {
        g_ptr_array_add(run->groups, narrow(run, group));
        prose_add_once(titles, title_of(group->name));
    }
    run->covers = record_format("%s together", prose_list(titles, titles->len));
}

// One group's part in a dispute over two engines.
typedef struct {
    const StoredRun *group;
    Interval lead; // the one engine's speed over the other's
    bool is_won;   // whether the faster of the two is the group's fastest
} Side;

typedef struct {
    Disagreement kind;
    const StoredEngine *engine, *rival;
    Side more, less;
} Dispute;

// The lead has no bounds if either engine lacks a case, since such a mean says nothing.
static Side side_of(const StoredRun *group, const char *winner, const StoredEngine *engine,
                    const StoredEngine *rival) {
    Ratio lead = mean_of((Pairing){group, METRIC_TIME, rival, engine});
    return (Side){group, lead.is_partial ? ratio_missing(NULL).interval : lead.interval,
                  winner == (lead.interval.value > 1 ? engine : rival)->record.name};
}

// Intervals that overlap are no dispute, whichever engine comes out ahead.
static Disagreement judge(Side more, Side less) {
    if (isnan(more.lead.low) || isnan(less.lead.high))
        return GROUPS_UNTOLD;
    if (more.lead.low <= less.lead.high || more.lead.value <= 1)
        return GROUPS_AGREE;
    if (less.lead.value >= 1)
        return GROUPS_DIFFER_IN_MARGIN;
    return more.is_won && less.is_won ? GROUPS_DIFFER_IN_WINNER : GROUPS_DIFFER_IN_ORDER;
}

static double width_of(const Dispute *dispute) {
    return dispute->more.lead.value / dispute->less.lead.value;
}

// Keeps the gravest dispute, and of those the widest.
static void weigh_engines(Dispute *gravest, const StoredRun *run, const GPtrArray *winners,
                          const StoredEngine *engine, const StoredEngine *rival) {
    g_autofree Side *sides = g_new(Side, run->groups->len);
    EACH (StoredRun, group, run->groups)
        sides[group_index] = side_of(group, winners->pdata[group_index], engine, rival);
    for (unsigned i = 0; i < run->groups->len; i++)
        for (unsigned j = 0; j < run->groups->len; j++) {
            Dispute dispute = {i == j ? GROUPS_UNTOLD : judge(sides[i], sides[j]), engine, rival,
                               sides[i], sides[j]};
            if (dispute.kind > gravest->kind ||
                (dispute.kind == gravest->kind && width_of(&dispute) > width_of(gravest)))
                *gravest = dispute;
        }
}

static const char *describe_side(Side side, const char *comparison) {
    return record_format("%s× (%s to %s)%s on %s", prose_ratio(side.lead.value),
                         prose_ratio(side.lead.low), prose_ratio(side.lead.high), comparison,
                         side.group->covers);
}

const char *disagreement_name(Disagreement kind) {
    static const char *const names[] = {[GROUPS_DIFFER_IN_MARGIN] = "margin",
                                        [GROUPS_DIFFER_IN_ORDER] = "order",
                                        [GROUPS_DIFFER_IN_WINNER] = "winner"};
    return names[kind];
}

static const char *describe(const Dispute *dispute) {
    if (dispute->kind == GROUPS_UNTOLD)
        return "There are too few results to say whether the groups agree.";
    if (dispute->kind == GROUPS_AGREE)
        return "No clear disagreement between the groups: the intervals of their ratios overlap.";
    const char *comparison = record_format(" as fast as %s", dispute->rival->record.name);
    return record_format("The groups disagree on the %s: %s runs %s, but %s.",
                         disagreement_name(dispute->kind), dispute->engine->record.name,
                         describe_side(dispute->more, comparison),
                         describe_side(dispute->less, ""));
}

Agreement agreement_of(const StoredRun *run) {
    if (run->groups->len == 0 || run->engines->len < 2 || !run->rounds)
        return (Agreement){GROUPS_UNTOLD, NULL};
    g_autoptr(GPtrArray) winners = g_ptr_array_new();
    EACH (StoredRun, group, run->groups) {
        const GPtrArray *ranked = ranking_of(group, run->baseline).ranked;
        g_ptr_array_add(winners, ranked->len ? ranked->pdata[0] : NULL);
    }
    Dispute gravest = {GROUPS_UNTOLD, .more.lead.value = NAN};
    EACH (StoredEngine, engine, run->engines)
        EACH (StoredEngine, rival, run->engines)
            if (rival != engine)
                weigh_engines(&gravest, run, winners, engine, rival);
    return (Agreement){gravest.kind, describe(&gravest)};
}
