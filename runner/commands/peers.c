// `vmduel peers`, which `make peers` runs: `bench` on the peers that are installed and on our
// engines.
#include "runner/bench/bench.h"
#include "runner/cli/table.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "support/strv.h"

static struct {
    char *engines, *peers, *rounds, *input, *executions, *seed, *cpu;
    gboolean quick, list;
} given;

enum { OWN_OPTIONS = 4 }; // they come first, and `bench` takes the rest as they are

static const GOptionEntry options[] = {
    TEXT_OPTION("on", given.engines, "Our engines", "A,B,..."),
    TEXT_OPTION("peers", given.peers, "Only these peers (default: all that are installed)",
                "A,B,..."),
    TEXT_OPTION("rounds", given.rounds, "Trials of each (default: 12)", "N"),
    FLAG_OPTION("list", given.list, "Describe the peers, and measure nothing"),
    TEXT_OPTION("input", given.input, "The input of bare programs", "FILE"),
    TEXT_OPTION("executions", given.executions,
                "Timed executions in a trial (default: 0.1 s worth)", "N"),
    TEXT_OPTION("seed", given.seed, "The seed of the layouts and the order (default: random)", "N"),
    TEXT_OPTION("cpu", given.cpu, "The CPU to pin to", "N"),
    FLAG_OPTION("quick", given.quick, "Take the small cases"),
    {0},
};

static bool list_peers(GError **error) {
    g_auto(GStrv) names = engine_peer_names(error);
    if (!names)
        return false;
    g_autoptr(Table) table = table_new();
    table_columns(table, ALIGN_LEFT, "peer", "installed", "command");
    for (char **name = names; *name; name++) {
        g_autoptr(Engine) engine = engine_new(*name, NULL, error);
        if (!engine)
            return false;
        g_autofree char *path = peer_find(engine_peer(engine), NULL);
        table_cell(table, STYLE_PLAIN, "%s", *name);
        table_text(table, path ? "yes" : "no");
        table_take(table, STYLE_PLAIN, engine_flags(engine));
    }
    table_print(table);
    return true;
}

static bool add_if_installed(const char *name, GStrvBuilder *engines, GError **error) {
    g_autoptr(Engine) engine = engine_new(name, NULL, error);
    if (!engine)
        return false;
    g_autoptr(GError) absence = NULL;
    g_autofree char *path = peer_find(engine_peer(engine), &absence);
    if (path)
        g_strv_builder_add(engines, name);
    else
        terminal_note("%s, so %s is left out", absence->message, name);
    return true;
}

// They keep the order of their file, so the baseline does not depend on that of --peers.
static bool add_peers(GStrvBuilder *engines, GError **error) {
    g_auto(GStrv) known = engine_peer_names(error);
    if (!known)
        return false;
    g_auto(GStrv) wanted = given.peers ? g_strsplit(given.peers, ",", -1) : g_strdupv(known);
    g_autofree char *list = g_strjoinv(", ", known);
    for (char **name = wanted; *name; name++) {
        if (g_strv_contains((const char *const *)known, *name))
            continue;
        if (!g_str_equal(*name, "lua"))
            return FAIL_USAGE(error, "--peers takes %s, not '%s'", list, *name);
        terminal_warning("lua runs no WebAssembly, so it is left out");
    }
    for (char **name = known; *name; name++)
        if (g_strv_contains((const char *const *)wanted, *name) &&
            !add_if_installed(*name, engines, error))
            return false;
    return true;
}

static char *list_engines(GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    BenchConfig ours = {0};
    bool is_listed =
        bench_read_engines(given.engines, "peers", &ours, error) && add_peers(builder, error);
    strv_builder_add_all(builder, (const char *const *)ours.engines);
    g_strfreev(ours.engines);
    g_auto(GStrv) engines = g_strv_builder_end(builder);
    return is_listed ? g_strjoinv(",", engines) : NULL;
}

static ExitStatus run(char **operands, GError **error) {
    static char *all[] = {"all", NULL};
    if (given.list)
        return list_peers(error) ? STATUS_DONE : STATUS_FAILED;
    g_autofree char *engines = list_engines(error);
    if (!engines)
        return STATUS_FAILED;
    g_autoptr(json_t) words = json_array();
    const char *const own[] = {"bench", "--on", engines, "--trials",
                               given.rounds ? given.rounds : "12"};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        command_write_word(own[i], words);
    command_write_options(options + OWN_OPTIONS, SIZE_MAX, words);
    g_auto(GStrv) none = command_read_options(&bench_command, words, error);
    return none ? bench_command.run(*operands ? operands : all, error) : STATUS_FAILED;
}

const Command peers_command = {
    .name = "peers",
    .operands = "[WORKLOAD|FILE.lua|PROG.vmc|PROG.wasm|PROG.c]...",
    .examples = "  vmduel peers maze --on r32,r32:direct:guard --peers wasm3\n"
                "  vmduel peers --list\n",
    .options = options,
    .shared = SHARED_STORE | SHARED_ENGINES,
    .most_operands = ANY_NUMBER,
    .run = run,
};
