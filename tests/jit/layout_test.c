// The JIT's code is sampled in several layouts too.
#include "compiler/front/front.h"
#include "tests/support/must.h"
#include "vms/engine/layouts.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char TRIANGLE[] = "fn sum(n) { return n ? n + sum(n - 1) : 0; }\n"
                               "fn main() { write(sum(read() & 7)); }\n";

static void run_in_layout(const Engine *engine, const Module *module, unsigned layout) {
    CompileOptions options = {.memory_size = 4096, .layout = layout};
    g_autoptr(Executable) executable = MUST(engine_compile, engine, module, &options);
    g_autoptr(GBytes) input = g_bytes_new_static("\4", 1);
    SandboxOptions limits = {.memory_size = 4096, .input = input, .output_limit = 1};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &limits);
    executable_reset(executable, sandbox);
    cr_assert_eq(executable_run(executable, sandbox), TRAP_NONE);
    size_t size = 0;
    cr_expect_eq(*sandbox_output(sandbox, &size), 10);
}

Test(jit_layout, each_puts_the_code_elsewhere_in_its_page) {
    EngineSettings settings = engine_default_settings();
    settings.perf_map = true;
    g_autoptr(Engine) engine = MUST(engine_new, "jit", &settings);
    g_autoptr(Module) module = MUST(vmc_parse, "triangle.vmc", TRIANGLE, strlen(TRIANGLE));
    const unsigned layouts[] = {0, 1, 2, layouts_count(engine) - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        run_in_layout(engine, module, layouts[i]);

    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
    g_autofree char *map = NULL;
    MUST(g_file_get_contents, path, &map, NULL);
    g_remove(path);
    g_auto(GStrv) lines = g_strsplit(map, "\n", -1);
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    for (char **line = lines; *line; line++)
        if (strstr(*line, " vmc.start."))
            g_hash_table_add(offsets, GSIZE_TO_POINTER(g_ascii_strtoull(*line, NULL, 16) % 4096));
    cr_expect_eq(g_hash_table_size(offsets), G_N_ELEMENTS(layouts));
}
