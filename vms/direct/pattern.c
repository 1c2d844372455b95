// Patterns that differ only in their last forms share a line: "FORM FORM | LAST LAST LAST".
#include "vms/direct/pattern.h"

#include "support/error.h"

// An operation has only its own name, and a branch has its test's after a mark.
static const char *const actions[ACTION_COUNT] = {
    [ACTION_OPERATE] = "",      [ACTION_BRANCH] = "?",  [ACTION_MOVE] = "move",
    [ACTION_NOTHING] = "pass",  [ACTION_MARK] = "mark", [ACTION_JUMP] = "jump",
    [ACTION_SWITCH] = "switch", [ACTION_CALL] = "call", [ACTION_CALL_TABLE] = "call_table",
    [ACTION_RETURN] = "return", [ACTION_SWAP] = "swap"};

static const char homes[] = "-fghabs=kw0123";
G_STATIC_ASSERT(sizeof homes == WHERE_COUNT + 1);

static void print_name(GString *out, Form form) {
    g_string_append(out, form.loops ? "^" : "");
    g_string_append(out, form.loops && form.action == ACTION_BRANCH ? "" : actions[form.action]);
    g_string_append(out, form_is(form, ACTIONS_WITH_OP) ? op_name(form.op) : "");
}

void form_print(GString *out, Form form) {
    print_name(out, form);
    unsigned count = MICRO_OPERANDS;
    while (count > 0 && form.where[count - 1] == WHERE_NONE)
        count--;
    g_string_append_c(out, ':');
    for (unsigned k = 0; k < count; k++)
        g_string_append_c(out, homes[form.where[k]]);
}

static int by_beginning(const void *a, const void *b) {
    const Pattern *left = a, *right = b;
    return left->length != right->length
               ? left->length - right->length
               : memcmp(left->forms, right->forms, left->length * sizeof(Form));
}

char *patterns_print(const GArray *patterns) {
    g_autoptr(GArray) sorted = g_array_copy((GArray *)patterns);
    g_array_sort(sorted, by_beginning);
    GString *out = g_string_new(NULL);
    const Pattern *first = (const Pattern *)sorted->data;
    for (const Pattern *pattern = first; pattern < first + sorted->len; pattern++) {
        unsigned last = pattern->length - 1;
        if (pattern == first || pattern[-1].length != pattern->length ||
            memcmp(pattern[-1].forms, pattern->forms, last * sizeof(Form)) != 0) {
            g_string_append(out, pattern == first ? "" : "\n");
            for (unsigned i = 0; i < last; i++) {
                form_print(out, pattern->forms[i]);
                g_string_append_c(out, ' ');
            }
            g_string_append_c(out, '|');
        }
        form_print(g_string_append_c(out, ' '), pattern->forms[last]);
    }
    return g_string_free(g_string_append_c(out, '\n'), false);
}

static void add_name(GHashTable *names, Form form) {
    GString *name = g_string_new(NULL);
    print_name(name, form);
    g_hash_table_insert(names, g_string_free(name, false), g_memdup2(&form, sizeof form));
}

// From each name to its form, which has no homes yet.
static GHashTable *list_names(void) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (Op op = 0; op < OP_COUNT; op++) {
        add_name(names, (Form){ACTION_OPERATE, .op = op});
        add_name(names, (Form){ACTION_BRANCH, .op = op});
        add_name(names, (Form){ACTION_BRANCH, op, .loops = true});
    }
    for (Action action = ACTION_MOVE; action < ACTION_COUNT; action++)
        add_name(names, (Form){.action = action});
    add_name(names, (Form){ACTION_JUMP, .loops = true});
    return names;
}

static bool parse_form(GHashTable *names, const char *word, Form *form) {
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    const Form *named = g_strv_length(parts) == 2 ? g_hash_table_lookup(names, parts[0]) : NULL;
    if (!named || strlen(parts[1]) > MICRO_OPERANDS || parts[1][strspn(parts[1], homes)])
        return false;
    *form = *named;
    for (unsigned k = 0; parts[1][k]; k++)
        form->where[k] = strchr(homes, parts[1][k]) - homes;
    return true;
}

static bool parse_line(GHashTable *names, const char *line, GArray *patterns, GError **error) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    Pattern pattern = {.length = 1};
    bool is_last = false;
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "|"))
            is_last = true;
        else if (pattern.length > PATTERN_LENGTH ||
                 !parse_form(names, *word, &pattern.forms[pattern.length - 1]))
            return FAIL(error, "a pattern cannot have '%s' there", *word);
        else if (is_last)
            g_array_append_val(patterns, pattern);
        else
            pattern.length++;
    }
    return true;
}

GArray *patterns_parse(const char *text, GError **error) {
    g_autoptr(GHashTable) names = list_names();
    g_autoptr(GArray) patterns = g_array_new(false, false, sizeof(Pattern));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line != '#' && !parse_line(names, g_strchomp(*line), patterns, error))
            return NULL;
    return g_steal_pointer(&patterns);
}
