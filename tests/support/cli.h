// Runs the built vmduel, or a shell, in a temporary folder of the test's own.
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
    int status; // the exit status, or 128 + the signal
    const char *out, *err;
    size_t out_size;
} CliResult;

// A suite's .fini: removes the folder, and frees every result of the functions below.
void cli_clean_up(void);

// The path of a file in the folder, which is made on first use.
const char *cli_path(const char *name);
// The absolute path of a file of the repository.
const char *cli_source_path(const char *relative);
const char *cli_program(void);

void cli_write(const char *name, const char *text);
const char *cli_read(const char *name);

// cli_run("run", "hello.vmc"): vmduel with these arguments and an empty standard input.
#define cli_run(...) cli_run_words((const char *const[]){__VA_ARGS__, NULL})
CliResult cli_run_words(const char *const *words);

// A bash script with vmduel on its PATH, for pipes, redirection and the environment.
CliResult cli_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Runs the `sh` blocks of a page of the docs as one script, and fails the test if a command fails.
CliResult cli_follow_page(const char *relative);

// Fails the test, showing stderr, unless the command ended with `status`.
CliResult cli_expect(int status, CliResult result);
// Fails the test, showing `text`, unless it holds `part`.
void cli_expect_text(const char *text, const char *part);
// Fails the test unless `text` is JSON.
json_t *cli_json(const char *text);

// The value at a path such as "results/0/ratio/value". Fails the test if there is none.
json_t *cli_at(const json_t *value, const char *path);
const char *cli_text_at(const json_t *value, const char *path);
double cli_number_at(const json_t *value, const char *path);

// What `vmduel export ARGUMENTS` writes.
json_t *cli_export(const char *arguments);
