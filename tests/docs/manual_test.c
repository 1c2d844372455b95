#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(manual, .fini = cli_clean_up);

// Runs a script with $root set to the repository, and gives what it printed.
static const char *output_of(const char *script) {
    g_autofree char *root = g_shell_quote(cli_source_path("."));
    return cli_expect(0, cli_shell("root=%s\n%s", root, script)).out;
}

static void expect_no_complaint(const char *script) {
    const char *complaints = output_of(script);
    cr_expect_str_empty(complaints, "\n%s", complaints);
}

Test(manual, all_that_it_names_exists) {
    expect_no_complaint("\"$root/tests/docs/references.sh\" \"$root\"");
}

Test(manual, each_kind_of_broken_reference_is_found) {
    output_of("mkdir -p docs/internals vms");
    cli_write("Makefile", "clean:\n");
    cli_write("vms/vm.c", "// See docs/page.md and docs/moved.md.\n");
    cli_write("docs/page.md", "# The `first` page\n```\n# A comment\n```\n");
    cli_write("docs/internals/more.md",
              "[a](../page.md#the-first-page) [b](../page.md#a-comment) [c](page.md) [d](#none)\n"
              "`vms/vm.c`, `vms/*.c`, `vms/gone.c`, `make clean` and `make gone`\n");
    cr_expect_str_eq(output_of("\"$root/tests/docs/references.sh\" ."),
                     "docs/internals/more.md: no heading for the link ../page.md#a-comment\n"
                     "docs/internals/more.md: no file for the link page.md\n"
                     "docs/internals/more.md: no heading for the link #none\n"
                     "docs/internals/more.md: no path vms/gone.c\n"
                     "docs/internals/more.md: no goal gone\n"
                     "vms/vm.c: no page docs/moved.md\n");
}

Test(manual, each_page_is_in_its_index) {
    expect_no_complaint("cd \"$root\"; for page in docs/*.md docs/internals/*.md; do\n"
                        "  [[ $page == */README.md ]] ||\n"
                        "    grep -qF \"](${page##*/})\" \"${page%/*}/README.md\" || echo $page\n"
                        "done");
}

Test(manual, its_listings_are_what_vmduel_prints) {
    expect_no_complaint("set -e -o pipefail; cd \"$root\"\n"
                        "pages=$(grep -rl '^```console' docs)\n"
                        "for page in $pages; do\n"
                        "  tests/docs/replay.sh $page | diff -u $page - >&2\n"
                        "done");
}

// A command's options are on the page of commands, or on the page that its line there links to.
Test(manual, it_has_every_command_and_option) {
    expect_no_complaint(
        "set -e; cd \"$root/docs\"\n"
        "commands=$(vmduel --help | sed -n '/^Commands:/,/^$/p' | grep -oP '^  \\K[a-z]+')\n"
        "for command in $commands peers; do\n"
        "  line=$(grep -m1 -E \"^\\| \\[.*\\`$command\\b\" commands.md) || echo $command\n"
        "  page=$(grep -oP '\\(\\K[a-z]+\\.md' <<<$line) || page=\n"
        "  for option in $(vmduel $command --help | grep -oP '^  (-., "
        ")?\\K--(?!help|output)\\S+')\n"
        "  do grep -qwe $option commands.md $page || echo $command $option; done\n"
        "done");
}

Test(manual, every_part_of_an_engine_is_described_and_completed) {
    expect_no_complaint(
        "set -e; cd \"$root\"\n"
        "parts=$(vmduel --help | sed -n '/^An ENGINE/,/^$/p' | tail -n +3 | cut -c14-)\n"
        "words=$(grep -oP '\\b(?!or\\b|N\\b|NAME)\\w+' <<<$parts)\n"
        "for file in docs/commands.md packaging/vmduel.1.in packaging/completion.bash; do\n"
        "  for word in $words; do grep -qw $word $file || echo $file lacks $word; done\n"
        "done");
}
