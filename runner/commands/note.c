// `vmduel note`: annotates a stored run.
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/store/runs.h"

static ExitStatus run(char **operands, GError **error) {
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    if (!store)
        return STATUS_FAILED;
    store_begin(store, STORE_WRITE);
    int64_t id = runs_find(store, operands[0]);
    g_autoptr(RunRecord) old = runs_get(store, id);
    runs_set_note(store, id, operands[1]);
    if (!store_end(store, error))
        return STATUS_FAILED;
    if (*old->note)
        terminal_note("This replaces: %s", old->note);
    return STATUS_DONE;
}

const Command note_command = {
    .name = "note",
    .operands = "RUN TEXT",
    .summary = "Set the note of a stored run.",
    .examples = "  vmduel note 3 'after the new spill heuristic'\n"
                "  vmduel note latest -- '-O3 made no difference'\n",
    .shared = SHARED_STORE,
    .fewest_operands = 2,
    .most_operands = 2,
    .run = run,
};
