#include "runner/advise/advice.h"

#include "runner/cli/terminal.h"
#include "runner/results/prose.h"
#include "vms/mine/mine.h"

enum { ROWS_TRIED = 20, ROWS_KEPT = 10, LONGEST_UNMINED_BITS = 32 };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// For a list of edits.
static int best_first(const void *a, const void *b) {
    const EditOutcome *x = &(*(Edit *const *)a)->outcome, *y = &(*(Edit *const *)b)->outcome;
    return COMPARE(x->fate, y->fate) ?: COMPARE(x->mean, y->mean) ?: COMPARE(x->bytes, y->bytes);
}

// Among equals a fused row goes first, since no program can need one.
static int cheapest_first(const void *a, const void *b) {
    const Row *x = (*(Removal *const *)a)->row, *y = (*(Removal *const *)b)->row;
    return best_first(a, b) ?: COMPARE(!x->replaces, !y->replaces);
}

static void survey_rows(Advice *advice, const Isa *isa) {
    advice->free_opcodes = (1U << isa->opcode_bits) - isa->opcodes_used;
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *row = isa->rows[i];
        if (row->is_mined)
            advice->mined_opcodes += row->opcode_count;
        else
            g_ptr_array_add(advice->removals,
                            NEW(Removal, {.lines = record_format("remove %s", row->name)}, row));
    }
}

// A machine that takes no mined rows can still be given some by hand, in the lengths that it has.
static unsigned longest_new_row(const Isa *isa) {
    unsigned longest = 1;
    for (unsigned i = 0; i < isa->row_count; i++)
        if (isa->rows[i]->units * isa->unit_bits <= LONGEST_UNMINED_BITS)
            longest = MAX(longest, isa->rows[i]->units);
    return isa->longest_mined ?: longest;
}

// Gives a list of Suggestion.
static GPtrArray *suggest_rows(const Testbed *testbed, GError **error) {
    g_autoptr(Isa) unmined = testbed_read_unmined(testbed, "", error);
    if (!unmined)
        return NULL;
    unmined->longest_mined = longest_new_row(unmined);
    g_autoptr(GArray) named = g_array_new(false, false, sizeof(TrainingProgram));
    EACH (AdvisedProgram, program, testbed->programs) {
        const Subject *subject = program->subject;
        TrainingProgram example = {subject->module, subject->input, subject->memory_size};
        g_array_append_val(named, example);
    }
    Training training = {&(TrainingSet){TRAINING_NAMED, .named = named},
                         testbed->engine->options.vm.compiler};
    return mine_suggestions(unmined, engine_isa(testbed->engine), &training, ROWS_TRIED, error);
}

// Mined rows give way by themselves. Beyond those, the rows that are missed least must go. One that
// shares its opcode frees nothing.
static Addition *make_room(const Advice *advice, const Suggestion *suggestion) {
    unsigned needed = suggestion->opcodes, room = advice->free_opcodes + advice->mined_opcodes;
    Addition *addition = NEW(Addition, {.lines = record_text(suggestion->row)}, needed,
                             needed <= advice->free_opcodes ? ROOM_FREE : ROOM_MINED);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Removal, removal, advice->removals) {
        const Row *row = removal->row;
        if (room < needed && removal->edit.outcome.fate == EDIT_WORKS && !row->owner &&
            !row->sharer) {
            PROSE_ADD(names, "%s", row->name);
            room += row->opcode_count;
        }
    }
    if (room < needed) {
        addition->room = ROOM_NONE;
    } else if (names->len) {
        addition->room = ROOM_REMOVED;
        addition->edit.lines =
            record_format("remove %s\n%s", prose_join(names, ", "), suggestion->row);
    }
    return addition;
}

static bool is_worth_showing(const Addition *addition) {
    return addition->room == ROOM_NONE ||
           (addition->edit.outcome.mean < 0 && addition->edit.outcome.steps < 0);
}

static bool try_additions(Advice *advice, GError **error) {
    g_autoptr(GPtrArray) suggestions = suggest_rows(&advice->testbed, error);
    if (!suggestions)
        return false;
    GPtrArray *additions = advice->additions;
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    EACH (Suggestion, suggestion, suggestions) {
        Addition *addition = make_room(advice, suggestion);
        g_ptr_array_add(additions, addition);
        if (addition->room != ROOM_NONE)
            g_ptr_array_add(fitting, addition);
    }
    if (!testbed_try(&advice->testbed, fitting, "new rows", error))
        return false;
    for (unsigned i = additions->len; i-- > 0;)
        if (!is_worth_showing(additions->pdata[i]))
            g_ptr_array_remove_index(additions, i);
    g_ptr_array_sort(additions, best_first);
    g_ptr_array_set_size(additions, (int)MIN(additions->len, ROWS_KEPT));
    return true;
}

static bool try_removals(Advice *advice, GError **error) {
    if (!testbed_try(&advice->testbed, advice->removals, "the ISA without each row", error))
        return false;
    g_ptr_array_sort(advice->removals, cheapest_first);
    return true;
}

bool advice_make(Advice *advice, const Engine *engine, const GPtrArray *programs, GError **error) {
    *advice = (Advice){.additions = g_ptr_array_new_with_free_func(g_free),
                       .removals = g_ptr_array_new_with_free_func(g_free)};
    if (!testbed_open(&advice->testbed, engine, programs, error))
        return false;
    survey_rows(advice, engine_isa(engine));
    progress_start("trying", advice->removals->len + ROWS_TRIED);
    bool is_made = try_removals(advice, error) && try_additions(advice, error);
    progress_hide();
    return is_made;
}

void advice_clear(Advice *advice) {
    testbed_clear(&advice->testbed);
    g_clear_pointer(&advice->additions, g_ptr_array_unref);
    g_clear_pointer(&advice->removals, g_ptr_array_unref);
}
