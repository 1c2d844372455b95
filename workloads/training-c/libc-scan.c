// Reads numbers and fields from text with sscanf, strtol and strtod.
#include "training.h"

static const char *const lines[] = {
    "north 17 -2045 0x1f3 3.25",    "south-east 90210 7 0xbeef -0.0625",
    "west -1 123456789 0x0 6.5e3",  "up 65536 -99 0x7fffff 1234.5678",
    "nowhere 0 31415926 0xa0 1e-3",
};

int main(void) {
    for (int i = 0; i < 150; i++) {
        const char *line = lines[random_below(COUNT_OF(lines))];
        char name[16], *end = NULL;
        int first = 0, second = 0, used = 0;
        if (sscanf(line, "%15[a-z-] %d %d%n", name, &first, &second, &used) != 3)
            return 1;
        note_text(name);
        note(first - second);
        note(strtol(line + used, &end, 16));
        note((int64_t)(strtod(end, NULL) * 1024));
        note(strtoll(line + strlen(name), NULL, 10));
    }
    return finish();
}
