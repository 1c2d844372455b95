#include "runner/results/origins.h"

#include "vms/engine/name.h"

#include <string.h>

static void set_origin(json_t *row, const json_t *host, const char *given, const char *file) {
    const char *folder = field_text(host, "folder");
    json_object_set_new(row, "given", value_text(given));
    if (!file)
        return;
    g_autofree char *path = g_canonicalize_filename(file, folder ? folder : "/");
    json_object_set_new(row, "path", value_text(path));
    if (g_path_is_absolute(file))
        return;
    while (g_str_has_prefix(file, "./"))
        file += strlen("./");
    json_object_set_new(row, "relative_path", value_text(file));
}

// Without --on, the engines were the default ones, whose names are their labels.
static void recall_engines(StoredRun *run, const json_t *arguments) {
    const char *list = "";
    FOR_EACH (word, arguments)
        if (!*list && g_strcmp0(json_string_value(word), "--on") == 0)
            list = json_string_value(json_array_get(arguments, word_index + 1));
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    bool is_listed = g_strv_length(names) == run->engine_count;
    FOR_EACH (engine, run->engines) {
        const char *given =
            is_listed ? g_strstrip(names[engine_index]) : field_text(engine, "name");
        g_auto(EngineName) parts = {0};
        engine_name_split(given, &parts, NULL);
        json_object_set_new(engine, "path", value_text(parts.machine));
        set_origin(engine, stored_run_host(run, engine), given,
                   engine_is_path(parts.machine) ? parts.machine : NULL);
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

void origins_recall(StoredRun *run) {
    const json_t *arguments = json_object_get(run->row, "arguments");
    recall_engines(run, arguments);
    FOR_EACH (row, run->cases) {
        const char *label = field_text(row, "workload");
        const char *file = find_operand(arguments, label);
        json_object_set_new(row, "path", json_string(label));
        set_origin(row, stored_run_host(run, row), file ? file : label, file);
    }
}
