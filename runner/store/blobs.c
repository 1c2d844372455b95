// Compresses blobs, and stores and fetches them.
#include "runner/store/store.h"

#include <string.h>
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16 };

static GBytes *gzip(GBytes *bytes) {
    z_stream stream = {.next_in = (Bytef *)g_bytes_get_data(bytes, NULL),
                       .avail_in = g_bytes_get_size(bytes)};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    stream.avail_out = deflateBound(&stream, stream.avail_in);
    Bytef *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return g_bytes_new_take(packed, stream.total_out);
}

static bool is_stored(Store *store, const char *hash) {
    return store_integer(store, "SELECT 1 FROM blobs WHERE hash = ?", "s", hash);
}

static void insert(Store *store, const char *hash, GBytes *packed) {
    store_execute(store, "INSERT INTO blobs VALUES (?, ?)", "sb", hash, packed);
    g_bytes_unref(packed);
}

json_t *blobs_embed(json_t *blobs, GBytes *json_text) {
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, json_text);
    g_autoptr(GBytes) packed = gzip(json_text);
    g_autofree char *text =
        g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    json_object_set_new(blobs, hash, json_string_nocheck(text));
    return json_string(hash);
}

const char *blobs_put(Store *store, GBytes *json_text) {
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, json_text);
    if (!is_stored(store, hash))
        insert(store, hash, gzip(json_text));
    return record_text(hash);
}

const char *blobs_put_value(Store *store, const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return blobs_put(store, bytes);
}

json_t *blobs_get(Store *store, const char *hash) {
    g_autoptr(json_t) rows = store_rows(store, "SELECT gzip FROM blobs WHERE hash = ?", "s", hash);
    return json_incref(json_object_get(json_array_get(rows, 0), "gzip"));
}

void blobs_copy(Store *to, Store *from, const char *hash) {
    g_autoptr(json_t) text = is_stored(to, hash) ? NULL : blobs_get(from, hash);
    if (!json_is_string(text))
        return;
    gsize size = 0;
    guchar *packed = g_base64_decode(json_string_value(text), &size);
    insert(to, hash, g_bytes_new_take(packed, size));
}
