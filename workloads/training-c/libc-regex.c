// Compiles POSIX regular expressions, and matches lines against them.
#include "training.h"

#include <fnmatch.h>
#include <regex.h>

static char text[700];

int main(void) {
    static const char *const patterns[] = {"[A-Z][a-z]+ (of|and|in)", "([0-9]+) ([a-z]+)",
                                           "r(iv|bo|ro)[a-z]*"};
    regex_t compiled[COUNT_OF(patterns)];
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (regcomp(&compiled[i], patterns[i], REG_EXTENDED) != 0)
            return 1;
    make_prose(text, sizeof text);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        regmatch_t groups[3];
        for (int i = 0; i < COUNT_OF(patterns); i++)
            if (regexec(&compiled[i], line, COUNT_OF(groups), groups, 0) == 0)
                note(groups[0].rm_so * 100 + groups[1].rm_eo);
        note(fnmatch("*[a-m]r?*ing*", line, 0) == 0);
    }
    for (int i = 0; i < COUNT_OF(patterns); i++)
        regfree(&compiled[i]);
    return finish();
}
