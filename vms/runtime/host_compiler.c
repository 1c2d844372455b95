#include "vms/runtime/host_compiler.h"

#include "support/error.h"
#include "support/strv.h"
#include "vms/runtime/cache.h"

#include <stdint.h>
#include <sys/stat.h>
#include <sys/utsname.h>

// The last release that is looked for under a versioned name.
enum { NEWEST_CLANG = 30 };

#define GROUP "compiler"

bool host_compiler_check_installed(const HostCompiler *compiler, GError **error) {
    return compiler->path ||
           FAIL(error,
                "this needs code that was not built in advance, and the C compiler that built the "
                "rest is no longer installed, or not on PATH: %s (%s)",
                compiler->name, compiler->version);
}

char *host_compiler_run(const HostCompiler *compiler, const Scratch *scratch,
                        const char *const *arguments, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, compiler->path);
    strv_builder_add_all(builder, arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    char *output = scratch_run(scratch, (const char *const *)command, error);
    if (!output)
        g_prefix_error(error, "%s failed: ", compiler->name);
    return output;
}

// Hosts of several architectures may share a home folder, and so a cache.
static CompilerIdentity hash_on_this_architecture(const char *text) {
    struct utsname system = {0};
    uname(&system);
    g_autofree char *both = g_strconcat(system.machine, " ", text, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, both, -1);
    CompilerIdentity identity;
    g_strlcpy(identity.text, hash, sizeof identity.text);
    return identity;
}

static char *entry_name(const char *kind, const char *subject) {
    CompilerIdentity hash = hash_on_this_architecture(subject);
    return g_strdup_printf("%s-%s.ini", kind, hash.text);
}

// An upgrade changes the file's size or date, and so this name.
static char *facts_entry(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    g_autofree char *subject =
        g_strdup_printf("%s %jd %jd", path, (intmax_t)file.st_size, (intmax_t)file.st_mtime);
    return entry_name("compiler", subject);
}

// The preprocessor turns this into a key file.
static const char QUESTIONS[] = "[" GROUP "]\n"
                                "#ifdef __clang__\n"
                                "clang = __clang_major__\n"
                                "#endif\n"
                                "#if __has_attribute(musttail)\n"
                                "musttail = true\n"
                                "#endif\n"
                                "#if __has_attribute(preserve_none)\n"
                                "preserve_none = true\n"
                                "#endif\n";

static GBytes *probe(const HostCompiler *compiler, const char *entry, GError **error) {
    g_autoptr(CacheWriter) writer = cache_writer_new(entry, error);
    if (!writer)
        return NULL;
    const Scratch *scratch = cache_writer_scratch(writer);
    g_autofree char *questions = scratch_write(scratch, "probe.c", QUESTIONS, -1, error);
    g_autofree char *facts =
        questions ? host_compiler_run(compiler, scratch,
                                      (const char *[]){"-E", "-P", questions, NULL}, error)
                  : NULL;
    g_autofree char *version =
        facts ? host_compiler_run(compiler, scratch, (const char *[]){"--version", NULL}, error)
              : NULL;
    if (!version)
        return NULL;
    char *text =
        g_strdup_printf("%s\nversion = %.*s\n", facts, (int)strcspn(version, "\n"), version);
    g_free(cache_writer_put(writer, entry, text, strlen(text), NULL));
    return g_bytes_new_take(text, strlen(text));
}

// The name is part of the identity, since a wrapper gives the version of what it wraps.
static HostCompiler *compiler_new(const char *name, const char *path, GBytes *text) {
    g_autoptr(GKeyFile) facts = g_key_file_new();
    if (!g_key_file_load_from_bytes(facts, text, 0, NULL) ||
        !g_key_file_has_key(facts, GROUP, "version", NULL))
        return NULL;
    HostCompiler *compiler = g_new(HostCompiler, 1);
    *compiler = (HostCompiler){
        .name = name ? g_strdup(name) : g_key_file_get_value(facts, GROUP, "name", NULL),
        .path = g_strdup(path),
        .version = g_key_file_get_value(facts, GROUP, "version", NULL),
        .clang_major = g_key_file_get_integer(facts, GROUP, "clang", NULL),
        .has_musttail = g_key_file_get_boolean(facts, GROUP, "musttail", NULL),
        .has_preserve_none = g_key_file_get_boolean(facts, GROUP, "preserve_none", NULL),
    };
    compiler->is_clang = compiler->clang_major > 0;
    g_autofree char *subject = g_strconcat(compiler->name, " ", compiler->version, NULL);
    compiler->identity = hash_on_this_architecture(subject);
    return compiler;
}

static const HostCompiler *find_named(const char *name, GError **error) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    HostCompiler *compiler = g_hash_table_lookup(known, name);
    if (compiler)
        return compiler;

    g_autofree char *path = g_find_program_in_path(name);
    if (!path) {
        (void)FAIL(error, "the C compiler '%s' is not installed, or not on PATH", name);
        return NULL;
    }
    g_autofree char *entry = facts_entry(path);
    g_autoptr(GBytes) facts = cache_read(entry);
    if (!facts)
        facts = probe(&(HostCompiler){.name = (char *)name, .path = path}, entry, error);
    compiler = facts ? compiler_new(name, path, facts) : NULL;
    if (compiler)
        g_hash_table_insert(known, compiler->name, compiler);
    else if (facts)
        (void)FAIL(error, "%s does not behave like gcc or clang", path);
    return compiler;
}

static const HostCompiler *find_default(GError **error) {
    for (int major = NEWEST_CLANG; major >= HOST_COMPILER_OLDEST_CLANG; major--) {
        g_autofree char *name = g_strdup_printf("clang-%d", major);
        g_autofree char *path = g_find_program_in_path(name);
        if (path)
            return find_named(name, error);
    }
    const HostCompiler *clang = find_named("clang", NULL);
    return clang && clang->clang_major >= HOST_COMPILER_OLDEST_CLANG ? clang
                                                                     : find_named("cc", error);
}

const HostCompiler *host_compiler_find(const char *name, GError **error) {
    static const HostCompiler *standard;
    if (!name && !standard)
        standard = find_default(error);
    return name ? find_named(name, error) : standard;
}

bool host_compiler_record(const HostCompiler *compiler, GError **error) {
    g_autoptr(GKeyFile) facts = g_key_file_new();
    g_key_file_set_value(facts, GROUP, "name", compiler->name);
    g_key_file_set_value(facts, GROUP, "version", compiler->version);
    g_key_file_set_integer(facts, GROUP, "clang", compiler->clang_major);
    g_key_file_set_boolean(facts, GROUP, "musttail", compiler->has_musttail);
    g_key_file_set_boolean(facts, GROUP, "preserve_none", compiler->has_preserve_none);
    g_autofree char *text = g_key_file_to_data(facts, NULL, NULL);
    g_autofree char *entry = entry_name("builder", "");
    g_autofree char *path = cache_store(entry, text, strlen(text), error);
    return path != NULL;
}

const HostCompiler *host_compiler_recorded(void) {
    static const HostCompiler *recorded;
    if (!recorded) {
        g_autofree char *entry = entry_name("builder", "");
        g_autoptr(GBytes) facts = cache_read(entry);
        recorded = facts ? compiler_new(NULL, NULL, facts) : NULL;
    }
    const HostCompiler *installed = recorded ? find_named(recorded->name, NULL) : NULL;
    return installed && g_str_equal(installed->identity.text, recorded->identity.text) ? installed
                                                                                       : recorded;
}
