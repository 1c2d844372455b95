#include "runner/advise/advice.h"

#include "runner/cli/terminal.h"
#include "runner/fields.h"
#include "vms/engine/derive.h"
#include "vms/mine/mine.h"

enum { ROWS_TRIED = 20, ROWS_KEPT = 10 };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_outcomes(const EditOutcome *a, const EditOutcome *b) {
    return COMPARE(a->fate, b->fate) ?: COMPARE(a->mean, b->mean) ?: COMPARE(a->bytes, b->bytes);
}

static int cheapest_first(const void *a, const void *b) {
    return compare_outcomes(&(*(Removal *const *)a)->outcome, &(*(Removal *const *)b)->outcome);
}

static int best_first(const void *a, const void *b) {
    return compare_outcomes(&(*(Addition *const *)a)->outcome, &(*(Addition *const *)b)->outcome);
}

static bool try_removals(Advice *advice, GError **error) {
    const Isa *isa = engine_isa(advice->trials.engine);
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < isa->row_count; i++) {
        if (isa->rows[i]->is_mined)
            continue;
        g_ptr_array_add(edits, g_strdup_printf("remove %s\n", isa->rows[i]->name));
        g_ptr_array_add(advice->removals,
                        g_memdup2(&(Removal){.row = isa->rows[i]}, sizeof(Removal)));
    }
    g_autofree EditOutcome *outcomes = trials_run(&advice->trials, edits, error);
    if (!outcomes)
        return false;
    EACH (Removal, removal, advice->removals)
        removal->outcome = outcomes[removal_index];
    g_ptr_array_sort(advice->removals, cheapest_first);
    return true;
}

// Gives a list of Suggestion. An ISA that takes no mined rows can still be given some by hand.
static GPtrArray *find_rows(const Trials *trials, GError **error) {
    const Engine *engine = trials->engine;
    const Isa *present = engine_isa(engine);
    g_autoptr(Isa) isa = engine_derive_isa(engine, trials->machine,
                                           present->longest_mined ? "" : "mined 1\n", error);
    g_autoptr(GArray) programs = g_array_new(false, false, sizeof(TrainingProgram));
    EACH (TrialProgram, program, trials->programs) {
        const Subject *subject = program->subject;
        g_array_append_vals(
            programs, &(TrainingProgram){subject->module, subject->input, subject->memory_size}, 1);
    }
    Training training = {&(TrainingSet){TRAINING_NAMED, .named = programs},
                         engine->options.vm.compiler};
    return isa ? mine_suggestions(isa, present, &training, ROWS_TRIED, error) : NULL;
}

// Mined rows give way by themselves. Beyond those, the rows that are missed least must go.
static char *make_room(const Advice *advice, unsigned opcodes) {
    unsigned room = 1U << engine_isa(advice->trials.engine)->opcode_bits;
    EACH (Removal, removal, advice->removals)
        room -= row_own_opcodes(removal->row);
    GString *names = g_string_new(NULL);
    EACH (Removal, removal, advice->removals) {
        const Row *row = removal->row;
        if (room >= opcodes || removal->outcome.fate != EDIT_WORKS || row->owner || row->sharer)
            continue;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", row->name);
        room += row->opcode_count;
    }
    return g_string_free(names, names->len == 0);
}

static bool try_additions(Advice *advice, GError **error) {
    g_autoptr(GPtrArray) found = find_rows(&advice->trials, error);
    if (!found)
        return false;
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func(g_free);
    EACH (Suggestion, suggestion, found) {
        Addition addition = {g_strdup(suggestion->row), suggestion->opcodes,
                             .displaced = make_room(advice, suggestion->opcodes)};
        g_ptr_array_add(advice->additions, g_memdup2(&addition, sizeof addition));
        g_ptr_array_add(edits,
                        addition.displaced
                            ? g_strdup_printf("remove %s\n%s\n", addition.displaced, addition.row)
                            : g_strconcat(addition.row, "\n", NULL));
    }
    g_autofree EditOutcome *outcomes = trials_run(&advice->trials, edits, error);
    if (!outcomes)
        return false;
    for (unsigned i = advice->additions->len; i-- > 0;) {
        ((Addition *)advice->additions->pdata[i])->outcome = outcomes[i];
        if (outcomes[i].mean >= 0 || outcomes[i].steps >= 0)
            g_ptr_array_remove_index(advice->additions, i);
    }
    g_ptr_array_sort(advice->additions, best_first);
    g_ptr_array_set_size(advice->additions, (int)MIN(advice->additions->len, ROWS_KEPT));
    return true;
}

static void free_addition(void *data) {
    Addition *addition = data;
    g_free(addition->row);
    g_free(addition->displaced);
    g_free(addition);
}

bool advice_make(Advice *advice, const Engine *engine, GPtrArray *programs, GError **error) {
    advice->additions = g_ptr_array_new_with_free_func(free_addition);
    advice->removals = g_ptr_array_new_with_free_func(g_free);
    if (!trials_open(&advice->trials, engine, programs, error))
        return false;
    // The removals are about four fifths of the work.
    progress_start("trying", 5);
    progress_show("the ISA without each of its rows");
    if (!try_removals(advice, error))
        return false;
    progress_advance(4);
    progress_show("new rows");
    bool is_done = try_additions(advice, error);
    progress_hide();
    return is_done;
}

void advice_clear(Advice *advice) {
    trials_clear(&advice->trials);
    g_clear_pointer(&advice->additions, g_ptr_array_unref);
    g_clear_pointer(&advice->removals, g_ptr_array_unref);
}
