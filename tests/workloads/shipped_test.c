// Every shipped program gives what its reference does.
#include "compiler/front/front.h"
#include "runner/workload/workload.h"
#include "tests/support/cli.h"
#include "vms/engine/engine.h"

#include <criterion/criterion.h>
#include <glob.h>

TestSuite(shipped, .fini = cli_clean_up);

static GError *error;

#define MUST(result) cr_assert(result, "%s", error ? error->message : "")

static GBytes *output_of(const Module *module, const char *engine_name, uint64_t memory_size,
                         GBytes *input) {
    g_autoptr(Engine) engine = engine_new(engine_name, NULL, &error);
    MUST(engine);
    CompileOptions options = {.memory_size = memory_size, .input_size = -1};
    g_autoptr(Executable) executable = engine_compile(engine, module, &options, &error);
    MUST(executable);
    SandboxOptions room = {
        .memory_size = memory_size, .input = input, .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = sandbox_new(&room, &error);
    MUST(sandbox);
    executable_reset(executable, sandbox);
    cr_assert_eq(executable_run(executable, sandbox), TRAP_NONE, "%s traps",
                 sources_get(module->sources, 0)->name);
    size_t size;
    const uint8_t *output = sandbox_output(sandbox, &size);
    return g_bytes_new(output, size);
}

static GBytes *run_case(Workload *workload, const WorkloadCase *which, const char *engine,
                        GBytes *input) {
    g_autoptr(Module) module = workload_program(workload, which, &error);
    MUST(module);
    g_auto(GStrv) warnings = module->front_end->find_warnings(module);
    cr_expect_null(warnings[0], "%s", warnings[0]);
    return output_of(module, engine, workload_memory_size(workload, module), input);
}

static void check_workload(const char *name) {
    g_autoptr(Workload) workload = workload_open(name, NULL, &error);
    MUST(workload);
    unsigned quick_cases = 0;
    for (unsigned i = 0; i < workload->cases->len; i++) {
        const WorkloadCase *which = workload->cases->pdata[i];
        g_autoptr(GBytes) input = workload_input(workload, which, &error);
        MUST(input);
        g_autoptr(GBytes) expected = workload_expect(workload, which, input, &error);
        MUST(expected);
        g_autoptr(GBytes) output = run_case(workload, which, which->quick ? "tree" : "r32", input);
        cr_expect(g_bytes_get_size(output) > 0 && g_bytes_equal(output, expected), "%s, case %s",
                  name, which->name);
        quick_cases += which->quick;
    }
    cr_expect_eq(2 * quick_cases, workload->cases->len, "%s", name);
}

Test(shipped, workloads_agree_with_their_references) {
    g_auto(GStrv) names = workload_names(WORKLOADS_ALL, &error);
    MUST(names);
    for (char **name = names; *name; name++)
        check_workload(*name);
}

Test(shipped, held_out_programs_agree_with_their_references) {
    glob_t scripts;
    cr_assert_eq(glob("workloads/held-out/*.lua", 0, NULL, &scripts), 0);
    for (size_t i = 0; i < scripts.gl_pathc; i++)
        check_workload(scripts.gl_pathv[i]);
    globfree(&scripts);
}

Test(shipped, training_programs_run_and_use_their_input) {
    glob_t programs;
    cr_assert_eq(glob("workloads/training/*.vmc", 0, NULL, &programs), 0);
    g_autoptr(GMappedFile) file = g_mapped_file_new("workloads/training/input.txt", false, &error);
    MUST(file);
    g_autoptr(GBytes) input = g_mapped_file_get_bytes(file);
    g_autoptr(GBytes) part = g_bytes_new_from_bytes(input, 0, 3001);
    for (size_t i = 0; i < programs.gl_pathc; i++) {
        g_autoptr(Module) module = vmc_load(programs.gl_pathv[i], &error);
        MUST(module);
        g_autoptr(GBytes) expected = output_of(module, "tree", SANDBOX_DEFAULT_MEMORY, input);
        g_autoptr(GBytes) output = output_of(module, "s16", SANDBOX_DEFAULT_MEMORY, input);
        g_autoptr(GBytes) shorter = output_of(module, "tree", SANDBOX_DEFAULT_MEMORY, part);
        cr_expect(g_bytes_equal(output, expected) && !g_bytes_equal(output, shorter), "%s",
                  programs.gl_pathv[i]);
    }
    globfree(&programs);
}

static void expect_hex(GBytes *bytes, const char *expected) {
    g_autoptr(GBytes) owned = bytes;
    MUST(owned);
    g_autoptr(GString) hex = g_string_new("");
    for (size_t i = 0; i < g_bytes_get_size(owned); i++)
        g_string_append_printf(hex, "%02x", ((const uint8_t *)g_bytes_get_data(owned, NULL))[i]);
    cr_expect_str_eq(hex->str, expected);
}

// `input` is a string literal, which may hold NULs.
#define CHECK_VECTOR(name, input, expected, ask_lua)                                               \
    check_vector(name, input, sizeof(input) - 1, expected, ask_lua)

static void check_vector(const char *name, const char *bytes, size_t size, const char *expected,
                         bool ask_lua) {
    g_autoptr(Workload) workload = workload_open(name, NULL, &error);
    MUST(workload);
    g_autoptr(GBytes) input = g_bytes_new_static(bytes, size);
    expect_hex(run_case(workload, workload->cases->pdata[0], "native", input), expected);
    if (ask_lua)
        expect_hex(workload_expect(workload, workload->cases->pdata[0], input, &error), expected);
}

Test(shipped, pbkdf2_gives_the_vectors_of_rfc_7914) {
    CHECK_VECTOR("pbkdf2", "\1\0\0\0\100\0\0\0\6\0\0\0passwd\4\0\0\0salt",
                 "55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc"
                 "49ca9cccf179b645991664b39d77ef317c71b845b1e30bd509112041d3a19783",
                 true);
    CHECK_VECTOR("pbkdf2", "\x80\x38\1\0\100\0\0\0\10\0\0\0Password\4\0\0\0NaCl", // 80,000 times
                 "4ddcd8f60b98be21830cee5ef22701f9641a4418d04c0414aeff08876b34ab56"
                 "a1d425a1225833549adb841b51c9b3176a272bdebba1d078478f62b397f33c8d",
                 false);
}

Test(shipped, aes_gives_the_example_of_fips_197) {
    CHECK_VECTOR("workloads/held-out/aes.lua",
                 "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f"
                 "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff",
                 "69c4e0d86a7b0430d8cdb78070b4c55a", true);
}

Test(shipped, json_refuses_what_is_not_json) {
    static const char *const texts[] = {"", "[1,]", "{\"a\" 1}", "01", "\"\\x\"", "\"a", "nul"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        check_vector("json", texts[i], strlen(texts[i]), "696e76616c6964", false);
}

static json_t *picture_of(const char *name) {
    g_autoptr(Workload) workload = workload_open(name, NULL, &error);
    MUST(workload);
    g_autoptr(GPtrArray) cases = workload_cases(workload, false);
    g_autoptr(GBytes) input = workload_input(workload, cases->pdata[0], &error);
    json_t *picture = workload_picture(workload, cases->pdata[0], input, &error);
    MUST(picture);
    return picture;
}

Test(shipped, the_path_in_the_picture_of_the_maze_meets_no_wall) {
    json_auto_t *picture = picture_of("maze");
    int width, height, x, y;
    const char *cells, *moves;
    cr_assert_eq(json_unpack(picture, "{sisisss{sisiss}}", "width", &width, "height", &height,
                             "cells", &cells, "path", "x", &x, "y", &y, "moves", &moves),
                 0);
    for (; *moves; moves++) {
        x += (*moves == 'E') - (*moves == 'W');
        y += (*moves == 'S') - (*moves == 'N');
        int cell = y * width + x;
        cr_assert_eq(g_ascii_xdigit_value(cells[cell / 4]) & 8 >> cell % 4, 0);
    }
    cr_expect(width == 513 && height == 511 && x == 511 && y == 509);
}

Test(shipped, ratsnest_has_2047_functions) {
    json_auto_t *picture = picture_of("ratsnest");
    cr_expect_eq(json_array_size(json_object_get(picture, "parents")), 2047);
}
