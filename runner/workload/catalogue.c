// Lists the shipped workloads: each folder of workloads/ that holds a script of its own name, and
// each script of workloads/real.
#include "runner/fields.h"
#include "runner/workload/workload.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

#define REAL_FOLDER "real"

static char *find_script(const char *folder, const char *name) {
    g_autofree char *relative = g_strdup_printf("workloads/%s/%s.lua", folder, name);
    g_autofree char *path = paths_data(relative);
    return !strchr(name, '/') && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path)
                                                                       : NULL;
}

char *workload_shipped_path(const char *name) {
    char *path = find_script(name, name);
    return path ? path : find_script(REAL_FOLDER, name);
}

static bool add_study(GPtrArray *names, GError **error) {
    g_autofree char *path = paths_data("workloads/study.txt"), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && **line != '#')
            g_ptr_array_add(names, g_strdup(*line));
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_others(GPtrArray *names, bool are_real, GError **error) {
    g_autofree char *path = paths_data(are_real ? "workloads/" REAL_FOLDER : "workloads");
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    unsigned first = names->len;
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        g_autofree char *name = g_strndup(entry, strcspn(entry, "."));
        g_autofree char *script = find_script(are_real ? REAL_FOLDER : name, name);
        if (script && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    qsort(names->pdata + first, names->len - first, sizeof *names->pdata, compare_names);
    return true;
}

GStrv workload_names(WorkloadSet set, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if ((set & WORKLOADS_STUDY && !add_study(names, error)) ||
        ((set & WORKLOADS_ALL) == WORKLOADS_ALL && !add_others(names, false, error)) ||
        (set & WORKLOADS_REAL && !add_others(names, true, error)))
        return NULL;
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_steal(names, NULL);
}

const char *workload_group_of_shipped(const char *name) {
    g_autofree char *real = find_script(REAL_FOLDER, name);
    g_auto(GStrv) study = workload_names(WORKLOADS_STUDY, NULL);
    return real                                                         ? GROUP_REAL
           : study && g_strv_contains((const char *const *)study, name) ? GROUP_STUDY
                                                                        : GROUP_EXTRA;
}

const char *workload_group(const Workload *workload) {
    g_autofree char *script = workload_shipped_path(workload->name);
    g_autofree char *shipped = script ? files_resolve(script) : NULL;
    g_autofree char *own = files_resolve(workload->path);
    return g_strcmp0(shipped, own) == 0 ? workload_group_of_shipped(workload->name) : GROUP_USER;
}

// Adds the workload unless it is there already, under whatever name.
static bool add_workload(GPtrArray *workloads, const char *name, double timeout, GError **error) {
    g_autoptr(Workload) workload = workload_open(name, &(WorkloadOptions){timeout}, error);
    if (!workload)
        return false;
    EACH (Workload, known, workloads)
        if (g_str_equal(known->path, workload->path))
            return true;
    g_ptr_array_add(workloads, g_steal_pointer(&workload));
    return true;
}

static bool add_set(GPtrArray *workloads, WorkloadSet set, double timeout, GError **error) {
    g_auto(GStrv) names = workload_names(set, error);
    for (char **name = names; name && *name; name++)
        if (!add_workload(workloads, *name, timeout, error))
            return false;
    return names != NULL;
}

static WorkloadSet set_named(const char *word) {
    return g_str_equal(word, "all")         ? WORKLOADS_ALL
           : g_str_equal(word, GROUP_STUDY) ? WORKLOADS_STUDY
           : g_str_equal(word, GROUP_REAL)  ? WORKLOADS_REAL
                                            : WORKLOADS_NONE;
}

GPtrArray *workloads_open(const char *const *names, double timeout, GError **error) {
    g_autoptr(GPtrArray) workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    bool is_open = *names || add_set(workloads, WORKLOADS_STUDY, timeout, error);
    for (; is_open && *names; names++)
        is_open = set_named(*names) ? add_set(workloads, set_named(*names), timeout, error)
                                    : add_workload(workloads, *names, timeout, error);
    return is_open ? g_steal_pointer(&workloads) : NULL;
}

bool workloads_read_input(const GPtrArray *workloads, const char *path, GBytes **input,
                          GError **error) {
    EACH (Workload, workload, workloads)
        if (path && !workload->has_input)
            return (*input = files_read(path, SIZE_MAX, error)) != NULL;
    return !path ||
           FAIL_USAGE(error, "--input feeds a bare program; these workloads make their own");
}
