// Advice as text. The rows to add are lines of a description, ready to paste.
#include "runner/advise/advice.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/results/prose.h"

#include <math.h>

static const char *count_text(int64_t count) {
    g_autofree char *digits = format_count(llabs(count));
    return record_format("%s%s", count < 0 ? "-" : "", digits);
}

static void print_heading(const char *text) {
    putchar('\n');
    terminal_print(stdout, STYLE_BOLD, "%s", text);
    putchar('\n');
}

static void print_additions(const Advice *advice) {
    print_heading("Rows worth adding, each by itself");
    EACH (Addition, addition, advice->additions) {
        const EditOutcome *outcome = &addition->outcome;
        terminal_print(stdout, STYLE_DIM,
                       "// Saves %s steps (%.2f%% in the mean) and %s%s bytes, for %u opcode%s.",
                       count_text(-outcome->steps), -100 * outcome->mean,
                       outcome->bytes > 0 ? "costs " : "", count_text(llabs(outcome->bytes)),
                       addition->opcodes, PLURAL(addition->opcodes));
        putchar('\n');
        if (addition->displaced)
            printf("remove %s\n", addition->displaced);
        puts(addition->row);
    }
    if (!advice->additions->len)
        puts("No row that was tried saves steps.");
}

static bool is_free(const EditOutcome *outcome) {
    return outcome->fate == EDIT_WORKS && outcome->steps == 0 && outcome->bytes == 0;
}

static const char *why_not_priced(const EditOutcome *outcome) {
    return outcome->fate == EDIT_BREAKS_CORE ? "The core needs"
           : outcome->fate == EDIT_REFUSES_PROGRAM
               ? record_format("%s needs", outcome->refused->label)
           : is_free(outcome) ? "These programs lose nothing without"
                              : NULL;
}

static void print_removals(const Advice *advice) {
    print_heading("What removing a row costs, each by itself");
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "row");
    table_columns(table, ALIGN_RIGHT, "opcodes", "steps", "in the mean", "bytes");
    g_autoptr(GPtrArray) unpriced = groups_new();
    EACH (Removal, removal, advice->removals) {
        const EditOutcome *outcome = &removal->outcome;
        groups_add(unpriced, why_not_priced(outcome), removal->row->name);
        if (why_not_priced(outcome))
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
    const Trials *trials = &advice->trials;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    EACH (TrialProgram, program, trials->programs)
        prose_add_once(labels, record_text(program->label));
    printf("On %s, %s takes %s steps and %s bytes.\n", prose_list(labels, 6),
           record_text(trials->engine->name), count_text(trials->steps), count_text(trials->bytes));
    print_additions(advice);
    print_removals(advice);
}
