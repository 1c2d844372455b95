#include "vms/runtime/cache.h"

#include "tests/runtime/cache_folder.h"
#include "tests/support/must.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <utime.h>

#define ENTRY(label) label "-0123456789abcdef0123456789abcdef"

TestSuite(cache, .init = cache_folder_make, .fini = cache_folder_remove);

static void store(const char *name, const char *bytes, size_t size) {
    g_free(MUST(cache_store, name, bytes, size));
}

static bool has(const char *name) {
    g_autoptr(GBytes) contents = cache_read(name);
    return contents != NULL;
}

static void overwrite(const char *name, const char *bytes, size_t size) {
    g_autofree char *path = cache_folder_path(name);
    MUST(g_file_set_contents, path, bytes, (gssize)size);
}

Test(cache, any_cut_or_changed_byte_is_noticed) {
    static const char text[] = "twenty-one bytes long";
    store(ENTRY("a"), text, strlen(text));
    g_autoptr(GBytes) stored = cache_read(ENTRY("a"));
    g_autoptr(GBytes) expected = g_bytes_new_static(text, strlen(text));
    cr_assert(g_bytes_equal(stored, expected));

    g_autofree char *path = cache_find(ENTRY("a"));
    g_autofree char *whole = NULL;
    size_t size = 0;
    MUST(g_file_get_contents, path, &whole, &size);
    for (size_t at = 0; at < size; at++) {
        overwrite(ENTRY("a"), whole, at);
        cr_expect(!has(ENTRY("a")), "cut to %zu bytes", at);
        whole[at] ^= 1;
        overwrite(ENTRY("a"), whole, size);
        cr_expect(!has(ENTRY("a")), "byte %zu changed", at);
        whole[at] ^= 1;
    }
    overwrite(ENTRY("a"), whole, size + 1);
    cr_expect(!has(ENTRY("a")), "a byte added");
    overwrite(ENTRY("b"), whole, size);
    cr_expect(!has(ENTRY("b")), "another entry's contents");
}

Test(cache, an_empty_entry_is_an_entry) {
    store(ENTRY("a"), NULL, 0);
    cr_expect(has(ENTRY("a")));
}

static void backdate(const char *name, int days) {
    g_autofree char *path = cache_folder_path(name);
    time_t then = time(NULL) - (time_t)days * 86400;
    cr_assert_eq(g_utime(path, &(struct utimbuf){then, then}), 0);
}

Test(cache, what_has_gone_longest_unused_is_evicted_and_no_file_of_the_user) {
    enum { SIZE = 300 << 10 };
    g_autofree char *bytes = g_malloc0(SIZE);
    const char *const names[] = {ENTRY("used"), ENTRY("oldest"), ENTRY("old") ".c",
                                 ENTRY("young") "-1.so"};
    for (int i = 0; i < 4; i++) {
        store(names[i], bytes, SIZE);
        backdate(names[i], 10 - i);
    }
    overwrite("thesis", bytes, SIZE);
    backdate("thesis", 99);
    overwrite(ENTRY("backup"), bytes, SIZE);
    backdate(ENTRY("backup"), 99);
    cr_assert(has(ENTRY("used")));

    g_setenv("VMDUEL_CACHE_MIB", "1", true);
    store(ENTRY("new"), bytes, SIZE);
    cr_expect_eq(cache_folder_count("old*"), 0);
    cr_expect(has(names[0]) && has(names[3]) && has(ENTRY("new")));
    cr_expect_eq(cache_folder_count("thesis") + cache_folder_count("backup*"), 2);
}

Test(cache, what_this_command_uses_stays_whatever_the_bound) {
    g_setenv("VMDUEL_CACHE_MIB", "0", true);
    store(ENTRY("a"), "a", 1);
    store(ENTRY("b"), "b", 1);
    cr_expect(has(ENTRY("a")) && has(ENTRY("b")));
}

Test(cache, scratch_folders_from_a_power_cut_go_once_they_are_old) {
    const char *const names[] = {"vmduel-0000000000000001.partial",
                                 "vmduel-0000000000000002.partial"};
    for (int i = 0; i < 2; i++) {
        g_autofree char *folder = cache_folder_path(names[i]);
        g_autofree char *file = g_build_filename(names[i], "half.o", NULL);
        cr_assert_eq(g_mkdir(folder, 0700), 0);
        overwrite(file, "", 0);
    }
    backdate(names[0], 2);
    store(ENTRY("a"), "a", 1);
    cr_expect_eq(cache_folder_count(names[0]), 0);
    cr_expect_eq(cache_folder_count(names[1]), 1);
}

// NFS passes on only this kind of lock, and the kernel grants it only to a writer.
static bool is_write_locked(void) {
    g_autofree char *path = cache_folder_path("vmduel.lock");
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct flock whole = {.l_type = F_RDLCK};
    cr_assert_eq(fcntl(file, F_GETLK, &whole), 0);
    close(file);
    return whole.l_type == F_WRLCK;
}

Test(cache, a_writer_holds_a_record_lock_that_other_tasks_do_not_wait_for) {
    CacheWriter *writer = MUST(cache_writer_new, "task");
    store(ENTRY("a"), "a", 1);
    cr_expect(is_write_locked());
    cache_writer_free(writer);
    cr_expect(!is_write_locked());
}

static void expect_refusal(const char *variable, const char *value) {
    g_setenv(variable, value, true);
    g_autoptr(GError) error = NULL;
    cr_assert(!cache_store(ENTRY("a"), "", 0, &error));
    cr_expect(strstr(error->message, variable), "%s", error->message);
}

Test(cache, a_bad_setting_is_named) {
    expect_refusal("VMDUEL_CACHE", "/dev/null/cache");
    expect_refusal("VMDUEL_CACHE", "/proc");
    expect_refusal("VMDUEL_CACHE_MIB", "2G");
}
