#include "runner/cli/command.h"

#include "runner/cli/engine_options.h"
#include "runner/cli/output.h"
#include "runner/records/record.h"
#include "support/suggest.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static char **started_with, *database;
static gboolean wants_help;

// GOption's own --help would pass through the locale's character set.
static const GOptionEntry help_options[] = {
    {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL},
    {0},
};

static const GOptionEntry store_options[] = {
    TEXT_OPTION("db", database, "The results database (default: $VMDUEL_DB, else vmduel.db)",
                "FILE"),
    {0},
};

const char *store_options_path(void) {
    const char *path = database ? database : g_getenv("VMDUEL_DB");
    return database || (path && *path) ? path : "vmduel.db";
}

static GArray *all_options(const Command *command) {
    const GOptionEntry *groups[] = {
        command->options,
        command->shared & SHARED_STORE ? store_options : NULL,
        command->shared & SHARED_ENGINES ? engine_options : NULL,
        help_options,
    };
    GArray *options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const GOptionEntry *entry = groups[i]; entry && entry->long_name; entry++)
            g_array_append_vals(options, entry, 1);
    return options;
}

static const char *option_usage(const GOptionEntry *entry) {
    const char *letter = entry->short_name ? record_format("-%c, ", entry->short_name) : "";
    const char *value = entry->arg_description;
    return record_format("%s--%s%s%s", letter, entry->long_name, value ? " " : "",
                         value ? value : "");
}

static void print_help(const Command *command, const GOptionEntry *options) {
    printf("Usage: vmduel %s%s%s [OPTION]...%s\n\n%s\n\nOptions:\n", command->name,
           command->operands ? " " : "", command->operands ? command->operands : "",
           command->takes_arguments ? " [-- ARGUMENT...]" : "",
           command->summary ? command->summary : "For vmduel's own use.");
    size_t width = 0;
    for (const GOptionEntry *entry = options; entry->long_name; entry++)
        width = MAX(width, strlen(option_usage(entry)));
    for (const GOptionEntry *entry = options; entry->long_name; entry++)
        printf("  %-*s  %s\n", (int)width, option_usage(entry), entry->description);
    if (command->examples)
        printf("\nExamples:\n%s", command->examples);
}

// GOption's message ends in the unknown option, as it was typed.
static bool refuse_option(const GError *cause, const GOptionEntry *options, GError **error) {
    const char *dashes = strstr(cause->message, " -");
    if (cause->code != G_OPTION_ERROR_UNKNOWN_OPTION || !dashes)
        return FAIL_USAGE(error, "%s", cause->message);
    g_autofree char *typed = g_strndup(dashes + 1, strcspn(dashes + 1, "="));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *entry = options; entry->long_name; entry++)
        g_ptr_array_add(names, g_strconcat("--", entry->long_name, NULL));
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggest_hint(typed, (const char *const *)names->pdata);
    return FAIL_USAGE(error, "unknown option '%s'%s", typed, hint);
}

static bool parse_options(const GOptionEntry *options, char ***words, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse_strv(context, words, &cause) ||
           refuse_option(cause, options, error);
}

// GOption leaves "--" in place when an operand after it begins with a dash.
static char **operands_of(char **words) {
    for (char **word = words + 1; *word; word++) {
        if (g_str_equal(*word, "--")) {
            g_free(*word);
            memmove((void *)word, (void *)(word + 1), (g_strv_length(word + 1) + 1) * sizeof *word);
            break;
        }
    }
    return words + 1;
}

static unsigned count_after_dashes(char **words) {
    while (*words && !g_str_equal(*words, "--"))
        words++;
    return *words ? g_strv_length(words + 1) : 0;
}

static bool check_operands(const Command *command, char **operands, GError **error) {
    unsigned count = g_strv_length(operands);
    if (count < command->fewest_operands)
        return FAIL_USAGE(error, "%s needs %s", command->name, command->operands);
    unsigned passed_on = command->takes_arguments ? count_after_dashes(started_with) : 0;
    return count - MIN(count, passed_on) <= command->most_operands ||
           FAIL_USAGE(error, "unexpected argument '%s'%s", operands[command->most_operands],
                      command->takes_arguments ? "; a program's own go after --" : "");
}

ExitStatus command_execute(const Command *command, char **arguments, GError **error) {
    started_with = arguments;
    g_autoptr(GArray) options = all_options(command);
    const GOptionEntry *entries = &g_array_index(options, GOptionEntry, 0);
    g_auto(GStrv) words = g_strdupv(arguments);
    if (!parse_options(entries, &words, error))
        return STATUS_USAGE;
    if (wants_help) {
        print_help(command, entries);
        return STATUS_DONE;
    }
    char **operands = operands_of(words);
    if (!check_operands(command, operands, error))
        return STATUS_USAGE;
    if (command->shared & SHARED_STORE && !output_claim_database(store_options_path(), error))
        return STATUS_FAILED;
    return command->run(operands, error);
}

void command_write_word(const char *word, json_t *words) {
    g_autofree char *escaped = text_escape(word);
    json_array_append_new(words, json_string(escaped));
}

GStrv command_read_words(const json_t *words) {
    GStrv texts = g_new0(char *, json_array_size(words) + 1);
    FOR_EACH (word, words)
        texts[word_index] = text_unescape(json_string_value(word));
    return texts;
}

GStrv command_read_options(const Command *command, const json_t *words, GError **error) {
    g_autoptr(GArray) options = all_options(command);
    g_auto(GStrv) texts = command_read_words(words);
    return parse_options(&g_array_index(options, GOptionEntry, 0), &texts, error)
               ? g_strdupv(operands_of(texts))
               : NULL;
}

// NULL if the option was not given, and empty if it takes no value.
static char *option_value(const GOptionEntry *entry) {
    switch (entry->arg) {
    case G_OPTION_ARG_NONE: return *(gboolean *)entry->arg_data ? g_strdup("") : NULL;
    case G_OPTION_ARG_DOUBLE: {
        double number = *(double *)entry->arg_data;
        return isnan(number) ? NULL : g_strdup_printf("%.15g", number);
    }
    case G_OPTION_ARG_FILENAME_ARRAY: {
        char **values = *(char ***)entry->arg_data;
        return values ? g_strjoinv(",", values) : NULL;
    }
    default: return g_strdup(*(char **)entry->arg_data);
    }
}

void command_write_options(const GOptionEntry *options, size_t count, json_t *words) {
    for (size_t i = 0; i < count && options[i].long_name; i++) {
        g_autofree char *value = option_value(&options[i]);
        if (value)
            command_write_word(record_format("--%s", options[i].long_name), words);
        if (value && options[i].arg != G_OPTION_ARG_NONE)
            command_write_word(value, words);
    }
}

const char *const *command_words(void) {
    return (const char *const *)started_with;
}

static char *shell_word(const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    if (*word && word[strspn(word, plain)] == '\0')
        return g_strdup(word);
    if (g_utf8_validate(word, -1, NULL))
        return g_shell_quote(word);
    // Only $'...' can spell other bytes in text.
    g_autoptr(GString) quoted = g_string_new(word);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "'", "\\'", 0);
    g_autofree char *valid = text_valid(quoted->str);
    return g_strconcat("$'", valid, "'", NULL);
}

char *command_line(const char *const *words) {
    GString *line = g_string_new("vmduel");
    for (; *words; words++) {
        g_autofree char *word = shell_word(*words);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, FALSE);
}
