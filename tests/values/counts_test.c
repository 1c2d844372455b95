// Exact counts for programs small enough to count by eye, and that the audit of boxes sees faults.
#include "tests/support/assembler.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"
#include "vms/generate/values/heap.h"
#include "vms/interpreter/profile.h"
#include "vms/interpreter/values.h"

typedef struct {
    Engine *engine;
    Bytecode *bytecode;
    Sandbox *sandbox;
} Bench;

static Bench bench_new(const char *name, const char *program) {
    Engine *engine = MUST(engine_new, name, NULL);
    g_autoptr(GBytes) input = g_bytes_new_static("", 0);
    Bench bench = {engine, assemble_program(engine_isa(engine), program),
                   MUST(sandbox_new, &(SandboxOptions){4096, .input = input, .output_limit = 16})};
    MUST(bytecode_verify, bench.bytecode);
    sandbox_reset(bench.sandbox, NULL);
    return bench;
}

static void bench_clear(Bench *bench) {
    sandbox_free(bench->sandbox);
    bytecode_free(bench->bytecode);
    engine_free(bench->engine);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

// The counts are tag tests, references taken, references dropped and allocations.
static void expect_counts(const char *engine, const char *program, const char *expected) {
    g_auto(Bench) bench = bench_new(engine, program);
    Executable executable = {.engine = bench.engine, .bytecode = bench.bytecode};
    g_autoptr(Profile) profile = MUST(profile_run, &executable, bench.sandbox, PROFILE_COUNTS);
    const Counts *counts = &profile->counts;
    g_autofree char *found =
        g_strdup_printf("%d %d %d %d", (int)counts->tag_tests, (int)counts->references_taken,
                        (int)counts->references_dropped, (int)counts->allocations);
    cr_expect_str_eq(found, expected, "%s counts %s, not %s, for %s", engine, found, expected,
                     program);
}

#define STACK "s16-study:values="
#define REGISTERS "r32-study:values="

// With no input, read() gives a number that is too large to share.
Test(counts, a_copy_takes_a_reference_and_a_move_or_a_loan_does_not) {
    static const char pushes[] = "fn main 1 0 0; READ; SET 0; GET 0; WRITE; GET 0; WRITE; RET0";
    static const char moves[] = "fn main 3 0 0; READ 0; MOV 1 0; WRITE 1; MOV 2 0; WRITE 2; RET0";
    expect_counts(STACK "plain", pushes, "0 0 0 0");
    expect_counts(STACK "tagged", pushes, "2 0 0 0");
    expect_counts(REGISTERS "tagged", moves, "2 0 0 0");
    expect_counts(STACK "counted", pushes, "2 1 2 1");
    expect_counts(REGISTERS "counted", moves, "2 1 2 1");
    expect_counts(STACK "borrowed", pushes, "2 0 1 1");
    expect_counts(REGISTERS "borrowed", moves, "2 0 1 1");
}

Test(counts, small_numbers_and_constants_are_not_allocated) {
    static const char sums[] = "fn main 2 0 0; LI 0 1000; ADDI 1 0 -744; ADDI 1 1 1; RET0";
    expect_counts(REGISTERS "counted", sums, "2 2 3 1");
    expect_counts(REGISTERS "borrowed", sums, "2 1 2 1");
    expect_counts(STACK "counted", "fn main 0 0 0; LIT24 1 2; DROP; RET0", "0 1 1 0");
    expect_counts(STACK "borrowed", "fn main 0 0 0; LIT24 1 2; DROP; RET0", "0 0 0 0");
}

Test(counts, a_fused_row_boxes_only_its_result_in_either_family) {
    expect_counts(STACK "counted", "fn main 0 0 0; READ; READ; READ; MUL; ADD; RET0", "4 2 5 3");
    expect_counts(STACK "counted", "fn main 0 0 0; READ; READ; READ; MULADD; RET0", "3 1 4 3");
    expect_counts(REGISTERS "counted",
                  "fn main 3 0 0; READ 0; READ 1; READ 2; MUL 1 1 2; ADD 0 0 1; RET0", "4 2 5 3");
    expect_counts(REGISTERS "counted",
                  "fn main 3 0 0; READ 0; READ 1; READ 2; MULADD 0 0 1 2; RET0", "3 1 4 3");
}

Test(counts, a_borrowed_argument_that_is_returned_takes_a_reference) {
    expect_counts(STACK "borrowed",
                  "fn main 1 0 0; READ; SET 0; GET 0; CALL 6; READ; SET 0; WRITE; RET0;"
                  "fn same 1 1 1; RET",
                  "1 1 3 2");
}

// Register 1 still points at the first box when that is freed and f returns the register.
Test(counts, a_callee_does_not_find_a_loan_that_has_run_out) {
    expect_counts(REGISTERS "borrowed",
                  "fn main 3 0 0; READ 0; MOV 2 0; WRITE 2; LI 0 1; CALL 1 2; RET0;"
                  "fn f 2 0 1; RET 1",
                  "1 1 2 1");
}

Test(counts, a_trap_leaves_the_frames_references_for_the_audit) {
    expect_counts(STACK "counted", "fn main 1 0 0; READ; TEE 0; DUP; DIVI 0; ADD; RET0", "1 2 0 1");
}

typedef void Fault(Ownership *ownership, Ledger *ledger);

// Gives the audit's message, for the caller to free. The fault is made before the run and after it.
static char *audit_with(Fault *fault) {
    g_auto(Bench) bench =
        bench_new(STACK "borrowed",
                  "fn main 1 0 0; READ; SET 0; GET 0; READ; SET 0; WRITE; READ; LOAD8; RET0");
    const Variants *variants = interpreter_of(bench.engine)->variants;
    g_autoptr(Ownership) ownership =
        ownership_new(bench.bytecode, variants->plans, OWNERSHIP_LOANS);
    Ledger ledger = {0};
    fault(ownership, &ledger);
    g_autoptr(Boxes) boxes = MUST(boxes_new, bench.bytecode, variants, ownership);
    Guest *guest = sandbox_guest(bench.sandbox);
    guest->ledger = &ledger;
    boxes_start(boxes, guest);
    g_auto(Trace) trace = trace_of_bytecode(bench.bytecode, MUST(interpreter_probe, bench.engine));
    cr_expect_eq(trace_run(&trace, bench.sandbox), TRAP_MEMORY);
    fault(ownership, &ledger);
    g_autoptr(GError) error = NULL;
    return g_strdup(boxes_audit(boxes, guest, &error) ? "" : error->message);
}

static void do_no_harm(G_GNUC_UNUSED Ownership *ownership, G_GNUC_UNUSED Ledger *ledger) {}

static void borrow_for_too_long(Ownership *ownership, G_GNUC_UNUSED Ledger *ledger) {
    ownership->variants[2] = SHARE_BORROW;
}

static void lose_the_top(G_GNUC_UNUSED Ownership *ownership, Ledger *ledger) {
    if (ledger->roots_end)
        ledger->roots_end = (const Reference *)ledger->roots_end - 1;
}

Test(audit, finds_a_use_after_free_and_a_leak) {
    g_autofree char *sound = audit_with(do_no_harm);
    g_autofree char *stale = audit_with(borrow_for_too_long);
    g_autofree char *leaky = audit_with(lose_the_top);
    cr_expect_str_empty(sound);
    cr_expect(strstr(stale, "used a box after freeing it"), "%s", stale);
    cr_expect(strstr(leaky, "wrong count of references in 1 of"), "%s", leaky);
}

// The program adds 1 to a slot that it never wrote. Only the slow path can tell these apart.
Test(tags, the_compiler_keeps_the_test_and_the_slow_path) {
    static const char *const engines[] = {STACK "tagged:tos:tail", STACK "tagged:tos:goto:cc=gcc",
                                          STACK "tagged:tos"};
    static const uint8_t sums[] = {[TAG_EMPTY] = 1, [TAG_NUMBER] = 42, [TAG_POINT] = 42, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_auto(Bench) bench = bench_new(engines[i], "fn main 1 0 0; GET 0; ADDI 1; WRITE; RET0");
        VmCall call = {MUST(interpreter_load, bench.engine, 0)->run,
                       .entry = bytecode_start(bench.bytecode)};
        for (uint64_t tag = 0; tag < G_N_ELEMENTS(sums); tag++) {
            uint64_t *words = (uint64_t *)sandbox_guest(bench.sandbox)->stack;
            memcpy(words + 2, (uint64_t[]){41, tag}, 2 * sizeof *words);
            sandbox_rewind(bench.sandbox);
            cr_assert_eq(sandbox_run(bench.sandbox, vm_call, &call), TRAP_NONE);
            size_t size;
            cr_expect_eq(*sandbox_output(bench.sandbox, &size), sums[tag], "%s", engines[i]);
        }
    }
}
