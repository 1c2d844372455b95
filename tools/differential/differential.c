// Holds our engines to Node's answers. Usage: differential ENGINE,... SEED.json...
// A worker for each core takes run after run. If one crashes or hangs, that is one more failure,
// and another takes its place.
#include "tests/support/engine_lists.h"
#include "tools/differential/compare.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum {
    MOST_SECONDS = 600, // for one run, which may have to build its VM
    MOST_NAMED_ENGINES = 3,
    COMPILED_SHARE = 4, // machine code is dear, so only one module in so many gets it
};

typedef struct {
    const char *answer;
    uint32_t seed;
    const Engine *engine;
} Run;

// The workers share this.
typedef struct {
    atomic_uint next, failures;
    pid_t workers[]; // by run: the one that has it in hand
} Progress;

typedef struct {
    GHashTable *engines; // those that are needed, by name
    GArray *runs;
    Progress *progress;
} Batch;

static bool add_run(Batch *batch, Run run, const char *name, GError **error) {
    run.engine = g_hash_table_lookup(batch->engines, name);
    if (!run.engine) {
        Engine *engine = engine_new(name, NULL, error);
        if (!engine)
            return false;
        run.engine = engine;
        g_hash_table_insert(batch->engines, g_strdup(name), engine);
    }
    g_array_append_val(batch->runs, run);
    return true;
}

static bool add_named_runs(Batch *batch, Run run, const char *given, GError **error) {
    g_auto(GStrv) names = g_strsplit(given, ",", -1);
    unsigned count = g_strv_length(names);
    for (unsigned i = 0; i < MIN(count, MOST_NAMED_ENGINES); i++)
        if (!add_run(batch, run, names[(run.seed + i) % count], error))
            return false;
    return true;
}

// The seed's remainders choose how the module is made, so its engines are drawn instead.
static bool add_usual_runs(Batch *batch, Run run, GError **error) {
    GPtrArray *(*const lists[])(void) = {engine_list_levels, engine_list_pairwise,
                                         engine_list_compiled};
    g_autoptr(GRand) random = g_rand_new_with_seed(run.seed);
    size_t count = G_N_ELEMENTS(lists) - (g_rand_int_range(random, 0, COMPILED_SHARE) > 0);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GPtrArray) names = lists[i]();
        if (!add_run(batch, run, names->pdata[g_rand_int_range(random, 0, names->len)], error))
            return false;
    }
    return true;
}

static char *module_of(const Run *run) {
    return g_strdup_printf("%.*s.wasm", (int)(strlen(run->answer) - strlen(".json")), run->answer);
}

static void report(const Batch *batch, const Run *run, const char *cause) {
    g_autofree char *module = module_of(run);
    printf("%s: FROM=%u COUNT=1 ENGINES=%s: %s\n", module, run->seed, run->engine->name, cause);
    batch->progress->failures++;
}

static void work(const Batch *batch) {
    Progress *progress = batch->progress;
    for (unsigned i; (i = progress->next++) < batch->runs->len;) {
        const Run *run = &g_array_index(batch->runs, Run, i);
        g_autofree char *module = module_of(run);
        g_autoptr(GError) error = NULL;
        progress->workers[i] = getpid();
        alarm(MOST_SECONDS);
        if (!compare_with_node(module, run->answer, run->engine, &error))
            report(batch, run, error->message);
        progress->workers[i] = 0;
    }
}

static bool start_worker(const Batch *batch, GError **error) {
    pid_t child = fork();
    if (child == 0) {
        work(batch);
        _exit(0);
    }
    return child > 0 || FAIL(error, "cannot start a process: %s", g_strerror(errno));
}

static bool run_all(Batch *batch, GError **error) {
    batch->progress = mmap(NULL, sizeof(Progress) + batch->runs->len * sizeof(pid_t),
                           PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (batch->progress == MAP_FAILED)
        return FAIL(error, "cannot map memory: %s", g_strerror(errno));
    for (unsigned i = 0; i < g_get_num_processors(); i++)
        if (!start_worker(batch, error))
            return false;
    int status = 0;
    for (pid_t child; (child = wait(&status)) > 0;) {
        for (unsigned i = 0; i < batch->runs->len; i++) {
            if (batch->progress->workers[i] != child)
                continue;
            batch->progress->workers[i] = 0;
            report(batch, &g_array_index(batch->runs, Run, i),
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "an early exit");
            if (!start_worker(batch, error))
                return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: differential ENGINE,... SEED.json...\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) engines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)engine_free);
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(Run));
    Batch batch = {engines, .runs = runs};
    bool is_ready = true;
    for (int i = 2; is_ready && i < argc; i++) {
        g_autofree char *name = g_path_get_basename(argv[i]);
        Run run = {argv[i], .seed = g_ascii_strtoull(name, NULL, 10)};
        is_ready = *argv[1] ? add_named_runs(&batch, run, argv[1], &error)
                            : add_usual_runs(&batch, run, &error);
    }
    if (!is_ready || !run_all(&batch, &error)) {
        fprintf(stderr, "differential: %s\n", error->message);
        return 1;
    }
    unsigned failures = batch.progress->failures;
    printf("%d modules in %u runs on %u engines: %u differ from Node\n", argc - 2, runs->len,
           g_hash_table_size(engines), failures);
    return failures > 0;
}
