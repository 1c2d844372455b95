#include "tests/support/random_program.h"

#include "tests/support/random_writer.h"

#include <string.h>

enum { DEEPEST_BLOCK = 4, HEAVIEST = 200, INPUT_BYTES = 24 };

static void statements(Writer *writer, unsigned count);

static Routine *current(Writer *writer) {
    return &writer->routines[writer->routine_count];
}

static void line(Writer *writer, const char *pattern) {
    EMIT("%*s", (int)writer->indent * 4, "");
    random_fill(writer, pattern, 1 + random_below(writer, 3));
}

// The name is taken first, and made visible once its value is written.
static void declare(Writer *writer, unsigned id, bool is_counter) {
    if (writer->variable_count < MOST_VARIABLES)
        writer->variables[writer->variable_count++] = (Variable){id, is_counter};
}

static void leave_scope(Writer *writer, unsigned variable_count) {
    writer->variable_count = variable_count;
    for (unsigned i = 0; i < MOST_REMEMBERED; i++)
        if (writer->remembered[i].variable_count > variable_count)
            writer->remembered[i] = (Remembered){0};
}

static unsigned let(Writer *writer, const char *value) {
    unsigned id = writer->next_id++;
    g_autofree char *pattern = g_strdup_printf("let v%u = %s;\n", id, value);
    line(writer, pattern);
    declare(writer, id, false);
    return id;
}

static unsigned assignable(Writer *writer) {
    for (unsigned tries = 0; tries < 4 && writer->variable_count > 0; tries++) {
        Variable chosen = writer->variables[random_below(writer, writer->variable_count)];
        if (!chosen.is_counter)
            return chosen.id;
    }
    return let(writer, "$e");
}

G_GNUC_PRINTF(2, 3) static void formatted_line(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *pattern = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    line(writer, pattern);
}

// After its opening brace, and without its closing one.
static void body(Writer *writer) {
    unsigned variable_count = writer->variable_count;
    writer->indent++;
    statements(writer, 1 + random_below(writer, 3));
    writer->indent--;
    leave_scope(writer, variable_count);
}

static void assignment(Writer *writer) {
    static const char *const tails[] = {
        " = $e",  " = $e",  " = $v",  " = $k",  " += $e",  " += $e",  " -= $e", " ^= $e", " *= $e",
        " |= $e", " &= $e", " /= $d", " %= $d", " <<= $e", " >>= $k", "++",     "--",
    };
    const char *tail = PICK(tails);
    if (random_chance(writer, 3))
        formatted_line(writer, "$p%s;\n", tail);
    else
        formatted_line(writer, "v%u%s;\n", assignable(writer), tail);
}

static void effect(Writer *writer) {
    static const char *const patterns[] = {
        "put($e);\n",        "put($v);\n",         "put($v);\n",         "write($e);\n",
        "store8($a, $e);\n", "store16($a, $e);\n", "store32($a, $e);\n", "load32($a);\n",
    };
    int callee = random_callee(writer, false);
    if (callee >= 0 && random_chance(writer, 4)) {
        line(writer, "");
        random_call(writer, callee, 2);
        EMIT(";\n");
    } else {
        line(writer, PICK(patterns));
    }
}

static void rotation(Writer *writer) {
    unsigned first = assignable(writer);
    unsigned second = assignable(writer);
    unsigned third = assignable(writer);
    formatted_line(writer, "{ let t = v%u; v%u = v%u; v%u = v%u; v%u = t; }\n", first, first,
                   second, second, third, third);
}

static void branch(Writer *writer) {
    line(writer, "if ($c) {\n");
    body(writer);
    while (random_chance(writer, 5)) {
        line(writer, "} else if ($c) {\n");
        body(writer);
    }
    if (random_chance(writer, 2)) {
        line(writer, "} else {\n");
        body(writer);
    }
    line(writer, "}\n");
}

// One value tested against many constants, some of them twice, which invites a binary search.
static void chain_of_cases(Writer *writer, unsigned id, unsigned target) {
    for (unsigned i = 0, count = 3 + random_below(writer, 10); i < count; i++) {
        uint32_t number =
            random_chance(writer, 6) ? random_constant(writer) : random_below(writer, 16);
        formatted_line(writer, "%sif (v%u == %u", i > 0 ? "else " : "", id, number);
        if (random_chance(writer, 5))
            EMIT(" || v%u == %u", id, random_below(writer, 16));
        EMIT(") v%u", target);
        random_fill(writer, random_chance(writer, 2) ? " = $k;\n" : " += $e;\n", 1);
    }
}

static void cases(Writer *writer) {
    unsigned target = assignable(writer);
    if (writer->weight > 6 || random_chance(writer, 3)) {
        chain_of_cases(writer, let(writer, random_chance(writer, 4) ? "$v" : "$e & 15"), target);
        return;
    }
    unsigned id = writer->next_id++;
    formatted_line(writer, "for (let v%u = g0 & 1; v%u < 16; v%u++) {\n", id, id, id);
    writer->indent++;
    writer->weight *= 16;
    chain_of_cases(writer, id, target);
    formatted_line(writer, "write(v%u);\n", target);
    writer->weight /= 16;
    writer->indent--;
    line(writer, "}\n");
}

// A flag that is set on some paths and tested at once, which invites jump threading.
static void flag(Writer *writer) {
    unsigned id = let(writer, "0");
    formatted_line(writer, "if ($c) v%u = $k; else if ($c) v%u = $e;\n", id, id);
    formatted_line(writer, random_chance(writer, 2) ? "if (v%u) {\n" : "if (v%u < $k) {\n", id);
    body(writer);
    line(writer, "}\n");
}

static void loop_body(Writer *writer, unsigned rounds) {
    unsigned weight = writer->weight;
    writer->weight *= rounds;
    writer->loop_depth++;
    body(writer);
    writer->loop_depth--;
    writer->weight = weight;
}

// In these, # stands for the counter and @ for a limit below 6. None runs more than 6 rounds.
static const struct {
    const char *head, *tail;
    bool outlives; // the counter is visible after the loop
} loops[] = {
    {"for (let # = 0; # < @; #++) { words[# + @] += halves[# - @ + 8];", "}", false},
    {"for (let # = 0; # < @; #++) { g0 ^= bytes[# * @ + @];", "}", false},
    {"for (let # = 0; # < @; #++) {", "}", false},
    {"for (let # = 0; # != @; #++) {", "}", false},
    {"for (let # = $v & 3; # <= @; # += 2) {", "}", false},
    {"for (let # = @; # > 0; #--) {", "}", false},
    {"for (let # = @; # < 6; #--) {", "}", false},
    {"for (let # = -@; # != 1; #++) {", "}", false},
    {"for (let # = 0x7ffffffe; # < 0x7ffffffe + @; #++) {", "}", false},
    {"for (let # = $v; #; # >>= 6) {", "}", false},
    {"let # = 0; for (; # < @ && $c; #++) {", "}", true},
    {"let # = @; while (#) { #--;", "}", true},
    {"let # = 0; while (1) { #++; if (# > @) break;", "}", true},
    {"let # = 0; do { #++;", "} while (# < @);", true},
};

// A limit that is not constant is worked out beforehand, since the body could change its parts.
static char *loop_limit(Writer *writer) {
    if (random_chance(writer, 2))
        return g_strdup_printf("%u", random_below(writer, 6));
    unsigned id = writer->next_id++;
    formatted_line(writer, "let v%u = $e %% 6;\n", id);
    declare(writer, id, true);
    return g_strdup_printf("v%u", id);
}

static void loop_line(Writer *writer, const char *form, const char *counter, const char *limit) {
    g_autoptr(GString) pattern = g_string_new(form);
    g_string_replace(pattern, "#", counter, 0);
    g_string_replace(pattern, "@", limit, 0);
    unsigned weight = writer->weight;
    writer->weight *= 7; // the condition's calls run in each round
    formatted_line(writer, "%s\n", pattern->str);
    writer->weight = weight;
}

static void counted_loop(Writer *writer) {
    unsigned form = random_below(writer, G_N_ELEMENTS(loops));
    g_autofree char *limit = loop_limit(writer);
    unsigned id = writer->next_id++;
    g_autofree char *counter = g_strdup_printf("v%u", id);
    unsigned variable_count = writer->variable_count;
    loop_line(writer, loops[form].head, counter, limit);
    declare(writer, id, true);
    if (random_chance(writer, 3)) {
        writer->indent++;
        formatted_line(writer, "g1 += %s * $k + words[%s & 7];\n", counter, counter);
        writer->indent--;
    }
    loop_body(writer, 6);
    loop_line(writer, loops[form].tail, counter, limit);
    if (!loops[form].outlives)
        leave_scope(writer, variable_count);
}

// Short, with a known number of rounds, which invites unrolling.
static void tight_loop(Writer *writer) {
    static const char *const steps[] = {"v%u = v%u * 3 + (t ^ $v);", "v%u += bytes[t] ^ v%u >> 1;",
                                        "{ bytes[t] ^= v%u; g0 += v%u; }"};
    unsigned target = assignable(writer);
    unsigned rounds = random_below(writer, 65);
    g_autofree char *step = g_strdup_printf(PICK(steps), target, target);
    current(writer)->cost += writer->weight * rounds;
    formatted_line(writer, "for (let t = 0; t < %u; t++) %s\n", rounds, step);
}

static void loop(Writer *writer) {
    int callee = random_callee(writer, true);
    unsigned rounds = callee < 0 ? 0 : MAX(writer->routines[callee].yields, 1);
    if (callee < 0 || writer->weight * rounds > 2 * HEAVIEST || random_chance(writer, 3)) {
        counted_loop(writer);
        return;
    }
    unsigned id = writer->next_id++;
    unsigned variable_count = writer->variable_count;
    formatted_line(writer, "for (let v%u in ", id);
    random_call(writer, callee, 2);
    EMIT(") {\n");
    declare(writer, id, false);
    loop_body(writer, rounds);
    line(writer, "}\n");
    leave_scope(writer, variable_count);
}

static void yield(Writer *writer) {
    current(writer)->yields += writer->weight;
    line(writer, "yield $e;\n");
}

static void jump(Writer *writer) {
    static const char *const in_loops[] = {"if ($c) break;\n", "if ($c) continue;\n",
                                           "if ($c) { put($v); break; }\n", "continue;\n"};
    if (writer->loop_depth > 0 && !random_chance(writer, 4))
        line(writer, PICK(in_loops));
    else if (writer->routine_count == writer->main_index && !random_chance(writer, 8))
        effect(writer);
    else if (current(writer)->is_generator || random_chance(writer, 4))
        line(writer, "if ($c) return;\n");
    else
        line(writer, "if ($c) return $e;\n");
}

static void statement(Writer *writer) {
    current(writer)->cost += writer->weight;
    bool may_nest = writer->indent < DEEPEST_BLOCK && writer->weight * 6 <= 2 * HEAVIEST;
    unsigned choice = random_below(writer, may_nest ? 34 : 23);
    if (current(writer)->is_generator && random_chance(writer, 4))
        yield(writer);
    else if (choice < 4)
        let(writer, "$e");
    else if (choice < 13)
        assignment(writer);
    else if (choice < 19)
        effect(writer);
    else if (choice < 20)
        rotation(writer);
    else if (choice < 23)
        jump(writer);
    else if (choice < 26)
        branch(writer);
    else if (choice < 27)
        flag(writer);
    else if (choice < 28)
        cases(writer);
    else if (choice < 29)
        tight_loop(writer);
    else
        loop(writer);
}

static void statements(Writer *writer, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        statement(writer);
}

// Using them all at the end keeps every variable live through the whole body.
static void digest(Writer *writer, const char *start) {
    line(writer, start);
    for (unsigned i = 0; i < writer->variable_count; i++)
        EMIT("v%u * %u + ", writer->variables[i].id, 2 * i + 1);
    random_fill(writer, "$e);\n", 2);
}

static void routine_body(Writer *writer, unsigned statement_count) {
    static const char *const seeds[] = {"read()", "read() * $k + $v", "$p", "$e", "$k"};
    writer->indent = 1;
    writer->weight = 1;
    unsigned locals = random_below(writer, random_chance(writer, 10) ? 36 : 4);
    for (unsigned i = 0; i < locals; i++)
        let(writer, PICK(seeds));
    statements(writer, statement_count);
}

// A second way for a function to reach itself, which makes the recursion mutual.
static void detour(Writer *writer) {
    g_autoptr(GString) parameters = g_string_new("v0");
    for (unsigned i = 1; i < current(writer)->parameters; i++)
        g_string_append_printf(parameters, ", v%u", i);
    EMIT("fn r%u(%s) { g0 += v0; return f%u(%s) ^ g1; }\n", writer->routine_count, parameters->str,
         writer->routine_count, parameters->str);
}

static void routine(Writer *writer) {
    Routine *routine = current(writer);
    routine->cost = 1;
    routine->is_generator = random_chance(writer, 3);
    routine->parameters = random_below(writer, random_chance(writer, 8) ? 12 : 4);
    routine->is_recursive =
        !routine->is_generator && routine->parameters && random_chance(writer, 3);
    writer->recursions_left = routine->is_recursive ? 2 : 0;

    EMIT("%s f%u(", routine->is_generator ? "gen" : "fn", writer->routine_count);
    for (; writer->next_id < routine->parameters; writer->next_id++) {
        EMIT("%sv%u", writer->next_id ? ", " : "", writer->next_id);
        declare(writer, writer->next_id, routine->is_recursive && writer->next_id == 0);
    }
    EMIT(") {\n");
    routine_body(writer, random_below(writer, 4));
    if (routine->is_generator)
        yield(writer);
    else if (!random_chance(writer, 6))
        digest(writer, "return (");
    EMIT("}\n");

    if (routine->is_recursive) {
        detour(writer);
        routine->cost *= 15; // two calls at each of four levels
    }
    writer->routine_count++;
    writer->recursions_left = 0;
    writer->next_id = writer->variable_count = 0;
    memset(writer->remembered, 0, sizeof writer->remembered);
}

static void preamble(Writer *writer) {
    EMIT("// memory: %u\n// input: \"", writer->memory_size);
    for (unsigned i = 0; i < INPUT_BYTES; i++)
        EMIT("\\x%02x", random_below(writer, random_chance(writer, 4) ? 4 : 256));
    random_fill(writer,
                "\"\nu32 g0 = $k;\nu8 bytes[16] = {$k, $k, $k, $k, $k};\n"
                "u32 words[8] = {$k, $k, $k, $k};\nu32 g1 = $k;\nu16 halves[8] = {$k, $k};\n"
                "fn put(x) { write(x); write((x * 0x9e3779b1) >> 24); }\n",
                0);
}

char *random_program(uint32_t seed) {
    Writer *writer = &(Writer){.random = seed, .text = g_string_new(NULL)};
    writer->memory_size = 128 + random_below(writer, 8);
    writer->risk = random_chance(writer, 3) ? 12 : 0;
    writer->main_index = random_below(writer, MOST_ROUTINES - 1);
    preamble(writer);
    while (writer->routine_count < writer->main_index)
        routine(writer);

    EMIT("fn main() {\n");
    routine_body(writer, 2 + random_below(writer, 4));
    int callee = random_callee(writer, false);
    if (callee >= 0) {
        line(writer, "put(");
        random_call(writer, callee, 1);
        EMIT(");\n");
    }
    if (random_callee(writer, true) >= 0)
        loop(writer);
    digest(writer, "put(");
    EMIT("    for (let at = 0; at < 128; at += 4) put(load32(at));\n}\n");
    return g_string_free(writer->text, false);
}
