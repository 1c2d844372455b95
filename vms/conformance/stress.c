// The stress programs. Each writer works out the right output in C while it writes the program.
#include "vms/conformance/conformance.h"

#define EMIT(...) g_string_append_printf(text, __VA_ARGS__)

// Distinct for each index, and seldom short enough for an immediate operand.
static uint32_t scattered(uint32_t index) {
    return (index + 1) * 0x9e3779b1U;
}

// Code that no pass can shorten, and what it does to x.
static void emit_filler(GString *text, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        EMIT("x = x * 33 ^ %u;\n", scattered(i));
}

static uint32_t run_filler(uint32_t x, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        x = x * 33 ^ scattered(i);
    return x;
}

// Jumps of many lengths, both ways, to meet the ends of short fields.
static void jump_lengths(GString *text, unsigned size) {
    EMIT("fn main() {\nlet x = opaque(1);\nlet y = opaque(7);\nlet rounds = opaque(2);\n");
    uint32_t x = 1;
    for (unsigned length = 1; length <= size; length += 1 + length / 32) {
        EMIT("for (let i = 0; i < rounds; i++) if (i) {\n");
        for (unsigned i = 0; i < length; i++) {
            EMIT("x %s y;\n", i % 2 ? "^=" : "*=");
            x = i % 2 ? x ^ 7 : x * 7;
        }
        EMIT("x++;\n}\n");
        x++;
    }
    EMIT("show(x); // expect: %u\n}\n", x);
}

// Jumps and calls, both ways, over more code than a 16-bit distance spans.
static void far_jumps(GString *text, unsigned size) {
    EMIT("fn before(n) { return n ? after(n - 1) * 2 + before(n - 1) : 1; }\n"
         "fn far(x, rounds) {\nfor (let i = 0; i < rounds; i++) {\nif (i == 1) continue;\n"
         "if (i == 3) break;\nif (i != 2) {\n");
    emit_filler(text, size);
    EMIT("} else x += before(1);\n}\nreturn rounds ? far(x, 0) : x;\n}\n"
         "fn after(n) { return n ? before(n - 1) * 3 + after(n - 1) : far(2, 0); }\n"
         "fn main() {\nshow(far(opaque(5), opaque(9))); // expect: %u\n"
         "show(after(opaque(2))); // expect: 20\n}\n",
         run_filler(5, size) + 5);
}

// All are live around a loop and across a call, and all change places in each round.
static void live_values(GString *text, unsigned size) {
    enum { ROUNDS = 3 };
    EMIT("fn count(n) { return n ? count(n - 1) + 1 : 0; }\nfn main() {\nlet one = opaque(1);\n");
    for (unsigned i = 0; i < size; i++)
        EMIT("let v%u = one * %u;\n", i, scattered(i));
    EMIT("for (let i = 0; i < one * %d; i++) {\nlet first = v0 + count(i);\n", ROUNDS);
    for (unsigned i = 0; i + 1 < size; i++)
        EMIT("v%u = v%u;\n", i, i + 1);
    EMIT("v%u = first;\n}\nlet sum = 0;\n", size - 1);
    uint32_t sum = 0;
    for (unsigned i = 0; i < size; i++) {
        EMIT("sum = sum * 31 ^ v%u;\n", i);
        unsigned from = (i + ROUNDS) % size;
        sum = sum * 31 ^ (scattered(from) + (from < ROUNDS ? from : 0));
    }
    EMIT("show(sum); // expect: %u\n}\n", sum);
}

// All are live across all the branches.
static void live_branches(GString *text, unsigned size) {
    EMIT("fn main() {\nlet one = opaque(1);\nlet sum = 0;\n");
    for (unsigned i = 0; i < size; i++)
        EMIT("let v%u = ~read() + %u;\n", i, i);
    for (unsigned i = 0; i < size; i++)
        EMIT("if (v%u & one) v%u *= 3;\n", i, i);
    uint32_t sum = 0;
    for (unsigned i = 0; i < size; i++) {
        EMIT("sum = sum * 31 ^ v%u;\n", i);
        sum = sum * 31 ^ (i & 1 ? i * 3 : i);
    }
    EMIT("show(sum); // expect: %u\n}\n", sum);
}

static void many_constants(GString *text, unsigned size) {
    EMIT("fn main() {\nlet x = opaque(1);\nfor (let i = opaque(2); i; i--) {\n");
    emit_filler(text, size);
    EMIT("}\nshow(x); // expect: %u\n}\n", run_filler(run_filler(1, size), size));
}

// Each operator meets the constants at the ends of an immediate field of each width.
static void immediates(GString *text, unsigned size) {
    EMIT("fn main() {\nlet x = opaque(1);\n");
    uint32_t x = 1;
    for (unsigned bits = 1; bits <= size; bits++) {
        uint32_t edge = (uint32_t)1 << bits;
        const uint32_t constants[] = {edge - 1, edge, -edge, -edge - 1};
        for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
            uint32_t k = constants[i];
            EMIT("x = x * 33 + %u;\nx ^= x >> 9 & %u;\nx += x %% %u;\n", k, k, k);
            x = x * 33 + k;
            x ^= x >> 9 & k;
            x += x % k;
            EMIT("if (opaque(%u) < %u) x++;\nx += opaque(%u) == %u;\n", k - bits % 2, k, k, k);
            x += bits % 2 + 1;
        }
    }
    EMIT("show(x); // expect: %u\n}\n", x);
}

// The first parameter counts down; the others rotate in each call.
static void many_parameters(GString *text, unsigned size) {
    enum { CALLS = 2 };
    unsigned values = size - 1;
    EMIT("fn rotate(n");
    for (unsigned i = 0; i < values; i++)
        EMIT(", p%u", i);
    EMIT(") {\nif (n) return p0 + rotate(n - 1");
    for (unsigned i = 0; i < values; i++)
        EMIT(", p%u", (i + 1) % values);
    EMIT(");\nlet sum = 0;\n");
    uint32_t sum = 0;
    for (unsigned i = 0; i < values; i++) {
        EMIT("sum = sum * 31 ^ p%u;\n", i);
        sum = sum * 31 ^ scattered((i + CALLS) % values);
    }
    EMIT("return sum;\n}\nfn main() {\nlet one = opaque(1);\nshow(rotate(one * %d", CALLS);
    for (unsigned i = 0; i < values; i++)
        EMIT(", one * %u", scattered(i));
    EMIT(")); // expect: %u\n}\n", sum + scattered(0) + scattered(1));
}

// Every way to pass four parameters on as four arguments, repeats included. They are dead after
// the call, so their own registers are free to take the arguments.
static void argument_moves(GString *text, unsigned size) {
    EMIT("fn digits(a, b, c, d) {\n"
         "return a ? a * 1000 + b * 100 + c * 10 + d : digits(b, digits(c, d, a, b), d, a);\n}\n"
         "fn pass(a, b, c, d, way) {\n");
    for (unsigned way = 0; way < size; way++)
        EMIT("if (way == %u) return digits(%c, %c, %c, %c);\n", way, 'a' + (way >> 6 & 3),
             'a' + (way >> 4 & 3), 'a' + (way >> 2 & 3), 'a' + (way & 3));
    EMIT("}\nfn main() {\nfor (let way = 0; way < %u; way++)\n"
         "show(pass(opaque(1), opaque(2), opaque(3), opaque(4), way));\n} // expect:",
         size);
    for (unsigned way = 0; way < size; way++)
        EMIT(" %u%u%u%u", 1 + (way >> 6 & 3), 1 + (way >> 4 & 3), 1 + (way >> 2 & 3),
             1 + (way & 3));
    EMIT("\n");
}

// Every left operand waits, on a stack or in a register, while calls run to its right.
static void deep_expression(GString *text, unsigned size) {
    EMIT("fn main() {\nshow(");
    for (unsigned i = 0; i < size; i++)
        EMIT("opaque(%u) %c (", scattered(i), i % 2 ? '^' : '-');
    uint32_t value = 1;
    EMIT("1");
    for (unsigned i = size; i-- > 0;) {
        EMIT(")");
        value = i % 2 ? scattered(i) ^ value : scattered(i) - value;
    }
    EMIT("); // expect: %u\n}\n", value);
}

static void deep_blocks(GString *text, unsigned size) {
    EMIT("fn main() {\nlet x = opaque(0);\nlet one = opaque(1);\n");
    for (unsigned i = 0; i < size; i++)
        EMIT(i % 4 ? "if (x == %u) {\nx++;\n" : "for (let i = 0; i < one; i++) {\nx = %u + one;\n",
             i);
    for (unsigned i = 0; i < size; i++)
        EMIT("}");
    EMIT("\nshow(x); // expect: %u\n}\n", size);
}

// A tree of calls, so that its depth stays small. Each function also calls itself, to stay a call.
static void many_functions(GString *text, unsigned size) {
    g_autofree uint32_t *results = g_new0(uint32_t, 2 * size + 1);
    for (unsigned i = size; i-- > 0;) {
        EMIT("fn f%u(n) {\nif (n) return f%u(n - 1) ^ %u;\nreturn n", i, i, scattered(i));
        for (unsigned child = 2 * i + 1; child <= 2 * i + 2 && child < size; child++)
            EMIT(" + f%u(1) * 3", child);
        EMIT(";\n}\n");
        results[i] = (results[2 * i + 1] + results[2 * i + 2]) * 3 ^ scattered(i);
    }
    EMIT("fn main() {\nshow(f0(opaque(1))); // expect: %u\n}\n", results[0]);
}

static void many_yields(GString *text, unsigned size) {
    EMIT("gen values(x) {\n");
    uint32_t sum = 0;
    for (unsigned i = 0; i < size; i++) {
        EMIT("yield x + %u;\n", i);
        sum = sum * 31 ^ (5 + i);
    }
    EMIT("}\nfn main() {\nlet sum = 0;\nfor (let x in values(opaque(5))) sum = sum * 31 ^ x;\n"
         "show(sum); // expect: %u\n}\n",
         sum);
}

static void generator_pipeline(GString *text, unsigned size) {
    EMIT("gen g0(n) { yield n; yield n * 2; }\n");
    for (unsigned i = 1; i <= size; i++)
        EMIT("gen g%u(n) { for (let x in g%u(n)) yield x + 1; yield n; }\n", i, i - 1);
    EMIT("fn main() {\nlet sum = 0;\nfor (let x in g%u(opaque(1))) sum += x;\n"
         "show(sum); // expect: %u\n}\n",
         size, 3 + 2 * size + size * (size + 1) / 2);
}

static void long_expression(GString *text, unsigned size) {
    EMIT("fn main() {\nlet x = opaque(7);\nlet y = opaque(11);\nshow(y");
    uint32_t value = 11;
    for (unsigned i = 1; i < size; i++) {
        if (i % 2)
            EMIT(" + (x ^ %u)", i);
        else
            EMIT(" - y");
        value += i % 2 ? 7 ^ i : -11U;
    }
    EMIT("); // expect: %u\n}\n", value);
}

// The same table as `else if`, as `?:` and as `||`.
static void long_choices(GString *text, unsigned size) {
    EMIT("fn by_if(n) {\nlet x = 0;\n");
    for (unsigned i = 0; i < size; i++)
        EMIT("if (n == %u) x = %u;\nelse ", scattered(i), i);
    EMIT("x = n;\nreturn x;\n}\nfn by_choice(n) {\nreturn ");
    for (unsigned i = 0; i < size; i++)
        EMIT("n == %u ? %u :\n", scattered(i), i);
    EMIT("n;\n}\nfn is_listed(n) {\nreturn 0");
    for (unsigned i = 0; i < size; i++)
        EMIT("\n|| n == %u", scattered(i));
    EMIT(";\n}\nfn main() {\nfor (let i = 0; i < 2; i++) {\nlet n = opaque(i * %u);\n"
         "show(by_if(n));\nshow(by_choice(n));\nshow(is_listed(n));\n} // expect: 0 0 0 %u %u "
         "1\n}\n",
         scattered(size - 1), size - 1, size - 1);
}

// One function of many small loops and branches, each with locals of its own.
static void long_function(GString *text, unsigned size) {
    EMIT("u32 cells[4];\nfn main() {\nlet x = opaque(1);\nlet rounds = opaque(2);\n");
    uint32_t cells[4] = {0};
    uint32_t x = 1;
    for (unsigned i = 0; i < size; i++) {
        EMIT("for (let i = 0; i < rounds; i++) {\nlet y = x * 5 + cells[i];\n"
             "if (y & 4) cells[y & 3] = %u;\nelse x ^= y >> 3;\nx += i;\n}\n",
             i);
        for (uint32_t round = 0; round < 2; round++) {
            uint32_t y = x * 5 + cells[round];
            if (y & 4)
                cells[y & 3] = i;
            else
                x ^= y >> 3;
            x += round;
        }
    }
    EMIT("show(x); // expect: %u\n}\n", x);
}

const StressProgram stress_programs[] = {
    {"jump-lengths", 150, jump_lengths},
    {"far-jumps", 12000, far_jumps},
    {"live-values", 300, live_values},
    {"live-branches", 40, live_branches},
    {"many-constants", 300, many_constants},
    {"immediates", 31, immediates},
    {"many-parameters", 255, many_parameters},
    {"argument-moves", 256, argument_moves},
    {"deep-expression", 300, deep_expression},
    {"deep-blocks", 40, deep_blocks},
    {"many-functions", 300, many_functions},
    {"many-yields", 300, many_yields},
    {"generator-pipeline", 20, generator_pipeline},
    {"long-expression", 500, long_expression},
    {"long-choices", 300, long_choices},
    {"long-function", 30, long_function},
    {0},
};

char *stress_text(const StressProgram *stress, unsigned size) {
    GString *text = g_string_new("import \"lib/show.vmc\";\n");
    stress->write(text, size);
    return g_string_free(text, false);
}
