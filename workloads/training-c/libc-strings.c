// Searches, splits, copies and compares text with <string.h>.
#include "training.h"

#include <strings.h>

static char text[3000], copy[sizeof text];

static void search(void) {
    static const char *const needles[] = {"bridge", "of a", "narrow streets", "ly", "absent"};
    for (int i = 0; i < COUNT_OF(needles); i++)
        for (const char *at = text; (at = strstr(at, needles[i])); at++)
            note(at - text);
    for (const char *at = text, *end; (end = strchr(at, '\n')); at = end + 1) {
        note((int64_t)strcspn(at, ",.0123456789"));
        note(memchr(at, 'q', end - at) != NULL);
    }
    note(strrchr(text, 'M') - text);
}

static void split(void) {
    char line[64] = "", *rest = NULL;
    const char *previous = "";
    memcpy(copy, text, sizeof text);
    for (char *word = strtok_r(copy, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest)) {
        note((strcmp(word, previous) > 0) + (strncasecmp(word, "stone", 5) == 0));
        if (strlen(line) + strlen(word) >= sizeof line)
            memmove(line, line + 20, strlen(line + 20) + 1);
        strncat(line, word, sizeof line - strlen(line) - 1);
        previous = word;
    }
    note_text(line);
}

int main(void) {
    make_prose(text, sizeof text);
    for (int round = 0; round < 2; round++) {
        search();
        split();
        note(memcmp(text + round, copy + round, 100) > 0);
    }
    return finish();
}
