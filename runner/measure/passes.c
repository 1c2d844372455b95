#include "runner/measure/passes.h"

#include "compiler/front/front.h"
#include "runner/host/cpus.h"
#include "runner/measure/counts.h"
#include "runner/measure/listing.h"
#include "runner/measure/perf.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#define WARM_UP_NS 10e6

// The instrumented VM, with its predictor models, may be this much slower than the real one.
#define INSTRUMENTED_SLOWDOWN 200

// A tool that throttles a process may suspend every execution.
enum { MOST_ATTEMPTS = 3 };

typedef struct {
    const Job *job;
    Executable *executable;
    Sandbox *sandbox;
    GBytes *right_output;   // once one has matched the job's hash
    json_t *failure;        // the first
    double wall_ns, cpu_ns; // of the executions so far
} Rig;

// The limit is on processor time, which stands still while the run is suspended.
static void set_alarm(double seconds) {
    struct itimerval timer = {
        .it_value = {.tv_sec = (time_t)seconds, .tv_usec = lround(floor(fmod(seconds, 1) * 1e6))}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static double cpu_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// Whether the process was suspended, as by Ctrl-Z, since the last call. A blocked SIGCONT still
// lets it go on, and then stays pending.
static bool was_suspended(void) {
    sigset_t resumption;
    sigemptyset(&resumption);
    sigaddset(&resumption, SIGCONT);
    sigprocmask(SIG_BLOCK, &resumption, NULL);
    return sigtimedwait(&resumption, NULL, &(struct timespec){0}) == SIGCONT;
}

static GBytes *view_output(const Rig *rig) {
    size_t size = 0;
    const uint8_t *output = sandbox_output(rig->sandbox, &size);
    return g_bytes_new_static(output, size);
}

static GBytes *copy_output(const Rig *rig) {
    size_t size = 0;
    const uint8_t *output = sandbox_output(rig->sandbox, &size);
    return g_bytes_new(output, size);
}

static bool has_right_output(Rig *rig) {
    g_autoptr(GBytes) output = view_output(rig);
    if (rig->right_output)
        return g_bytes_equal(output, rig->right_output);
    Hash hash = hash_of_bytes(output);
    if (!g_str_equal(hash.text, rig->job->orders.output.text))
        return false;
    rig->right_output = copy_output(rig);
    return true;
}

static void judge(Rig *rig, Trap trap) {
    if (trap != TRAP_NONE)
        rig->failure = value_format("trap: %s", trap_name(trap));
    else if (rig->job->orders.pass != PASS_CHECK && !has_right_output(rig))
        rig->failure = value_format("wrong output: it changed between executions");
}

// The clock and the counters see the execution alone.
static double execute(Rig *rig, bool with_counters) {
    executable_reset(rig->executable, rig->sandbox);
    set_alarm(rig->job->orders.timeout);
    double cpu_start = cpu_nanoseconds();
    bool is_counted = !with_counters || perf_switch(true);
    uint64_t start = clock_nanoseconds();
    Trap trap = executable_run(rig->executable, rig->sandbox);
    uint64_t end = clock_nanoseconds();
    is_counted = is_counted && (!with_counters || perf_switch(false));
    rig->cpu_ns += cpu_nanoseconds() - cpu_start;
    rig->wall_ns += (double)(end - start);
    set_alarm(0);
    if (is_counted)
        judge(rig, trap);
    else
        rig->failure = value_format("error: perf stopped answering");
    return (double)(end - start);
}

// An execution that was suspended is done again, unless it is for the counters, which stood still.
static double time_execution(Rig *rig, bool with_counters) {
    double wall_ns = rig->wall_ns;
    double cpu_ns = rig->cpu_ns;
    double time = 0;
    int attempts = 0;
    was_suspended();
    do {
        rig->wall_ns = wall_ns;
        rig->cpu_ns = cpu_ns;
        time = execute(rig, with_counters);
    } while (was_suspended() && !with_counters && !rig->failure && ++attempts < MOST_ATTEMPTS);
    return time;
}

// Gives the shortest time, and the shortest of all else that an execution needs: the last pass is
// the likeliest to have been interrupted, and would cut the trials down to one sample.
static double warm_up(Rig *rig, double *overhead) {
    double shortest = *overhead = INFINITY;
    uint64_t start = clock_nanoseconds();
    uint64_t now = start;
    while (!rig->failure && (double)(now - start) < WARM_UP_NS) {
        uint64_t before = now;
        double time = time_execution(rig, false);
        now = clock_nanoseconds();
        shortest = fmin(shortest, time);
        *overhead = fmin(*overhead, (double)(now - before) - time);
    }
    return shortest;
}

static json_t *compile_time(const Rig *rig) {
    return json_pack("{sI}", "compile_ns", (json_int_t)phases_total(&rig->executable->phases));
}

static Reply *check_pass(Rig *rig) {
    double overhead = 0;
    executable_reset(rig->executable, rig->sandbox); // the first reset is the slow one
    double time = warm_up(rig, &overhead);
    json_t *figures = compile_time(rig);
    json_object_set_new(figures, "time_ns", value_rounded(time));
    json_object_set_new(figures, "reset_ns", value_rounded(overhead));
    return reply_new(figures, copy_output(rig));
}

static Reply *count_pass(Rig *rig, GError **error) {
    executable_reset(rig->executable, rig->sandbox);
    // The minute more is for generating the instrumented VM.
    set_alarm(rig->job->orders.timeout * INSTRUMENTED_SLOWDOWN + 60);
    g_autoptr(Profile) profile = profile_run(rig->executable, rig->sandbox, PROFILE_MODELS, error);
    set_alarm(0);
    if (!profile)
        return NULL;
    judge(rig, profile->trap);
    json_t *counts = counts_totals(rig->executable, profile);
    counts_add_details(counts, rig->executable->bytecode->isa, profile);
    return reply_new(counts, listing_write(rig->executable, profile));
}

static Reply *time_pass(Rig *rig) {
    const JobOrders *orders = &rig->job->orders;
    double overhead = 0;
    warm_up(rig, &overhead);
    rig->wall_ns = rig->cpu_ns = 0;
    json_t *times = json_array();
    for (unsigned i = 0; i < orders->executions && !rig->failure; i++) {
        double sum = 0;
        for (unsigned repeat = 0; repeat < orders->repeats && !rig->failure; repeat++)
            sum += time_execution(rig, orders->under_perf);
        json_array_append_new(times, value_rounded(fmax(1, sum / orders->repeats)));
    }
    json_t *figures = compile_time(rig);
    json_object_set_new(figures, "executions", times);
    json_object_set_new(figures, "off_cpu", value_number(fmax(0, 1 - rig->cpu_ns / rig->wall_ns)));
    return reply_new(figures, NULL);
}

static Executable *compile(const Engine *engine, const Module *program, const Subject *subject,
                           unsigned layout, GError **error) {
    CompileOptions options = {subject->memory_size, (int64_t)g_bytes_get_size(subject->input),
                              layout};
    return engine_compile(engine, program, &options, error);
}

static Reply *perform_on(const Engine *engine, const Job *job, GError **error) {
    const Subject *subject = job->subject;
    Pass pass = job->orders.pass;
    g_autoptr(Executable) executable =
        compile(engine, subject->program, subject, job->orders.layout, error);
    SandboxOptions options = {subject->memory_size, engine->guard, subject->input,
                              subject->output_limit};
    g_autoptr(Sandbox) sandbox = executable ? sandbox_new(&options, error) : NULL;
    if (!sandbox)
        return NULL;
    Rig rig = {.job = job, .executable = executable, .sandbox = sandbox};
    Reply *reply = pass == PASS_CHECK   ? check_pass(&rig)
                   : pass == PASS_COUNT ? count_pass(&rig, error)
                                        : time_pass(&rig);
    g_clear_pointer(&rig.right_output, g_bytes_unref);
    if (rig.failure)
        json_object_set_new(reply->figures, "status", rig.failure);
    return reply;
}

static bool check_unchanged(const Job *job, const Engine *engine, GError **error) {
    Hash description = hash_of_description(engine);
    Hash source = hash_of_program(job->subject->program);
    if (!g_str_equal(description.text, job->orders.description.text))
        return FAIL(error, "the description of %s changed during the run", job->engine);
    return g_str_equal(source.text, job->orders.source.text) ||
           FAIL(error, "a file that %s imports changed during the run",
                sources_get(job->subject->program->sources, 0)->name);
}

Reply *passes_perform(const Job *job) {
    g_autoptr(GError) error = NULL;
    bool is_placed = job->orders.pass != PASS_TIME || cpus_pin(job->orders.cpu, &error);
    g_autoptr(Engine) engine = is_placed ? engine_new(job->engine, job->settings, &error) : NULL;
    if (!engine || !check_unchanged(job, engine, &error))
        return reply_new_fatal(error);
    Reply *reply = perform_on(engine, job, &error);
    return reply ? reply : reply_new_failure(value_format("error: %s", error->message));
}
