// What a workload's script may and may not do, and how its mistakes are reported.
#include "runner/workload/workload.h"
#include "support/error.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <unistd.h>

TestSuite(script, .fini = cli_clean_up, .timeout = 120);

static double timeout;
static char outcome[1024];

static const char *keep(const char *text, size_t size) {
    g_snprintf(outcome, sizeof outcome, "%.*s", (int)size, size ? text : "");
    return outcome;
}

// The input of the script's first case, or the error.
static const char *outcome_of(const char *name) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload =
        workload_open(cli_path(name), &(WorkloadOptions){timeout}, &error);
    g_autoptr(GBytes) input =
        workload ? workload_input(workload, workload->cases->pdata[0], &error) : NULL;
    cr_assert_neq(!input, !error);
    return input ? keep(g_bytes_get_data(input, NULL), g_bytes_get_size(input))
                 : keep(error->message, strlen(error->message));
}

static const char *run_script(const char *text) {
    cli_write("own/w.lua", text);
    return outcome_of("own/w.lua");
}

// `body` starts at line 2, column 3.
static const char *run_input(const char *body) {
    g_autofree char *text =
        g_strdup_printf("return { program = 'w.vmc', input = function(case)\n  %s\nend }", body);
    return run_script(text);
}

Test(script, reads_files_and_modules_beside_it) {
    cli_write("own/data/two lines.txt", "one\ntwo\n");
    cli_write("own/data/helper.lua", "\xef\xbb\xbfreturn { word = 'helped' }\r\n");
    cr_expect_str_eq(run_input("return io.open('data/two lines.txt', 'rb'):read('a')"),
                     "one\ntwo\n");
    cr_expect_str_eq(run_input("return io.lines('data/two lines.txt')()"), "one");
    cr_expect_str_eq(run_input("return require('data.helper').word"), "helped");
    cr_expect_str_eq(run_input("return dofile('data/helper.lua').word"), "helped");
    cr_expect_str_eq(run_input("return require('words').pack { 0x64636261 }"), "abcd");
    cli_expect_text(run_input("assert(io.open('absent.bin'))"), "there is no file absent.bin");
}

Test(script, reads_nothing_outside_its_folder) {
    cli_write("own-other/outside.txt", "outside");
    cli_write("own/w.lua", "");
    cr_assert_eq(symlink("../own-other/outside.txt", cli_path("own/link.txt")), 0);
    g_autofree char *absolute =
        g_strdup_printf("io.lines('%s')", cli_path("own-other/outside.txt"));
    const char *attempts[] = {"io.open('../own-other/outside.txt')", "io.open('link.txt')",
                              "io.open('../absent')", absolute,
                              "string.find = function() return 1 end io.open('link.txt')"};
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++)
        cli_expect_text(run_input(attempts[i]), "reads only files in its own folder");
}

Test(script, cannot_run_programs_write_files_or_load_native_code) {
    static const char *const attempts[][2] = {
        {"os.execute('true')", "w.lua:2:3: error: os.execute is not available"},
        {"io.popen('true')", "io.popen is not available"},
        {"os.remove('kept.txt')", "os.remove is not available"},
        {"io.output('kept.txt')", "io.output is not available"},
        {"io.open('kept.txt', 'w')", "cannot write files"},
        {"io.open('kept.txt', 'r+')", "cannot write files"},
        {"assert(io.open('kept.txt'):write('x'))", "Bad file descriptor"},
        {"package.loadlib('none.so', '*')", "package.loadlib is not available"},
        {"require('debug')", "there is no file debug.lua"},
        {"assert(load(string.dump(function() end), 'x', 'b'))", "attempt to load a binary chunk"},
        {"load('os.exit(0)')()", "os.exit is not available"},
    };
    cli_write("own/kept.txt", "kept");
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++)
        cli_expect_text(run_input(attempts[i][0]), attempts[i][1]);
    cr_expect_str_eq(cli_read("own/kept.txt"), "kept");
}

Test(script, gives_the_same_input_every_time) {
    g_autofree char *first = g_strdup(run_input("return tostring(math.random(1 << 60))"));
    cr_expect_gt(strtoull(first, NULL, 10), 0);
    cr_expect_str_eq(outcome_of("own/w.lua"), first);
    cr_expect_str_eq(run_input("local s = '' for k in pairs { d = 1, b = 1, c = 1, a = 1, 7 } do "
                               "s = s .. k end return s"),
                     "1abcd");
    cli_expect_text(run_input("math.randomseed()"), "needs a seed");
    cli_expect_text(run_input("math.randomseed(os.time())"), "os.time is not available");
}

Test(script, next_goes_in_order_of_key) {
    static const char *const walks[][2] = {
        {"for k in next, t do s = s .. k end", "1abcd"},
        {"for k in next, t do s = s .. k t[k] = nil t.c = nil end", "1abd"},
        {"for k in next, t do t[k] = nil s = s .. k .. (next(t) or '.') end", "1aabbccdd."},
        {"for k in next, t do for j in next, t, k do s = s .. j end end", "abcdbcdcdd"},
        {"while next(t) do local k = next(t) t[k] = nil s = s .. k end", "1abcd"},
        {"next(t, 'a') t.aa = 1 for k in next, t do s = s .. k end", "1aaabcd"},
        {"for k, v in next, { [true] = 't', [false] = 'f' } do s = s .. v end", "ft"},
        {"s = s .. select('#', next {})", "1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(walks); i++) {
        g_autofree char *body = g_strdup_printf(
            "local s, t = '', { d = 1, b = 1, c = 1, a = 1, 7 } %s return s", walks[i][0]);
        cr_expect_str_eq(run_input(body), walks[i][1], "%s gave %s", walks[i][0], outcome);
    }
}

// The garbage leaves holes, so that a later object often has a lower address.
Test(script, objects_as_keys_go_in_order_of_creation) {
    cr_expect_str_eq(
        run_input("local set, count = {}, 0 "
                  "for i = 1, 500 do local _ = { {}, {} } set[{}] = i "
                  "  if i % 50 == 0 then collectgarbage() end end "
                  "for _, i in pairs(set) do count = count + 1 assert(i == count) end "
                  "local others = { [coroutine.create(print)] = 'c', [coroutine.create(print)] = "
                  "  'd', [function() end] = 'a', [coroutine.wrap(print)] = 'b' } "
                  "for _, letter in next, others do count = count .. letter end return count"),
        "500abcd");
}

Test(script, sorting_keeps_ties_in_order) {
    cr_expect_str_eq(
        run_input("local t = {} for i = 1, 5001 do t[i] = { key = math.random(7), i = i } end "
                  "table.sort(t, function(a, b) return a.key > b.key end) "
                  "for i = 2, #t do local a, b = t[i - 1], t[i] "
                  "  assert(a.key > b.key or a.key == b.key and a.i < b.i) end "
                  "local mixed = { 2, 1.0, 1, 2.0 } table.sort(mixed) "
                  "return #t .. ' ' .. table.concat(mixed, ' ')"),
        "5001 1.0 1 2 2.0");
}

// Each `vmduel` has addresses of its own, which forks of this process would not.
Test(script, shows_no_address) {
    cli_write("w.lua", "local t, named = {}, setmetatable({}, { __name = 'Node' })\n"
                       "print(tostring(t), named, print, math.floor, coroutine.running(),\n"
                       "  io.open('w.lua'), ('%5s %%p %p %p %p'):format(t, t, 'text', 1),\n"
                       "  collectgarbage('count'), ('%p'):format(t) == ('%p'):format(named))\n"
                       "return { program = 'w.vmc' }");
    const char *first = cli_expect(0, cli_run("bench", "--list", "w.lua")).err;
    cr_expect_str_eq(cli_expect(0, cli_run("bench", "--list", "w.lua")).err, first);
    cr_expect(g_regex_match_simple("^table: (0x\\w{8})\\tNode: 0x\\w{8}\\t.*\\ttable: \\1 %p \\1 "
                                   "0x\\w{8} \\(null\\)\\t0.0\\tfalse$",
                                   first, 0, 0),
              "%s", first);
}

Test(script, errors_show_the_file_and_the_line) {
    cli_expect_text(run_input("return 1 + nil"), "w.lua:2:3: error: attempt to perform arithmetic");
    cli_expect_text(outcome, "return 1 + nil\n");
    cli_expect_text(run_input("return return"), "w.lua:2:3: error: unexpected symbol");
    cli_expect_text(run_input("error({})"), "w.lua:2:3: error: table");
    cli_expect_text(run_input("return (“x”)"), "w.lua:2:11: error: this is a curly quote");
    cli_expect_text(run_input("return '\xc2\xb5',\xc2\xa0 1"),
                    "w.lua:2:14: error: unexpected U+00A0, a special space");
    cli_expect_text(run_input("local function f() return 1 + f() end f()"), "stack overflow");
    cli_write("own/helper.lua", "\n\nerror('from the helper')");
    cli_expect_text(run_input("require 'helper'"), "helper.lua:3:1: error: from the helper");
}

Test(script, times_out_wherever_it_is) {
    static const char *const endless[] = {
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "('a'):rep(100):find(('a*'):rep(20) .. 'b')",
    };
    timeout = 0.5;
    for (size_t i = 0; i < G_N_ELEMENTS(endless); i++)
        cli_expect_text(run_input(endless[i]), "timed out after 0.5 s");
    cli_expect_text(run_script("\nwhile true do end"), "w.lua:2:1: error: the script timed out");
}

Test(script, has_a_cap_on_memory) {
    cli_expect_text(run_input("return ('x'):rep(3 << 29)"), "out of memory; it may use 1 GiB");
}

Test(script, runs_as_people_save_it) {
    const char *name = "a folder's \"name\", long enough that Lua would cut it short/né %s.lua";
    cli_write(name, "\xef\xbb\xbf-- größer\r\nreturn {\tprogram = 'w.vmc',\r\n"
                    "input = function() return [[a\r\nb]] end }");
    cr_expect_str_eq(outcome_of(name), "a\nb");
    cli_write(name, "#!/usr/bin/lua\r\n\r\nerror('here')");
    cli_expect_text(outcome_of(name), "would cut it short/né %s.lua:3:1: error: here");
}

Test(script, that_cannot_be_read_names_the_cause) {
    cr_assert(g_file_set_contents(cli_path("wide.lua"), "\xff\xfe-\0-\0", 6, NULL));
    cli_expect_text(outcome_of("wide.lua"), "UTF-16");
    cli_write("folder.lua/inside", "");
    cli_expect_text(outcome_of("folder.lua"), "folder");
    cli_expect_text(outcome_of("absent.lua"), "absent.lua");
    cli_expect_text(outcome_of("absent.vmc"), "absent.vmc");
}

Test(script, must_return_a_well_formed_table) {
    static const char *const mistakes[][2] = {
        {"", "must end with 'return { ... }'"},
        {"return {}", "'program' must be a string or a function, not nil"},
        {"return { program = 'p', expects = print }", "did you mean 'expect'?"},
        {"return { program = 'p', input = 'abc' }", "'input' must be a function, not string"},
        {"return { program = 'p', memory = 1 << 33 }", "from 1 to 4294967296, not 8589934592"},
        {"return { program = 'p', cases = {} }", "'cases' must not be empty"},
        {"return { program = 'p', cases = { {} } }", "each case needs a name"},
        {"return { program = 'p', cases = { a = 1 } }", "case 'a' must be a table"},
        {"return { program = 'p', input = next }", "the result of 'input' must be a string"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        cli_expect_text(run_script(mistakes[i][0]), mistakes[i][1]);
}
