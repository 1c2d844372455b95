#include "vms/runtime/host_compiler.h"

#include "compiler/support/error.h"
#include "compiler/support/strv.h"
#include "vms/runtime/cache.h"

#include <stdint.h>
#include <sys/stat.h>

// The releases that are looked for under a versioned name. The first has preserve_none.
enum { OLDEST_CLANG = 19, NEWEST_CLANG = 30, LONGEST_MESSAGE = 4000 };

typedef struct {
    HostCompiler compiler;
    int clang_major;
} Probed;

char *host_compiler_run(const HostCompiler *compiler, const char *const *arguments,
                        GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, compiler->path);
    strv_builder_add_all(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    g_autofree char *output = NULL;
    g_autofree char *messages = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (g_spawn_sync(NULL, command, environment, G_SPAWN_DEFAULT, NULL, NULL, &output, &messages,
                     &status, &cause) &&
        g_spawn_check_exit_status(status, &cause))
        return g_steal_pointer(&output);
    (void)FAIL(error, "%s failed: %s%s%.*s", compiler->name, cause->message,
               messages && *messages ? "\n" : "", LONGEST_MESSAGE,
               messages ? g_strchomp(messages) : "");
    return NULL;
}

// The preprocessor turns this into a key file.
static const char QUESTIONS[] = "[compiler]\n"
                                "#ifdef __clang__\n"
                                "clang = __clang_major__\n"
                                "#endif\n"
                                "#if __has_attribute(musttail)\n"
                                "musttail = true\n"
                                "#endif\n"
                                "#if __has_attribute(preserve_none)\n"
                                "preserve_none = true\n"
                                "#endif\n";

static char *probe(const HostCompiler *compiler, const char *entry, GError **error) {
    g_autofree char *questions = cache_store("probe.c", QUESTIONS, strlen(QUESTIONS), error);
    if (!questions)
        return NULL;
    g_autofree char *facts =
        host_compiler_run(compiler, (const char *[]){"-E", "-P", questions, NULL}, error);
    g_autofree char *version =
        facts ? host_compiler_run(compiler, (const char *[]){"--version", NULL}, error) : NULL;
    if (!version)
        return NULL;
    char *text =
        g_strdup_printf("%s\nversion = %.*s\n", facts, (int)strcspn(version, "\n"), version);
    g_free(cache_store(entry, text, strlen(text), NULL));
    return text;
}

// An upgrade changes the file's size or date, and so this name.
static char *entry_name(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    g_autofree char *identity =
        g_strdup_printf("%s %jd %jd", path, (intmax_t)file.st_size, (intmax_t)file.st_mtime);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, identity, -1);
    return g_strdup_printf("compiler-%s.ini", hash);
}

static bool learn_facts(Probed *probed, GError **error) {
    HostCompiler *compiler = &probed->compiler;
    g_autofree char *entry = entry_name(compiler->path);
    g_autofree char *cached = cache_find(entry);
    g_autoptr(GKeyFile) facts = g_key_file_new();
    if (!cached || !g_key_file_load_from_file(facts, cached, 0, NULL) ||
        !g_key_file_has_group(facts, "compiler")) {
        g_autofree char *text = probe(compiler, entry, error);
        if (!text)
            return false;
        if (!g_key_file_load_from_data(facts, text, -1, 0, NULL))
            return FAIL(error, "%s does not behave like gcc or clang", compiler->path);
    }
    probed->clang_major = g_key_file_get_integer(facts, "compiler", "clang", NULL);
    compiler->is_clang = probed->clang_major > 0;
    compiler->has_musttail = g_key_file_has_key(facts, "compiler", "musttail", NULL);
    compiler->has_preserve_none = g_key_file_has_key(facts, "compiler", "preserve_none", NULL);
    compiler->version = g_key_file_get_value(facts, "compiler", "version", NULL);
    return true;
}

static const Probed *find_named(const char *name, GError **error) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    Probed *probed = g_hash_table_lookup(known, name);
    if (probed)
        return probed;

    g_autofree char *path = g_find_program_in_path(name);
    if (!path) {
        (void)FAIL(error, "the C compiler '%s' is not installed, or not on PATH", name);
        return NULL;
    }
    Probed found = {.compiler = {.name = (char *)name, .path = path}};
    if (!learn_facts(&found, error))
        return NULL;
    probed = g_memdup2(&found, sizeof found);
    probed->compiler.name = g_strdup(name);
    probed->compiler.path = g_steal_pointer(&path);
    g_hash_table_insert(known, probed->compiler.name, probed);
    return probed;
}

static const Probed *find_default(GError **error) {
    for (int major = NEWEST_CLANG; major >= OLDEST_CLANG; major--) {
        g_autofree char *name = g_strdup_printf("clang-%d", major);
        g_autofree char *path = g_find_program_in_path(name);
        if (path)
            return find_named(name, error);
    }
    const Probed *clang = find_named("clang", NULL);
    return clang && clang->clang_major >= OLDEST_CLANG ? clang : find_named("cc", error);
}

const HostCompiler *host_compiler_find(const char *name, GError **error) {
    static const Probed *standard;
    if (!name && !standard)
        standard = find_default(error);
    const Probed *found = name ? find_named(name, error) : standard;
    return found ? &found->compiler : NULL;
}
