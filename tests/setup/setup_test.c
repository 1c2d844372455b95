// make/setup.sh and the Makefile, on the mock machines of machine.sh.
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(setup, .fini = cli_clean_up);

#define DEBIAN "machine apt-get; offer_debian; offer_extras clang-19 llvm-19-dev linux-perf\n"
#define SET_UP "on_machine \"$source/make/setup.sh\" "
// PAGE hides the page that this tree has built.
#define MAKE "on_machine make --no-print-directory -C \"$source\" BUILD=$PWD/out PAGE=$PWD/page "

static CliResult play(const char *script) {
    g_autofree char *source = g_shell_quote(cli_source_path("."));
    return cli_shell("source=%s; . \"$source/tests/setup/machine.sh\"\n%s", source, script);
}

static void expect_no_text(const char *text, const char *part) {
    cr_expect_null(strstr(text, part), "\"%s\" in:\n%s", part, text);
}

Test(setup, debian_gets_everything_in_short_lines_and_only_once) {
    CliResult first = cli_expect(0, play(DEBIAN SET_UP "bench"));
    cr_expect_str_empty(first.err);
    cli_expect_text(first.out, "  INSTALL libglib2.0-dev\n");
    cli_expect_text(first.out, "  INSTALL lld-19 wasi-libc libclang-rt-19-dev-wasm32\n");
    expect_no_text(first.out, "Unpacking");
    cli_expect(0, play(": > calls; " SET_UP "bench"));
    cr_expect_str_empty(cli_read("calls"));
    cli_expect_text(play("rm bin/perf; on_machine V=1 \"$source/make/setup.sh\" all").out,
                    "Unpacking linux-perf");
}

Test(setup, packaged_libraries_are_installed_or_named) {
    CliResult result = cli_expect(
        0, play(DEBIAN "rm root/usr/include/{qoi,jsmn}.h\n"
                       "offer libqoi-dev 'touch root/usr/include/qoi.h'\n" SET_UP "bench"));
    cli_expect_text(result.out, "  INSTALL libqoi-dev\n");
    cli_expect_text(result.err, "Going on without:\n  libjsmn-dev, for the workloads that use it");
    expect_no_text(result.err, "libqoi-dev");
}

Test(setup, ubuntu_goes_on_without_what_it_lacks) {
    CliResult result = cli_expect(
        0,
        play("machine apt-get; offer_debian; offer linux-tools-$(uname -r) 'program perf :'\n"
             "program perf 'echo WARNING: perf not found for kernel; exit 2'\n"
             "program apt-cache 'echo \"  Candidate: 12.22.9~dfsg-1ubuntu3\"'\n" SET_UP "bench"));
    cli_expect_text(result.err, "Going on without:\n  Node.js 18 or later");
    cli_expect_text(result.err, "clang 19, for the tail and direct engines");
    cli_expect_text(result.err, "LLVM 19 with its headers, for the JIT");
    cli_expect_text(result.out, "Unable to locate package clang-19");
    expect_no_text(result.err, "perf");
    expect_no_text(cli_read("calls"), "npm");
}

Test(setup, fedora_has_other_names) {
    CliResult result = cli_expect(
        0, play("machine dnf; offer_extras clang llvm19-devel perf; offer gcc 'program cc :'\n"
                "offer glib2-devel 'library glib-2.0 2.82'; offer lua-devel 'library lua 5.4.6'\n"
                "offer sqlite-devel 'library sqlite3 3.46'; offer zlib-devel 'library zlib 1.3'\n"
                "offer jansson-devel 'library jansson 2.14'\n" SET_UP "bench\n" MAKE "-n V=1"));
    cr_expect_str_empty(result.err);
    cli_expect_text(result.out, "-lglib-2.0 -lsqlite3 -ljansson -lzlib -llua ");
    expect_no_text(result.out, "printf 'Built without");
}

Test(setup, the_linker_goes_with_the_newest_clang_and_is_optional) {
    CliResult result = cli_expect(
        0, play(DEBIAN "program clang-19 'echo 19.1.7'\n"
                       "program clang-21 'echo 21.1.0; [ $1 = -dumpversion ]'\n" SET_UP "spec"));
    cli_expect_text(result.err, "for programs in C (apt-get install lld-21 wasi-libc "
                                "libclang-rt-21-dev-wasm32)");
    cli_expect_text(result.err, "(apt-get install wabt)");
}

Test(setup, a_required_library_that_is_too_old_or_absent_is_named) {
    CliResult result =
        cli_expect(1, play(DEBIAN "offer libglib2.0-dev 'library glib-2.0 2.66.8'\n"
                                  "rm offered/liblua5.4-dev; library lua 5.3.6\n" SET_UP "bench"));
    cli_expect_text(result.err, "Cannot go on without:\n  glib-2.0 2.68 or later");
    cli_expect_text(result.err, "Lua 5.4");
    cli_expect(0, play("on_machine perf"));
    cli_expect_text(cli_expect(2, play(MAKE "-n")).err, "does not find lua5.4; run make setup");
    cli_expect(0, play(MAKE "-n clean"));
}

Test(setup, without_root_it_installs_nothing_and_still_goes_on) {
    cli_expect(0, play(DEBIAN SET_UP "bench; rm bin/perf; : > calls; program id 'echo 1000'"));
    static const char *const sudos[] = {"", "program sudo 'exit 1'"};
    for (size_t i = 0; i < G_N_ELEMENTS(sudos); i++) {
        play(sudos[i]);
        CliResult result = cli_expect(0, play(SET_UP "bench"));
        cli_expect_text(result.err, "needs root or sudo");
        cli_expect_text(result.err, "(apt-get install linux-perf)");
        cr_expect_str_empty(cli_read("calls"));
    }
    cr_expect_str_empty(play("program sudo 'exec \"$@\"'; " SET_UP "bench").err);
}

Test(setup, another_system_gets_a_list) {
    CliResult result = cli_expect(1, play("machine none; " SET_UP "bench"));
    cli_expect_text(result.err, "neither apt-get nor dnf");
    cli_expect_text(result.err, "  a C compiler\n");
}

Test(setup, a_server_is_masked_before_it_is_installed) {
    play(DEBIAN "program systemctl 'echo \"$*\" >> calls'; offer munge 'program munged :'\n" SET_UP
                "test-hosts");
    cli_expect_text(cli_read("calls"), "mask munge.service\ninstall");
}

Test(setup, make_builds_what_it_can_and_says_what_it_left_out) {
    cli_expect(0, play(DEBIAN SET_UP "bench"));
    cli_expect_text(cli_expect(0, play(MAKE "-n bench")).out, "bench --html report.html");
    static const char *const losses[] = {"program node 'echo v12.22.9'",
                                         "program node 'echo v18.0.0'; rm bin/npm",
                                         "rm bin/node bin/clang-19 bin/llvm-config-19"};
    const char *plan = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++) {
        play(losses[i]);
        plan = cli_expect(0, play(MAKE "-n bench")).out;
        cli_expect_text(plan, "-DWITHOUT_PAGE");
        cli_expect_text(plan, "the HTML report, which needs Node.js 18");
        expect_no_text(plan, "--html");
    }
    cli_expect_text(plan, "the JIT, which needs LLVM 19");
    cli_expect_text(plan, "the tail and direct engines, which need clang 19");
    expect_no_text(plan, "vmduel-jit.so");
}

Test(setup, a_build_step_prints_one_short_line) {
    cli_expect(0, play(DEBIAN SET_UP "bench"));
#define COMPILE MAKE "$PWD/out/objects/runner/commands/main.o"
    cr_expect_str_eq(cli_expect(0, play(COMPILE)).out, "  CC      runner/commands/main.c\n");
    cr_expect_str_empty(cli_expect(0, play(COMPILE " --silent")).out);
    cli_expect_text(cli_expect(0, play(COMPILE " V=1")).out, "cc -std=gnu11");
}
