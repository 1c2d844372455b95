// Runs WebAssembly's specification tests. Usage: spec ENGINE,... FOLDER|FILE.wast...
// Each file on each engine has a process of its own, so a crash or a hang is one more failure.
#include "tools/spec/spec.h"

#include "runner/cli/table.h"
#include "vms/engine/defaults.h"

#include <glib/gstdio.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { MOST_SECONDS = 900 }; // for one file

typedef struct {
    GPtrArray *engines;
    char *folder;       // holds what wast2json writes
    GPtrArray *scripts; // the JSON files there
    Tally *tallies;     // by engine, then by script; shared with the children
} Suite;

static bool open_engines(Suite *suite, const char *given, GError **error) {
    g_autofree char *machines = defaults_get("bench"), *direct = defaults_get("direct");
    g_autofree char *usual = g_strjoin(",", machines, direct, "native,jit,ir", NULL);
    g_auto(GStrv) names = g_strsplit(*given ? given : usual, ",", -1);
    for (char **name = names; *name; name++) {
        Engine *engine = engine_new(*name, NULL, error);
        if (!engine)
            return false;
        g_ptr_array_add(suite->engines, engine);
    }
    return true;
}

static bool convert(Suite *suite, const char *path, GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    char *script = g_strdup_printf("%s/%u-%s.json", suite->folder, suite->scripts->len, name);
    g_ptr_array_add(suite->scripts, script);
    const char *command[] = {"wast2json", path, "-o", script, NULL};
    int status = 0;
    return g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                        &status, error) &&
           (status == 0 || FAIL(error, "wast2json cannot read %s", path));
}

static bool convert_all(Suite *suite, const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return convert(suite, path, error);
    g_autofree char *pattern = g_build_filename(path, "*.wast", NULL);
    glob_t found = {0};
    bool is_good =
        glob(pattern, 0, NULL, &found) == 0 || FAIL(error, "%s has no .wast files", path);
    for (size_t i = 0; is_good && i < found.gl_pathc; i++)
        is_good = convert(suite, found.gl_pathv[i], error);
    globfree(&found);
    return is_good;
}

static void remove_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

static const Engine *engine_of(const Suite *suite, unsigned job) {
    return suite->engines->pdata[job / suite->scripts->len];
}

static const char *script_of(const Suite *suite, unsigned job) {
    return suite->scripts->pdata[job % suite->scripts->len];
}

static void finish_job(const Suite *suite, const pid_t *children) {
    int status = 0;
    pid_t child = wait(&status);
    unsigned job = 0;
    while (children[job] != child)
        job++;
    if (status == 0)
        return;
    printf("%s: on %s: %s after line %u\n", strrchr(script_of(suite, job), '/') + 1,
           engine_of(suite, job)->name,
           WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "an early exit",
           suite->tallies[job].line);
    suite->tallies[job].failed++;
}

static bool run_jobs(Suite *suite, GError **error) {
    unsigned count = suite->engines->len * suite->scripts->len, running = 0;
    suite->tallies = mmap(NULL, count * sizeof(Tally), PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (suite->tallies == MAP_FAILED)
        return FAIL(error, "cannot map memory: %s", g_strerror(errno));
    g_autofree pid_t *children = g_new0(pid_t, count);
    for (unsigned job = 0; job < count; job++, running++) {
        for (; running == g_get_num_processors(); running--)
            finish_job(suite, children);
        children[job] = fork();
        if (children[job] < 0)
            return FAIL(error, "cannot start a process: %s", g_strerror(errno));
        if (children[job] == 0) {
            alarm(MOST_SECONDS);
            spec_run_script(script_of(suite, job), engine_of(suite, job), &suite->tallies[job]);
            _exit(0);
        }
    }
    for (; running > 0; running--)
        finish_job(suite, children);
    return true;
}

static Tally total_of(const Suite *suite, unsigned engine) {
    Tally total = {0};
    for (unsigned i = 0; i < suite->scripts->len; i++) {
        const Tally *tally = &suite->tallies[engine * suite->scripts->len + i];
        total.passed += tally->passed;
        total.failed += tally->failed;
        for (unsigned skip = 0; skip < SKIP_COUNT; skip++)
            total.skipped[skip] += tally->skipped[skip];
    }
    return total;
}

// Gives whether all passed.
static bool print_totals(const Suite *suite) {
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "engine");
    table_column(table, ALIGN_RIGHT, "passed");
    table_column(table, ALIGN_RIGHT, "failed");
    table_column(table, ALIGN_LEFT, "skipped");
    unsigned failed = 0;
    for (unsigned i = 0; i < suite->engines->len; i++) {
        Tally total = total_of(suite, i);
        g_autoptr(GString) skips = g_string_new(NULL);
        for (unsigned skip = 0; skip < SKIP_COUNT; skip++)
            if (total.skipped[skip])
                g_string_append_printf(skips, "%s%u %s", skips->len ? ", " : "",
                                       total.skipped[skip],
                                       skip == SKIP_TEXT ? "text format" : wasm_feature_name(skip));
        table_cell(table, STYLE_PLAIN, "%s", ((Engine *)suite->engines->pdata[i])->name);
        table_cell(table, STYLE_PLAIN, "%u", total.passed);
        table_cell(table, STYLE_PLAIN, "%u", total.failed);
        table_cell(table, STYLE_PLAIN, "%s", skips->len ? skips->str : "0");
        failed += total.failed;
    }
    table_print(table);
    return failed == 0;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: make spec SPEC='FOLDER|FILE.wast...' [ENGINES=ENGINE,...]\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_dir_make_tmp("vmduel-spec-XXXXXX", &error);
    Suite suite = {engines, folder, .scripts = scripts};
    bool has_run = folder && open_engines(&suite, argv[1], &error);
    for (int i = 2; has_run && i < argc; i++)
        has_run = convert_all(&suite, argv[i], &error);
    has_run = has_run && run_jobs(&suite, &error);
    if (folder)
        remove_folder(folder);
    if (!has_run)
        fprintf(stderr, "spec: %s\n", error->message);
    return !has_run || !print_totals(&suite);
}
