#include "vms/emit/amalgam.h"

#include "support/error.h"
#include "support/paths.h"

#include <string.h>

static const char include[] = "#include \"", once[] = "#pragma once\n";

typedef struct {
    GString *out;
    GHashTable *included; // the paths of those that have #pragma once
} Amalgam;

static bool add_text(Amalgam *amalgam, const char *text, GError **error);

static void end_paragraph(GString *out) {
    if (out->len > 0 && !g_str_has_suffix(out->str + MAX(out->len, 2) - 2, "\n\n"))
        g_string_append_c(out, '\n');
}

// Where the line `#pragma once` and the shipped includes after it end; or NULL if it has none.
static const char *find_body(const char *header) {
    const char *at = strstr(header, once);
    if (!at)
        return NULL;
    for (at += strlen(once); *at == '\n' || g_str_has_prefix(at, include);)
        at = strchr(at, '\n') + 1;
    return at;
}

// What a header includes at its head goes before it, so that its opening comment stays with it.
static bool add_header(Amalgam *amalgam, const char *name, GError **error) {
    if (g_hash_table_contains(amalgam->included, name))
        return true;
    g_autofree char *path = paths_data(name), *text = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, NULL, &cause))
        return FAIL(error, "the installation is incomplete: %s", cause->message);
    const char *body = find_body(text), *pragma = body ? strstr(text, once) : text;
    if (body) {
        g_hash_table_add(amalgam->included, g_strdup(name));
        const char *head = pragma + strlen(once);
        g_autofree char *includes = g_strndup(head, body - head);
        if (!add_text(amalgam, includes, error))
            return false;
    }
    end_paragraph(amalgam->out);
    g_string_append_printf(amalgam->out, "// ---- %s\n%.*s\n", name, (int)(pragma - text), text);
    if (!add_text(amalgam, body ?: text, error))
        return false;
    end_paragraph(amalgam->out);
    return true;
}

static bool add_text(Amalgam *amalgam, const char *text, GError **error) {
    for (const char *end; *text; text = end + (*end == '\n')) {
        end = strchrnul(text, '\n');
        if (strncmp(text, include, strlen(include)) == 0) {
            const char *start = text + strlen(include);
            g_autofree char *name = g_strndup(start, strcspn(start, "\""));
            if (!add_header(amalgam, name, error))
                return false;
        } else if (end == text) {
            end_paragraph(amalgam->out);
        } else {
            g_string_append_c(g_string_append_len(amalgam->out, text, end - text), '\n');
        }
    }
    return true;
}

char *amalgam_of(const char *source, GError **error) {
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Amalgam amalgam = {g_string_sized_new(strlen(source)), included};
    bool is_whole = add_text(&amalgam, source, error);
    return g_string_free(amalgam.out, !is_whole);
}
