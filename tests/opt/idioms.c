#include "tests/opt/idioms.h"

#include <glib.h>
#include <stdbool.h>

// In a pattern, S is a statement, E an expression, C a condition, V a variable that may be set,
// R any variable, K a constant and N a small one. Each list starts with those that do not nest.
static const char *const statements[] = {
    "V = E;",
    "V += E;",
    "V++;",
    "write(E);",
    "a[E & 15] = E;",
    "a[i] += E;",
    "b[R % 9] = E;",
    "a[(R & 31) - 1] = E;",
    "if (C) return E;",
    "write(a[(i + n) + N]);",
    "{ S S }",
    "{ S S S }",
    "if (C) { S }",
    "if (C) { S } else { S }",
    "for (let i = N; i < N + N; i++) { S }",
    "for (let i = 0; i < 24; i += 2) { S }",
    "for (let i = 12; i; i--) { S if (C) break; }",
    "for (let i = 0; i < (R & 7) && C; i++) { S }",
    "for (let i = 0; i < n; i++) { if (C) continue; S V ^= i * R + R; }",
    "{ let i = 0; do { S i++; } while (i < N); }",
    "for (let i in items(R & 3)) { S if (C) break; }",
    "{ let t = C; S if (t) { S } }",
    "{ let t = 0; if (C) t = 1; else if (C) t = N; if (t == 1) { S } }",
    ("{ let t = E & 15; if (t == 1) V = E; else if (t == 2) { S } else if (t == 3) V++;"
     "else if (t == 5) {} else if (t == 6) V = K; else if (t == 7) {} else if (t == N) { S } }"),
    ("{ let t = E & 7; if (t == N) V = E; else if (t == 0) { S } else if (t == N) V++;"
     "else if (t == 5) V = K; else if (t != N) { if (t == N) V--; else if (t == N) { S } } }"),
};
static const char *const expressions[] = {
    "R",
    "R",
    "K",
    "a[i]",
    "a[R & 15]",
    "b[i + 1]",
    "(read() & 15)",
    "(R + N)",
    "(E + E)",
    "(E - E)",
    "(E * K)",
    "(E & K)",
    "(E ^ E)",
    "(E << N)",
    "(E >> N)",
    "(E % (R | 1))",
    "(C ? E : E)",
    "(C)",
    "a[n + i]",
    "a[i - n + 8]",
    "tree(R & 3)",
    "even(R & 3)",
};
static const char *const conditions[] = {
    "R < R",    "R == N", "R > K",    "R & 1",    "R != R", "!R",
    "small(R)", "E <= E", "(C && C)", "(C || C)", "!(C)",
};
static const char *const variables[] = {"x", "y", "g", "h", "i", "n"};
static const char *const constants[] = {"0", "1",   "2",   "3",          "7",
                                        "8", "255", "256", "0xffffffff", "0x80000000"};

#define PICK(list, flat)                                                                           \
    (list)[g_rand_int_range(random, 0, depth > 0 ? G_N_ELEMENTS(list) : (flat))]

static void fill(GString *text, GRand *random, const char *pattern, int depth) {
    for (; *pattern; pattern++) {
        switch (*pattern) {
        case 'S': fill(text, random, PICK(statements, 10), depth - 1); break;
        case 'E': fill(text, random, PICK(expressions, 8), MIN(depth, 2) - 1); break;
        case 'C': fill(text, random, PICK(conditions, 7), MIN(depth, 2) - 1); break;
        case 'V': g_string_append(text, variables[g_rand_int_range(random, 0, 4)]); break;
        case 'R': g_string_append(text, PICK(variables, 6)); break;
        case 'K': g_string_append(text, PICK(constants, 10)); break;
        case 'N': g_string_append_c(text, (char)g_rand_int_range(random, '0', '8')); break;
        default: g_string_append_c(text, *pattern);
        }
    }
}

char *random_idioms(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    fill(
        text, random,
        "u32 g = K; u32 a[16]; u32 h; u8 b[8];\n"
        "fn small(c) { return c > N && c < 9; }\n"
        "fn tree(n) { if (n < 2) return g; h += n; return tree(n - 1) + tree(n - 2); }\n"
        "fn even(n) { return n ? odd(n - 1) : h; } fn odd(n) { g++; return n ? even(n - 1) : N; }\n"
        "gen items(n) { if (n & 1) yield 9; for (let i = 0; i < n; i++) { g++; yield i; } }\n"
        "fn work(x, y, n) { let i = N;\nS\nS\nS\nreturn x + 3 * y; }\n"
        "fn main() { for (let n = 0; n < 5; n++) { write(work(read(), read() & 7, n)); write(g + "
        "h); }\n"
        "for (let at = 0; at < 80; at++) write(load8(at)); }\n",
        1 + (int)(seed % 3));
    return g_string_free(text, false);
}
