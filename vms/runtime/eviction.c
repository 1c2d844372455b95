// Keeps the cache within its bound. The folder may hold a user's files too, and those stay.
#include "vms/runtime/cache.h"

#include "vms/runtime/seal.h"

#include <glib/gstdio.h>

typedef struct {
    char *path;
    uint64_t size;
    int64_t last_use;
} Entry;

static void clear_entry(void *entry) {
    g_free(((Entry *)entry)->path);
}

static int by_last_use(const void *left, const void *right) {
    int64_t a = ((const Entry *)left)->last_use, b = ((const Entry *)right)->last_use;
    return (a > b) - (a < b);
}

static void remove_scratch(const char *path) {
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

// Lists the files that are named as entries are. A scratch folder outlives its process only after
// a power cut or the like. Another host may be at work in a young one, so only old ones go.
static GArray *survey(const char *folder) {
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    g_autoptr(GRegex) hashed = g_regex_new("-[0-9a-f]{32}([-.]|$)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf file;
        if (g_lstat(path, &file) != 0)
            continue;
        int64_t last_use = file.st_mtim.tv_sec * G_USEC_PER_SEC + file.st_mtim.tv_nsec / 1000;
        if (S_ISREG(file.st_mode) && g_regex_match(hashed, name, 0, NULL)) {
            Entry entry = {g_steal_pointer(&path), file.st_size, last_use};
            g_array_append_val(entries, entry);
        } else if (S_ISDIR(file.st_mode) && g_pattern_match_simple(SCRATCH_PATTERN, name) &&
                   g_get_real_time() - last_use > G_TIME_SPAN_DAY) {
            remove_scratch(path);
        }
    }
    return entries;
}

void eviction_run(const char *folder, uint64_t bound, int64_t spared_since) {
    g_autoptr(GArray) entries = survey(folder);
    uint64_t total = 0;
    for (unsigned i = 0; i < entries->len; i++)
        total += g_array_index(entries, Entry, i).size;
    g_array_sort(entries, by_last_use);
    for (unsigned i = 0; i < entries->len && total > bound; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->last_use < spared_since && seal_is_present(entry->path))
            g_remove(entry->path);
        total -= entry->size;
    }
}
