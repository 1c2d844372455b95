#include "vms/kind/kept.h"

#include "vms/runtime/cache.h"

#include <string.h>

char *kept_name(const char *kind, const Engine *engine, const Module *module,
                const CompileOptions *options, const char *recipe) {
    if (!options->is_untimed)
        return NULL;
    g_autofree char *facts = g_strdup_printf("%s %s O%u %s", source_fingerprint,
                                             engines_fingerprint, engine->options.level, recipe);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(hash, (const guchar *)facts, (gssize)strlen(facts) + 1);
    module_hash_code(module, hash);
    return g_strconcat(kind, "-", g_checksum_get_string(hash), NULL);
}

GBytes *kept_read(const char *name) {
    return name ? cache_read(name) : NULL;
}

void kept_write(const char *name, GBytes *product) {
    if (name)
        g_free(cache_store(name, g_bytes_get_data(product, NULL), g_bytes_get_size(product), NULL));
}
