// Parses JSON documents with jsmn, and writes where each token lies and how many children it has.
#pragma vmduel package "libjsmn-dev"
#define JSMN_STRICT
#define JSMN_PARENT_LINKS // or each closing bracket searches all the tokens before it
#include <jsmn.h>

#include "lib/driver.h"

enum { MOST_TOKENS = 1 << 14 };

static jsmntok_t tokens[MOST_TOKENS];
static int32_t rows[MOST_TOKENS][3];

int main(void) {
    for (int documents = read_number(); documents > 0; documents--) {
        Part text = read_part();
        jsmn_parser parser;
        jsmn_init(&parser);
        int count = jsmn_parse(&parser, (const char *)text.bytes, text.size, tokens, MOST_TOKENS);
        MUST(count > 0);
        for (int i = 0; i < count; i++) {
            rows[i][0] = tokens[i].start;
            rows[i][1] = tokens[i].end;
            rows[i][2] = tokens[i].size;
        }
        write_bytes(rows, count * sizeof *rows);
        free(text.bytes);
    }
}
