#include "runner/cli/terminal.h"

#include <errno.h>
#include <unistd.h>

static int output_error; // the errno of the first write to standard output that failed

static ssize_t write_output(G_GNUC_UNUSED void *cookie, const char *bytes, size_t size) {
    size_t done = 0;
    while (done < size && !output_error) {
        ssize_t count = TEMP_FAILURE_RETRY(write(STDOUT_FILENO, bytes + done, size - done));
        if (count < 0)
            output_error = errno;
        else
            done += count;
    }
    return (ssize_t)done;
}

// A stream remembers that a write failed, but not why, so ours goes through write_output().
void terminal_open_output(void) {
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_output});
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, 0);
}

bool terminal_flush_output(GError **error) {
    fflush(stdout);
    return !output_error || output_error == EPIPE ||
           FAIL(error, "cannot write the output: %s", g_strerror(output_error));
}

bool terminal_is_interactive(FILE *stream) {
    int descriptor = stream == stdout ? STDOUT_FILENO : fileno(stream);
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void terminal_print(FILE *stream, Style style, const char *format, ...) {
    static const int codes[] = {
        [STYLE_BOLD] = 1,     [STYLE_DIM] = 2,  [STYLE_GOOD] = 32,
        [STYLE_WARNING] = 33, [STYLE_BAD] = 31,
    };
    const char *refusal = g_getenv("NO_COLOR");
    bool coloured =
        style != STYLE_PLAIN && !(refusal && *refusal) && terminal_is_interactive(stream);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (coloured)
        fprintf(stream, "\033[%dm%s\033[0m", codes[style], text);
    else
        fputs(text, stream);
}

void terminal_say(Style style, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_hide();
    fflush(stdout); // keeps the two streams in order where they share a pipe
    fputs("vmduel: ", stderr);
    terminal_print(stderr, style, "%s:", label);
    fprintf(stderr, " %s\n", message);
}

void terminal_report(const GError *error) {
    g_autofree char *message = g_strchomp(g_strdup(error->message));
    progress_hide();
    if (g_error_matches(error, VMDUEL_ERROR, ERROR_LOCATED))
        fprintf(stderr, "%s\n", message);
    else
        terminal_error("%s", message);
}

void terminal_warn_of(const Module *module) {
    static GHashTable *shown;
    if (!shown)
        shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) warnings = module->front_end->find_warnings(module);
    progress_hide();
    const char *of_compiler = module->invocation.warnings;
    if (of_compiler && g_hash_table_add(shown, g_strdup(of_compiler)))
        fprintf(stderr, "%s\n", of_compiler);
    for (char **warning = warnings; *warning; warning++)
        if (g_hash_table_add(shown, g_strdup(*warning)))
            fprintf(stderr, "%s\n", *warning);
}
