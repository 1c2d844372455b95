// What engines are called in tables.
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"
#include "vms/engine/label.h"

#include <unistd.h>

static void write_descriptions(void) {
    cli_expect(0, cli_shell("mkdir a b"));
    cli_write("x.isa", "isa lean from s8\n");
    cli_write("y.isa", "isa lean from s16\n");
    cli_write("a/z.isa", "isa r16 from r16\n");
    cli_write("b/z.isa", "isa r16 from r32\n");
    cli_write("t.isa", "isa tree from r32\n");
    cr_assert_eq(chdir(cli_path(".")), 0);
}

TestSuite(engine_labels, .init = write_descriptions, .fini = cli_clean_up);

// The labels, or the error.
static void expect_labels(const char *list, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_auto(GStrv) labels = engine_labels((const char *const *)names, &error);
    g_autofree char *joined = labels ? g_strjoinv(",", labels) : NULL;
    if (labels)
        cr_expect_str_eq(joined, expected);
    else
        cli_expect_text(error->message, expected);
}

Test(engine_labels, are_the_isas_name_with_the_options) {
    expect_labels("./x.isa,x.isa:goto:O1,r32:nofuse,native", "lean,lean:goto:O1,r32:nofuse,native");
    expect_labels("a/z.isa", "r16");
}

Test(engine_labels, can_be_chosen) {
    expect_labels("x.isa:as=Mine 2:goto,tree:as=старый,s8:as=not.isa", "Mine 2,старый,not.isa");
    g_autoptr(Engine) engine = MUST(engine_new, "tree:as=walker.isa", NULL);
    cr_expect_str_eq(engine_kind_name(engine), "tree");
    expect_labels("s8:as=", "needs a name");
    expect_labels("s8:as=a\nb", "needs a name");
    expect_labels("s8:as=\xe9", "needs a name");
    expect_labels("s8:as=a:as=b", "more than one as=");
}

Test(engine_labels, number_the_repeats_of_one_engine) {
    expect_labels("x.isa,./x.isa,a/../x.isa,s8:as=v,s8:as=v", "lean,lean#2,lean#3,v,v#2");
}

Test(engine_labels, tell_namesakes_by_their_files) {
    expect_labels("x.isa,y.isa:goto", "lean@x.isa,lean@y.isa:goto");
    expect_labels("a/z.isa,r16", "r16@z.isa,r16");
    expect_labels("a/z.isa,b/z.isa", "r16@a/z.isa,r16@b/z.isa");
    expect_labels("tree,t.isa", "tree,tree@t.isa");
    expect_labels("x.isa,y.isa:as=other", "lean,other");
}

Test(engine_labels, are_never_shared_by_different_engines) {
    expect_labels("s8:as=v,r32:as=v", "would both be called 'v'");
    expect_labels("s8:as=v,s8:goto:as=v", "would both be called 'v'");
    expect_labels("x.isa,s8:as=lean", "would both be called 'lean'");
    expect_labels("s8,s8,r32:as=s8#2", "would both be called 's8#2'");
}
