// Runs a JavaScript program on Duktape, and writes what its function `main` makes of a text.
#pragma vmduel package "duktape-dev"
#include <duktape.c>

#include "lib/driver.h"

int main(void) {
    Part program = read_part(), text = read_part();
    duk_context *context = duk_create_heap_default();
    MUST(context);
    duk_eval_lstring_noresult(context, (const char *)program.bytes, program.size);
    duk_get_global_string(context, "main");
    duk_push_lstring(context, (const char *)text.bytes, text.size);
    duk_call(context, 1);
    puts(duk_require_string(context, -1));
}
