// `make fuzz`: differential testing over many seeds, which shrinks the first failure.
//
// The seeds run in one child process, so that a crash or a hang is a finding like any other.
#include "tests/support/differential.h"
#include "tests/support/random_program.h"
#include "tests/support/shrink.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMPILED_SHARE = 200, REPORT_EVERY = 10000, REFERENCE_MS = 100, ENGINE_MS = 3000 };

// In memory that the children share.
typedef struct {
    uint32_t seed;
    const Engine *engine; // NULL while the reference runs
    uint32_t trapped, runs;
} Progress;

typedef struct {
    const Differential *differential;
    Progress *progress;
    const Engine *suspect;
    int status; // how the child ended when the suspect failed
} Session;

// It counts CPU time, which a busy machine does not stretch. Its signal ends the process.
static void limit_time(unsigned milliseconds) {
    struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_VIRTUAL, &timer, NULL);
}

static _Noreturn void fail(GError *error) {
    g_printerr("%s\n", error->message);
    _exit(EXIT_FAILURE);
}

static void run_seed(const Session *session, uint32_t seed) {
    Progress *progress = session->progress;
    progress->seed = seed;
    progress->engine = NULL;
    limit_time(ENGINE_MS);
    GError *error = NULL;
    g_autoptr(ConformanceCase) test = differential_seed(session->differential, seed, &error);
    if (!test)
        fail(error);
    progress->trapped += test->trap != TRAP_NONE;
    for (unsigned turn = 0;
         (progress->engine = differential_engine(session->differential, seed, turn)); turn++) {
        limit_time(ENGINE_MS);
        if (!conformance_check(test, progress->engine, &error))
            fail(error);
        progress->runs++;
    }
}

static int wait_for(pid_t child) {
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        g_error("cannot run a child process: %s", g_strerror(errno));
    return status;
}

static int run_seeds(const Session *session, uint32_t from, uint32_t count) {
    pid_t child = fork();
    if (child != 0)
        return wait_for(child);
    for (uint32_t done = 1; done <= count; done++) {
        run_seed(session, from + done - 1);
        if (done % REPORT_EVERY == 0)
            g_printerr("%u of %u programs\n", done, count);
    }
    _exit(EXIT_SUCCESS);
}

// Whether the reference runs the text to its end, and the suspect then fails as it did at first.
static bool still_fails(const char *text, void *context) {
    const Session *session = context;
    g_autoptr(ConformanceCase) parsed = conformance_parse("shrunk", text, NULL);
    if (!parsed)
        return false;
    session->progress->engine = NULL;
    pid_t child = fork();
    if (child != 0)
        return wait_for(child) == session->status && session->progress->engine;

    close(STDERR_FILENO);
    limit_time(REFERENCE_MS);
    ConformanceCase *test = differential_case(session->differential, "shrunk", text, NULL);
    if (!test || test->trap == TRAP_STACK || test->trap == TRAP_OUTPUT_LIMIT)
        _exit(EXIT_SUCCESS);
    session->progress->engine = session->suspect;
    limit_time(engine_isa(session->suspect) ? ENGINE_MS / 10 : ENGINE_MS);
    _exit(conformance_check(test, session->suspect, NULL) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void print_as_case(const Session *session, const char *text) {
    GError *error = NULL;
    g_autoptr(ConformanceCase) test =
        differential_case(session->differential, "shrunk", text, &error);
    if (!test)
        fail(error);
    g_autofree char *output = conformance_quote(test->output->str, test->output->len);
    printf("%s// expect: %s\n", text, output);
    if (test->trap != TRAP_NONE)
        printf("// trap: %s\n", trap_name(test->trap));
}

static void report_failure(Session *session) {
    uint32_t seed = session->progress->seed;
    g_autofree char *text = random_program(seed);
    session->suspect = session->progress->engine;
    const char *name = session->suspect ? session->suspect->name : "tree";
    if (WIFSIGNALED(session->status))
        g_printerr("seed-%u on %s: %s\n", seed, name, g_strsignal(WTERMSIG(session->status)));
    g_printerr("To repeat it: make fuzz FROM=%u SEEDS=1 ENGINES=%s\n", seed, name);
    if (!session->suspect) {
        printf("%s", text);
        return;
    }
    g_printerr("Shrinking it to a conformance program...\n");
    g_autofree char *small = shrink(text, still_fails, session);
    print_as_case(session, small);
}

int main(int argc, char **argv) {
    guint64 from;
    guint64 count;
    if (argc != 4 || !g_ascii_string_to_unsigned(argv[1], 10, 0, INT32_MAX, &from, NULL) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, INT32_MAX, &count, NULL)) {
        g_printerr("usage: %s FROM SEEDS ENGINE,...   (\"\" for all engines)\n", argv[0]);
        return 2;
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    GError *error = NULL;
    g_autoptr(Differential) differential =
        differential_new(*argv[3] ? argv[3] : NULL, COMPILED_SHARE, &error);
    if (!differential)
        fail(error);
    Progress *progress =
        mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(progress != MAP_FAILED);

    Session session = {.differential = differential, .progress = progress};
    session.status = run_seeds(&session, from, count);
    if (session.status != 0) {
        report_failure(&session);
        return EXIT_FAILURE;
    }
    printf("No difference in %u runs of %u programs, of which %u end in a trap.\n", progress->runs,
           (uint32_t)count, progress->trapped);
    return EXIT_SUCCESS;
}
