// `vmduel bench`: starts or resumes a run, takes it through its stages, and shows the results.
#include "runner/bench/bench.h"
#include "runner/bench/counters.h"
#include "runner/bench/placement.h"
#include "runner/cli/store_options.h"
#include "runner/cli/table.h"
#include "runner/commands/bench_options.h"
#include "runner/commands/commands.h"
#include "runner/commands/report.h"
#include "runner/host/facts.h"
#include "runner/results/document.h"
#include "runner/store/experiment.h"
#include "runner/tables/results_view.h"
#include "runner/version.h"
#include "support/text.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Plan plan;
    Bench bench;
    json_t *arguments; // the experiment's
    char *command;     // the same, as one line
    json_t *resumed;   // the stored shard, or NULL
    GStrv stored_operands;
    Output *html; // or NULL
} Session;

static void session_clear(Session *session) {
    g_clear_pointer(&session->bench.matrix, matrix_free);
    g_clear_pointer(&session->bench.counters, counter_plan_free);
    g_clear_pointer(&session->bench.store, store_close);
    g_strfreev(session->plan.engines);
    json_decref(session->arguments);
    g_free(session->command);
    json_decref(session->resumed);
    g_strfreev(session->stored_operands);
    output_free(session->html);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static char *case_names(const Workload *workload, bool quick) {
    g_autoptr(GPtrArray) cases = workload_cases(workload, quick);
    g_autoptr(json_t) names = json_array();
    for (unsigned i = 0; i < cases->len; i++)
        json_array_append_new(names, value_text(((WorkloadCase *)cases->pdata[i])->name));
    return values_join(names, ", ");
}

static bool list_workloads(char **operands, GError **error) {
    static const char *const all[] = {"all", NULL};
    g_autoptr(GPtrArray) workloads =
        matrix_open_workloads(*operands ? (const char *const *)operands : all, 0, error);
    if (!workloads)
        return false;
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "workload");
    table_column(table, ALIGN_LEFT, "cases");
    table_column(table, ALIGN_LEFT, "--quick");
    table_column(table, ALIGN_LEFT, "about");
    for (unsigned i = 0; i < workloads->len; i++) {
        const Workload *workload = workloads->pdata[i];
        table_cell(table, STYLE_PLAIN, "%s", workload->name);
        table_take(table, STYLE_PLAIN, case_names(workload, false));
        table_take(table, STYLE_PLAIN, case_names(workload, true));
        table_cell(table, STYLE_PLAIN, "%s", workload->about);
    }
    table_print(table);
    return true;
}

// What was committed is safe whenever the process ends, so there is nothing to do but say so.
static void on_interrupt(int signal_number) {
    static const char message[] =
        "\nvmduel: interrupted; 'vmduel bench --resume' finishes the run\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static bool read_experiment(Session *session, char **operands, GError **error) {
    session->arguments = bench_options_arguments(operands);
    g_auto(GStrv) words = command_read_words(session->arguments);
    session->command = command_line((const char *const *)words);
    if (bench_given.html && !(session->html = report_claim(bench_given.html, error)))
        return false;
    return bench_options_shard(&session->plan.shard, &session->plan.shards, error);
}

// With no experiment on the command line, the stored one is read in its place, in its own folder.
// With one that has never been started, there is nothing to resume, and it starts now.
static bool find_resumed(Session *session, GError **error) {
    bool is_bare = json_array_size(session->arguments) == 1;
    Store *store = session->bench.store =
        store_open(store_options_path(), is_bare ? STORE_EXISTING : STORE_CREATE, error);
    if (!store || !placement_resume(store, is_bare ? NULL : session->command, &session->plan,
                                    &session->resumed, error))
        return false;
    if (!is_bare)
        return true;
    if (!session->resumed)
        return FAIL(error, "%s has no run to resume", store_path(store));
    g_autofree char *folder = text_unescape(field_text(session->resumed, "folder"));
    if (!field_text(session->resumed, "finished") && chdir(folder) != 0)
        terminal_warning("the run began in %s, which is gone", folder);
    session->stored_operands =
        command_read_options(&bench_command, json_object_get(session->resumed, "arguments"), error);
    return session->stored_operands != NULL;
}

static bool start_shard(Session *session, GError **error) {
    const Plan *plan = &session->plan;
    Bench *bench = &session->bench;
    if (!bench->store && !(bench->store = store_open(store_options_path(), STORE_CREATE, error)))
        return false;
    g_autoptr(json_t) host = facts_describe_host("/", plan->cpu, &bench->counters->access);
    g_autoptr(json_t) run = json_pack(
        "{ss ss ss sO so so si ss}", "kind", "bench", "version", VMDUEL_VERSION, "command",
        session->command, "arguments", session->arguments, "settings", bench_options_settings(plan),
        "baseline", value_text(bench_given.baseline), "shards", plan->shards, "note", "");
    store_begin(bench->store, STORE_WRITE);
    bench->key = runs_start(bench->store, run, plan->shard, host, plan->seed);
    return store_end(bench->store, error);
}

// An empty file may become the database, unless it turns out to be one of the inputs.
static bool would_fill_a_file(void) {
    struct stat status;
    return stat(store_options_path(), &status) == 0 && status.st_size == 0;
}

static bool place(Session *session, GPtrArray *workloads, GError **error) {
    Plan *plan = &session->plan;
    const json_t *resumed = session->resumed;
    plan->shard = resumed ? field_integer(resumed, "shard") : MAX(plan->shard, 1);
    plan->shards = resumed ? field_integer(resumed, "shards") : MAX(plan->shards, 1);
    plan->seed = resumed ? field_integer(resumed, "seed") : plan->seed;
    if (!placement_choose_cpu(&plan->cpu, resumed, plan->shard, error))
        return false;
    if (would_fill_a_file() && !(session->bench.matrix = matrix_load(plan, workloads, error)))
        return false;
    // A shard that began without counters goes on without, so that it stays as it describes itself.
    session->bench.counters =
        counter_plan_new(plan->cpu, !field_text(resumed, "no_counters"), plan->events, error);
    return session->bench.counters && (resumed || start_shard(session, error));
}

// The run is stored before its workloads and engines load, so that even an early interruption can
// be resumed. One that cannot load is taken out again.
static bool load_matrix(Session *session, GPtrArray *workloads, GError **error) {
    Bench *bench = &session->bench;
    if (!bench->matrix)
        bench->matrix = matrix_load(&session->plan, workloads, error);
    store_begin(bench->store, STORE_WRITE);
    if (bench->matrix) {
        experiment_settle(bench->store, &bench->key, bench->matrix->content.text);
        runs_add_note(bench->store, bench->key.run, bench_given.note);
    } else if (!session->resumed) {
        runs_discard(bench->store, bench->key, false);
    }
    return store_end(bench->store, bench->matrix ? error : NULL) && bench->matrix;
}

static bool measure(Session *session, char **operands, GError **error) {
    Plan *plan = &session->plan;
    const Bench *bench = &session->bench;
    if (!bench_options_plan(operands, plan, error))
        return false;
    g_autoptr(GPtrArray) workloads = matrix_open_workloads(plan->workloads, plan->timeout, error);
    if (!workloads || !place(session, workloads, error))
        return false;
    signal(SIGINT, on_interrupt);
    if (!load_matrix(session, workloads, error) || !bench_record(bench, error) ||
        !counters_record_plan(bench, error))
        return false;
    for (unsigned i = 0; i < bench->matrix->cases->len; i++)
        terminal_warn_of(((BenchCase *)bench->matrix->cases->pdata[i])->subject->program);
    g_ptr_array_set_size(workloads, 0); // their Lua heaps would slow every fork
    g_autoptr(GError) cause = NULL;
    if (bench_check(bench, &cause) && bench_time(bench, &cause))
        return true;
    return FAIL(error, "%s; run %" PRId64 " is incomplete, and 'vmduel bench --resume' finishes it",
                cause->message, bench->key.run);
}

static ExitStatus present(const Session *session, GError **error) {
    Store *store = session->bench.store;
    ShardKey key = session->bench.key;
    g_autofree char *run = g_strdup_printf("%" PRId64, key.run);
    g_autoptr(json_t) document = document_load(
        store, run, bench_given.baseline, session->html ? DOCUMENT_FULL : DOCUMENT_PLAIN, error);
    if (!document)
        return STATUS_FAILED;
    if (!session->html || !output_is_stdout(session->html))
        results_view_print(document);
    if (session->html && !report_write(session->html, document, error))
        return STATUS_FAILED;
    terminal_note("This is run %s in %s%s%s.", run, store_path(store),
                  session->html ? "; its report is " : "", session->html ? bench_given.html : "");

    store_begin(store, STORE_READ);
    g_autoptr(json_t) failure =
        store_row(store, "SELECT status FROM cells WHERE run = ? AND shard = ? AND status != 'ok'",
                  "ii", key.run, key.shard);
    bool is_fair = !json_array_size(json_object_get(json_object_get(document, "run"), "unfair"));
    return store_end(store, error) && !failure && is_fair ? STATUS_DONE : STATUS_FAILED;
}

static ExitStatus run(char **operands, GError **error) {
    if (bench_given.list)
        return list_workloads(operands, error) ? STATUS_DONE : STATUS_FAILED;
    // A dead worker and a limit on file sizes should be errors, not the end of this process.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_auto(Session) session = {.bench.plan = &session.plan};
    if (!read_experiment(&session, operands, error) ||
        (bench_given.resume && !find_resumed(&session, error)))
        return STATUS_FAILED;
    session.bench.key = runs_key(session.resumed);
    if (field_text(session.resumed, "finished"))
        terminal_note("Nothing to resume: run %" PRId64 " has finished.", session.bench.key.run);
    else if (!measure(&session, session.stored_operands ? session.stored_operands : operands,
                      error))
        return STATUS_FAILED;
    return present(&session, error);
}

const Command bench_command = {
    .name = "bench",
    .operands = "[WORKLOAD|all|FILE.lua|PROG.vmc]...",
    .summary = "Measure workloads on several engines, and store the results.",
    .examples = "  vmduel bench --html report.html\n"
                "  vmduel bench all --quick --on r16,./mine.isa\n"
                "  vmduel bench maze --on r32,r32:goto,r32:direct:guard --note 'dispatch styles'\n"
                "  vmduel bench sort.vmc --input words.bin --events page-faults\n"
                "  vmduel bench --trials 3 --executions 10 --pause 5\n"
                "  vmduel bench --resume\n",
    .options = bench_options,
    .shared = SHARED_STORE | SHARED_ENGINES,
    .most_operands = ANY_NUMBER,
    .run = run,
};
