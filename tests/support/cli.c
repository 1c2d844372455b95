#include "tests/support/cli.h"

#include "support/paths.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>

static char *folder;
static GPtrArray *kept_texts;
static json_t *kept_documents;

static const char *keep(char *text) {
    if (!kept_texts)
        kept_texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(kept_texts, text);
    return text;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

void cli_clean_up(void) {
    if (folder)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&folder, g_free);
    g_clear_pointer(&kept_texts, g_ptr_array_unref);
    g_clear_pointer(&kept_documents, json_decref);
}

const char *cli_path(const char *name) {
    if (!folder)
        folder = g_dir_make_tmp("vmduel-test-XXXXXX", NULL);
    cr_assert_not_null(folder);
    return keep(g_build_filename(folder, name, NULL));
}

const char *cli_source_path(const char *relative) {
    return keep(g_canonicalize_filename(relative, NULL));
}

const char *cli_program(void) {
    return keep(paths_home("vmduel"));
}

void cli_write(const char *name, const char *text) {
    const char *path = cli_path(name);
    g_mkdir_with_parents(keep(g_path_get_dirname(path)), 0700);
    cr_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
}

static const char *read_sized(const char *name, size_t *size) {
    char *text = NULL;
    cr_assert(g_file_get_contents(cli_path(name), &text, size, NULL), "cannot read %s", name);
    return keep(text);
}

const char *cli_read(const char *name) {
    return read_sized(name, NULL);
}

CliResult cli_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *script = keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    const char *path = keep(g_strconcat(keep(paths_home("")), ":", g_getenv("PATH"), NULL));
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
    environment = g_environ_unsetenv(environment, "VMDUEL_DB");
    const char *words[] = {"bash", "-c", keep(g_strconcat("exec >.stdout\n", script, NULL)), NULL};
    char *err = NULL;
    int status = 0;
    cr_assert(g_spawn_sync(cli_path("."), (char **)words, environment, G_SPAWN_SEARCH_PATH, NULL,
                           NULL, NULL, &err, &status, NULL));
    CliResult result = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .err = keep(err),
    };
    result.out = read_sized(".stdout", &result.out_size);
    return result;
}

CliResult cli_run_words(const char *const *words) {
    g_autoptr(GString) line = g_string_new("exec vmduel");
    for (; *words; words++)
        g_string_append_printf(line, " %s", keep(g_shell_quote(*words)));
    return cli_shell("%s", line->str);
}

CliResult cli_follow_page(const char *relative) {
    return cli_expect(0, cli_shell("sed -n '/^```sh$/,/^```$/{/^```/!p}' %s > steps.sh && "
                                   "VMDUEL_DB=$PWD/results.db bash -e steps.sh",
                                   keep(g_shell_quote(cli_source_path(relative)))));
}

CliResult cli_expect(int status, CliResult result) {
    cr_assert_eq(result.status, status, "exit status %d, not %d:\n%s", result.status, status,
                 result.err);
    return result;
}

void cli_expect_text(const char *text, const char *part) {
    cr_assert(text && strstr(text, part), "no \"%s\" in:\n%s", part, text);
}

json_t *cli_json(const char *text) {
    json_error_t error;
    json_t *document = json_loads(text, 0, &error);
    cr_assert_not_null(document, "not JSON: %s", error.text);
    if (!kept_documents)
        kept_documents = json_array();
    json_array_append_new(kept_documents, document);
    return document;
}

json_t *cli_at(const json_t *value, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*step, NULL, 10))
                                     : json_object_get(value, *step);
    cr_assert_not_null(value, "nothing at %s", path);
    return (json_t *)value;
}

const char *cli_text_at(const json_t *value, const char *path) {
    cr_assert(json_is_string(cli_at(value, path)), "no text at %s", path);
    return json_string_value(cli_at(value, path));
}

double cli_number_at(const json_t *value, const char *path) {
    cr_assert(json_is_number(cli_at(value, path)), "no number at %s", path);
    return json_number_value(cli_at(value, path));
}

json_t *cli_export(const char *arguments) {
    return cli_json(cli_expect(0, cli_shell("vmduel export %s", arguments)).out);
}
