#include "vms/runtime/library_key.h"

#include "support/error.h"
#include "support/paths.h"

// Every start hashes a whole VM, and only accidents could collide: GLib's fastest hash will do.
#define HASH G_CHECKSUM_MD5

enum { LONGEST_LABEL = 64 };

// A hash of the code that arranges and links libraries; make writes it.
extern const char builder_fingerprint[];

static void hash_text(GChecksum *hash, const char *text) {
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void hash_texts(GChecksum *hash, const char *const *texts) {
    for (; texts && *texts; texts++)
        hash_text(hash, *texts);
    hash_text(hash, "");
}

// Where a comment or a blank at `text` ends, or `text` if there is none.
static const char *skip_blank(const char *text) {
    if (text[0] == '/' && text[1] == '/')
        return strchrnul(text, '\n');
    if (text[0] == '/' && text[1] == '*')
        return strstr(text + 2, "*/") ? strstr(text + 2, "*/") + 2 : text;
    return text[0] == '\\' && text[1] == '\n' ? text + 2 : text + g_ascii_isspace(*text);
}

// Shortens C, in place, to what a compiler heeds, so that a new comment outdates no library. Each
// run of comments and blanks becomes one space or, if it ends a line, one newline.
static void drop_comments(char *text) {
    char *out = text, quote = '\0';
    for (const char *at = text; *at;) {
        char blank = '\0';
        for (const char *end; !quote && (end = skip_blank(at)) > at; at = end)
            blank = *at == '\n' || blank == '\n' ? '\n' : ' ';
        if (blank) {
            *out++ = blank;
            continue;
        }
        if (quote && at[0] == '\\' && at[1])
            *out++ = *at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote ^= *at;
        *out++ = *at++;
        while (g_ascii_isalnum(*at)) // every start does this, and most bytes need no thought
            *out++ = *at++;
    }
    *out = '\0';
}

static void add_once(GPtrArray *headers, const char *path, size_t length) {
    g_autofree char *header = g_strndup(path, length);
    if (!g_ptr_array_find_with_equal_func(headers, header, g_str_equal, NULL))
        g_ptr_array_add(headers, g_steal_pointer(&header));
}

// Hashes the headers, and the shipped headers that they include in turn.
static bool hash_headers(GChecksum *hash, const char *const *named, GError **error) {
    static const char INCLUDE[] = "\n#include \"";
    g_autofree char *root = paths_data("");
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    for (; named && *named; named++)
        add_once(headers, *named, strlen(*named));
    for (unsigned i = 0; i < headers->len; i++) {
        g_autofree char *path = g_build_filename(root, headers->pdata[i], NULL);
        g_autofree char *text = NULL;
        g_autoptr(GError) cause = NULL;
        if (!g_file_get_contents(path, &text, NULL, &cause))
            return FAIL(error, "the installation is incomplete: %s", cause->message);
        drop_comments(text);
        hash_text(hash, text);
        for (const char *at = strstr(text, INCLUDE); at; at = strstr(at, INCLUDE)) {
            at += strlen(INCLUDE);
            add_once(headers, at, strcspn(at, "\""));
        }
    }
    return true;
}

static char *entry_name(const char *label, GChecksum *hash) {
    g_autofree char *plain = g_strndup(label, LONGEST_LABEL);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return g_strconcat(plain, "-", g_checksum_get_string(hash), NULL);
}

bool library_key_init(LibraryKey *key, const LibraryRecipe *recipe, GError **error) {
    g_autoptr(GChecksum) settings = g_checksum_new(HASH);
    hash_text(settings, builder_fingerprint);
    hash_text(settings, recipe->compiler->identity.text);
    g_checksum_update(settings, &(guchar){recipe->arrangement}, 1);
    hash_texts(settings, recipe->flags);
    if (!hash_headers(settings, recipe->headers, error))
        return false;

    unsigned count = g_strv_length((char **)recipe->sources);
    key->sources = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GChecksum) source = g_checksum_copy(settings);
        hash_text(source, recipe->sources[i]);
        key->sources[i] = entry_name(recipe->label, source);
    }
    hash_texts(settings, (const char *const *)key->sources);
    key->library = entry_name(recipe->label, settings);
    return true;
}

void library_key_clear(LibraryKey *key) {
    g_free(key->library);
    g_strfreev(key->sources);
}

char *library_key_layout(const LibraryKey *key, unsigned layout) {
    return g_strdup_printf("%s-%u.so", key->library, layout);
}
