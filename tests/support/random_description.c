#include "tests/support/random_description.h"

#include <string.h>

typedef struct {
    GRand *random;
    GString *text;
    RandomDescription made;
    bool is_stack;
    unsigned unit, registers, rows, sub_opcodes;
    GStringChunk *strings;
} Writer;

static unsigned below(Writer *writer, unsigned limit) {
    return (unsigned)g_rand_int_range(writer->random, 0, (gint32)limit);
}

static bool has(const Writer *writer, Feature feature) {
    return writer->made.features >> feature & 1;
}

// Gives it the feature one time in `odds`, if it can have it.
static bool draw(Writer *writer, Feature feature, unsigned odds, bool can) {
    writer->made.features |= (uint32_t)(below(writer, odds) == 0 && can) << feature;
    return has(writer, feature);
}

static G_GNUC_PRINTF(2, 3) const char *format(Writer *writer, const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    g_autofree char *text = g_strdup_vprintf(pattern, values);
    va_end(values);
    return g_string_chunk_insert(writer->strings, text);
}

static bool has_pool(const Writer *writer) {
    return has(writer, FEATURE_FUNCTION_POOL) || has(writer, FEATURE_PROGRAM_POOL);
}

// A type that reaches at least `bits`, in one of the ways that the machine has.
static const char *reaching(Writer *writer, const char *kind, unsigned bits) {
    if (has(writer, FEATURE_LEB128) && below(writer, 4))
        return format(writer, "%sleb", kind);
    if (has(writer, FEATURE_SCALING_PREFIX) || has(writer, FEATURE_EXTENDING_PREFIX))
        return format(writer, "%s8~", kind);
    return format(writer, "%s%u", kind, bits);
}

static const char *limited(Writer *writer, const char *kind, uint32_t limit, unsigned bits) {
    return limit == UINT32_MAX
               ? reaching(writer, kind, bits)
               : format(writer, "%s%u", kind, g_bit_storage(limit) + (*kind == 'r'));
}

static void add_row(Writer *writer, const char *fields, const char *effect) {
    static const char *const names[] = {"R%u", "i32.op%u", "add-int/%uaddr", "c.%u_", "%udup"};
    const char *name = format(writer, names[below(writer, G_N_ELEMENTS(names))], ++writer->rows);
    const char *padding = has(writer, FEATURE_PADDING) && !below(writer, 3) ? " 0:16" : "";
    g_string_append_printf(writer->text, "%s %s %s%s  %s\n", name, *fields || *padding ? "+" : "",
                           fields, padding, effect);
}

// Registers are whole bytes apart, so that what follows them can be in LEB128.
static const char *registers(Writer *writer, const char *names) {
    const char *text = "";
    unsigned bits = g_bit_storage(writer->registers - 1 + has(writer, FEATURE_ZERO));
    for (; *names && !writer->is_stack; names++)
        text = format(writer, bits < 8 ? "%s%c:reg 0:%u " : "%s%c:reg ", text, *names, 8 - bits);
    return text;
}

// The row takes the places named by `inputs`, and gives `value` unless that is NULL.
static void add_operation(Writer *writer, const char *inputs, const char *more, const char *value,
                          const char *statement) {
    const char *fields = format(writer, "%s%s%s", value ? registers(writer, "d") : "",
                                registers(writer, inputs), more);
    const char *pops = "";
    for (const char *input = inputs; *input; input++)
        pops = format(writer, "%s%c ", pops, *input);
    add_row(writer, fields,
            writer->is_stack ? format(writer, "( %s-- %s ) %s", pops, value ?: "", statement ?: "")
            : value          ? format(writer, "d = %s", value)
                             : statement);
}

static void add_binary(Writer *writer, const char *symbol) {
    const char *value = format(writer, "a %s b", symbol);
    if (has(writer, FEATURE_SUB_OPCODE))
        add_row(writer,
                format(writer, "o:op8=%u %s", writer->sub_opcodes += 1 + below(writer, 9),
                       registers(writer, "dab")),
                format(writer, writer->is_stack ? "( a b -- %s )" : "d = %s", value));
    else if (has(writer, FEATURE_ACCUMULATOR) && below(writer, 2))
        add_row(writer, registers(writer, "a"), format(writer, "acc = a %s acc", symbol));
    else if (has(writer, FEATURE_EITHER))
        add_operation(writer, "a", has_pool(writer) ? "b:reg|pool3" : "b:reg|s7", value, NULL);
    else
        add_operation(writer, below(writer, 4) ? "ab" : "ba", "", value, NULL);
}

static void add_arithmetic(Writer *writer, bool lacks_product) {
    static const char *const symbols[] = {"*", "+", "-", "/", "&", "|", "^", "<<", ">>"};
    for (unsigned i = lacks_product; i < G_N_ELEMENTS(symbols); i++)
        add_binary(writer, symbols[i]);
    if (!has(writer, FEATURE_ONLY_TESTS)) {
        add_binary(writer, below(writer, 2) ? "<" : ">=");
        if (below(writer, 2))
            add_binary(writer, below(writer, 2) ? "==" : "!=");
    }
    add_operation(writer, "a",
                  format(writer, "k:%s", has_pool(writer) ? "pool2" : reaching(writer, "s", 8)),
                  "a + k", NULL);
    if (has(writer, FEATURE_CONDITIONAL_MOVE))
        add_row(writer, registers(writer, "dac"),
                below(writer, 2) ? "if (c) d = a" : "if (!c) d = a");
    if (has(writer, FEATURE_NEIGHBOUR)) {
        add_row(writer, registers(writer, "da"), "d = a * a[1]");
        add_row(writer, format(writer, "%sj:back8", registers(writer, "a")),
                "a = a + 1; if (a < a[2]) goto j");
    }
}

static void add_constants(Writer *writer) {
    uint32_t entries = writer->made.pool_entries;
    if (has_pool(writer)) {
        add_operation(writer, "", "k:pool3", "k", NULL);
        add_operation(
            writer, "",
            format(writer, "k:%s", limited(writer, "pool", entries - (entries < UINT32_MAX), 32)),
            "k", NULL);
    } else if (has(writer, FEATURE_SPLIT_FIELD)) {
        g_string_append_printf(writer->text, "const k:s4 + %sk:s28  %s\n", registers(writer, "d"),
                               writer->is_stack ? "( -- k )" : "d = k");
    } else {
        add_operation(writer, "",
                      format(writer, "k:%s", reaching(writer, below(writer, 2) ? "s" : "u", 32)),
                      "k", NULL);
    }
}

static void add_moves(Writer *writer) {
    uint32_t slots = writer->made.slots;
    const char *slot =
        format(writer, "s:%s", limited(writer, "slot", slots - (slots < UINT32_MAX), 16));
    if (writer->is_stack || slots > writer->registers) {
        add_operation(writer, "", slot, "s", NULL);
        add_operation(writer, "a", slot, NULL, "s = a");
    }
    if (!writer->is_stack)
        add_operation(writer, "a", "", "a", NULL);
    else
        add_row(writer, "", "( a -- )");
    if (writer->is_stack && !has(writer, FEATURE_NO_EXCHANGE))
        add_row(writer, "", "( a b -- b a )");
    if (has(writer, FEATURE_ACCUMULATOR)) {
        add_row(writer, registers(writer, "a"), "acc = a");
        add_row(writer, registers(writer, "d"), "d = acc");
    }
}

static void add_accesses(Writer *writer, bool lacks_store) {
    bool has_offset = has(writer, FEATURE_ONLY_OFFSETS);
    const char *address = has_offset ? "a + k" : "a";
    for (unsigned bits = 8; bits <= 32; bits *= 2) {
        const char *offset = has_offset ? format(writer, "k:%s", reaching(writer, "u", 8)) : "";
        add_operation(writer, "a", offset, format(writer, "load%u(%s)", bits, address), NULL);
        if (bits != 16 || !lacks_store)
            add_operation(writer, below(writer, 2) ? "av" : "va", offset, NULL,
                          format(writer, "store%u(%s, v)", bits, address));
    }
    add_operation(writer, "", "", "read()", NULL);
    add_operation(writer, "a", "", NULL, "write(a)");
}

static void add_branch(Writer *writer, const char *inputs, const char *test, unsigned jump_units) {
    if (has(writer, FEATURE_SKIP))
        add_operation(writer, inputs, "", NULL,
                      format(writer, "if (%s) skip %u", test, jump_units));
    else
        add_operation(writer, inputs, below(writer, 2) ? "j:rel8" : "j:ahead8", NULL,
                      format(writer, "if (%s) goto j", test));
}

static void add_control(Writer *writer, bool lacks_way_back) {
    const char *kind = lacks_way_back ? "ahead" : "rel";
    unsigned bits = writer->made.jump < UINT32_MAX ? g_bit_storage(writer->made.jump) + 1 : 24;
    if (has(writer, FEATURE_SKIP) || lacks_way_back)
        g_string_append_printf(writer->text, "goto + j:%s%u  goto j\n", kind, bits);
    else
        add_row(writer, format(writer, "j:%s", limited(writer, kind, writer->made.jump, 24)),
                "goto j");
    unsigned units = 1 + (bits + writer->unit - 1) / writer->unit, first = below(writer, 2);
    for (unsigned way = 0; way < 2U - has(writer, FEATURE_ONE_WAY); way++) {
        add_branch(writer, "a", way == first ? "a" : "!a", units);
        if (has(writer, FEATURE_ONLY_TESTS)) {
            add_branch(writer, "ab", way == first ? "a == b" : "a != b", units);
            add_branch(writer, "ab", way == first ? "a < b" : "a >= b", units);
        }
    }
    const char *callee = has(writer, FEATURE_POOLED_CALL)
                             ? reaching(writer, "pool", 32)
                             : limited(writer, "rel", writer->made.call, 24);
    add_row(writer, format(writer, "%sj:%s", writer->is_stack ? "" : "b:slot16 ", callee),
            writer->is_stack ? "call(j)" : "call(j, b)");
    add_operation(writer, "a", "", NULL, "return a");
    if (!has(writer, FEATURE_NO_BARE_RETURN))
        g_string_append(writer->text, "return return\n");
}

static void draw_features(Writer *writer) {
    bool has_registers = !writer->is_stack;
    draw(writer, FEATURE_PROGRAM_POOL, 3, !draw(writer, FEATURE_FUNCTION_POOL, 3, true));
    draw(writer, FEATURE_POOLED_CALL, 2, has_pool(writer));
    draw(writer, FEATURE_SPLIT_FIELD, 2, !has_pool(writer) && writer->unit > 8);
    draw(writer, FEATURE_SCALING_PREFIX, 3, true);
    draw(writer, FEATURE_EXTENDING_PREFIX, 2, writer->unit > 8);
    draw(writer, FEATURE_LEB128, 2, writer->unit == 8);
    draw(writer, FEATURE_ZERO, 2, has_registers);
    draw(writer, FEATURE_NEIGHBOUR, 2, has_registers);
    draw(writer, FEATURE_CONDITIONAL_MOVE, 2, has_registers);
    draw(writer, FEATURE_ACCUMULATOR, 4, has_registers);
    draw(writer, FEATURE_EITHER, 2, !draw(writer, FEATURE_SUB_OPCODE, 4, true) && has_registers);
    draw(writer, FEATURE_NO_EXCHANGE, 2, writer->is_stack);
    static const Feature others[] = {
        FEATURE_SKIP,         FEATURE_PADDING,        FEATURE_ONLY_TESTS, FEATURE_ONE_WAY,
        FEATURE_ONLY_OFFSETS, FEATURE_NO_BARE_RETURN, FEATURE_FEW_SLOTS,  FEATURE_SHORT_JUMPS};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        draw(writer, others[i], 3, true);
    draw(writer, FEATURE_MINED, 8, true);
}

static void draw_limits(Writer *writer) {
    RandomDescription *made = &writer->made;
    made->slots = made->jump = made->call = made->pool_entries = UINT32_MAX;
    if (has(writer, FEATURE_FEW_SLOTS))
        made->slots = writer->is_stack ? 16 : below(writer, 2) ? writer->registers : 512;
    if (has(writer, FEATURE_SHORT_JUMPS)) {
        made->jump = below(writer, 2) ? 127 : 2047;
        made->call = has(writer, FEATURE_POOLED_CALL) ? UINT32_MAX : 4095;
    }
    if (has_pool(writer) && !below(writer, 3))
        made->pool_entries = 64;
}

static void add_settings(Writer *writer) {
    GString *text = writer->text;
    g_string_append_printf(text, "isa random family %s unit %u opcode 8 mined %d\n",
                           writer->is_stack ? "stack" : "register", writer->unit,
                           has(writer, FEATURE_MINED) ? 3 : 0);
    if (!writer->is_stack)
        g_string_append_printf(text, "registers %u\n", writer->registers);
    g_string_append(text, has(writer, FEATURE_ZERO) ? "zero register\n" : "");
    g_string_append(text, has(writer, FEATURE_ACCUMULATOR) ? "accumulator\n" : "");
    if (has_pool(writer))
        g_string_append_printf(text, "pool %s %u\n",
                               has(writer, FEATURE_FUNCTION_POOL) ? "function" : "program",
                               4 + below(writer, 8));
    if (has(writer, FEATURE_SCALING_PREFIX))
        g_string_append(text, "Wide prefix *2\nExtraWide prefix *4\n");
    if (has(writer, FEATURE_EXTENDING_PREFIX))
        g_string_append_printf(text, "EXTEND prefix +%u\n", 5 + below(writer, 4));
}

RandomDescription random_description(uint32_t seed) {
    static const char *const lacks[] = {"compute a * b", "do store16(a, b)",
                                        "branch back: there is no `goto j`"};
    static const unsigned registers[] = {7, 15, 16, 31, 255};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    Writer writer = {random, g_string_new(NULL), .strings = strings};
    writer.is_stack = below(&writer, 5) < 2;
    writer.unit = 8U << below(&writer, 3);
    writer.registers = registers[below(&writer, G_N_ELEMENTS(registers))];
    draw_features(&writer);
    draw_limits(&writer);
    unsigned lack = below(&writer, 6 * G_N_ELEMENTS(lacks));
    writer.made.lack = lack < G_N_ELEMENTS(lacks) ? lacks[lack] : NULL;
    add_settings(&writer);
    add_constants(&writer);
    add_moves(&writer);
    add_arithmetic(&writer, lack == 0);
    add_accesses(&writer, lack == 1);
    add_control(&writer, lack == 2);
    writer.made.text = g_string_free(writer.text, false);
    return writer.made;
}
