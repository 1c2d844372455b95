#include "compiler/module/module.h"

#include <string.h>

// The sources of a binary are only for showing, and another host may lack them.
void module_hash_code(const Module *module, GChecksum *hash) {
    for (uint32_t i = 0; i < (module->invocation.binary ? 1 : sources_count(module->sources));
         i++) {
        const Source *source = sources_get(module->sources, i);
        g_checksum_update(hash, (const guchar *)source->text, source->size + 1);
    }
}

void module_hash(const Module *module, GChecksum *hash) {
    const Invocation *invocation = &module->invocation;
    if (!invocation->binary) {
        module_hash_code(module, hash);
        return;
    }
    g_autofree char *binary = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, invocation->binary);
    g_checksum_update(hash, (const guchar *)binary, -1);
    for (char **argument = invocation->arguments; argument && *argument; argument++)
        g_checksum_update(hash, (const guchar *)*argument, (gssize)strlen(*argument) + 1);
}

void module_free(Module *module) {
    if (!module)
        return;
    g_bytes_unref(module->invocation.binary);
    g_strfreev(module->invocation.arguments);
    g_free(module->invocation.warnings);
    module->front_end->free(module);
}
