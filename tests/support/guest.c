#include "tests/support/guest.h"

void guest_write_c(const char *name, const char *statements) {
    g_autofree char *text = g_strdup_printf(
        "#include <assert.h>\n#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        "#include <string.h>\n#include <time.h>\n#include <unistd.h>\n#include <wasi/api.h>\n"
        "int main(int argc, char **argv) {\n%s\n}\n",
        statements);
    cli_write(name, text);
}

void guest_write_wasm(const char *name, const char *fields) {
    g_autofree char *text = g_strdup_printf("(module %s)\n", fields);
    cli_write("module.wat", text);
    cli_expect(0, cli_shell("wat2wasm --debug-names module.wat -o %s.wasm", name));
}
