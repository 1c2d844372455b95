// `vmduel doctor`: what about this machine could disturb a measurement, and how to mend it.
#include "runner/bench/bench.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "vms/program/toolchain.h"

#include <signal.h>

static char *given_cpu;

static const GOptionEntry options[] = {
    TEXT_OPTION("cpu", given_cpu, "The CPU to examine (default: the one that bench would take)",
                "N"),
    {0},
};

static void add_line(Table *table, const char *name, const char *value, bool has_problem) {
    table_cell(table, has_problem ? STYLE_WARNING : STYLE_GOOD, "%s", has_problem ? "!!" : "ok");
    table_cell(table, STYLE_PLAIN, "%s", name);
    table_cell(table, STYLE_PLAIN, "%s", value);
}

static void print_host(const HostRecord *host) {
    g_autoptr(Table) table = table_new();
    table_columns(table, ALIGN_LEFT, "", "", "");
    add_line(table, "processor", host->processor, false);
    add_line(table, "system", host->system, false);
    FOR_EACH (fact, host->facts)
        add_line(table, field_text(fact, "name"), field_text(fact, "value"),
                 field_text(fact, "problem") != NULL);
    table_print(table);
    FOR_EACH (fact, host->facts) {
        if (!field_text(fact, "problem"))
            continue;
        terminal_print(stdout, STYLE_WARNING, "\n%s:", field_text(fact, "name"));
        printf(" %s\n    %s\n", field_text(fact, "problem"), field_text(fact, "remedy"));
    }
}

// No measurement depends on this, so it is not among the facts that a run stores.
static void survey_toolchain(HostRecord *host) {
    g_autoptr(GError) error = NULL;
    const Toolchain *toolchain = toolchain_find(&error);
    facts_add(host, "C programs",
              toolchain ? record_format("compiled by %s, with wasi-libc", toolchain->clang->name)
                        : "cannot be compiled",
              toolchain ? NULL : error->message,
              "install them, or run make setup; .vmc and .wasm files need none of them");
}

static ExitStatus run(G_GNUC_UNUSED char **operands, GError **error) {
    unsigned wanted = 0;
    if (!parse_count("--cpu", given_cpu, 0, G_MAXINT, &wanted, error))
        return STATUS_USAGE;
    int cpu = given_cpu ? (int)wanted : -1;
    if (!placement_choose_cpu(&cpu, NULL, 1, error))
        return STATUS_FAILED;
    signal(SIGPIPE, SIG_IGN);
    static EventSchedule events;
    if (!event_schedule_make(&events, cpu, true, NULL, error))
        return STATUS_FAILED;
    g_autoptr(HostRecord) host = facts_describe_host("/", cpu, &events.access);
    survey_toolchain(host);
    print_host(host);
    return STATUS_DONE;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "Check this machine for what disturbs measurements; change nothing.",
    .examples = "  vmduel doctor\n"
                "  vmduel doctor --cpu 1\n",
    .options = options,
    .run = run,
};
