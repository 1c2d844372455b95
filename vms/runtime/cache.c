#include "vms/runtime/cache.h"

#include "compiler/support/error.h"
#include "compiler/support/paths.h"

#include <errno.h>

// Absolute, so that no tool takes an entry's path for an option.
static char *user_folder(void) {
    const char *chosen = g_getenv("VMDUEL_CACHE");
    if (chosen && *chosen)
        return g_canonicalize_filename(chosen, NULL);
    return g_build_filename(g_get_user_cache_dir(), "vmduel", NULL);
}

static char *find_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

char *cache_find(const char *name) {
    g_autofree char *built = paths_home("modules");
    char *path = find_in(built, name);
    if (path)
        return path;
    g_autofree char *folder = user_folder();
    return find_in(folder, name);
}

char *cache_folder(GError **error) {
    g_autofree char *folder = user_folder();
    if (g_mkdir_with_parents(folder, 0755) == 0)
        return g_steal_pointer(&folder);
    (void)FAIL(error, "cannot make the cache folder %s: %s (VMDUEL_CACHE names another)", folder,
               g_strerror(errno));
    return NULL;
}

char *cache_store(const char *name, const char *bytes, size_t size, GError **error) {
    g_autofree char *folder = cache_folder(error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0644,
                                 &cause))
        return g_steal_pointer(&path);
    (void)FAIL(error, "cannot write to the cache (VMDUEL_CACHE names another folder): %s",
               cause->message);
    return NULL;
}
