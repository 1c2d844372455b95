#include "vms/runtime/cache.h"

#include "support/error.h"
#include "support/paths.h"
#include "vms/runtime/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <utime.h>

enum { DEFAULT_MEBIBYTES = 1024, MEBIBYTE = 1 << 20 };

#define CANNOT_WRITE "cannot write to the cache (VMDUEL_CACHE names another folder): "

struct CacheWriter {
    char *folder;
    uint64_t bound;
    int lock;
    Scratch *scratch;
};

// Absolute, so that no tool takes an entry's path for an option.
static char *user_folder(void) {
    const char *chosen = g_getenv("VMDUEL_CACHE");
    if (chosen && *chosen)
        return g_canonicalize_filename(chosen, NULL);
    return g_build_filename(g_get_user_cache_dir(), "vmduel", NULL);
}

// When this process first used the cache, less a tick of the coarse clock that dates files.
static int64_t first_use(void) {
    static gsize time;
    if (g_once_init_enter(&time))
        g_once_init_leave(&time, g_get_real_time() - 10 * G_TIME_SPAN_MILLISECOND);
    return (int64_t)time;
}

// A file's date is that of its last use, for eviction. Access times are often not kept.
static GBytes *look_up(const char *name, char **path) {
    first_use();
    g_autofree char *built = paths_home("modules");
    GBytes *contents = seal_read(built, name);
    if (contents) {
        *path = g_build_filename(built, name, NULL);
        return contents;
    }
    g_autofree char *folder = user_folder();
    contents = seal_read(folder, name);
    if (contents) {
        *path = g_build_filename(folder, name, NULL);
        g_utime(*path, NULL);
    }
    return contents;
}

GBytes *cache_read(const char *name) {
    g_autofree char *path = NULL;
    g_autoptr(GBytes) mapped = look_up(name, &path);
    // A copy, since a mapping would change with the file.
    return mapped ? g_bytes_new(g_bytes_get_data(mapped, NULL), g_bytes_get_size(mapped)) : NULL;
}

char *cache_find(const char *name) {
    char *path = NULL;
    g_bytes_unref(look_up(name, &path));
    return path;
}

// Locks one byte of a shared file, as NFS can: with fcntl(), on a descriptor that is open for
// writing. That only saves work, so a file system without locks does no harm.
static int take_turn(const char *folder, const char *task) {
    g_autofree char *path = g_build_filename(folder, "vmduel.lock", NULL);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock byte = {.l_type = F_WRLCK, .l_start = g_str_hash(task) / 2, .l_len = 1};
    if (lock >= 0)
        TEMP_FAILURE_RETRY(fcntl(lock, F_OFD_SETLKW, &byte));
    return lock;
}

CacheWriter *cache_writer_new(const char *task, GError **error) {
    first_use();
    g_autofree char *folder = user_folder();
    const char *text = g_getenv("VMDUEL_CACHE_MIB");
    guint64 mebibytes = DEFAULT_MEBIBYTES;
    if (text && *text && !g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &mebibytes, NULL)) {
        (void)FAIL(error, "VMDUEL_CACHE_MIB must be a whole number of mebibytes, not '%s'", text);
        return NULL;
    }
    if (g_mkdir_with_parents(folder, 0755) != 0) {
        (void)FAIL(error, "cannot make the cache folder %s: %s (VMDUEL_CACHE names another)",
                   folder, g_strerror(errno));
        return NULL;
    }
    Scratch *scratch = scratch_new(folder, error);
    if (!scratch) {
        g_prefix_error(error, CANNOT_WRITE);
        return NULL;
    }
    CacheWriter *writer = g_new(CacheWriter, 1);
    *writer =
        (CacheWriter){g_strdup(folder), mebibytes * MEBIBYTE, take_turn(folder, task), scratch};
    return writer;
}

void cache_writer_free(CacheWriter *writer) {
    if (writer->lock >= 0)
        close(writer->lock);
    scratch_free(writer->scratch);
    eviction_run(writer->folder, writer->bound, first_use());
    g_free(writer->folder);
    g_free(writer);
}

const Scratch *cache_writer_scratch(const CacheWriter *writer) {
    return writer->scratch;
}

char *cache_writer_put(const CacheWriter *writer, const char *name, const char *bytes, size_t size,
                       GError **error) {
    g_autoptr(GString) contents = g_string_new_len(bytes, (gssize)size);
    seal_append(contents, name);
    g_autofree char *sealed =
        scratch_write(writer->scratch, name, contents->str, (gssize)contents->len, error);
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);
    if (sealed && g_rename(sealed, path) == 0)
        return g_steal_pointer(&path);
    if (sealed)
        (void)FAIL(error, "%s: %s", path, g_strerror(errno));
    g_prefix_error(error, CANNOT_WRITE);
    return NULL;
}

char *cache_store(const char *name, const char *bytes, size_t size, GError **error) {
    g_autoptr(CacheWriter) writer = cache_writer_new(name, error);
    return writer ? cache_writer_put(writer, name, bytes, size, error) : NULL;
}
