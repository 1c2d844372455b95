#include "vms/peer/peer.h"

#include "support/files.h"
#include "support/paths.h"
#include "support/strv.h"

#include <string.h>

#define MODULE_WORD "{module}"
#define HOST_WORD "{host}"

enum { SHOWN_HASH_DIGITS = 12, LONGEST_VERSION = 200 };

// NULL if the user has none.
static char *own_path(void) {
    const char *named = g_getenv("VMDUEL_PEERS");
    if (named && *named)
        return g_strdup(named);
    g_autofree char *usual = g_build_filename(g_get_user_config_dir(), "vmduel", "peers.ini", NULL);
    return g_file_test(usual, G_FILE_TEST_EXISTS) ? g_steal_pointer(&usual) : NULL;
}

static bool check_entry(GKeyFile *file, const char *name, GError **error) {
    if (strpbrk(name, ":, "))
        return FAIL(error, "a name may have no colon, comma or space");
    g_auto(GStrv) keys = g_key_file_get_keys(file, name, NULL, NULL);
    for (char **key = keys; *key; key++)
        if (!g_str_equal(*key, "command") && !g_str_equal(*key, "version"))
            return FAIL(error, "unknown key '%s'; there are 'command' and 'version'", *key);
    g_auto(GStrv) command = g_key_file_get_string_list(file, name, "command", NULL, NULL);
    return (command && *command &&
            g_strv_contains((const char *const *)command + 1, MODULE_WORD)) ||
           FAIL(error,
                "'command' must be words with semicolons between, as in "
                "command=%s;--fast;" MODULE_WORD,
                name);
}

// An entry replaces any earlier one of its name.
static bool add_file(GKeyFile *all, const char *path, GError **error) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) cause = NULL;
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, &cause))
        return FAIL(error, "cannot read the peers in %s: %s", path, cause->message);
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    for (char **name = names; *name; name++) {
        if (!check_entry(file, *name, &cause))
            return FAIL(error, "%s: [%s]: %s", path, *name, cause->message);
        g_key_file_remove_group(all, *name, NULL);
        g_auto(GStrv) keys = g_key_file_get_keys(file, *name, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *value = g_key_file_get_value(file, *name, *key, NULL);
            g_key_file_set_value(all, *name, *key, value);
        }
    }
    return true;
}

static GKeyFile *load_peers(GError **error) {
    g_autoptr(GKeyFile) all = g_key_file_new();
    g_autofree char *shipped = paths_data("vms/peers.ini");
    g_autofree char *own = own_path();
    return add_file(all, shipped, error) && (!own || add_file(all, own, error))
               ? g_steal_pointer(&all)
               : NULL;
}

GStrv peer_names(GError **error) {
    g_autoptr(GKeyFile) all = load_peers(error);
    return all ? g_key_file_get_groups(all, NULL) : NULL;
}

bool peer_open(Engine *engine, const char *name, GError **error) {
    g_autoptr(GKeyFile) all = load_peers(error);
    GStrv command = all ? g_key_file_get_string_list(all, name, "command", NULL, error) : NULL;
    if (!command)
        return false;
    Peer *peer = engine->state = g_new(Peer, 1);
    *peer = (Peer){command, g_key_file_get_string_list(all, name, "version", NULL, NULL)};
    return true;
}

void peer_close(void *state) {
    Peer *peer = state;
    g_strfreev(peer->command);
    g_strfreev(peer->version);
    g_free(peer);
}

GStrv peer_flags(const Engine *engine) {
    return g_strdupv(((const Peer *)engine->state)->command);
}

bool peer_prepare(Executable *executable, G_GNUC_UNUSED const CompileOptions *options,
                  GError **error) {
    return FAIL_USAGE(error, "%s is another project's runtime, which only 'vmduel bench' takes",
                      executable->engine->name);
}

char *peer_find(const Peer *peer, GError **error) {
    const char *program = peer->command[0];
    char *path = g_find_program_in_path(program);
    if (!path)
        (void)FAIL(error, "%s is not %s", program, strchr(program, '/') ? "a program" : "on PATH");
    return path;
}

GStrv peer_command(const Peer *peer, const char *module, GError **error) {
    g_autofree char *program = peer_find(peer, error);
    if (!program)
        return NULL;
    g_autofree char *host = paths_data("vms/peer/host.js");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    for (char **word = peer->command + 1; *word; word++)
        g_strv_builder_add(builder, g_str_equal(*word, MODULE_WORD) ? module
                                    : g_str_equal(*word, HOST_WORD) ? host
                                                                    : *word);
    return g_strv_builder_end(builder);
}

// The first line that the command prints, or NULL.
static char *ask_version(char **command) {
    g_autofree char *output = NULL;
    int status = 0;
    if (!command || !*command ||
        !g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &output, NULL, &status, NULL) ||
        status != 0 || !*g_strstrip(output))
        return NULL;
    g_strdelimit(output, "\t\r", ' ');
    return g_strchomp(g_utf8_make_valid(output, MIN(strcspn(output, "\n"), LONGEST_VERSION)));
}

// Two builds of one version may differ greatly in speed, so the hash is part of it.
char *peer_version(const Peer *peer) {
    g_autofree char *path = peer_find(peer, NULL);
    if (!path)
        return NULL;
    g_autoptr(GBytes) program = files_read(path, SIZE_MAX, NULL);
    g_autofree char *hash =
        program ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, program) : g_strdup("unknown");
    g_autofree char *said = ask_version(peer->version);
    return g_strdup_printf("%s (SHA-256 %.*s)", said ? said : "no version", SHOWN_HASH_DIGITS,
                           hash);
}
