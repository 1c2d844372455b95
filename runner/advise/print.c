// Advice as text. The rows to add are lines of a description, ready to paste.
#include "runner/advise/advice.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/results/prose.h"

#include <stdlib.h>

enum { MOST_LISTED = 6 };

static const char *count_text(int64_t count) {
    g_autofree char *digits = format_count(llabs(count));
    return record_format("%s%s", count < 0 ? "-" : "", digits);
}

static const char *amount(int64_t count, const char *noun) {
    return record_format("%s %s%s", count_text(count), noun, PLURAL(count));
}

static void print_heading(const char *text) {
    putchar('\n');
    terminal_print(stdout, STYLE_BOLD, "%s", text);
    putchar('\n');
}

static void print_present(const Advice *advice) {
    const Testbed *testbed = &advice->testbed;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    EACH (AdvisedProgram, program, testbed->programs)
        prose_add_once(labels, program->label);
    printf("On %s, %s takes %s and %s.\n", prose_list(labels, MOST_LISTED),
           record_text(testbed->engine->name), amount(testbed->steps, "step"),
           amount(testbed->bytes, "byte"));
    unsigned all = 1U << engine_isa(testbed->engine)->opcode_bits;
    printf("Its description takes %u of %u opcodes, and mined rows %u. That leaves %u free.\n",
           all - advice->mined_opcodes - advice->free_opcodes, all, advice->mined_opcodes,
           advice->free_opcodes);
}

static const char *describe_addition(const Addition *addition) {
    static const char *const rooms[] = {
        [ROOM_FREE] = "",
        [ROOM_MINED] = " from mined rows",
        [ROOM_REMOVED] = ", and too few are left, so other rows go",
        [ROOM_NONE] = ", but too few are left, and too few rows can go. It needs a wider opcode",
    };
    const EditOutcome *outcome = &addition->edit.outcome;
    const char *price =
        record_format("Takes %s%s.", amount(addition->opcodes, "opcode"), rooms[addition->room]);
    if (addition->room == ROOM_NONE)
        return price;
    return record_format("Saves %s (%.2f%% in the mean) and %s%s. %s",
                         amount(-outcome->steps, "step"), -100 * outcome->mean,
                         outcome->bytes > 0 ? "costs " : "", amount(llabs(outcome->bytes), "byte"),
                         price);
}

static void print_additions(const Advice *advice) {
    print_heading("Rows worth adding, each by itself");
    EACH (Addition, addition, advice->additions) {
        terminal_print(stdout, STYLE_DIM, "// %s", describe_addition(addition));
        printf("\n%s\n", addition->edit.lines);
    }
    if (!advice->additions->len)
        puts("No row that was tried saves steps.");
}

// NULL for a removal that belongs in the table.
static const char *why_not_priced(const EditOutcome *outcome) {
    switch (outcome->fate) {
    case EDIT_BREAKS_ROWS: return "Other rows need";
    case EDIT_BREAKS_CORE: return "The core needs";
    case EDIT_LOSES_PROGRAM: return record_format("%s needs", outcome->lost->label);
    default: return outcome->steps || outcome->bytes ? NULL : "These programs lose nothing without";
    }
}

static void print_removals(const Advice *advice) {
    print_heading("What removing a row costs, each by itself");
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "row");
    table_columns(table, ALIGN_RIGHT, "opcodes", "steps", "in the mean", "bytes");
    g_autoptr(GPtrArray) unpriced = groups_new();
    EACH (Removal, removal, advice->removals) {
        const EditOutcome *outcome = &removal->edit.outcome;
        const char *reason = why_not_priced(outcome);
        groups_add(unpriced, reason, removal->row->name);
        if (reason)
            continue;
        table_text(table, removal->row->name);
        table_cell(table, STYLE_PLAIN, "%u", row_own_opcodes(removal->row));
        table_text(table, count_text(outcome->steps));
        table_cell(table, STYLE_PLAIN, "%.2f%%", 100 * outcome->mean);
        table_text(table, count_text(outcome->bytes));
    }
    if (table_row_count(table) > 1)
        table_print(table);
    EACH (Group, group, unpriced)
        printf("\n%s: %s\n", group->name, prose_join(group->members, ", "));
}

void advice_print(const Advice *advice) {
    print_present(advice);
    print_additions(advice);
    print_removals(advice);
}
