// Measures how far the hot stack code of the training programs is from the shortest with the same
// effect. docs/machines.md gives the method. Usage: stack-gap ISA...
#include "compiler/back/backend.h"
#include "runner/cli/terminal.h"
#include "tools/gap/search.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"
#include "vms/mine/training.h"

// Of its program's steps.
static const double HOT = 0.002;

enum { EFFORT = 1000000, MISSES_SHOWN = 8 };

// The runs that are shortened by dropping and adding the same rows.
typedef struct {
    char *change, *example;
    double saving, best_saving;
} Miss;

// Every figure is a share of a program's steps, summed over the programs.
typedef struct {
    const Engine *engine;
    unsigned programs, hot_runs, settled_runs, longest_settled;
    double hot, settled, saving;
    double doubt;       // the most that the unsettled runs could save
    GHashTable *misses; // by their change
} Survey;

static void miss_free(void *item) {
    Miss *miss = item;
    g_free(miss->change);
    g_free(miss->example);
    g_free(miss);
}

// Takes over `change` and `example`.
static void note_miss(Survey *survey, char *change, char *example, double saving) {
    Miss *miss = g_hash_table_lookup(survey->misses, change);
    if (!miss) {
        miss = g_new0(Miss, 1);
        g_hash_table_insert(survey->misses, miss->change = g_strdup(change), miss);
    }
    miss->saving += saving;
    if (saving > miss->best_saving) {
        miss->best_saving = saving;
        g_free(miss->example);
        miss->example = g_steal_pointer(&example);
    }
    g_free(change);
    g_free(example);
}

static int count_word(const char *code, const char *word) {
    g_auto(GStrv) words = g_strsplit(code, " ", -1);
    int count = 0;
    for (char **each = words; *each; each++)
        count += g_str_equal(*each, word);
    return count;
}

// "-SET -GET +TEE", for the rows that move values between places.
static char *describe_change(const Isa *isa, const char *before, const char *after) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *row = isa->rows[i];
        bool moves = row->role == ROLE_MOVEMENT;
        for (unsigned k = 0; k < row->effect.node_count; k++)
            moves &= !row->effect.nodes[k].fixed;
        int more = moves ? count_word(after, row->name) - count_word(before, row->name) : 0;
        if (more)
            g_string_append_printf(text, " %c%s", more < 0 ? '-' : '+', row->name);
    }
    return g_string_free(text->len ? text : g_string_append(text, " other rows"), false);
}

// Instructions that always run together, up to and including a transfer.
typedef struct {
    const Routine *routine;
    const Instruction *code;
    const Lifetime *lifetimes;
    unsigned first, end;
    double share; // of each of its steps
} Run;

static bool survey_run(Survey *survey, Run run, GError **error) {
    unsigned all_steps = 0, steps = 0;
    for (unsigned i = run.first; i < run.end; i++)
        all_steps += run.code[i].steps;
    if (all_steps * run.share < HOT)
        return true;
    survey->hot_runs++;
    survey->hot += all_steps * run.share;

    // Jumps, calls and the literals of distances cost the same in any version.
    const Instruction *last = &run.code[run.end - 1];
    run.end -= instruction_is_control(last) && last->row->effect.value == EFFECT_NONE;
    g_autoptr(GString) code = g_string_new(NULL);
    for (unsigned i = run.first; i < run.end; i++) {
        steps += instruction_is_control(&run.code[i]) ? 1 : run.code[i].steps;
        g_string_append_printf(code, code->len ? " %s" : "%s", run.code[i].row->name);
    }
    g_autoptr(Problem) problem =
        steps ? problem_new(interpreter_of(survey->engine)->target, run.routine->place_count,
                            run.code, run.lifetimes, run.first, run.end)
              : NULL;
    Shortest shortest = problem ? search_shortest(problem, steps, EFFORT) : (Shortest){0, NULL};
    g_autofree char *found = shortest.code;
    if (shortest.steps > steps)
        return FAIL(error, "the search cannot find the compiler's own code: %s", code->str);
    double saving = (steps - shortest.steps) * run.share;
    if (!found && shortest.steps < steps) {
        survey->doubt += saving;
        return true;
    }
    survey->settled_runs++;
    survey->settled += all_steps * run.share;
    survey->longest_settled = MAX(survey->longest_settled, all_steps);
    survey->saving += saving;
    if (shortest.steps < steps)
        note_miss(survey, describe_change(engine_isa(survey->engine), code->str, found),
                  g_strdup_printf("    compiled  %s\n    shortest  %s", code->str, found), saving);
    return true;
}

static bool survey_routine(Survey *survey, const Routine *routine, const Bytecode *bytecode,
                           const double *shares, GError **error) {
    g_autoptr(Liveness) liveness = liveness_new(routine);
    for (uint32_t b = 0; b < routine->block_count; b++) {
        const Block *block = routine->blocks[b];
        g_autofree Lifetime *lifetimes = liveness_scan(liveness, block);
        uint32_t address = block->address;
        for (Run run = {routine, block->code, lifetimes, 0, 0, 0}; run.end < block->count;) {
            run.first = run.end;
            run.share = shares[bytecode_find(bytecode, address)];
            do
                address += block->code[run.end++].units;
            while (run.end < block->count && !instruction_is_control(&block->code[run.end - 1]));
            if (!survey_run(survey, run, error))
                return false;
        }
    }
    return true;
}

static bool survey_example(const TrainingRun *run, void *context, GError **error) {
    Survey *survey = context;
    survey->programs++;
    for (uint32_t f = 0; f < run->draft->routine_count; f++)
        if (!survey_routine(survey, run->draft->routines[f], run->bytecode, run->shares, error))
            return false;
    return true;
}

static int compare_savings(const void *a, const void *b) {
    const Miss *left = a, *right = b;
    return (left->saving < right->saving) - (left->saving > right->saving);
}

static void print(const Survey *survey) {
    printf("%s: %u hot runs take %.1f%% of the steps of %u programs\n",
           engine_isa(survey->engine)->name, survey->hot_runs, 100 * survey->hot / survey->programs,
           survey->programs);
    printf("  the search settled %u runs of up to %u steps: %.1f%% of the hot steps\n",
           survey->settled_runs, survey->longest_settled, 100 * survey->settled / survey->hot);
    printf("  the shortest code saves %.1f%% of their steps\n",
           100 * survey->saving / survey->settled);
    printf("  of all the hot steps it could save at most %.1f%%\n",
           100 * (survey->saving + survey->doubt) / survey->hot);
    g_autoptr(GList) misses = g_list_sort(g_hash_table_get_values(survey->misses), compare_savings);
    const GList *item = misses;
    for (unsigned shown = 0; item && shown < MISSES_SHOWN; item = item->next, shown++) {
        const Miss *miss = item->data;
        printf("  %.2f%%%s\n%s\n", 100 * miss->saving / survey->settled, miss->change,
               miss->example);
    }
}

static bool measure(const char *machine, GError **error) {
    g_autofree char *name = g_strconcat(machine, ":nofuse", NULL);
    g_autoptr(Engine) engine = engine_new(name, NULL, error);
    if (!engine)
        return false;
    if (!engine_isa(engine) || engine_isa(engine)->family != FAMILY_STACK)
        return FAIL(error, "%s is no stack machine", machine);
    g_autoptr(GHashTable) misses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, miss_free);
    Survey survey = {.engine = engine, .misses = misses};
    Training training = {NULL, engine->options.vm.compiler};
    if (!training_survey(&training, interpreter_of(engine)->target, TRAINING_UNFUSED,
                         survey_example, &survey, error))
        return false;
    print(&survey);
    return true;
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    for (int i = 1; i < count; i++)
        if (!measure(arguments[i], &error)) {
            terminal_report(error);
            return 1;
        }
    return 0;
}
