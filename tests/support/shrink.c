// Works on text, by its lines and brackets, so it knows nothing of how the program was made.
#include "tests/support/shrink.h"

#include <glib.h>
#include <string.h>

typedef struct {
    GString *text;
    bool (*holds)(const char *text, void *context);
    void *context;
} Shrinker;

// Only a shorter text is tried, so shrinking ends.
static bool try_replacing(Shrinker *shrinker, size_t start, size_t end, const char *part,
                          size_t length) {
    if (length >= end - start)
        return false;
    g_autoptr(GString) candidate = g_string_new_len(shrinker->text->str, (gssize)start);
    g_string_append_len(candidate, part, (gssize)length);
    g_string_append(candidate, shrinker->text->str + end);
    if (!shrinker->holds(candidate->str, shrinker->context))
        return false;
    g_string_assign(shrinker->text, candidate->str);
    return true;
}

// The first of `stops` outside any bracket opened since `start`; else the bracket that closes
// around it, or the end.
static size_t scan(const char *text, size_t start, const char *stops) {
    int depth = 0;
    size_t at = start;
    for (; text[at] && (depth > 0 || !strchr(stops, text[at])); at++) {
        depth += (strchr("([{", text[at]) != NULL) - (strchr(")]}", text[at]) != NULL);
        if (depth < 0)
            break;
    }
    return at;
}

// A line, with the whole of any block that it opens; failing that, all but that block's inside.
static bool try_line(Shrinker *shrinker, size_t start) {
    const char *text = shrinker->text->str;
    size_t end = scan(text, start, "\n");
    if (text[end] != '\n' || g_str_has_prefix(text + start, "// memory"))
        return false;
    if (try_replacing(shrinker, start, end + 1, "", 0))
        return true;
    for (size_t open = start; (open = scan(text, open, "{\n")) < end;) {
        size_t close = scan(text, open + 1, "");
        size_t from = open + 1 + (text[open + 1] == '\n');
        size_t to = close;
        while (to > from && text[to - 1] == ' ')
            to--;
        if (try_replacing(shrinker, start, end + 1, text + from, to - from))
            return true;
        open = close + 1;
    }
    return false;
}

// A group, call or element becomes 0, 1, or one of its parts; or it loses a part.
static bool try_group(Shrinker *shrinker, size_t open) {
    const char *text = shrinker->text->str;
    size_t close = scan(text, open + 1, "");
    size_t start = open;
    while (start > 0 && g_ascii_isalnum(text[start - 1]))
        start--;
    if (try_replacing(shrinker, start, close + 1, "0", 1) ||
        try_replacing(shrinker, start, close + 1, "1", 1) ||
        try_replacing(shrinker, open + 1, close, "0", 1))
        return true;
    for (size_t from = open + 1, to; from < close; from = to + 1) {
        to = scan(text, from, " ,");
        if (to > from && (try_replacing(shrinker, start, close + 1, text + from, to - from) ||
                          try_replacing(shrinker, open + 1, close, text + from, to - from)))
            return true;
        if (to > from && text[to] == ' ' &&
            try_replacing(shrinker, from, MIN(scan(text, to + 1, " ") + 1, close), "", 0))
            return true;
    }
    return false;
}

static bool try_word(Shrinker *shrinker, size_t start) {
    size_t end = start;
    while (g_ascii_isalnum(shrinker->text->str[end]))
        end++;
    return try_replacing(shrinker, start, end, "0", 1) ||
           try_replacing(shrinker, start, end, "1", 1);
}

// From the end, so that uses go before what they use.
static void shrink_lines(Shrinker *shrinker) {
    for (size_t at = shrinker->text->len; at-- > 0;)
        while ((at == 0 || shrinker->text->str[at - 1] == '\n') && try_line(shrinker, at))
            ;
}

static void shrink_expressions(Shrinker *shrinker) {
    const GString *text = shrinker->text;
    for (size_t at = 1; at < text->len; at++) {
        if (text->str[at - 1] == '/' && text->str[at] == '/')
            at = strchrnul(text->str + at, '\n') - text->str;
        else if (text->str[at] == '(' || text->str[at] == '[')
            try_group(shrinker, at);
        else if (g_ascii_isalnum(text->str[at]) && !g_ascii_isalnum(text->str[at - 1]))
            try_word(shrinker, at);
    }
}

char *shrink(const char *text, bool (*holds)(const char *text, void *context), void *context) {
    Shrinker shrinker = {g_string_new(text), holds, context};
    size_t before;
    do {
        before = shrinker.text->len;
        shrink_lines(&shrinker);
        if (shrinker.text->len == before)
            shrink_expressions(&shrinker);
    } while (shrinker.text->len < before);
    return g_string_free(shrinker.text, false);
}
