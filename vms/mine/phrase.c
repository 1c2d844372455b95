// An effect reads all its operands and then writes, but a row's text is a sequence of statements.
// So plain statements can go wrong in two ways: nested accesses may come out in another order, and
// a statement may read a place that an earlier one has overwritten. A `let` cures each, at the
// price of a longer text, so the writer starts with none and notices when it has failed.
#include "vms/mine/phrase.h"

#include "compiler/isa/match.h"

#include <string.h>

enum { PICTURE_VALUES = 5, SHALLOW = 2, FIELD_BLANKS = 7, NAME_SIZE = 4 };

static const char input_names[] = "vwxyz", read_names[] = "abcghil", write_names[] = "defmnop",
                  immediate_names[] = "kqrstuK";

// What `let` is used for.
typedef struct {
    bool orders_accesses, saves_places;
} Caution;

typedef struct {
    const Phrasing *phrasing;
    const Effect *effect;
    Phrase *phrase;
    uint32_t low; // the first place of the stack picture
    Caution caution;
    bool failed;
    uint8_t uses[EFFECT_NODES];
    uint8_t offset_uses[EFFECT_NODES]; // of a sum with an immediate, as an address
    uint32_t ranks[EFFECT_NODES];
    bool has_access[EFFECT_NODES];
    char names[EFFECT_NODES][NAME_SIZE]; // of the nodes that have one
    uint32_t read_places[ROW_FIELDS];    // by blank, for those that are read
    unsigned assigned;                   // a bit for each blank that a statement has overwritten
    bool assigned_accumulator;
    unsigned accesses, lets, counts[3];
    GString *statements;
} Writer;

static bool is_stack(const Phrasing *phrasing) {
    return phrasing->isa->family == FAMILY_STACK;
}

// The picture covers all that is popped or pushed, and the values just under it that are read.
// A slot field cannot name a value on the operand stack, so there it covers them all.
static uint32_t picture_start(const Phrasing *phrasing) {
    const Effect *effect = phrasing->effect;
    if (!is_stack(phrasing))
        return PLACE_ACCUMULATOR;
    uint32_t low = phrasing->depth + (uint32_t)MIN(effect->growth, 0);
    bool has_depths = phrasing->place_kind == FIELD_DEPTH;
    for (unsigned i = 0; i < effect->node_count + effect->write_count; i++) {
        bool is_node = i < effect->node_count;
        uint32_t place = is_node ? (uint32_t)effect->nodes[i].value
                                 : effect->writes[i - effect->node_count].place;
        if ((!is_node || effect->nodes[i].kind == NODE_PLACE) &&
            (has_depths ? place + SHALLOW >= phrasing->depth : place >= phrasing->stack_base))
            low = MIN(low, place);
    }
    return low;
}

static bool is_read(const Effect *effect, const uint8_t *uses, uint32_t place) {
    for (unsigned i = 0; i < effect->node_count; i++)
        if (uses[i] && effect->nodes[i].kind == NODE_PLACE && effect->nodes[i].value == place)
            return true;
    return false;
}

unsigned phrase_tieable(const Phrasing *phrasing) {
    const Effect *effect = phrasing->effect;
    uint8_t uses[EFFECT_NODES];
    effect_count_uses(effect, uses);
    unsigned writes = 0;
    for (unsigned i = 0; i < effect->write_count; i++)
        if (effect->writes[i].place < picture_start(phrasing) &&
            (is_read(effect, uses, effect->writes[i].place) ||
             effect->writes[i].place == effect->frame))
            writes |= 1U << i;
    return writes;
}

static bool is_tied(const Writer *writer, uint32_t place) {
    for (unsigned i = 0; i < writer->effect->write_count; i++)
        if (writer->effect->writes[i].place == place)
            return writer->phrasing->tied >> i & 1;
    return false;
}

// Ranks depend only on what the text will say, so they put operands and writes in one order.
static void rank_nodes(Writer *writer) {
    for (unsigned i = 0; i < writer->effect->node_count; i++) {
        const EffectNode *node = &writer->effect->nodes[i];
        uint32_t *rank = &writer->ranks[i];
        if (node->kind == NODE_CONSTANT) {
            *rank = UINT32_MAX - (writer->phrasing->literal >> i & 1 ? 1 + node->value % 4096 : 0);
        } else if (node->kind == NODE_PLACE) {
            *rank = node->value >= writer->low ? node->value - writer->low
                                               : 16U - is_tied(writer, node->value);
        } else {
            uint32_t sum = g_str_hash(op_name(node->op));
            writer->has_access[i] = op_is(node->op, OP_ORDERED);
            for (unsigned k = 0; k < op_table[node->op].arity; k++) {
                sum += writer->ranks[node->operands[k]] *
                       (op_is(node->op, OP_COMMUTES) ? 1 : 2 * k + 1);
                writer->has_access[i] |= writer->has_access[node->operands[k]];
            }
            *rank = 32 + (sum * 0x9e3779b1U >> 2);
        }
    }
}

static bool is_sum(Op op) {
    return op == OP_I32_ADD || op == OP_I32_ADD_SAT_U;
}

static void count_offset_uses(Writer *writer) {
    const EffectNode *nodes = writer->effect->nodes;
    for (unsigned i = 0; i < writer->effect->ordered_count; i++) {
        const EffectNode *access = &nodes[writer->effect->ordered[i]];
        const EffectNode *address = &nodes[access->operands[0]];
        if (op_is(access->op, OP_LOADS | OP_STORES) && address->kind == NODE_OPERATION &&
            is_sum(address->op) && nodes[address->operands[1]].fixed)
            writer->offset_uses[access->operands[0]]++;
    }
}

static unsigned add_blank(Writer *writer, const char *names, unsigned *count, Blank blank) {
    Phrase *phrase = writer->phrase;
    if (phrase->blank_count == FIELD_BLANKS) {
        writer->failed = true;
        return 0;
    }
    blank.name = names[(*count)++];
    writer->read_places[phrase->blank_count] = PLACE_ACCUMULATOR;
    phrase->blanks[phrase->blank_count] = blank;
    return phrase->blank_count++;
}

static unsigned add_place_blank(Writer *writer, uint32_t place, bool is_write) {
    const Phrasing *phrasing = writer->phrasing;
    Blank blank = {.kind = phrasing->place_kind, .value = place};
    if (blank.kind == FIELD_DEPTH)
        blank.value = phrasing->depth - 1 - place;
    else if (place >= phrasing->isa->registers)
        blank.kind = FIELD_SLOT;
    return add_blank(writer, is_write ? write_names : read_names, &writer->counts[is_write], blank);
}

static unsigned blank_for_read(Writer *writer, uint32_t place) {
    for (unsigned i = 0; i < writer->phrase->blank_count; i++)
        if (writer->read_places[i] == place)
            return i;
    unsigned index = add_place_blank(writer, place, false);
    writer->read_places[index] = place;
    return index;
}

static void write_place(Writer *writer, GString *out, uint32_t place) {
    if (place == PLACE_ACCUMULATOR) {
        writer->failed |= writer->assigned_accumulator;
        g_string_append(out, "acc");
    } else if (place >= writer->low) {
        g_string_append_c(out, input_names[PICTURE_VALUES - (writer->phrasing->depth - place)]);
    } else {
        unsigned blank = blank_for_read(writer, place);
        writer->failed |= writer->assigned >> blank & 1;
        g_string_append_c(out, writer->phrase->blanks[blank].name);
    }
}

// Whether the small constants that an operation takes are as often below zero as above.
static bool takes_signed(Op user) {
    return user == OP_COUNT || user == OP_SELECT || user == OP_I32_ADD || user == OP_I32_XOR ||
           user == OP_I32_EQ || user == OP_I32_NE ||
           (op_is(user, OP_SIGNED_ORDER) && op_table[user].operands[0] == TYPE_I32);
}

static char add_immediate(Writer *writer, Blank blank) {
    return writer->phrase->blanks[add_blank(writer, immediate_names, &writer->counts[2], blank)]
        .name;
}

// No field is wider than 32 bits. But most wide constants are small negative integers, or round
// doubles, whose bits are all at the top.
static void write_wide_constant(Writer *writer, GString *out, Value value) {
    enum { DOUBLE_SHIFT = 48 };
    if (value == op_evaluate(OP_I64_EXTEND32_S, value, 0))
        g_string_append_printf(
            out, "%s(%c)", op_name(OP_I64_EXTEND32_S),
            add_immediate(writer, (Blank){.kind = FIELD_SIGNED, .value = (uint32_t)value}));
    else if (__builtin_ctzll(value) >= DOUBLE_SHIFT)
        g_string_append_printf(out, "%s(%c, %d)", op_name(OP_I64_SHL),
                               add_immediate(writer, (Blank){.kind = FIELD_UNSIGNED,
                                                             .most_bits = 64 - DOUBLE_SHIFT,
                                                             .value = value >> DOUBLE_SHIFT}),
                               DOUBLE_SHIFT);
    else
        writer->failed = true;
}

// `user` is the operation that takes it, or OP_COUNT.
static void write_constant(Writer *writer, GString *out, uint8_t index, Op user, bool is_address) {
    Value value = writer->effect->nodes[index].value;
    if (writer->phrasing->literal >> index & 1) {
        g_string_append_printf(out, value <= UINT8_MAX || value == UINT32_MAX ? "%d" : "0x%x",
                               (unsigned)value);
        return;
    }
    if (value > UINT32_MAX) {
        write_wide_constant(writer, out, value);
        return;
    }
    Blank blank = {.kind = !is_address && takes_signed(user) ? FIELD_SIGNED : FIELD_UNSIGNED,
                   .value = value};
    if (user != OP_COUNT && op_is(user, OP_SHIFTS))
        blank.most_bits = g_bit_storage(type_bits(op_table[user].result) - 1);
    writer->names[index][0] = add_immediate(writer, blank);
    g_string_append(out, writer->names[index]);
}

// An operation's infix symbol, or NULL if it goes by name. Where `+` and an immediate make nothing
// but an address, they mean the offset of the program's language, and no other sum.
static const char *symbol_of(const Writer *writer, uint8_t index) {
    Op op = writer->effect->nodes[index].op;
    bool is_offset =
        writer->offset_uses[index] && writer->offset_uses[index] == writer->uses[index];
    if (!is_offset)
        return op_table[op].symbol;
    return op == writer->phrasing->isa->offset_op ? op_table[OP_I32_ADD].symbol : NULL;
}

// Where a node stands in an expression.
typedef struct {
    Op user; // OP_COUNT at the top
    bool is_address, beside_symbol;
} Context;

static const Context WHOLE = {OP_COUNT, false, false};

static void write_node(Writer *writer, GString *out, uint8_t index, Context context);

static void write_operation(Writer *writer, GString *out, uint8_t index, Context context) {
    const EffectNode *node = &writer->effect->nodes[index];
    const OpInfo *info = &op_table[node->op];
    const char *symbol = symbol_of(writer, index);
    uint8_t a = node->operands[0], b = node->operands[1];
    bool swap = op_is(node->op, OP_COMMUTES) && (writer->has_access[a] && writer->has_access[b]
                                                     ? a > b
                                                     : writer->ranks[a] > writer->ranks[b]);
    bool brackets = !symbol || context.beside_symbol;
    if (!symbol)
        g_string_append(out, info->symbol ? info->full_name : op_name(node->op));
    g_string_append(out, brackets ? "(" : "");
    for (unsigned i = 0; i < info->arity; i++) {
        if (i > 0)
            g_string_append_printf(out, symbol ? " %s " : ", ", symbol);
        // What is shifted is no count of bits, but a number like any factor.
        Op user = op_is(node->op, OP_SHIFTS) && i == 0 ? OP_I32_MUL : node->op;
        bool is_address =
            op_is(node->op, OP_LOADS | OP_STORES) ? i == 0 : context.is_address && is_sum(node->op);
        write_node(writer, out, node->operands[i ^ swap],
                   (Context){user, is_address, symbol || op_table[user].symbol});
    }
    g_string_append(out, brackets ? ")" : "");
    if (op_is(node->op, OP_ORDERED))
        writer->failed |= writer->effect->ordered[writer->accesses++] != index;
}

static void write_node(Writer *writer, GString *out, uint8_t index, Context context) {
    const EffectNode *node = &writer->effect->nodes[index];
    if (writer->names[index][0])
        g_string_append(out, writer->names[index]);
    else if (node->kind == NODE_CONSTANT)
        write_constant(writer, out, index, context.user, context.is_address);
    else if (node->kind == NODE_PLACE)
        write_place(writer, out, (uint32_t)node->value);
    else
        write_operation(writer, out, index, context);
}

static void start_statement(Writer *writer) {
    if (writer->statements->len)
        g_string_append(writer->statements, "; ");
}

static void write_let(Writer *writer, uint8_t index) {
    start_statement(writer);
    g_string_append_printf(writer->statements, "let t%u = ", ++writer->lets);
    unsigned number = writer->lets;
    write_node(writer, writer->statements, index, WHOLE);
    g_snprintf(writer->names[index], sizeof writer->names[index], "t%u", number);
}

// Names the operations under `index` that are used more than once.
static void name_shared(Writer *writer, uint8_t index, bool itself) {
    const EffectNode *node = &writer->effect->nodes[index];
    if (node->kind != NODE_OPERATION || writer->names[index][0])
        return;
    for (unsigned i = 0; i < op_table[node->op].arity; i++)
        name_shared(writer, node->operands[i], true);
    if (itself && writer->uses[index] > 1)
        write_let(writer, index);
}

static void write_accesses(Writer *writer) {
    const Effect *effect = writer->effect;
    for (unsigned i = 0; writer->caution.saves_places && i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        if (writer->uses[i] && node->kind == NODE_PLACE &&
            (node->value == PLACE_ACCUMULATOR || is_tied(writer, node->value)))
            write_let(writer, i);
    }
    for (unsigned i = 0; i < effect->ordered_count; i++) {
        uint8_t index = effect->ordered[i];
        bool is_statement = op_is(effect->nodes[index].op, OP_NO_RESULT);
        bool is_callee = effect_calls_table(effect) && index == effect->value;
        if (is_callee || (!is_statement && writer->uses[index] && !writer->caution.orders_accesses))
            continue;
        name_shared(writer, index, false);
        if (is_statement) {
            start_statement(writer);
            write_node(writer, writer->statements, index, WHOLE);
        } else {
            write_let(writer, index);
        }
    }
}

static void write_assignment(Writer *writer, unsigned index) {
    const EffectWrite *write = &writer->effect->writes[index];
    name_shared(writer, write->node, false);
    start_statement(writer);
    bool to_accumulator = write->place == PLACE_ACCUMULATOR;
    unsigned blank = to_accumulator ? 0
                     : writer->phrasing->tied >> index & 1
                         ? blank_for_read(writer, write->place)
                         : add_place_blank(writer, write->place, true);
    char name[NAME_SIZE] = "acc";
    if (!to_accumulator)
        g_snprintf(name, sizeof name, "%c", writer->phrase->blanks[blank].name);
    g_string_append_printf(writer->statements, "%s = ", name);
    write_node(writer, writer->statements, write->node, WHOLE);
    writer->assigned |= to_accumulator ? 0 : 1U << blank;
    writer->assigned_accumulator |= to_accumulator;
    if (writer->effect->nodes[write->node].kind == NODE_OPERATION && !writer->names[write->node][0])
        memcpy(writer->names[write->node], name, sizeof name);
}

// Operations go in the order that they were computed in, and moves before them.
static void write_assignments(Writer *writer) {
    const Effect *effect = writer->effect;
    for (unsigned node = 0; node < effect->node_count; node++)
        for (unsigned i = 0; i < effect->write_count; i++)
            if (effect->writes[i].node == node &&
                (effect->writes[i].place < writer->low || !is_stack(writer->phrasing)))
                write_assignment(writer, i);
}

static void write_picture(Writer *writer, GString *out) {
    const Effect *effect = writer->effect;
    uint32_t depth = writer->phrasing->depth;
    uint32_t end =
        effect->control == CONTROL_RETURN ? writer->low : depth + (uint32_t)effect->growth;
    if (!is_stack(writer->phrasing) || (writer->low == depth && end == depth))
        return;
    for (unsigned i = 0; i < effect->write_count; i++)
        name_shared(writer, effect->writes[i].node, true);
    g_string_append(out, "(");
    for (uint32_t place = writer->low; place < depth; place++)
        write_place(writer, g_string_append_c(out, ' '), place);
    g_string_append(out, " --");
    for (uint32_t place = writer->low; place < end; place++) {
        g_string_append(out, place > writer->low ? ", " : " ");
        unsigned i = 0;
        while (i < effect->write_count && effect->writes[i].place != place)
            i++;
        if (i < effect->write_count)
            write_node(writer, out, effect->writes[i].node, WHOLE);
        else if (place < depth)
            write_place(writer, out, place);
        else
            writer->failed = true;
    }
    g_string_append(out, " ) ");
}

static void write_value(Writer *writer, const char *before, const char *after) {
    g_string_append(writer->statements, before);
    write_node(writer, writer->statements, writer->effect->value, WHOLE);
    g_string_append(writer->statements, after);
}

static void write_call(Writer *writer) {
    const Effect *effect = writer->effect;
    if (effect_calls_table(effect))
        write_value(writer, "call(", "");
    else
        g_string_append(writer->statements, "call(j");
    if (effect->frame != EFFECT_NO_FIELD)
        g_string_append_printf(writer->statements, ", %c",
                               writer->phrase->blanks[blank_for_read(writer, effect->frame)].name);
    g_string_append_c(writer->statements, ')');
}

static void write_control(Writer *writer) {
    const Effect *effect = writer->effect;
    if (effect->control == CONTROL_NEXT)
        return;
    start_statement(writer);
    if (effect->control == CONTROL_CALL)
        write_call(writer);
    else if (effect->control == CONTROL_BRANCH)
        write_value(writer, "if (", ") goto j");
    else if (effect->control == CONTROL_SWITCH)
        write_value(writer, "switch(", ")");
    else if (effect->value != EFFECT_NONE)
        write_value(writer, "return ", "");
    else
        g_string_append(writer->statements, effect->control == CONTROL_JUMP ? "goto j" : "return");
    if (effect->target != EFFECT_NO_FIELD)
        add_blank(writer, "j", &(unsigned){0},
                  (Blank){.kind = FIELD_RELATIVE, .value = (uint32_t)writer->phrasing->reach});
}

static bool try_writing(const Phrasing *phrasing, Phrase *phrase, Caution caution) {
    g_autoptr(GString) statements = g_string_new(NULL);
    const Effect *effect = phrasing->effect;
    Writer writer = {
        phrasing, effect, phrase, picture_start(phrasing), caution, .statements = statements};
    if (is_stack(phrasing) && (phrasing->depth - writer.low > PICTURE_VALUES || effect->growth > 3))
        return false;
    g_string_truncate(phrase->text, 0);
    phrase->blank_count = 0;
    effect_count_uses(effect, writer.uses);
    count_offset_uses(&writer);
    rank_nodes(&writer);
    write_accesses(&writer);
    write_assignments(&writer);
    if (effect->value != EFFECT_NONE)
        name_shared(&writer, effect->value, false);
    write_picture(&writer, phrase->text);
    write_control(&writer);
    g_strchomp(g_string_append(phrase->text, statements->str)->str);
    g_string_truncate(phrase->text, strlen(phrase->text->str));
    unsigned implicit =
        is_stack(phrasing) ? phrasing->depth - writer.low + (unsigned)MAX(effect->growth, 0) : 1;
    return !writer.failed && phrase->text->len > 0 && phrase->blank_count + implicit <= ROW_FIELDS;
}

bool phrase_write(const Phrasing *phrasing, Phrase *phrase) {
    static const Caution cautions[] = {{false, false}, {true, false}, {false, true}, {true, true}};
    Control control = phrasing->effect->control;
    if (control == CONTROL_MARK || control == CONTROL_SWAP)
        return false; // each must be its row's whole effect
    for (size_t i = 0; i < G_N_ELEMENTS(cautions); i++)
        if (try_writing(phrasing, phrase, cautions[i]))
            return true;
    return false;
}
