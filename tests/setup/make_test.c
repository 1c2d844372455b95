// What make does about an edit, in a copy of the sources.
#include "tests/support/cli.h"

#include <criterion/criterion.h>

static void copy_sources(void) {
    g_autofree char *source = g_shell_quote(cli_source_path("."));
    cli_expect(0, cli_shell("here=$PWD; cd %s; cp -R Makefile make support compiler vms workloads "
                            "runner \"$here\"",
                            source));
}

TestSuite(make, .init = copy_sources, .fini = cli_clean_up);

#define MAKE "env -u MAKEFLAGS -u BUILD make --silent "

// Whether make keeps the VMs that it has built, and whether the program finds them again.
static void expect_vms_kept(bool is_kept, const char *edit) {
    cli_expect(0, cli_shell("touch build/modules/built; ls cache/*.so > before; %s", edit));
    cli_expect(0, cli_shell(MAKE "build/stamps/cleared && "
                                 "VMDUEL_CACHE=cache build/vmduel run empty.vmc --on s8:nofuse"));
    cr_expect_eq(cli_shell("test -e build/modules/built").status == 0, is_kept, "%s", edit);
    cr_expect_eq(cli_shell("ls cache/*.so | cmp - before").status == 0, is_kept, "%s", edit);
}

Test(make, a_comment_in_the_compiler_rebuilds_no_vm_and_code_does) {
    cli_write("empty.vmc", "fn main() {}");
    g_autofree char *program = g_shell_quote(cli_program());
    cli_expect(0, cli_shell(MAKE "build/stamps/cleared build/share && cp %s build && "
                                 "VMDUEL_CACHE=cache build/vmduel run empty.vmc --on s8:nofuse",
                            program));
    expect_vms_kept(
        true, "sed -i -e \"1i // It isn't \\\"code.\\n\" -e 's,^#pragma once,& /* a\\n b */,' "
              "-e 's,// ,// Note: ,;' $(grep -L '\".*// ' compiler/*/*.[ch])");
    expect_vms_kept(false, "echo '#define TEXT \"// a\"' >> compiler/ops/value.h");
    expect_vms_kept(false, "sed -i 's,\"// a,&b,' compiler/ops/value.h");
    expect_vms_kept(false, "sed -i 's,\"// a,\"//  a,' compiler/ops/value.h");
}

static void expect_cycle(const char *from, const char *to, const char *folder) {
    CliResult result = cli_shell("cp %s kept; echo '#include \"%s\"' >> %s; " MAKE "lint-includes; "
                                 "status=$?; mv kept %s; exit $status",
                                 from, to, from, from);
    cli_expect_text(cli_expect(2, result).err, folder);
}

Test(make, lint_fails_on_an_include_cycle_between_folders) {
    cli_expect(0, cli_shell(MAKE "lint-includes"));
    cli_expect(0, cli_shell(MAKE "-pq Makefile | grep '^lint:.* lint-includes'"));
    expect_cycle("vms/mine/mine.c", "vms/engine/engine.h", "tsort: vms/mine\n");
    expect_cycle("compiler/opt/fold.c", "vms/runtime/guest.h", "tsort: compiler\n");
}
