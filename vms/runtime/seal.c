#include "vms/runtime/seal.h"

#include <inttypes.h>

typedef struct {
    char text[SEAL_SIZE + 1];
} Seal;

// Every start checks a whole VM, which may be megabytes, and GLib's hashes would double its time.
// Each step here is one-to-one, so a change within one word always shows.
static uint64_t checksum(uint64_t sum, const char *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof sum) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, bytes + at, sizeof word);
        else
            memcpy(&word, bytes + at, size - at);
        sum = (sum ^ word) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 32;
    }
    return sum;
}

static Seal seal_of(const char *name, const char *bytes, size_t size) {
    Seal seal;
    g_snprintf(seal.text, sizeof seal.text, SEAL_PREFIX "%016" PRIx64 " */\n",
               checksum(checksum(size, name, strlen(name)), bytes, size));
    return seal;
}

void seal_append(GString *contents, const char *name) {
    Seal seal = seal_of(name, contents->str, contents->len);
    g_string_append(contents, seal.text);
}

// Gives NULL unless it is a file with room for a seal.
static GBytes *map_file(const char *path) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    return file && g_mapped_file_get_length(file) >= SEAL_SIZE ? g_mapped_file_get_bytes(file)
                                                               : NULL;
}

GBytes *seal_read(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) whole = map_file(path);
    if (!whole)
        return NULL;
    const char *bytes = g_bytes_get_data(whole, NULL);
    size_t size = g_bytes_get_size(whole) - SEAL_SIZE;
    Seal seal = seal_of(name, bytes, size);
    return memcmp(bytes + size, seal.text, SEAL_SIZE) == 0 ? g_bytes_new_from_bytes(whole, 0, size)
                                                           : NULL;
}

bool seal_is_present(const char *path) {
    g_autoptr(GBytes) whole = map_file(path);
    size_t size = 0;
    const char *bytes = whole ? g_bytes_get_data(whole, &size) : NULL;
    return bytes && memcmp(bytes + size - SEAL_SIZE, SEAL_PREFIX, strlen(SEAL_PREFIX)) == 0;
}
