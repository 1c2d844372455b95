#include "compiler/front/front.h"
#include "compiler/ops/op.h"
#include "tests/support/random_writer.h"

// SplitMix64, after Steele, Lea and Flood.
static uint32_t random_bits(Writer *writer) {
    uint64_t bits = writer->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) >> 32;
}

unsigned random_below(Writer *writer, unsigned limit) {
    return random_bits(writer) % limit;
}

bool random_chance(Writer *writer, unsigned one_in) {
    return one_in > 0 && random_below(writer, one_in) == 0;
}

uint32_t random_constant(Writer *writer) {
    uint32_t power = (uint32_t)1 << random_below(writer, 32);
    switch (random_below(writer, 10)) {
    case 0: return random_bits(writer);
    case 1: return power;
    case 2: return power - 1;
    case 3: return -power - random_below(writer, 2);
    case 4: return -random_below(writer, 4);
    case 5: return random_below(writer, 300);
    case 6: return random_below(writer, 34);
    default: return random_below(writer, 5);
    }
}

static void constant(Writer *writer) {
    uint32_t value = random_constant(writer);
    EMIT(value < 1000 ? "%u" : "0x%x", value);
}

// The newest are the likeliest, so that loop counters are used.
static void variable(Writer *writer) {
    unsigned count = writer->variable_count;
    if (count == 0) {
        EMIT("g0");
        return;
    }
    unsigned back = random_below(writer, random_chance(writer, 2) ? count : MIN(count, 3));
    EMIT("v%u", writer->variables[count - 1 - back].id);
}

static void divisor(Writer *writer, unsigned depth) {
    uint32_t value = random_constant(writer);
    if (random_chance(writer, writer->risk))
        random_fill(writer, "$e", depth);
    else if (random_chance(writer, 2))
        random_fill(writer, "($e | 1)", depth);
    else
        EMIT("%u", value ? value : 10);
}

// The statics fill the first 72 bytes, and memory has at least 128.
static void address(Writer *writer, unsigned depth) {
    static const char *const patterns[] = {
        "($e & 63)",           "(words + ($e & 7) * 4)", "(($e & 15) + bytes)",
        "(($v & 7) + 60 - 4)", "(($e & 15) << 2)",       "(($e | 0xfffffff0) + 24)",
    };
    if (random_chance(writer, writer->risk))
        EMIT("%u", writer->memory_size - random_below(writer, 5));
    else if (random_chance(writer, writer->risk))
        random_fill(writer, "($e & 255)", depth);
    else if (random_chance(writer, 4))
        EMIT("%u", random_below(writer, 16));
    else
        random_fill(writer, PICK(patterns), depth);
}

// Some indices run over into the next static, and some wrap round into the one before.
static void place(Writer *writer, unsigned depth) {
    static const char *const patterns[] = {
        "g0",
        "g1",
        "g0",
        "words[1]",
        "bytes[3]",
        "halves[0]",
        "words[$v & 7]",
        "words[$e & 15]",
        "words[($v & 3) + 1]",
        "words[($v & 3) - 2]",
        "bytes[$v & 15]",
        "bytes[$e % 24]",
        "halves[$e & 7]",
        "halves[$v >> 28]",
    };
    random_fill(writer, random_chance(writer, writer->risk) ? "words[$v]" : PICK(patterns), depth);
}

int random_callee(Writer *writer, bool is_generator) {
    unsigned count = writer->routine_count;
    unsigned first = count ? random_below(writer, count) : 0;
    for (unsigned i = 0; i < count; i++) {
        const Routine *callee = &writer->routines[(first + i) % count];
        uint64_t cost = writer->routines[count].cost + (uint64_t)writer->weight * callee->cost;
        if (callee->is_generator == is_generator && cost <= COST_BUDGET)
            return (int)((first + i) % count);
    }
    return -1;
}

static void arguments(Writer *writer, unsigned from, unsigned count, unsigned depth) {
    const char *pattern = random_chance(writer, 3) ? "$v" : "$e";
    for (unsigned i = from; i < count; i++) {
        EMIT("%s", i > 0 ? ", " : "");
        random_fill(writer, pattern, count > 3 ? MIN(depth, 1) : depth);
    }
    EMIT(")");
}

void random_call(Writer *writer, unsigned callee, unsigned depth) {
    const Routine *routine = &writer->routines[callee];
    writer->routines[writer->routine_count].cost += writer->weight * routine->cost;
    EMIT("f%u(", callee);
    if (routine->is_recursive)
        random_fill(writer, "($e & 3)", depth);
    arguments(writer, routine->is_recursive, routine->parameters, depth);
}

static void call(Writer *writer, unsigned depth) {
    int callee = random_callee(writer, false);
    if (writer->recursions_left > 0 && writer->weight == 1) {
        writer->recursions_left--;
        EMIT("(v0 ? %c%u(v0 - 1", random_chance(writer, 4) ? 'r' : 'f', writer->routine_count);
        arguments(writer, 1, writer->routines[writer->routine_count].parameters, depth);
        random_fill(writer, " : $e)", depth);
        writer->last_call_end = writer->text->len;
    } else if (callee >= 0) {
        random_call(writer, callee, depth);
        writer->last_call_end = writer->text->len;
    } else {
        EMIT("read()");
    }
}

static void leaf(Writer *writer) {
    unsigned choice = random_below(writer, 16);
    if (choice < 10)
        variable(writer);
    else if (choice < 14)
        constant(writer);
    else if (choice < 15)
        place(writer, 0);
    else
        EMIT("read()");
}

// Rotations spelt with shifts, and near misses.
static void shift_pair(Writer *writer) {
    static const char *const joins[] = {"|", "|", "^", "+"};
    size_t start = writer->text->len + 1;
    random_fill(writer, "($v", 0);
    g_autofree char *name = g_strdup(writer->text->str + start);
    const char *join = PICK(joins);
    unsigned count = random_below(writer, 33);
    if (random_chance(writer, 5))
        EMIT(" >> g0 %s %s << -g0)", join, name);
    else if (random_chance(writer, 4))
        EMIT(" << g1 %s %s >> (32 - g1))", join, name);
    else
        EMIT(" << %u %s %s >> %u)", count, join, name, 32 - count + random_chance(writer, 6));
}

// Every left operand stays live until the innermost is known.
static void ladder(Writer *writer) {
    static const char *const rungs[] = {"($e - ", "($e ^ ", "($v * 3 + ", "($p + "};
    unsigned height = 4 + random_below(writer, 16);
    for (unsigned i = 0; i < height; i++)
        random_fill(writer, PICK(rungs), 0);
    leaf(writer);
    for (unsigned i = 0; i < height; i++)
        EMIT(")");
}

static bool repeat(Writer *writer) {
    const Remembered *earlier = &PICK(writer->remembered);
    if (earlier->length == 0)
        return false;
    g_autofree char *copy = g_strndup(writer->text->str + earlier->start, earlier->length);
    EMIT("%s", copy);
    return true;
}

static void compound(Writer *writer, unsigned depth) {
    static const char *const patterns[] = {
        "($e + $e)",
        "($e + $e)",
        "($e - $e)",
        "($e * $e)",
        "($e & $e)",
        "($e | $e)",
        "($e ^ $e)",
        "($e ^ $e)",
        "($e << $e)",
        "($e >> $e)",
        "($e / $d)",
        "($e % $d)",
        "($e == $e)",
        "($e != $e)",
        "($e < $e)",
        "($e <= $e)",
        "($e > $e)",
        "($e >= $e)",
        "($e && $e)",
        "($e || $e)",
        "(-$e)",
        "(~$e)",
        "(!$e)",
        "rotl($e, $e)",
        "rotr($e, $k)",
        "$o($e, $e)",
        "$o($e, $k)",
        "$u($e)",
        "i32.div_s($e, $d)",
        "i32.rem_s($e, $d)",
        "i32.shr_s($e << 24, 24)",
        "i32.load8_s($a)",
        "i32.load16_s($a)",
        "$u(load8($a))",
        "($c ? $e : $e)",
        "($c ? $k : $k)",
        "($e + $k)",
        "($e - $k + $k)",
        "($k - $e)",
        "($e * $k)",
        "($v * $k + $e)",
        "($e & $k)",
        "($e >> $k & $k)",
        "($e << $k >> $k)",
        "($e ^ $k | $k)",
        "($e + $v - $v)",
        "$p",
        "$p",
        "$p",
        "load8($a)",
        "load16($a)",
        "load32($a)",
        "store8($a, $e)",
        "write($e)",
    };
    unsigned choice = random_below(writer, 120);
    if (choice < 14 || (writer->recursions_left > 0 && choice >= 100))
        call(writer, depth);
    else if (choice < 17)
        shift_pair(writer);
    else if (choice < 18)
        ladder(writer);
    else if (choice >= 34 || !repeat(writer))
        random_fill(writer, PICK(patterns), depth);
}

static void expression(Writer *writer, unsigned depth) {
    if (depth == 0 || random_chance(writer, 4)) {
        leaf(writer);
        return;
    }
    size_t start = writer->text->len;
    compound(writer, depth - 1);
    size_t length = writer->text->len - start;
    if (start >= writer->last_call_end && length < 60)
        PICK(writer->remembered) = (Remembered){start, length, writer->variable_count};
}

// Most random values are not 0, so a bare expression would seldom take the other way.
static void condition(Writer *writer, unsigned depth) {
    static const char *const simple[] = {
        "($v & 1)",        "($e & 4)",   "($v < $v)", "($e >= $e)",
        "(($v & 3) == 0)", "($v != $k)", "($v > $k)", "($v <= $k)",
        "($v == $v)",      "$v",         "$e",        "$o($v, $e)",
    };
    static const char *const joined[] = {"($c && $c)", "($c || $c)", "(!$c)", "($c ? $c : $c)"};
    if (depth > 0 && random_chance(writer, 4))
        random_fill(writer, PICK(joined), depth - 1);
    else
        random_fill(writer, PICK(simple), depth);
}

// The dotted name of any arithmetic with so many operands that cannot trap.
static void operation(Writer *writer, unsigned arity) {
    Spelling spelling;
    while (!spelling_at(random_below(writer, 2 * OP_COUNT), &spelling) ||
           !vmc_has_operation(&spelling) || op_is(spelling.op, OP_ORDERED) ||
           spelling_arity(&spelling) != arity)
        continue;
    EMIT("%s", spelling.name);
}

void random_fill(Writer *writer, const char *pattern, unsigned depth) {
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            g_string_append_c(writer->text, *pattern);
            continue;
        }
        switch (*++pattern) {
        case 'e': expression(writer, depth); break;
        case 'c': condition(writer, depth); break;
        case 'v': variable(writer); break;
        case 'k': constant(writer); break;
        case 'd': divisor(writer, depth); break;
        case 'a': address(writer, depth); break;
        case 'o': operation(writer, 2); break;
        case 'u': operation(writer, 1); break;
        case 'p': place(writer, depth); break;
        default: g_assert_not_reached();
        }
    }
}
