// array-sum against the figures of "VM Showdown: Redux". The study gives only ratios; these are the
// smallest whole numbers that fit them.
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(study, .fini = cli_clean_up);

Test(study, array_sum_takes_no_more_steps_and_is_at_most_15_percent_larger) {
    enum { WORDS = 1 << 14 }; // as in the workload's small case
    static const struct {
        const char *engine;
        unsigned bytes, steps_per_word;
    } study[] = {{"s8", 85, 55}, {"s16", 122, 35}, {"r16", 66, 20}, {"r32", 108, 17}};
    g_autofree char *input = g_strnfill(4 * WORDS, 'x');
    cli_write("words", input);
    for (size_t i = 0; i < G_N_ELEMENTS(study); i++) {
        cli_expect(0, cli_shell("vmduel run '%s' --on %s --stats stats.json < words",
                                cli_source_path("workloads/array-sum/array-sum.vmc"),
                                study[i].engine));
        const json_t *stats = cli_json(cli_read("stats.json"));
        double steps = cli_number_at(stats, "steps") / WORDS;
        double bytes = cli_number_at(stats, "code_bytes");
        cr_expect_leq(steps, study[i].steps_per_word, "%s takes %.2f steps a word, the study %u",
                      study[i].engine, steps, study[i].steps_per_word);
        cr_expect_leq(bytes, 1.15 * study[i].bytes, "%s takes %.0f bytes, the study %u",
                      study[i].engine, bytes, study[i].bytes);
    }
}
