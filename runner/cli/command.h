// What a command is, and how its command line is read. commands/commands.h has the list of them.
#pragma once

#include "support/error.h"

#include <jansson.h>

// `run` may also pass on a program's own status.
typedef enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_TRAPPED } ExitStatus;

// Options that several commands take.
typedef enum {
    SHARED_STORE = 1,   // --db
    SHARED_ENGINES = 2, // --train, the JIT's thresholds and --perf-map; see engine_options.h
} SharedOptions;

#define ANY_NUMBER G_MAXUINT

// Rows of a table of options. Text is read as a file's name is, so that its bytes pass unchanged
// whatever the locale.
#define OPTION(type, name, variable, description, value)                                           \
    {name, 0, 0, G_OPTION_ARG_##type, (void *)&(variable), description, value}
#define TEXT_OPTION(...) OPTION(FILENAME, __VA_ARGS__)
#define FLAG_OPTION(name, variable, description) OPTION(NONE, name, variable, description, NULL)

typedef struct {
    const char *name;
    const char *operands; // as the usage line shows them: "PROG.vmc"
    const char *summary;  // one sentence; NULL hides the command
    const char *examples; // lines, each of them indented by two spaces
    const GOptionEntry *options;
    SharedOptions shared;
    unsigned fewest_operands, most_operands;
    bool takes_arguments; // any number of further operands, but only after "--"
    // `operands` ends in NULL. If `error` is set, it is printed and its code decides the status.
    ExitStatus (*run)(char **operands, GError **error);
} Command;

// Reads the options, answers --help, and runs the command. arguments[0] is the command's name.
ExitStatus command_execute(const Command *command, char **arguments, GError **error);

// The database of SHARED_STORE: --db, else $VMDUEL_DB, else vmduel.db in the current folder.
const char *store_options_path(void);

// Words are stored as a JSON array, which gives them back byte for byte, whatever their encoding.
void command_write_word(const char *word, json_t *words);
GStrv command_read_words(const json_t *words);

// Reads further options, as if they had been on the command line, and gives the operands.
GStrv command_read_options(const Command *command, const json_t *words, GError **error);

// Appends to `words` each of the first `count` options that was given, with its value.
void command_write_options(const GOptionEntry *options, size_t count, json_t *words);

// The words that started this command, from its name on.
const char *const *command_words(void);

// Those words as a shell would take them, from "vmduel" on. The caller frees the result.
char *command_line(const char *const *words);
