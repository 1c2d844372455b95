// Emitted files, built in the test's own folder and held against `vmduel run`.
#include "tests/support/guest.h"

TestSuite(emit, .fini = cli_clean_up);

#define STRICTLY " -O1 -Wall -Wextra -Werror "
#define ARM "arm-linux-gnueabihf-gcc -static"

typedef struct {
    const char *engine, *compiler, *launcher;
} Build;

static void build(const char *program, Build how) {
    cli_expect(0, cli_shell("vmduel emit %s --on %s -o vm.c && %s" STRICTLY "vm.c -lm -o vm",
                            program, how.engine, how.compiler));
}

static void expect_same(CliResult emitted, CliResult reference, int status) {
    cli_expect(status, reference);
    cli_expect(status, emitted);
    cr_expect_str_eq(emitted.err, reference.err);
    cr_expect(emitted.out_size == reference.out_size &&
                  memcmp(emitted.out, reference.out, emitted.out_size) == 0,
              "%.300s\nis not\n%.300s", emitted.out, reference.out);
}

// Its first byte of input chooses how it ends. The loop is long enough to overflow the C stack if a
// tail call is none.
static const char vmc[] =
    "u32 squares[300]; u8 text[] = \"text\";\n"
    "gen count(n) { for (let i = 0; i < n; i++) yield i; }\n"
    "fn deep(n) { return deep(n + 1) * 3 + squares[n & 7]; }\n"
    "fn main() {\n"
    "    let mode = read() - '0'; let sum = 0;\n"
    "    for (let i in count(300)) squares[i] = i * i;\n"
    "    for (let i = 0; i < 300000; i++) sum = sum * 31 + squares[i % 300];\n"
    "    for (let c = read(); c != 0xffffffff; c = read()) write(c ^ sum);\n"
    "    write(text[mode]);\n"
    "    if (mode == 1) write(sum / (mode - 1));\n"
    "    if (mode == 2) write(load32(0xfffffd + (mode & 1)));\n"
    "    if (mode == 3) write(deep(0));\n"
    "}\n";

static void try_vmc(Build how) {
    cli_write("t.vmc", vmc);
    build("t.vmc", how);
    for (int mode = 0; mode < 4; mode++)
        expect_same(cli_shell("{ printf %d; seq 2000; } | %s ./vm", mode, how.launcher),
                    cli_shell("{ printf %d; seq 2000; } | vmduel run t.vmc", mode), mode ? 3 : 0);
}

Test(emit, vmc_runs_as_it_does_here_with_each_dispatch_and_compiler) {
    try_vmc((Build){"r16", "clang-19", ""});
    try_vmc((Build){"s8:goto", "gcc", ""});
    try_vmc((Build){"a8:nofuse:tail", "clang-19", ""});
    try_vmc((Build){"s16:nofuse:tail", "gcc", ""});
}

Test(emit, pools_prefixes_and_leb128_go_with_it) {
    try_vmc((Build){"ignition", "gcc", ""});
    try_vmc((Build){"wasm:goto", ARM, "qemu-arm"});
}

Test(emit, vmc_runs_on_32_bit_arm) {
    try_vmc((Build){"s8", ARM, "qemu-arm"});
    try_vmc((Build){"r16:tail", ARM, "qemu-arm"});
}

static const char c_statements[] =
    "volatile double x = argc * 0.1; volatile long long big = 0x123456789abcdefLL;\n"
    "int (*volatile call)(void) = 0; static _Alignas(8) char odd[32];\n"
    "printf(\"%s %s %a %lld\\n\", argv[0], argv[2], __builtin_sqrt(x) / 7, big / argc); \n"
    "fflush(stdout); fputs(\"to errors\\n\", stderr);\n"
    "*(volatile double *)(odd + argc) = x; printf(\"%g\\n\", *(volatile double *)(odd + argc));\n"
    "for (int c; (c = getchar()) != EOF;) putchar(c + 1);\n"
    "char *more = calloc(3 << 20, 1); assert(more && !more[(3 << 20) - argc]);\n"
    "__wasi_timestamp_t before, after; long long noise[2];\n"
    "assert(!__wasi_clock_time_get(1, 0, &before) && !usleep(2000));\n"
    "assert(!__wasi_clock_time_get(1, 0, &after) && after - before >= 2000000);\n"
    "assert(time(0) > 1700000000 && !getentropy(noise, sizeof noise) && noise[0] != noise[1]);\n"
    "assert(!fopen(\"vm.c\", \"r\")); fflush(stdout);\n"
    "switch (atoi(argv[1])) {\n"
    "case 1: exit(298);\n"
    "case 2: return *(volatile int *)0xfffffffe;\n"
    "case 3: return call();\n"
    "case 4: return big / (argc - 3);\n"
    "case 5: abort(); }";

static void try_c(Build how) {
    static const int statuses[] = {0, 42, 3, 3, 3, 3};
    guest_write_c("t.c", c_statements);
    build("t.c", how);
    for (int mode = 0; mode < (int)G_N_ELEMENTS(statuses); mode++)
        expect_same(cli_shell("seq 2000 | %s ./vm %d 'b c'", how.launcher, mode),
                    cli_shell("seq 2000 | vmduel run t.c -- %d 'b c'", mode), statuses[mode]);
}

Test(emit, c_has_its_wasi_and_its_traps) {
    try_c((Build){"s16:nofuse", "clang-19", ""});
    cli_expect_text(cli_expect(1, cli_shell("./vm 0 x > /dev/full")).err,
                    "vmduel: error: cannot write the output: No space left");
    cli_expect_text(cli_expect(1, cli_shell("gcc -ffast-math -fsyntax-only vm.c")).err,
                    "without -ffast-math");
}

Test(emit, c_runs_on_32_bit_arm) {
    try_c((Build){"r32:nofuse:goto", ARM, "qemu-arm"});
}

// With one rounding for both, the result would be the product's error, and not 0.
Test(emit, a_row_that_multiplies_and_adds_rounds_twice) {
    cli_write("fma.isa", "isa fma from r32\nmined 0\n"
                         "F64_MUL d:reg a:reg b:reg  d = f64.mul(a, b)\n"
                         "F64_ADD d:reg a:reg b:reg  d = f64.add(a, b)\n"
                         "fused 2 FMA d:reg a:reg b:reg c:reg  d = f64.add(f64.mul(a, b), c)\n");
    cli_write("t.c", "volatile double a = 0.1, b = 0.1, c = -0.010000000000000002;\n"
                     "int main(void) { double z = c, x = a, y = b; return x * y + z != 0; }\n");
    cli_expect(0, cli_shell("vmduel emit t.c --on fma.isa -o vm.c && grep -q '// .* FMA r' vm.c"));
    cli_expect(0, cli_shell(ARM " -mfpu=vfpv4 -O2 vm.c -lm -o vm && qemu-arm ./vm"));
}

Test(emit, names_and_source_lines_stay_text) {
    cli_write("a\"b??"
              "=*\n#error\\.vmc",
              "fn main() { write('o'); // ?\?/\n"
              "    write('k'); // \xe2\x80\xae \r #error \xe9 \\\n}\n");
    cli_expect(0, cli_shell("vmduel emit a*.vmc --on s8:nofuse > vm.c && "
                            "gcc -trigraphs" STRICTLY "vm.c -lm && test $(./a.out) = ok"));

    guest_write_wasm("t", "(import \"e\\\"\\\\\" \"?\?/\\0a*/\" (func $missing))\n"
                          "(memory 1) (data $d \"passive\") (data (i32.const 9000) \"\\\\\")\n"
                          "(func (export \"_start\")\n"
                          "  (memory.init $d (i32.const 0) (i32.const 1) (i32.const 2))\n"
                          "  (if (i32.eq (i32.load (i32.const 0)) (i32.const 0x7361))\n"
                          "    (then (call $missing))))");
    build("t.wasm", (Build){"r16:nofuse", "gcc -trigraphs", ""});
    expect_same(cli_shell("./vm"), cli_shell("vmduel run t.wasm"), 3);
}

Test(emit, a_board_gives_what_little_it_has) {
    cli_write("t.vmc", "u32 seen; u32 room[100];\n"
                       "fn down(n) { return n ? down(n - 1) * 3 + room[n & 7] : 0; }\n"
                       "fn main() { write('a' + seen + room[99]); seen++; room[99]++;\n"
                       "            write(down(read()) + '!'); }");
    cli_write(
        "board.c",
        "#define VM_INTERFACE_ONLY\n#include \"vm.c\"\n#include <stdio.h>\n"
        "static uint8_t depth, memory[600], stack[2000];\n"
        "static long get(uint8_t *to, size_t most) { *to = depth; return most > 0; }\n"
        "static bool put(int s, const uint8_t *b, size_t n) { return fwrite(b, s, n, stdout); }\n"
        "static void go(size_t memory_size, size_t stack_size) {\n"
        "    VmBoard board = {.memory = memory + 1, .memory_size = memory_size, .read = get,\n"
        "        .stack = stack + 1, .stack_size = stack_size, .write = put};\n"
        "    VmOutcome end = vm_execute(&board);\n"
        "    printf(\" %d %d %s\\n\", end.ending, end.status, end.message ?: \"-\");\n"
        "}\n"
        "int main(void) {\n"
        "    depth = 3; go(vm_least_memory, 1999); go(599, 1999);\n"
        "    depth = 255; go(599, 1999); go(599, vm_least_stack);\n"
        "    go(vm_least_memory - 1, 1999); go(599, vm_least_stack - 1);\n"
        "}\n");
    build("t.vmc", (Build){"r16",
                           "gcc -fsanitize=address,undefined -fno-sanitize-recover=all "
                           "-DVM_NO_MAIN -DVM_BUFFER_SIZE=1 board.c",
                           ""});
    cr_expect_str_eq(cli_expect(0, cli_shell("./vm")).out,
                     "a! 0 0 -\na! 0 0 -\na 1 3 stack overflow\na 1 3 stack overflow\n"
                     " 2 1 the memory is too small for the program's data\n"
                     " 2 1 the stack is too small for the program's largest frame\n");
}

Test(emit, the_listing_stands_beside_the_bytes) {
    cli_write("t.vmc", "fn main() {\n    write(read() + 5);\n}\n");
    const char *text = cli_expect(0, cli_run("emit", "t.vmc", "--on", "r32:nofuse")).out;
    cr_expect(
        g_regex_match_simple("// t.vmc:2  write\\(read\\(\\) \\+ 5\\);\n.*\n"
                             " +(0x.., ){4} +// +2  ADDI (r\\d), (r\\d), 5 +\\2 = \\3 \\+ 5\n",
                             text, 0, 0));
    cr_expect_null(strstr(text, "fd_write"), "VMC needs no WASI");
}

Test(emit, what_cannot_leave_is_refused_by_name) {
    static const char *const cases[][2] = {{"r32:guard", "'guard': it needs 8 GiB"},
                                           {"r32:direct", "'direct' dispatch: it runs cells"},
                                           {"native", "native: only a machine's VM"},
                                           {"auto", "auto: only a machine's VM"}};
    cli_write("t.vmc", "let big[99999]; fn main() { big[read()] = 1; }");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cli_expect_text(cli_expect(2, cli_run("emit", "t.vmc", "--on", cases[i][0])).err,
                        cases[i][1]);
    cli_expect_text(cli_expect(2, cli_run("emit", "t.vmc", "--c-stack", "1K")).err, "is not C");
    cli_expect_text(cli_expect(2, cli_run("emit", "t.c", "--c-stack", "100")).err,
                    "a multiple of 16");
    cli_expect(1, cli_shell("vmduel emit t.vmc --memory 1K -o vm.c || test -e vm.c"));
}

Test(emit, it_replaces_only_its_own_output) {
    cli_write("t.vmc", "fn main() {}");
    cli_write("mine.c", "int main(void) {}\n");
    cli_expect(0, cli_shell("vmduel emit t.vmc -o vm.c && vmduel emit t.vmc --on s8 -o vm.c"));
    cli_expect_text(cli_read("vm.c"), "engine   s8\n");
    cli_expect_text(cli_expect(1, cli_run("emit", "t.vmc", "-o", "mine.c")).err, "left untouched");
    cli_expect(2, cli_run("emit", "vm.c", "-o", "./vm.c"));
    cli_expect(2, cli_run("emit", "t.vmc", "-o", "vm.html"));
    cr_expect_str_eq(cli_read("mine.c"), "int main(void) {}\n");
}

Test(emit, the_page_runs) {
    cr_expect_str_eq(cli_follow_page("docs/emit.md").out, "hello, world\nhello, board\n");
}
