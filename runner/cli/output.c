#include "runner/cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RECOGNISED_BYTES = 4096 };

struct Output {
    const OutputKind *kind;
    const char *given;
    char *resolved; // absolute, since a command may change its folder
    int descriptor; // if the path names one, else -1
};

static const char database_format[] = "a database";
static const char *const journal_endings[] = {"-journal", "-wal"};

// What a name promises. A name with any other ending promises nothing.
static const struct {
    const char *format, *endings;
} formats[] = {
    {"HTML", ".html .htm"},
    {"JSON", ".json"},
    {"CSV", ".csv .tsv"},
    {"Markdown", ".md"},
    {"LaTeX", ".tex"},
    {"a picture", ".svg .png .jpg .jpeg .gif .webp .eps"},
    {"a document", ".pdf .ps .docx .odt .xlsx .ods .xml .yaml .yml"},
    {"an archive", ".gz .xz .bz2 .zst .zip .tar"},
    {"C", ".c .h"},
    {"a program", ".vmc .wasm"},
    {"a script", ".lua"},
    {"an ISA description", ".isa"},
    {database_format, ".db .sqlite .sqlite3"},
};

static bool check_not_journal(const char *path, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(journal_endings); i++) {
        if (!g_str_has_suffix(path, journal_endings[i]))
            continue;
        g_autofree char *owner = g_strndup(path, strlen(path) - strlen(journal_endings[i]));
        if (g_file_test(owner, G_FILE_TEST_IS_REGULAR))
            return FAIL_USAGE(error, "SQLite would take it for a journal of %s", owner);
    }
    return true;
}

static bool check_ending(const char *path, const char *format, GError **error) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_auto(GStrv) endings = g_strsplit(formats[i].endings, " ", -1);
        for (char **ending = endings; *ending; ending++)
            if (g_str_has_suffix(lower, *ending) && !g_str_equal(formats[i].format, format))
                return FAIL_USAGE(error, "it would be %s, but %s stands for %s", format, *ending,
                                  formats[i].format);
    }
    return true;
}

static bool starts_with(GBytes *bytes, const char *prefix, size_t size) {
    return g_bytes_get_size(bytes) >= size &&
           memcmp(g_bytes_get_data(bytes, NULL), prefix, size) == 0;
}

// Not files_read(), which keeps off the files that are claimed.
static GBytes *read_start(const char *path) {
    char start[RECOGNISED_BYTES];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = descriptor < 0 ? -1 : read(descriptor, start, sizeof start);
    if (descriptor >= 0)
        close(descriptor);
    return g_bytes_new(start, MAX(size, 0));
}

static bool check_access(const char *path, GError **error) {
    return access(path, W_OK) == 0 || FAIL(error, "%s", g_strerror(errno));
}

static bool check_folder(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return check_access(folder, error);
}

static bool check_contents(const Output *output, GError **error) {
    static const char signature[] = "SQLite format 3";
    g_autoptr(GBytes) start = read_start(output->resolved);
    if (starts_with(start, signature, sizeof signature))
        return FAIL(error, "it is a database, and was left untouched");
    for (const char *const *ours = output->kind->starts; *ours; ours++)
        if (starts_with(start, *ours, strlen(*ours)))
            return true;
    return (output->kind->recognise && output->kind->recognise(start)) ||
           FAIL(error, "it holds something else, and was left untouched");
}

// Gives the status of what is there; its mode is 0 if nothing is.
static bool check_target(const Output *output, struct stat *status, GError **error) {
    const char *path = output->resolved;
    if (stat(path, status) != 0) {
        *status = (struct stat){0};
        return errno == ENOENT ? check_folder(path, error) : FAIL(error, "%s", g_strerror(errno));
    }
    if (S_ISCHR(status->st_mode) || S_ISFIFO(status->st_mode))
        return check_access(path, error);
    if (!S_ISREG(status->st_mode))
        return FAIL(error, "it is not a regular file, a pipe or a character device");
    return (status->st_size == 0 || check_contents(output, error)) && check_access(path, error) &&
           check_folder(path, error);
}

static bool check_descriptor(int descriptor, GError **error) {
    int flags = fcntl(descriptor, F_GETFL);
    return (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY) ||
           FAIL(error, "it is not open for writing");
}

static bool check_output(const Output *output, GError **error) {
    if (output->descriptor >= 0)
        return check_descriptor(output->descriptor, error);
    if (g_str_has_suffix(output->given, "/"))
        return FAIL(error, "that names a folder, which is not a regular file");
    struct stat status;
    return check_target(output, &status, error) && check_not_journal(output->resolved, error) &&
           (status.st_size > 0 || check_ending(output->given, output->kind->format, error));
}

static bool name_failure(const char *noun, const char *path, GError **error) {
    g_prefix_error(error, "cannot write %s to %s: ", noun,
                   g_str_equal(path, "-") ? "the standard output" : path);
    return false;
}

// Where the shell has sent a standard stream to a file, replacing that file would lose its text.
static bool reserve_streams(GError **error) {
    static bool are_reserved;
    if (!are_reserved)
        are_reserved = files_reserve("/dev/stdout", FILE_READ, "the standard output", error) &&
                       files_reserve("/dev/stderr", FILE_READ, "the standard error", error);
    return are_reserved;
}

Output *output_claim(const char *path, const OutputKind *kind, GError **error) {
    if (!*path) {
        (void)FAIL_USAGE(error, "the name of the file for %s is empty", kind->noun);
        return NULL;
    }
    g_autoptr(Output) output = g_new(Output, 1);
    *output = (Output){kind, g_intern_string(path), files_resolve(path), STDOUT_FILENO};
    if (!g_str_equal(path, "-"))
        output->descriptor = files_descriptor(output->resolved);
    if (output->descriptor < 0 &&
        !(reserve_streams(error) && files_reserve(path, FILE_WRITTEN, kind->noun, error)))
        return NULL;
    return check_output(output, error) || name_failure(kind->noun, path, error)
               ? g_steal_pointer(&output)
               : NULL;
}

void output_free(Output *output) {
    g_free(output->resolved);
    g_free(output);
}

bool output_is_stdout(const Output *output) {
    return output->descriptor == STDOUT_FILENO;
}

// Closes the descriptor, which is -1 if it could not be opened. A reader may stop when it likes.
static bool write_stream(int descriptor, const char *text, GError **error) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    int cause = stream && fputs(text, stream) >= 0 ? 0 : errno;
    if (stream && fclose(stream) != 0 && !cause)
        cause = errno;
    return !cause || cause == EPIPE || FAIL(error, "%s", g_strerror(cause));
}

static bool write_target(const Output *output, const char *text, GError **error) {
    if (output->descriptor >= 0) {
        fflush(stdout);
        return write_stream(dup(output->descriptor), text, error);
    }
    struct stat status;
    if (!check_target(output, &status, error)) // again, since the work may have taken hours
        return false;
    if (status.st_mode && !S_ISREG(status.st_mode))
        return write_stream(open(output->resolved, O_WRONLY | O_NOCTTY | O_CLOEXEC), text, error);
    return g_file_set_contents_full(output->resolved, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                    status.st_mode ? (int)status.st_mode & 0777 : 0666, error);
}

bool output_write(const Output *output, const char *text, GError **error) {
    signal(SIGXFSZ, SIG_IGN); // an error lets the half-written file be removed
    return write_target(output, text, error) ||
           name_failure(output->kind->noun, output->given, error);
}

// A rollback journal starts with its magic number, or with zeros until it has been synced. Our
// databases have no write-ahead log unless a user has given them one.
static bool is_journal(const char *path) {
    static const char *const starts[] = {"\xd9\xd5\x05\xf9", "\0\0\0\0", "\x37\x7f\x06\x82",
                                         "\x37\x7f\x06\x83"};
    g_autoptr(GBytes) start = read_start(path);
    bool is_known = g_bytes_get_size(start) == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        is_known |= starts_with(start, starts[i], 4);
    return is_known;
}

bool output_check_journals(const char *path, GError **error) {
    g_autofree char *resolved = files_resolve(path);
    for (size_t i = 0; i < G_N_ELEMENTS(journal_endings); i++) {
        g_autofree char *journal = g_strconcat(resolved, journal_endings[i], NULL);
        if (!is_journal(journal))
            return FAIL(error,
                        "cannot open %s: SQLite would take %s for its journal, and delete it", path,
                        journal);
    }
    return true;
}

static bool check_database(const char *path, const char *resolved, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        status = (struct stat){.st_mode = S_IFREG};
    if (g_str_equal(path, "-") || !*path || !S_ISREG(status.st_mode))
        return FAIL(error, "it is not a regular file");
    return status.st_size > 0 ||
           (check_ending(path, database_format, error) && check_not_journal(resolved, error));
}

bool output_claim_database(const char *path, GError **error) {
    g_autofree char *resolved = files_resolve(path);
    if (!check_database(path, resolved, error)) {
        g_prefix_error(error, "cannot use '%s' as the database: ", path);
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(journal_endings); i++) {
        g_autofree char *journal = g_strconcat(resolved, journal_endings[i], NULL);
        if (!files_reserve(journal, FILE_WRITTEN, "the database's journal", error))
            return false;
    }
    return reserve_streams(error) && files_reserve(path, FILE_WRITTEN, "the database", error) &&
           output_check_journals(path, error);
}
