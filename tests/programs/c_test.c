// Compiling C: the cache, the toolchain, and what a program can count on.
#include "tests/support/guest.h"

TestSuite(c, .fini = cli_clean_up);

#define RUN "vmduel run --on ir "

// clang warns of the overflow only when it compiles.
Test(c, it_is_compiled_again_only_when_what_it_includes_changes) {
    cli_write("a.c", "#include \"lib/n.h\"\nint main(void) { char c = 1000; return N; }\n");
    cli_write("lib/n.h", "#include \"stddef.h\"\n#ifndef N\n#define N 5\n#endif\n");
#define FRESH "VMDUEL_CACHE=$PWD/cache " RUN
    cli_expect_text(cli_expect(5, cli_shell(FRESH "a.c")).err, "a.c:2:27: warning: implicit");
    cr_expect_str_empty(cli_expect(5, cli_shell(FRESH "a.c")).err);
    cli_shell("mkdir moved; cp -r a.c lib moved");
    cr_expect_str_empty(cli_expect(5, cli_shell(FRESH "moved/a.c")).err);
    cli_expect(6, cli_shell("sed -i s/5/6/ lib/n.h; " FRESH "a.c"));
    cli_write("lib/stddef.h", "#define N 7\n"); // it hides clang's
    cli_expect(7, cli_shell(FRESH "a.c"));
}

Test(c, errors_come_as_clang_prints_them) {
    cli_write("a.c", "int main(void) { return missing; }\n");
    CliResult result = cli_expect(1, cli_shell(RUN "a.c"));
    cr_expect_str_eq(result.err, cli_shell("$(%s clang) -fsyntax-only \"$(pwd -P)/a.c\"",
                                           cli_source_path("make/find.sh"))
                                     .err);
    cli_write("a.c", "int missing(void);\nint main(void) { return missing(); }\n");
    cli_expect_text(cli_expect(1, cli_shell(RUN "a.c")).err, "undefined symbol: missing");
    cli_write("a.c", "#include <gnu/libc-version.h>\n"); // only the host has it
    cli_expect_text(cli_expect(1, cli_shell(RUN "a.c")).err, "'gnu/libc-version.h' file not found");
    cli_expect_text(cli_expect(1, cli_shell(RUN "absent.c")).err, "absent.c: No such file");
}

Test(c, odd_names_stay_text) {
    cli_write("x.c", "--version\n"); // what "@x.c" would make clang read as options
    static const char *const names[] = {"-o.c", "@x.c", "a b/$c #'\".c", "=d=/caf\xe9.C", "e\\f.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        cli_write(names[i], "int main(void) { return 9; }\n");
        cli_expect(9, cli_run("run", "--on", "ir", "--", names[i]));
        cli_write(names[i], "int main(void) { return 8; }\n");
        cli_expect(8, cli_run("run", "--on", "ir", "--", names[i]));
    }
}

Test(c, wasm_opt_is_not_run) {
    cli_write("a.c", "int main(void) { return 0; }\n");
    cli_write("tools/wasm-opt", "#!/bin/sh\ntouch \"$0.ran\"\n");
    cli_expect(0, cli_shell("chmod +x tools/*; COMPILER_PATH=$PWD/tools " FRESH "a.c &&\n"
                            "! test -e tools/wasm-opt.ran"));
}

Test(c, without_the_toolchain_only_c_is_refused) {
    cli_write("a.c", "int main(void) { return 0; }\n");
    guest_write_wasm("a", "(func (export \"_start\"))");
    static const char *const lacks[][2] = {
        {"WASI_SYSROOT=$PWD/none vmduel", "wasi-libc is not installed"},
        {"PATH= $(type -P vmduel)", "no clang"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lacks); i++) {
        const char *message = cli_expect(1, cli_shell("%s run --on ir a.c", lacks[i][0])).err;
        cli_expect_text(message, lacks[i][1]);
        cli_expect_text(message, "wasi-libc and libclang-rt-");
        cli_expect(0, cli_shell("%s run --on ir a.wasm", lacks[i][0]));
        cli_expect_text(cli_shell("%s doctor", lacks[i][0]).out, "cannot be compiled");
    }
    cli_expect_text(cli_run("doctor").out, "with wasi-libc");
}

Test(c, it_has_a_deep_stack_and_the_usual_libraries) {
    cli_write("a.c", "#include <math.h>\n#include <signal.h>\n#include <stdio.h>\n"
                     "#include <sys/mman.h>\n#include <time.h>\n"
                     "int main(int argc, char **argv) {\n"
                     "    volatile char frame[7 << 20]; frame[argc] = 1;\n"
                     "    char *mapped = mmap(0, 9, PROT_READ | PROT_WRITE,\n"
                     "                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
                     "    signal(SIGINT, SIG_IGN); raise(SIGINT);\n"
                     "    printf(\"%.3f %.1Lf %d %s\", exp(frame[argc]), argc + 0.5L,\n"
                     "           mapped != MAP_FAILED && clock() >= 0, __DATE__);\n"
                     "}\n");
    cr_expect_str_eq(cli_expect(0, cli_shell(RUN "a.c")).out, "2.718 1.5 1 Jan  1 1970");
}

Test(c, memory_grows_as_far_as_it_may) {
    guest_write_c("a.c",
                  "char *volatile room = malloc((size_t)atoi(argv[1]) << 20); return !room;");
    cli_expect(0, cli_shell(RUN "a.c -- 1500"));
    cli_expect(0, cli_shell(RUN "a.c --memory 32M -- 20"));
    cli_expect(1, cli_shell(RUN "a.c --memory 32M -- 30"));
    cli_expect_text(cli_expect(1, cli_shell(RUN "a.c --memory 1M")).err, "raise --memory");
#ifndef __SANITIZE_ADDRESS__
    cli_expect(0, cli_shell("ulimit -v 1000000; " RUN "a.c -- 100"));
    cr_expect_str_empty(cli_expect(1, cli_shell("ulimit -v 1000000; " RUN "a.c -- 1500")).err);
#endif
}

Test(c, a_module_is_known_by_its_first_bytes_too) {
    guest_write_wasm("a", "(func (export \"_start\") unreachable)");
    cli_expect(3, cli_shell("mv a.wasm a.out; " RUN "a.out"));
    cli_expect_text(cli_expect(1, cli_shell("vmduel run --on tree a.out")).err, "VMC");
}

Test(c, explain_shows_its_lines_from_any_folder) {
    cli_write("source/a.c", "int main(int argc, char **argv) {\n    return argc * 77;\n}\n");
    cli_expect_text(cli_expect(0, cli_run("explain", "source/a.c", "--on", "r32:nofuse")).out,
                    "return argc * 77;");
}

Test(c, the_tutorial_works) {
    const char *out = cli_follow_page("docs/own-program.md").out;
    cli_expect_text(out, "25 primes\n");
    cli_expect_text(out, "is_crossed[multiple] = 1;");
}

Test(c, a_module_shows_only_the_sources_of_its_own_project) {
    cli_expect(
        0, cli_shell("mkdir -p project/src project/out elsewhere && cd project && "
                     "echo 'int main(int n, char **v) { return n * 77; } // SECRET' > src/a.c && "
                     "$(%s clang) --target=wasm32-wasi -g \"$PWD/src/a.c\" -o out/a.wasm && cp "
                     "out/a.wasm ../elsewhere",
                     cli_source_path("make/find.sh")));
    static const char explain[] = "vmduel explain --on r32:nofuse";
    cli_expect_text(cli_expect(0, cli_shell("cd project && %s out/a.wasm", explain)).out, "SECRET");
    const char *outside =
        cli_expect(0, cli_shell("cd project && %s ../elsewhere/a.wasm", explain)).out;
    const char *at_home = cli_expect(0, cli_shell("HOME=$PWD %s elsewhere/a.wasm", explain)).out;
    cli_expect_text(outside, "a.c:1");
    cr_expect(!strstr(outside, "SECRET") && !strstr(at_home, "SECRET"));
}
