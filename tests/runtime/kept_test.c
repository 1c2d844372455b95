// The compiled programs that `run` keeps in the cache. Storing an entry anew gives it a new inode.
#include "tests/support/cli.h"
#include "tests/support/large_program.h"

#include <criterion/criterion.h>

#define PRELUDE                                                                                    \
    "set -ex; export VMDUEL_CACHE=$PWD/cache\n"                                                    \
    "vmduel run large.vmc --on tree > right\n"                                                     \
    "check() { vmduel run large.vmc \"$@\" > got; cmp got right; }\n"                              \
    "entries() { [ $(ls cache | grep -c ^$1-) = $2 ]; }\n"

static void write_program(const char *name, unsigned functions, unsigned seed) {
    g_autofree char *text = large_program(functions, seed);
    cli_write(name, text);
}

static void write_programs(void) {
    write_program("small.vmc", 2, 0);
    write_program("large.vmc", 400, 0);
    write_program("other.vmc", 400, 1);
}

TestSuite(kept, .init = write_programs, .fini = cli_clean_up);

Test(kept, bytecode_serves_every_dispatch_but_no_other_code_level_or_isa) {
    cli_write("t.vmc", "fn main() { for (let i = 0; i < 3; i++) write(97 + i); }");
    cli_write("t.isa", "isa r32 from r32\nremove RSUBI\n");
    cli_expect(0,
               cli_shell(PRELUDE "vmduel run small.vmc --on r32:nofuse; entries bytecode 0\n"
                                 "check --on r32:nofuse; ls -i cache/bytecode-* > before\n"
                                 "check --on r32:nofuse:goto:guard\n"
                                 "ls -i cache/bytecode-* | cmp - before\n"
                                 "check --on r32:nofuse:O1; entries bytecode 2\n"
                                 "check --on ./t.isa:nofuse; entries bytecode 3\n"
                                 "check --on r32 --train t.vmc; entries bytecode 4\n"
                                 "cp other.vmc large.vmc; vmduel run large.vmc --on tree > right\n"
                                 "check --on r32:nofuse; entries bytecode 5"));
}

Test(kept, what_reports_a_compile_time_does_not_use_the_cache) {
    cli_expect(0, cli_shell(PRELUDE
                            "vmduel explain large.vmc --on r32:nofuse --input right > /dev/null\n"
                            "entries bytecode 0"));
}

Test(kept, a_damaged_entry_is_compiled_again) {
    cli_expect(0, cli_shell(PRELUDE
                            "check --on s16:nofuse --stats first.json\n"
                            "entry=$(echo cache/bytecode-*); cp $entry whole\n"
                            "truncate -s /2 $entry; check --on s16:nofuse; cmp $entry whole\n"
                            "dd if=/dev/zero of=$entry bs=512 seek=20 count=1 conv=notrunc\n"
                            "check --on s16:nofuse; cmp $entry whole\n"
                            "check --on s16:nofuse --stats kept.json; cmp first.json kept.json"));
}

Test(kept, direct_keeps_the_cells_of_each_machine) {
    cli_expect(0,
               cli_shell(PRELUDE "check --on r32:direct:guard; ls -i cache/cells-* > before\n"
                                 "check --on r32:direct:guard; ls -i cache/cells-* | cmp - before\n"
                                 "truncate -s /2 cache/cells-*; check --on r32:direct:guard\n"
                                 "check --on s16:direct:guard; entries cells 2"));
}

Test(kept, a_cache_that_refuses_the_entry_does_no_harm) {
    cli_expect(0, cli_shell(PRELUDE "check --on r32:nofuse\n"
                                    "entry=$(echo cache/bytecode-*); rm $entry; mkdir $entry\n"
                                    "check --on r32:nofuse"));
}

Test(kept, the_jit_keeps_its_code_and_auto_its_estimate) {
    if (cli_run("run", "small.vmc", "--on", "jit").status != 0)
        cr_skip_test("there is no JIT");
    cli_expect(0, cli_shell(PRELUDE "quick='--jit-above-cost 0 --jit-inline-above-cost -1 "
                                    "--jit-optimize-above-cost -1'\n"
                                    "vmduel run small.vmc --on auto:nofuse $quick\n"
                                    "entries jit 0; entries estimate 0\n"
                                    "check --on auto:nofuse $quick\n"
                                    "ls -i cache/jit-* cache/estimate-* > before\n"
                                    "check --on auto:nofuse $quick\n"
                                    "ls -i cache/jit-* cache/estimate-* | cmp - before\n"
                                    "truncate -s /2 cache/jit-*; check --on auto:nofuse $quick\n"
                                    "check --on auto:nofuse:guard $quick; entries jit 2\n"
                                    "check --on auto:nofuse --memory 1M $quick; entries jit 3"));
}
