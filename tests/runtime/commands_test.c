// The cache and the prebuilt VMs, as whole commands meet them.
#include "runner/fields.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

#define OWN_CACHE "export VMDUEL_CACHE=$PWD/cache\n"

static void write_program(void) {
    cli_write("t.vmc", "fn main() { for (let i = 0; i < 3; i++) write('a' + i); }");
}

TestSuite(cached, .init = write_program, .fini = cli_clean_up);

Test(cached, damaged_entries_of_every_kind_are_rebuilt) {
    cli_write("t.isa", "isa t from r16\n");
    cli_expect(0, cli_shell(OWN_CACHE
                            "set -e\n"
                            "run() {\n"
                            "    vmduel run t.vmc --on native\n"
                            "    vmduel run t.vmc --on ./t.isa --train t.vmc\n"
                            "    vmduel isa mine t.isa --train t.vmc\n"
                            "}\n"
                            "run > before\n"
                            "grep -q ^abcabcfused before\n"
                            "for file in cache/*; do truncate -s /2 $file; truncate -s -99 $file; "
                            "done\n"
                            "run | cmp - before\n"
                            "truncate -s 0 cache/rows-*\n"
                            "for file in cache/*.so; do\n"
                            "    dd if=/dev/zero of=$file bs=4096 seek=1 count=1 conv=notrunc\n"
                            "done\n"
                            "run | cmp - before"));
}

// The compiler starts a program of its own, as drivers do, and says when it is at work.
static const char SLOW_COMPILER[] = "#!/bin/sh\n"
                                    "case \"$*\" in *-fPIC*)\n"
                                    "    mktemp\n"
                                    "    sleep 600 > held &\n"
                                    "    wait\n"
                                    "esac\n"
                                    "exec cc \"$@\"\n";

// Reading the pipe `held` ends only when the compiler's own child has gone.
Test(cached, a_killed_build_leaves_no_compiler_and_no_files) {
    cli_write("slow-cc", SLOW_COMPILER);
    cli_expect(0, cli_shell(OWN_CACHE "set -e; chmod +x slow-cc; mkfifo held; mkdir tmp\n"
                                      "for signal in KILL TERM; do\n"
                                      "    TMPDIR=$PWD/tmp vmduel run t.vmc "
                                      "--on s8:nofuse:cc=$PWD/slow-cc &\n"
                                      "    exec 3< held\n"
                                      "    ls -d cache/*.partial\n"
                                      "    kill -s $signal $!\n"
                                      "    timeout 60 cat <&3\n"
                                      "    timeout 60 sh -c "
                                      "'while ls -d cache/*.partial; do sleep 0.05; done'\n"
                                      "done\n"
                                      "rmdir tmp"));
}

Test(cached, another_architecture_shares_no_library) {
    cli_expect(0, cli_shell(OWN_CACHE "vmduel run t.vmc --on native"));
    if (cli_shell("test $(linux32 uname -m) != $(uname -m)").status != 0)
        cr_skip_test("this kernel goes by one name only");
    CliResult result = cli_shell(OWN_CACHE "linux32 vmduel run t.vmc --on native > /dev/null && "
                                           "ls cache/*.so | wc -l");
    cr_expect_str_eq(cli_expect(0, result).out, "2\n");
}

#define ON_NOEXEC "mkdir -p cache && unshare -rm sh -c 'mount -t tmpfs -o noexec none cache && %s'"

Test(cached, a_noexec_cache_is_named_as_the_cause) {
    if (cli_shell(ON_NOEXEC, "true").status != 0)
        cr_skip_test("a user cannot mount a file system here");
    CliResult result = cli_shell(OWN_CACHE ON_NOEXEC, "vmduel run t.vmc --on native");
    cli_expect_text(cli_expect(1, result).err, "is mounted noexec (VMDUEL_CACHE");
}

// An installation of its own, whose only C compiler is a script that claims the given version.
static const char INSTALLATION[] =
    "export VMDUEL_CACHE=$PWD/cache VMDUEL_DB=$PWD/vmduel.db\n"
    "install_compiler() {\n"
    "    printf '#!/bin/sh\\n[ $1 = --version ] && echo %s || PATH=%s exec gcc \"$@\"\\n' "
    "$1 \"$PATH\" > bin/cc\n"
    "    chmod +x bin/cc\n"
    "}\n"
    "installed() { PATH=$PWD/bin home/vmduel \"$@\"; }\n"
    "bench() { installed bench t.vmc --trials 2 --executions 1 --on $1; }\n";

static CliResult in_installation(const char *script) {
    return cli_shell("%s%s", INSTALLATION, script);
}

static void expect_compilers(const char *script, const char *version) {
    cli_expect(0, in_installation(script));
    const json_t *engines = cli_at(cli_export(""), "run/engines");
    cr_assert_gt(json_array_size(engines), 0);
    FOR_EACH (engine, engines)
        cr_expect_str_eq(field_text(engine, "compiler"), version, "after %s", script);
}

Test(cached, prebuilt_vms_outlive_their_compiler_and_no_run_mixes_two) {
    cli_expect(0, in_installation("set -e; mkdir bin home; built=$(command -v vmduel)\n"
                                  "cp $built home; ln -s ${built%/*}/share home\n"
                                  "install_compiler old\n"
                                  "VMDUEL_CACHE=home/modules installed isa build s8:nofuse\n"
                                  "rm bin/cc"));
    CliResult result = in_installation("installed run t.vmc --on s8:nofuse --stats stats.json");
    cr_expect_str_eq(cli_expect(0, result).out, "abc");
    expect_compilers("bench s8:nofuse,s8:nofuse:O1", "old");
    result = in_installation("installed run t.vmc --on s8:nofuse:guard");
    cli_expect_text(cli_expect(1, result).err, "is no longer installed");

    expect_compilers("install_compiler newer; bench s8:nofuse && ! ls cache/*.so", "old");
    expect_compilers("mv home/modules/s8-switch-*-9.so .; bench s8:nofuse", "newer");
    expect_compilers("mv *-9.so home/modules; rm -r cache; bench s8:nofuse,native", "newer");
}

Test(cached, a_compiler_that_changes_during_a_run_stops_it) {
    cli_write("changing-cc", "#!/bin/sh\n"
                             "[ $1 = --version ] && exec wc -c $0\n"
                             "case \"$*\" in *-shared*) echo '# upgraded' >> $0; esac\n"
                             "exec cc \"$@\"\n");
    CliResult result = cli_shell(OWN_CACHE "chmod +x changing-cc; vmduel bench t.vmc --trials 2 "
                                           "--on native:cc=$PWD/changing-cc");
    cli_expect_text(cli_expect(1, result).err, "the C compiler changed during the run");
}
