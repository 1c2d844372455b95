// Programs that name packages, and runs that go on without a workload.
#include "tests/support/guest.h"

#define ROOTED "VMDUEL_PACKAGE_ROOT=root "

// A machine whose only packages are libqoi-dev, which dpkg knows of, and libjsmn-dev.
static void make_machine(void) {
    cli_write("root/usr/include/qoi.h", "#define ANSWER \"42\"\n");
    cli_write("root/usr/include/jsmn.h", "");
    cli_write("root/usr/include/other.h", "");
    cli_write("root/var/lib/dpkg/status", "Package: libqoi-dev\nStatus: install ok installed\n"
                                          "Architecture: all\nVersion: 7.1-2\n");
}

TestSuite(packages, .init = make_machine, .fini = cli_clean_up);

static void write_workload(const char *name, const char *package, const char *header) {
    g_autofree char *script = g_strdup_printf("own/%s.lua", name);
    g_autofree char *source = g_strdup_printf("own/%s.c", name);
    g_autofree char *table =
        g_strdup_printf("return { program = '%s.c', expect = function()\n"
                        "  return io.open('<qoi.h>'):read('a'):match('%%d+') .. '\\n' end }",
                        name);
    g_autofree char *text =
        g_strdup_printf("#pragma vmduel package %s\n#include %s\n"
                        "#include <stdio.h>\nint main(void) { puts(ANSWER); }\n",
                        package, header);
    cli_write(script, table);
    cli_write(source, text);
}

Test(packages, a_script_and_its_program_read_a_package_whose_version_is_recorded) {
    write_workload("a", "libqoi-dev\n#pragma vmduel package \"libjsmn-dev\"", "<qoi.h>");
    cli_expect(0, cli_shell(ROOTED "vmduel bench own/a.lua --on ir" BRIEFLY));
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/cases/0/packages"),
                     "libqoi-dev 7.1-2, libjsmn-dev (version unknown)");
}

static void expect_refusal(const char *package, const char *header, const char *cause) {
    write_workload("a", package, header);
    cli_expect_text(cli_expect(1, cli_shell(ROOTED "vmduel bench own/a.lua --on ir")).err, cause);
}

Test(packages, nothing_else_becomes_visible) {
    expect_refusal("libqoi-dev", "<other.h>", "'other.h' file not found");
    expect_refusal("libqoi-dev", "<jsmn.h>", "'jsmn.h' file not found");
    expect_refusal("libqoi-dev", "\"../root/usr/include/other.h\"", "must lie in the script's");
    expect_refusal("libc6-dev", "<qoi.h>", "'libc6-dev', which is not in");
    cli_write("own/b.lua", "io.open('<other.h>')");
    cli_expect_text(cli_expect(1, cli_shell(ROOTED "vmduel bench own/b.lua")).err,
                    "no installed package");
}

Test(packages, a_missing_one_skips_its_workload_by_name) {
    write_workload("a", "libstb-dev", "<stb/stb_image.h>");
    write_workload("b", "libqoi-dev", "<qoi.h>");
    CliResult result = cli_expect(0, cli_shell(ROOTED "vmduel bench own/?.lua --on ir" BRIEFLY));
    cli_expect_text(result.err, "skipped a: the package libstb-dev is not installed");
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/cases")), 1);
    cli_expect_text(cli_run("export").out, "Skipped a: the package libstb-dev");
    cli_expect_text(cli_expect(1, cli_shell(ROOTED "vmduel run own/a.c")).err,
                    "apt-get install libstb-dev");
}

Test(packages, bad_modules_in_a_folder_do_not_stop_the_others) {
    cli_write("mine/broken.wasm", "not a module");
    guest_write_wasm("mine/good", "(func (export \"_start\"))");
    guest_write_wasm("mine/library", "(func (export \"other\"))");
    guest_write_wasm("mine/traps", "(func (export \"_start\") unreachable)");
    CliResult result = cli_expect(1, cli_shell("vmduel bench mine/*.wasm --on ir" BRIEFLY));
    cli_expect_text(result.err, "skipped broken: ");
    cli_expect_text(result.err, "skipped library: ");
    json_t *results = cli_at(cli_export(""), "results");
    cr_expect_str_eq(cli_text_at(results, "0/workload"), "good");
    cr_expect_str_eq(cli_text_at(results, "0/status"), "ok");
    cli_expect_text(cli_text_at(results, "1/status"), "unreachable");
    cli_expect(1, cli_shell("vmduel bench mine/{good,broken}.wasm --on ir" BRIEFLY));
    cli_expect_text(cli_expect(1, cli_shell("vmduel bench mine/{library,broken}.wasm")).err,
                    "no workload is left");
}
