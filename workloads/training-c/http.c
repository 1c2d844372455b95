// Parses HTTP requests that arrive in pieces, and reports their parts through callbacks.
#include "training.h"

typedef enum { METHOD, TARGET, VERSION, LINE_START, NAME, SPACE, VALUE, BODY } State;

typedef struct Parser {
    State state;
    char token[80];
    unsigned length;
    int body_left;
    bool is_length;
    void (*on_token)(struct Parser *parser);
} Parser;

static void on_request_line(Parser *parser) {
    note(parser->length);
}

static void on_header(Parser *parser) {
    if (parser->state == NAME)
        parser->is_length = strcmp(parser->token, "content-length") == 0;
    else if (parser->is_length)
        for (const char *digit = parser->token; *digit; digit++)
            parser->body_left = parser->body_left * 10 + *digit - '0';
    note(parser->token[0]);
}

static void collect(Parser *parser, char c, char end, State next) {
    if (c == end) {
        parser->token[parser->length] = '\0';
        parser->on_token(parser);
        parser->length = 0;
        parser->state = next;
    } else if (c != '\r' && parser->length + 1 < sizeof parser->token) {
        parser->token[parser->length++] = c;
    }
}

static void feed(Parser *parser, const char *data, const char *end) {
    for (; data < end; data++) {
        char c = *data;
        switch (parser->state) {
        case METHOD: parser->on_token = on_request_line, collect(parser, c, ' ', TARGET); break;
        case TARGET: collect(parser, c, ' ', VERSION); break;
        case VERSION: collect(parser, c, '\n', LINE_START); break;
        case LINE_START:
            if (c == '\n')
                parser->state = parser->body_left ? BODY : METHOD;
            if (c == '\r' || c == '\n')
                break;
            parser->on_token = on_header;
            parser->state = NAME;
            __attribute__((fallthrough));
        case NAME: collect(parser, c >= 'A' && c <= 'Z' ? (char)(c + 32) : c, ':', SPACE); break;
        case SPACE: parser->state = VALUE; break;
        case VALUE: collect(parser, c, '\n', LINE_START); break;
        case BODY: parser->state = --parser->body_left ? BODY : METHOD; break;
        }
    }
}

int main(void) {
    static const char stream[] = "GET /maps/tile?x=12&y=7 HTTP/1.1\r\nHost: example.org\r\n"
                                 "Accept-Language: en, fr;q=0.8\r\n\r\n"
                                 "POST /orders HTTP/1.1\r\nContent-Type: text/plain\r\n"
                                 "Content-Length: 19\r\n\r\nthree coils of rope";
    static Parser parser;
    for (int round = 0; round < 200; round++) {
        const char *cut = stream + random_below(sizeof stream);
        feed(&parser, stream, cut);
        feed(&parser, cut, stream + sizeof stream - 1);
    }
    return finish();
}
