// `vmduel bench`: starts or resumes a run, takes it through its stages, and shows the results.
#include "runner/bench/bench.h"
#include "runner/cli/table.h"
#include "runner/commands/bench_options.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/export/export.h"
#include "runner/host/facts.h"
#include "runner/results/analysis.h"
#include "runner/store/experiment.h"
#include "runner/tables/tables.h"
#include "runner/version.h"
#include "support/text.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Bench bench;
    json_t *arguments;  // the experiment's
    char *command;      // the same, as one line
    RunRecord *resumed; // or NULL
    GStrv stored_operands;
    Output *html; // or NULL
} Session;

static void session_clear(Session *session) {
    bench_clear(&session->bench);
    json_decref(session->arguments);
    g_free(session->command);
    record_free(session->resumed);
    g_strfreev(session->stored_operands);
    output_free(session->html);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static char *case_names(const Workload *workload, bool quick) {
    g_autoptr(GPtrArray) cases = workload_cases(workload, quick);
    GString *names = g_string_new(NULL);
    EACH (WorkloadCase, which, cases)
        g_string_append_printf(names, "%s%s", which_index ? ", " : "", which->name);
    return g_string_free(names, FALSE);
}

static bool list_workloads(char **operands, GError **error) {
    static const char *const all[] = {"all", NULL};
    g_autoptr(GPtrArray) workloads =
        workloads_open(*operands ? (const char *const *)operands : all, 0, error);
    if (!workloads)
        return false;
    g_autoptr(Table) table = table_new();
    table_columns(table, ALIGN_LEFT, "workload", "cases", "--quick", "about");
    EACH (Workload, workload, workloads) {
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
    BenchConfig *config = &session->bench.config;
    return bench_options_shard(&config->shard, &config->shards, error);
}

// With no experiment on the command line, the stored one is read in its place, in its own folder.
// With one that has never been started, there is nothing to resume, and it starts now.
static bool find_resumed(Session *session, GError **error) {
    Bench *bench = &session->bench;
    bool is_bare = json_array_size(session->arguments) == 1;
    bench->store = store_open(store_options_path(), is_bare ? STORE_EXISTING : STORE_CREATE, error);
    if (!bench->store ||
        !placement_resume(bench, is_bare ? NULL : session->command, &session->resumed, error))
        return false;
    if (!is_bare)
        return true;
    if (!session->resumed)
        return FAIL(error, "%s has no run to resume", store_path(bench->store));
    g_autofree char *folder = text_unescape(bench->host->folder);
    if (!bench->host->finished && chdir(folder) != 0)
        terminal_warning("the run began in %s, which is gone", folder);
    session->stored_operands =
        command_read_options(&bench_command, session->resumed->arguments, error);
    return session->stored_operands != NULL;
}

static bool start_shard(Session *session, GError **error) {
    Bench *bench = &session->bench;
    const BenchConfig *config = &bench->config;
    if (!bench->store && !(bench->store = store_open(store_options_path(), STORE_CREATE, error)))
        return false;
    bench->host = facts_describe_host("/", config->cpu, &bench->events->access);
    bench->host->shard = config->shard;
    bench->host->seed = config->seed;
    g_autoptr(json_t) settings = bench_options_settings(config);
    RunRecord run = {run_type(),
                     .kind = "bench",
                     .version = VMDUEL_VERSION,
                     .command = session->command,
                     .arguments = session->arguments,
                     .settings = settings,
                     .baseline = bench_given.baseline,
                     .shards = config->shards};
    store_begin(bench->store, STORE_WRITE);
    runs_start(bench->store, &run, bench->host);
    return store_end(bench->store, error);
}

// An empty file may become the database, unless it turns out to be one of the inputs.
static bool would_fill_a_file(void) {
    struct stat status;
    return stat(store_options_path(), &status) == 0 && status.st_size == 0;
}

static bool place(Session *session, GPtrArray *workloads, GError **error) {
    Bench *bench = &session->bench;
    BenchConfig *config = &bench->config;
    const HostRecord *resumed = bench->host;
    config->shard = resumed ? resumed->shard : MAX(config->shard, 1);
    config->shards = resumed ? session->resumed->shards : MAX(config->shards, 1);
    config->seed = resumed ? resumed->seed : config->seed;
    if (!placement_choose_cpu(&config->cpu, resumed, config->shard, error) ||
        (would_fill_a_file() && !bench_load(bench, workloads, error)))
        return false;
    // A shard that began without counters goes on without, so that it stays as it describes itself.
    bool with_defaults = !resumed || !resumed->no_counters;
    bench->events = event_schedule_new(config->cpu, with_defaults, config->events, error);
    return bench->events && (resumed || start_shard(session, error));
}

// The run is stored before its workloads and engines load, so that even an early interruption can
// be resumed. One that cannot load is taken out again.
static bool load(Session *session, GPtrArray *workloads, GError **error) {
    Bench *bench = &session->bench;
    bool is_loaded = bench->content || bench_load(bench, workloads, error);
    store_begin(bench->store, STORE_WRITE);
    if (is_loaded) {
        experiment_settle(bench->store, bench->host, bench->content);
        runs_add_note(bench->store, bench->host->run, bench_given.note);
    } else if (!session->resumed) {
        runs_discard(bench->store, bench->host, false);
    }
    return store_end(bench->store, is_loaded ? error : NULL) && is_loaded;
}

static bool measure(Session *session, char **operands, GError **error) {
    Bench *bench = &session->bench;
    if (!bench_options_read(operands, &bench->config, error))
        return false;
    g_autoptr(GPtrArray) workloads =
        workloads_open(bench->config.workloads, bench->config.timeout, error);
    if (!workloads || !place(session, workloads, error))
        return false;
    signal(SIGINT, on_interrupt);
    if (!load(session, workloads, error) || !bench_record(bench, error) ||
        !bench_note_event_gaps(bench, error))
        return false;
    EACH (BenchCase, which, bench->cases)
        terminal_warn_of(which->subject->module);
    g_autoptr(GError) cause = NULL;
    if (bench_check(bench, &cause) && bench_time(bench, &cause))
        return true;
    return FAIL(error, "%s; run %" PRId64 " is incomplete, and 'vmduel bench --resume' finishes it",
                cause->message, bench->host->run);
}

static ExitStatus present(const Session *session, GError **error) {
    Store *store = session->bench.store;
    const HostRecord *host = session->bench.host;
    const char *run = record_format("%" PRId64, host->run);
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) stored = stored_run_find(store, run, bench_given.baseline);
    g_autoptr(json_t) document = session->html ? export_run(store, stored, DOCUMENT_FULL) : NULL;
    bool has_failure =
        store_integer(store, "SELECT 1 FROM cells WHERE run = ? AND shard = ? AND status != ?",
                      "iis", host->run, host->shard, CELL_OK);
    if (!store_end(store, error))
        return STATUS_FAILED;
    if (!session->html || !output_is_stdout(session->html))
        tables_print_run(stored);
    if (session->html && !report_write(session->html, document, error))
        return STATUS_FAILED;
    terminal_note("This is run %s in %s%s%s.", run, store_path(store),
                  session->html ? "; its report is " : "", session->html ? bench_given.html : "");
    return has_failure || caveats_unfair(stored)->len ? STATUS_FAILED : STATUS_DONE;
}

static ExitStatus run(char **operands, GError **error) {
    if (bench_given.list)
        return list_workloads(operands, error) ? STATUS_DONE : STATUS_FAILED;
    // A dead worker and a limit on file sizes should be errors, not the end of this process.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_auto(Session) session = {0};
    if (!read_experiment(&session, operands, error) ||
        (bench_given.resume && !find_resumed(&session, error)))
        return STATUS_FAILED;
    if (session.resumed && session.bench.host->finished)
        terminal_note("Nothing to resume: run %" PRId64 " has finished.", session.resumed->id);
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
