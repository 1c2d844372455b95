#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // as Linux allows

typedef struct {
    char *resolved, *purpose;
    FileUse use;
} Reservation;

static GSList *reservations;

int files_descriptor(const char *resolved) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd/", getpid());
    guint64 number = 0;
    return g_str_has_prefix(resolved, folder) &&
                   g_ascii_string_to_unsigned(resolved + strlen(folder), 10, 0, G_MAXINT, &number,
                                              NULL)
               ? (int)number
               : -1;
}

// Unlike realpath(), this goes on where a part is missing, and follows a link that leads nowhere.
static char *resolve(const char *path, unsigned *links) {
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (g_str_equal(parent, path))
        return g_str_equal(path, ".") ? g_get_current_dir() : g_strdup(path);
    g_autofree char *folder = resolve(parent, links);
    if (g_str_has_suffix(path, "/"))
        return g_steal_pointer(&folder);
    g_autofree char *whole = g_canonicalize_filename(name, folder);
    bool is_last = files_descriptor(whole) >= 0 || *links == MOST_LINKS;
    g_autofree char *target = is_last ? NULL : g_file_read_link(whole, NULL);
    if (!target)
        return g_steal_pointer(&whole);
    ++*links;
    g_autofree char *next =
        g_build_filename(g_path_is_absolute(target) ? "" : folder, target, NULL);
    return resolve(next, links);
}

char *files_resolve(const char *path) {
    unsigned links = 0;
    return strlen(path) < PATH_MAX ? resolve(path, &links) : g_strdup(path);
}

bool files_is_inside(const char *path, const char *folder) {
    g_autofree char *resolved = files_resolve(path), *root = files_resolve(folder);
    g_autofree char *prefix = g_build_filename(root, "/", NULL);
    return strlen(path) < PATH_MAX && g_str_has_prefix(resolved, prefix);
}

// A device or a pipe holds nothing that could be lost, so it clashes with nothing.
static bool is_same_file(const char *resolved, const char *other) {
    struct stat one, two;
    if (stat(resolved, &one) != 0 || stat(other, &two) != 0)
        return g_str_equal(resolved, other);
    return S_ISREG(one.st_mode) && one.st_dev == two.st_dev && one.st_ino == two.st_ino;
}

static const Reservation *find_clash(const char *path, FileUse use) {
    g_autofree char *resolved = reservations ? files_resolve(path) : NULL;
    for (const GSList *link = reservations; link; link = link->next) {
        const Reservation *other = link->data;
        if ((use == FILE_WRITTEN || other->use == FILE_WRITTEN) &&
            is_same_file(resolved, other->resolved))
            return other;
    }
    return NULL;
}

bool files_reserve(const char *path, FileUse use, const char *purpose, GError **error) {
    const Reservation *other = find_clash(path, use);
    if (other)
        return FAIL_USAGE(error, "%s cannot be both %s and %s", path, other->purpose, purpose);
    Reservation added = {files_resolve(path), g_strdup(purpose), use};
    reservations = g_slist_prepend(reservations, g_memdup2(&added, sizeof added));
    return true;
}

bool files_check_readable(const char *path, GError **error) {
    const Reservation *other = find_clash(path, FILE_READ);
    return !other || FAIL_USAGE(error, "%s cannot be both an input and %s", path, other->purpose);
}

static bool read_into(GString *bytes, const char *path, size_t limit, GError **error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
    char buffer[16 << 10];
    while (bytes->len < limit && !feof(file) && !ferror(file)) {
        size_t count = fread(buffer, 1, MIN(sizeof buffer, limit - bytes->len), file);
        g_string_append_len(bytes, buffer, (gssize)count);
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause == EISDIR)
        return FAIL(error, "%s is a folder, not a file", path);
    return cause == 0 || FAIL(error, "cannot read %s: %s", path, g_strerror(cause));
}

GBytes *files_read(const char *path, size_t limit, GError **error) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!files_check_readable(path, error) || !read_into(bytes, path, limit, error))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&bytes));
}
