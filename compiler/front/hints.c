#include "compiler/front/resolver.h"

#include <string.h>

static const char no_types[] =
    "there are no types: write 'let x = 0;', 'u32 a[10];' at the top level, or 'fn f(x)'";

static const struct {
    const char *words; // each between spaces
    const char *hint;
} habits[] = {
    {" int unsigned signed long short char bool void float double size_t uint8_t uint16_t uint32_t "
     "uint64_t int32_t i32 u64 auto var mut static ",
     no_types},
    {" switch case default match ", "there is no switch: use 'if' and 'else if'"},
    {" elif elseif ", "write 'else if'"},
    {" goto ", "there is no goto: use a loop with 'break' or 'continue'"},
    {" struct union typedef ", "there are no structures: use arrays, or load32() and store32()"},
    {" enum ", "there are no enumerations: write 'const NAME = 1;'"},
    {" def func function ", "a function starts with 'fn'"},
    {" true false NULL ", "write 1 for true, and 0 for false or NULL"},
    {" sizeof ", "lengthof(array) gives an array's number of elements"},
    {" printf puts putchar ", "output goes through write(byte)"},
    {" scanf getchar EOF ", "read() gives the next input byte, or 0xffffffff at the end"},
    {" malloc calloc free ", "memory from heap() upwards is the program's to manage"},
};

const char *hint_for_name(const Token *name) {
    if (name->kind != TOKEN_NAME)
        return NULL;
    g_autofree char *word = g_strdup_printf(" %.*s ", TOKEN_TEXT(*name));
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
        if (strstr(habits[i].words, word))
            return habits[i].hint;
    return NULL;
}

const char *hint_for_token(const Parser *parser) {
    const Token *token = &parser->token;
    switch (token->kind) {
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return "'x++;' and 'x--;' are statements of their own, with no value";
    case TOKEN_STAR:
    case TOKEN_AMPERSAND:
        return "there are no pointers: an array's name is its address, for load32() and store32()";
    case TOKEN_U8:
    case TOKEN_U16:
    case TOKEN_U32: return "u8, u16 and u32 declare statics, at the top level; a local takes 'let'";
    case TOKEN_LET: return "'let' starts a statement in a function; a static is 'u32 x = 0;'";
    case TOKEN_STRING: return "a string can only initialise a u8 array: 'u8 text[] = \"hi\";'";
    default: break;
    }
    if (token->kind == TOKEN_ASSIGN || token->kind == TOKEN_UPDATE)
        return "an assignment is a statement of its own, with no value ('==' compares)";
    if (token->kind == TOKEN_LEFT_BRACKET && parser->previous.kind != TOKEN_NUMBER)
        return "arrays have one dimension and stand at the top level: 'u32 a[10];'";
    const char *hint = hint_for_name(&parser->previous);
    return hint ? hint : hint_for_name(token);
}
