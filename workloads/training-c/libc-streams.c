// Copies text between streams by characters and by lines, and classifies it with <ctype.h>.
#include "training.h"

#include <ctype.h>

static char text[4000], shouted[2 * sizeof text];

int main(void) {
    make_prose(text, sizeof text);
    FILE *in = fmemopen(text, strlen(text), "r"), *out = fmemopen(shouted, sizeof shouted, "w");
    if (!in || !out)
        abort();
    int digits = 0, marks = 0;
    for (int c; (c = getc(in)) != EOF;) {
        digits += isdigit(c) != 0;
        marks += ispunct(c) != 0;
        if (isupper(c))
            fputs("**", out);
        putc(isspace(c) ? c : toupper(c), out);
    }
    fclose(in);
    fclose(out);
    note(digits * 1000 + marks);
    for (int round = 0; round < 6; round++) {
        char line[100];
        if (!(in = fmemopen(shouted, strlen(shouted), "r")))
            abort();
        while (fgets(line, 30 + 10 * round, in))
            note_text(line);
        fclose(in);
    }
    return finish();
}
