#include "tests/support/large_program.h"

#include <glib.h>

char *large_program(unsigned functions, unsigned seed) {
    GString *text = g_string_new("u32 sum; u32 cells[64];\n");
    for (unsigned i = 0; i < functions; i++)
        g_string_append_printf(
            text,
            "fn f%u(x) {\n"
            "    for (let i = 0; i < (x & 3) + 1; i++) {\n"
            "        cells[(x + i) & 63] += x * %u;\n"
            "        if (cells[i] & 16) sum ^= x >> 3; else sum += cells[x & 63];\n"
            "        x = (x ^ sum) * 31 + %u;\n"
            "        if (x %% 7 == 2) cells[sum & 63] -= x / 5;\n"
            "    }\n"
            "    return x + sum;\n"
            "}\n",
            i, i * 2654435761U, i + seed);
    g_string_append(text, "fn mix(x) {\n");
    for (unsigned i = 0; i < functions; i++)
        g_string_append_printf(text, "    x = f%u(f%u(x));\n", i, i);
    g_string_append(text, "    return x;\n"
                          "}\n"
                          "fn main() {\n"
                          "    let x = mix(1);\n"
                          "    for (let c = read(); c != ~0; c = read()) x = mix(x + c);\n"
                          "    for (let i = 0; i < 32; i += 8) write('a' + (x >> i) % 26);\n"
                          "}\n");
    return g_string_free(text, FALSE);
}
