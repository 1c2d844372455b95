// Finds in a run's arguments how its engines and workloads were typed, and so which files they are.
#include "runner/results/stored_run.h"
#include "vms/engine/name.h"
#include "vms/engine/sweep.h"

#include <string.h>

// `name` is a shipped one's, or with `is_file` a path from the folder in which the host ran.
static Provenance provenance_of(const HostRecord *host, const char *given, const char *name,
                                bool is_file) {
    Provenance provenance = {record_text(given), record_text(name), NULL};
    if (!is_file)
        return provenance;
    g_autofree char *path =
        g_canonicalize_filename(name, host && host->folder ? host->folder : "/");
    provenance.path = record_text(path);
    if (g_path_is_absolute(name))
        return provenance;
    while (g_str_has_prefix(name, "./"))
        name += strlen("./");
    provenance.relative_path = record_text(name);
    return provenance;
}

// Without --on, the engines were the default ones, whose names are their labels.
static void recall_engines(StoredRun *run, const json_t *arguments) {
    const char *list = "";
    FOR_EACH (word, arguments)
        if (!*list && g_strcmp0(json_string_value(word), "--on") == 0)
            list = json_string_value(json_array_get(arguments, word_index + 1));
    g_auto(GStrv) typed = g_strsplit(list, ",", -1);
    for (char **name = typed; *name; name++)
        g_strstrip(*name);
    g_auto(Sweep) sweep = {0};
    g_auto(GStrv) names = sweep_read(field_text(run->record->settings, "sweep"), &sweep, NULL)
                              ? sweep_expand(&sweep, (const char *const *)typed, NULL)
                              : NULL;
    bool is_listed = names && g_strv_length(names) == run->engines->len;
    EACH (StoredEngine, engine, run->engines) {
        const char *given = is_listed ? names[engine_index] : engine->record.name;
        g_auto(EngineName) parts = {0};
        engine_name_split(given, &parts, NULL);
        engine->provenance = provenance_of(stored_run_host(run, engine->record.shard), given,
                                           parts.machine, engine_is_path(parts.machine));
    }
}

// The operand that names the file of the workload with this label, or NULL for a shipped one.
// The operands stand between the command's name and the first option.
static const char *find_operand(const json_t *arguments, const char *label) {
    const char *found = NULL;
    for (size_t i = 1; i < json_array_size(arguments); i++) {
        const char *operand = json_string_value(json_array_get(arguments, i));
        if (*operand == '-')
            break;
        g_autofree char *stem = g_path_get_basename(operand);
        char *ending = strrchr(stem, '.');
        if (g_str_equal(operand, label))
            return ending ? operand : NULL;
        if (ending)
            *ending = '\0';
        if (!found && ending && g_str_equal(stem, label))
            found = operand;
    }
    return found;
}

void stored_run_recall_provenance(StoredRun *run) {
    recall_engines(run, run->record->arguments);
    EACH (StoredCase, which, run->cases) {
        const char *file = find_operand(run->record->arguments, which->record.workload);
        const char *given = file ? file : which->record.workload;
        which->provenance = provenance_of(which->host, given, given, file != NULL);
    }
}
