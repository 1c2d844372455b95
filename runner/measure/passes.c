// The worker's side of a job: the only code that runs a guest for bench.
#include "runner/host/cpus.h"
#include "runner/measure/describe.h"
#include "runner/measure/job.h"
#include "runner/measure/timing.h"
#include "runner/statistics/statistics.h"
#include "vms/interpreter/profile.h"
#include "vms/peer/stage.h"

#include <math.h>

enum { WARM_UP_NS = 10000000 };

// The instrumented VM, with its predictor models, may be this much slower than the real one.
#define INSTRUMENTED_SLOWDOWN 200
// And an execution whose calls are being recorded, this much.
#define RECORDING_SLOWDOWN 10

// Each function here that fails gives the cell's status as its error. This one makes a status of an
// error from elsewhere.
static bool fail_cell(GError **error) {
    g_prefix_error(error, "error: ");
    return false;
}

static bool check_output(const Harness *harness, const Job *job, GError **error) {
    return !job->output_hash || g_str_equal(hash_of_bytes(harness->output), job->output_hash) ||
           FAIL(error, OUTPUT_CHANGED);
}

// The trials are sized by the shortest times, since one execution that was interrupted
// would cut them down to one sample.
static bool warm_up(Harness *harness, const Job *job, Figures *figures, GError **error) {
    Repetitions repetitions = {.most = UINT_MAX, .budget_ns = WARM_UP_NS};
    if (!timing_repeat(harness_execute, harness, &repetitions, error))
        return false;
    figures->first_ns = (int64_t)harness->first_ns;
    figures->time_ns = (int64_t)repetitions.shortest.run_ns;
    figures->prepare_ns = (int64_t)repetitions.shortest.prepare_ns;
    return check_output(harness, job, error);
}

static bool check_pass(Harness *harness, const Job *job, Reply *reply, GError **error) {
    if (!warm_up(harness, job, reply->figures, error))
        return false;
    reply->attachment = g_bytes_ref(harness->output);
    return true;
}

static void count_rows(const Profile *profile, Figures *figures) {
    figures->opcodes = json_object();
    figures->fusions = json_object();
    for (guint i = 0; i < profile->rows->len; i++) {
        const RowProfile *total = profile->rows->pdata[i];
        json_int_t executions = (json_int_t)total->sum.executions;
        if (executions)
            json_object_set_new(figures->opcodes, total->name, json_integer(executions));
        if (executions && total->row->replaces)
            json_object_set_new(figures->fusions, total->name,
                                json_integer((json_int_t)total->savings));
    }
}

static bool count_pass(Harness *harness, const Job *job, Reply *reply, GError **error) {
    const Executable *executable = harness->executable;
    // The minute more is for generating the instrumented VM.
    harness_set_alarm(job->timeout * INSTRUMENTED_SLOWDOWN + 60);
    g_autoptr(Profile) profile = profile_run(executable, harness->sandbox, PROFILE_MODELS, error);
    harness_set_alarm(0);
    if (!profile)
        return fail_cell(error);
    harness->trap = profile->trap;
    reply->figures->counts = profile->counts;
    count_rows(profile, reply->figures);
    reply->attachment = describe_listing(executable, profile);
    return harness_check(harness, error) && check_output(harness, job, error);
}

// Each of a trial's samples is the mean of `repeats` executions, and its time is their median.
static bool time_pass(Harness *harness, const Job *job, Reply *reply, GError **error) {
    Figures *figures = reply->figures;
    g_autofree double *times = g_new(double, (size_t)job->executions * job->repeats);
    g_autofree double *samples = g_new(double, job->executions);
    if (!warm_up(harness, job, figures, error))
        return false;
    harness->cpu_ns = 0;
    harness->counts_events = job->under_perf;
    Repetitions repetitions = {.most = job->executions * job->repeats, .times = times};
    if (!timing_repeat(harness_execute, harness, &repetitions, error))
        return false;
    double wall_ns = 0;
    figures->executions = json_array();
    for (size_t i = 0; i < job->executions; i++) {
        double sum = 0;
        for (size_t repeat = 0; repeat < job->repeats; repeat++)
            sum += times[i * job->repeats + repeat];
        samples[i] = round(fmax(1, sum / job->repeats));
        json_array_append_new(figures->executions, value_rounded(samples[i]));
        wall_ns += sum;
    }
    figures->time_ns = llround(statistics_median(samples, job->executions));
    figures->off_cpu = fmax(0, 1 - (double)harness->cpu_ns / wall_ns);
    return true;
}

static bool execute_once(void *context, GError **error) {
    Harness *harness = context;
    harness_set_alarm(harness->timeout * RECORDING_SLOWDOWN);
    harness->trap = executable_run(harness->executable, harness->sandbox);
    harness_set_alarm(0);
    return harness_check(harness, error);
}

static bool stage_pass(Harness *harness, const Job *job, Reply *reply, GError **error) {
    const Subject *subject = job->subject;
    g_auto(Tape) tape = {.calls = g_byte_array_new()};
    if (!tape_record(&tape, harness->sandbox, execute_once, harness, error))
        return false;
    reply->attachment = subject->module->invocation.binary
                            ? stage_wasm(subject->module, &tape, error)
                            : stage_vmc(subject->module, subject->input, &tape, error);
    return reply->attachment != NULL;
}

// Start-up lasts from the launch of the process that will execute, until it is ready to.
static bool start_up(Harness *harness, const Engine *engine, const Job *job, Figures *figures,
                     GError **error) {
    if (engine_peer(engine)) {
        uint64_t startup_ns = 0;
        harness->peer =
            peer_process_start(engine_peer(engine), job->staged, job->timeout, &startup_ns, error);
        figures->startup_ns = (int64_t)startup_ns;
        return harness->peer != NULL;
    }
    if (!harness_open(harness, engine, job->subject, job->layout, error))
        return fail_cell(error);
    executable_reset(harness->executable, harness->sandbox); // the first reset is the slow one
    figures->startup_ns = (int64_t)(clock_nanoseconds() - job->launch_ns);
    figures->compile_ns = (int64_t)phases_total(&harness->executable->phases);
    return true;
}

static bool perform_on(const Engine *engine, const Job *job, Reply *reply, GError **error) {
    static bool (*const passes[])(Harness *, const Job *, Reply *,
                                  GError **) = {[PASS_CHECK] = check_pass,
                                                [PASS_COUNT] = count_pass,
                                                [PASS_TIME] = time_pass,
                                                [PASS_STAGE] = stage_pass};
    g_auto(Harness) harness = {.timeout = job->timeout,
                               .is_untimed = job->pass == PASS_COUNT || job->pass == PASS_STAGE};
    return start_up(&harness, engine, job, reply->figures, error) &&
           passes[job->pass](&harness, job, reply, error);
}

static bool check_unchanged(const Job *job, const Engine *engine, GError **error) {
    const Module *module = job->subject->module;
    if (job->description_hash && g_strcmp0(hash_of_description(engine), job->description_hash) != 0)
        return FAIL(error, "the description of %s changed during the run", job->engine);
    return g_str_equal(hash_of_program(module), job->source_hash) ||
           FAIL(error, "a file that %s imports changed during the run",
                sources_get(module->sources, 0)->name);
}

void job_perform(const Job *job, Reply *reply) {
    g_autoptr(GError) error = NULL;
    bool is_placed = job->pass != PASS_TIME || cpus_pin(job->cpu, &error);
    g_autoptr(Engine) engine = is_placed ? engine_new(job->engine, job->settings, &error) : NULL;
    if (!engine || !check_unchanged(job, engine, &error))
        reply->figures->fatal = record_text(error->message);
    else if (!perform_on(engine, job, reply, &error))
        reply->figures->failure = record_text(error->message);
}
