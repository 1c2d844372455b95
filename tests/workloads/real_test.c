// The real programs give what their scripts expect, on our engines and when built natively.
#include "runner/workload/workload.h"
#include "tests/support/guest.h"

TestSuite(real, .fini = cli_clean_up);

Test(real, every_quick_case_passes_and_is_recorded_with_its_packages) {
    cli_expect(0, cli_shell("vmduel bench real --quick --on r32:nofuse --trials 1 --executions 1"));
    json_t *document = cli_export(""), *cases = cli_at(document, "run/cases");
    cr_assert_eq(json_array_size(cases), 10, "'make setup' installs the packages");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *which = json_array_get(cases, i);
        cr_expect_str_eq(cli_text_at(which, "group"), "real");
        cr_expect_str_eq(cli_text_at(which, "checked_against"), "expect");
        cr_expect(g_regex_match_simple("^\\S+-dev \\d", cli_text_at(which, "packages"), 0, 0));
        cr_expect_lt(cli_number_at(json_array_get(cli_at(document, "results"), i), "steps"), 6e6);
    }
}

static void write_bytes(const char *name, GBytes *bytes) {
    cr_assert(bytes && g_file_set_contents(cli_path(name), g_bytes_get_data(bytes, NULL),
                                           (gssize)g_bytes_get_size(bytes), NULL));
}

// Leaves ./native, with its quick case's `input` and `expected`.
static void build_natively(const char *name) {
    g_autoptr(Workload) workload = workload_open(name, NULL, NULL);
    cr_assert(workload, "%s", name);
    g_autoptr(GPtrArray) cases = workload_cases(workload, true);
    const WorkloadCase *which = cases->pdata[0];
    g_autoptr(GBytes) input = workload_input(workload, which, NULL);
    write_bytes("input", input);
    g_autoptr(GBytes) expected = workload_expect(workload, which, input, NULL);
    write_bytes("expected", expected);
    g_autofree char *source = g_shell_quote(which->program);
    cli_expect(0, cli_shell("cc -ffp-contract=off -I/usr/share/duktape %s -o native -lm", source));
}

Test(real, native_builds_give_the_same) {
    g_auto(GStrv) names = workload_names(WORKLOADS_REAL, NULL);
    for (char **name = names; *name; name++) {
        build_natively(*name);
        cr_expect_eq(cli_shell("./native < input | cmp - expected").status, 0, "%s", *name);
    }
}

// Each of these inputs ends with a figure that the driver checks against.
Test(real, a_result_beyond_the_tolerance_is_counted) {
    static const struct {
        const char *name, *ending;
    } changes[] = {{"resize", "\\0\\0\\0\\2"}, {"truetype", "\\1\\0\\0\\0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        build_natively(changes[i].name);
        const char *output =
            cli_shell("{ head -c -4 input; printf '%s'; } | ./native", changes[i].ending).out;
        cr_expect(g_regex_match_simple(", [12] wrong", output, 0, 0), "%s", output);
    }
}
