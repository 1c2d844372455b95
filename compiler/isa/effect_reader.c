// Runs a row's statements symbolically, which leaves its effect.
#include "compiler/isa/row_reader.h"

#include "compiler/isa/escape.h"
#include "compiler/ops/spelling.h"

#include <string.h>

enum { NAMES = 32, STACK_VALUES = 8, NO_FIELD = ROW_FIELDS, FURTHEST_NEIGHBOUR = 15 };

// A field, a stack input or a `let`.
typedef struct {
    const char *text;
    size_t length;
    uint8_t node;   // what it stands for now; EFFECT_NONE until a field is first used
    unsigned field; // NO_FIELD for a `let`, and for a stack input until it is used
    int32_t depth;  // of a stack input, else -1
    unsigned index; // of a neighbour, as in a[1]; else 0
} Name;

typedef struct {
    Parser *parser;
    const Isa *isa;
    Row *row;
    Effect *effect;
    unsigned used; // a bit for each field
    uint64_t sums; // a bit for each node that was written with `+`
    Name names[NAMES];
    unsigned name_count;
    Syntax *outputs[STACK_VALUES];
    unsigned input_count, output_count;
} Reader;

static uint8_t fail_at(Reader *reader, const Token *token, const char *cause) {
    parser_fail(reader->parser, token->position, "'%.*s' %s", (int)token->length, token->text,
                cause);
    return EFFECT_NONE;
}

static Name *look_up_indexed(Reader *reader, const Token *token, unsigned index) {
    for (Name *name = reader->names; name < reader->names + reader->name_count; name++)
        if (name->length == token->length && name->index == index &&
            memcmp(name->text, token->text, name->length) == 0)
            return name;
    return NULL;
}

static Name *look_up(Reader *reader, const Token *token) {
    return look_up_indexed(reader, token, 0);
}

static void declare(Reader *reader, const Token *token, uint8_t node, int32_t depth) {
    if (look_up(reader, token))
        fail_at(reader, token, "already names something in this row");
    else if (reader->name_count == NAMES)
        fail_at(reader, token, "is one name too many for a row");
    else
        reader->names[reader->name_count++] =
            (Name){token->text, token->length, node, NO_FIELD, depth, 0};
}

static unsigned implicit_field(Reader *reader, FieldKind kind, int32_t bias, uint32_t position) {
    Row *row = reader->row;
    for (unsigned i = 0; i < row->field_count; i++)
        if (!row->fields[i].name && row->fields[i].kind == kind && row->fields[i].bias == bias)
            return i;
    Field *field =
        row_add_field(reader->parser, row, position, (Field){.kind = kind, .bias = bias});
    return field ? (unsigned)(field - row->fields) : 0;
}

// Gives NULL after an error.
static Name *resolve(Reader *reader, const Token *token) {
    if (reader->isa->has_accumulator && token_is(token, "acc") && !look_up(reader, token)) {
        declare(reader, token, EFFECT_NONE, -1);
        reader->names[reader->name_count - 1].field =
            implicit_field(reader, FIELD_ACCUMULATOR, 0, token->position);
    }
    Name *name = look_up(reader, token);
    if (!name) {
        parser_fail(reader->parser, token->position, "unknown operand '%.*s'", (int)token->length,
                    token->text);
        return NULL;
    }
    if (name->depth >= 0)
        name->field = implicit_field(reader, FIELD_DEPTH, name->depth, token->position);
    if (name->field != NO_FIELD)
        reader->used |= 1U << name->field;
    return name;
}

static bool is_numbered_place(const Field *field) {
    return field->kind == FIELD_REGISTER || field->kind == FIELD_SLOT;
}

// `a[N]` is the register N after a. Gives NULL after an error.
static Name *resolve_neighbour(Reader *reader, const Syntax *syntax) {
    const Token *token = &syntax->token;
    const Name *anchor = look_up(reader, token);
    Value index = syntax->left->kind == SYNTAX_NUMBER ? syntax->left->token.number : 0;
    if (!anchor || anchor->field == NO_FIELD || reader->isa->family != FAMILY_REGISTER ||
        !is_numbered_place(&reader->row->fields[anchor->field]) ||
        reader->row->fields[anchor->field].other_bits || index == 0 || index > FURTHEST_NEIGHBOUR) {
        fail_at(reader, token,
                "has no such neighbour: those of a register machine's reg or slot are [1] to [15]");
        return NULL;
    }
    Name *name = look_up_indexed(reader, token, index);
    Field field = {.kind = FIELD_SLOT, .bias = (int32_t)index, .anchor = anchor->field + 1};
    if (name || !row_add_field(reader->parser, reader->row, token->position, field))
        return name;
    if (reader->name_count == NAMES) {
        fail_at(reader, token, "is one name too many for a row");
        return NULL;
    }
    name = &reader->names[reader->name_count++];
    *name =
        (Name){token->text, token->length, EFFECT_NONE, reader->row->field_count - 1, -1, index};
    return name;
}

// The syntax is a name or a neighbour.
static Name *resolve_operand(Reader *reader, const Syntax *syntax) {
    return syntax->kind == SYNTAX_INDEX ? resolve_neighbour(reader, syntax)
                                        : resolve(reader, &syntax->token);
}

static uint8_t value_of_operand(Reader *reader, const Syntax *syntax) {
    const Token *token = &syntax->token;
    Name *name = resolve_operand(reader, syntax);
    if (!name)
        return EFFECT_NONE;
    if (name->node == EFFECT_NONE && name->field != NO_FIELD) {
        Field *field = &reader->row->fields[name->field];
        if (field_is_distance(field))
            return fail_at(reader, token, "is a distance, so only goto, call and mark can use it");
        if (field->kind == FIELD_OPERATION)
            return fail_at(reader, token,
                           "names an operation, so it is only called, as in o(a, b)");
        field->read = !field_is_immediate(field);
        name->node = effect_leaf(reader->effect, NODE_FIELD, name->field, !field->read);
    }
    return name->node;
}

static uint8_t constant(Reader *reader, Value value) {
    return effect_leaf(reader->effect, NODE_CONSTANT, value, true);
}

static uint8_t evaluate(Reader *reader, const Syntax *syntax, unsigned depth);

static bool is_selector(Reader *reader, const Token *token) {
    const Name *name = look_up(reader, token);
    return name && name->field != NO_FIELD && !reader->row->has_sub_opcode &&
           &reader->row->fields[name->field] == reader->row->selector;
}

static uint8_t evaluate_escape(Reader *reader, const Syntax *syntax, const uint8_t *operands,
                               bool for_value) {
    Op op = escape_placeholder(syntax->argument_count, for_value);
    if (reader->used >> look_up(reader, &syntax->token)->field & 1)
        return fail_at(reader, &syntax->token, "can be called only once");
    if (op == OP_COUNT)
        return fail_at(reader, &syntax->token, "fits no operation with this many arguments");
    resolve(reader, &syntax->token);
    return reader->row->selected = effect_apply(reader->effect, op, operands);
}

static uint8_t evaluate_call(Reader *reader, const Syntax *syntax, unsigned depth, bool for_value) {
    bool is_escape = is_selector(reader, &syntax->token);
    Spelling spelling = {0};
    if (!is_escape && !spelling_find(syntax->token.text, syntax->token.length, &spelling))
        return fail_at(reader, &syntax->token, "is no built-in that an effect can use");
    if (is_escape ? syntax->argument_count > OP_OPERANDS
                  : syntax->argument_count != spelling_arity(&spelling))
        return fail_at(reader, &syntax->token, "has the wrong number of arguments");
    uint8_t operands[OP_OPERANDS] = {0};
    const Syntax *argument = syntax->arguments;
    for (unsigned i = 0; i < syntax->argument_count; i++, argument = argument->next)
        operands[i ^ (spelling.form == SPELLING_SWAPPED)] = evaluate(reader, argument, depth + 1);
    if (is_escape)
        return evaluate_escape(reader, syntax, operands, for_value);

    bool is_nothing = spelling.form == SPELLING_NOTHING;
    if (for_value ? spelling.result == TYPE_NONE : is_nothing || !op_is(spelling.op, OP_ORDERED))
        return fail_at(reader, &syntax->token, for_value ? "has no value" : "does nothing here");
    if (spelling.form == SPELLING_AND_ZERO)
        operands[syntax->argument_count] = constant(reader, 0);
    return is_nothing ? operands[0] : effect_apply(reader->effect, spelling.op, operands);
}

static uint8_t evaluate_unary(Reader *reader, const Syntax *syntax, unsigned depth) {
    uint8_t operand = evaluate(reader, syntax->left, depth + 1);
    UnaryOperator form = parser_unary_operator(syntax->token.kind);
    uint8_t other = constant(reader, form.constant);
    return form.constant_is_first ? effect_operation(reader->effect, form.op, other, operand)
                                  : effect_operation(reader->effect, form.op, operand, other);
}

static uint8_t evaluate_binary(Reader *reader, const Syntax *syntax, unsigned depth) {
    if (syntax->token.kind == TOKEN_AND || syntax->token.kind == TOKEN_OR)
        return fail_at(reader, &syntax->token, "branches, so an effect cannot use it");
    bool swapped = false;
    Op op = parser_operator(syntax->token.kind, &swapped);
    uint8_t left = evaluate(reader, syntax->left, depth + 1);
    uint8_t right = evaluate(reader, syntax->right, depth + 1);
    uint8_t node =
        effect_operation(reader->effect, op, swapped ? right : left, swapped ? left : right);
    reader->sums |= op == OP_I32_ADD && node != EFFECT_NONE ? (uint64_t)1 << node : 0;
    return node;
}

static uint8_t checked(Reader *reader, const Syntax *syntax, uint8_t node) {
    if (node == EFFECT_NONE)
        parser_fail(reader->parser, syntax->token.position,
                    "this effect is too large: the limits are %d terms and %d accesses",
                    EFFECT_NODES, EFFECT_ORDERED);
    return reader->parser->error ? EFFECT_NONE : node;
}

static uint8_t evaluate(Reader *reader, const Syntax *syntax, unsigned depth) {
    if (depth > EFFECT_NODES || reader->parser->error)
        return checked(reader, syntax, EFFECT_NONE);
    switch (syntax->kind) {
    case SYNTAX_NUMBER: return checked(reader, syntax, constant(reader, syntax->token.number));
    case SYNTAX_NAME:
    case SYNTAX_INDEX: return checked(reader, syntax, value_of_operand(reader, syntax));
    case SYNTAX_CALL: return checked(reader, syntax, evaluate_call(reader, syntax, depth, true));
    case SYNTAX_UNARY: return checked(reader, syntax, evaluate_unary(reader, syntax, depth));
    case SYNTAX_BINARY: return checked(reader, syntax, evaluate_binary(reader, syntax, depth));
    default: return fail_at(reader, &syntax->token, "starts a form that an effect cannot use");
    }
}

static void write_field(Reader *reader, unsigned field, uint8_t node, uint32_t position) {
    Effect *effect = reader->effect;
    unsigned i = 0;
    while (i < effect->write_count && effect->writes[i].place != field)
        i++;
    if (i == EFFECT_WRITES) {
        parser_fail(reader->parser, position, "a row writes at most %d places", EFFECT_WRITES);
        return;
    }
    effect->write_count = MAX(effect->write_count, i + 1);
    effect->writes[i] = (EffectWrite){field, node};
    reader->row->fields[field].written = true;
}

// The field that the next token names, which must be a distance or else a place in the frame.
static uint32_t read_operand(Reader *reader, bool distance) {
    Token token = parser_expect(reader->parser, TOKEN_NAME);
    const Name *name = reader->parser->error ? NULL : resolve(reader, &token);
    const Field *field = name && name->field != NO_FIELD ? &reader->row->fields[name->field] : NULL;
    if (field &&
        (distance ? field_is_distance(field) : is_numbered_place(field) && !field->other_bits))
        return name->field;
    fail_at(reader, &token,
            distance ? "must be a distance: rel, ahead or back" : "must be a reg or a slot");
    return 0;
}

// `if (c) d = a` is `d = select(a, d, c)`. A test against 0 is what `select` does anyway.
static uint8_t choose(Reader *reader, uint8_t condition, uint8_t changed, uint8_t kept) {
    if (reader->parser->error)
        return EFFECT_NONE;
    const EffectNode *nodes = reader->effect->nodes, *test = &nodes[condition];
    bool is_against_zero = test->kind == NODE_OPERATION && condition != reader->row->selected &&
                           (test->op == OP_I32_EQ || test->op == OP_I32_NE) &&
                           nodes[test->operands[1]].kind == NODE_CONSTANT &&
                           nodes[test->operands[1]].value == 0;
    bool swaps = is_against_zero && test->op == OP_I32_EQ;
    return effect_apply(reader->effect, OP_SELECT,
                        (uint8_t[OP_OPERANDS]){swaps ? kept : changed, swaps ? changed : kept,
                                               is_against_zero ? test->operands[0] : condition});
}

// `condition` may be NULL.
static void read_assignment(Reader *reader, const Syntax *condition) {
    Parser *parser = reader->parser;
    uint8_t test = condition ? evaluate(reader, condition, 0) : EFFECT_NONE;
    const Syntax *place = parser_primary(parser);
    const Token *token = &place->token;
    if (parser->token.kind == TOKEN_NAME && !look_up(reader, token))
        fail_at(reader, token, "is neither a field, which has a type as in 'd:reg', nor an effect");
    parser_expect(parser, TOKEN_ASSIGN);
    unsigned accesses = reader->effect->ordered_count;
    uint8_t node = evaluate(reader, parser_expression(parser), 0);
    if (condition && reader->effect->ordered_count > accesses)
        fail_at(reader, token, "is assigned on a condition, so its value can have no access");
    if (condition)
        node = checked(reader, place, choose(reader, test, node, evaluate(reader, place, 0)));
    Name *name = parser->error ? NULL : resolve_operand(reader, place);
    if (!name)
        return;
    const Field *field = name->field == NO_FIELD ? NULL : &reader->row->fields[name->field];
    if (!field || name->depth >= 0 || field_is_immediate(field) || field_is_distance(field) ||
        field->other_bits) {
        fail_at(reader, token, "is no register, slot or depth, so it cannot be assigned");
        return;
    }
    name->node = node;
    write_field(reader, name->field, node, token->position);
}

static void read_statement(Reader *reader) {
    Parser *parser = reader->parser;
    if (parser_accept(parser, TOKEN_LET)) {
        Token token = parser_expect(parser, TOKEN_NAME);
        parser_expect(parser, TOKEN_ASSIGN);
        declare(reader, &token, evaluate(reader, parser_expression(parser), 0), -1);
    } else if (parser->token.kind != TOKEN_NAME && parser->token.kind != TOKEN_OPERATION) {
        parser_unexpected(parser, "an effect, such as 'd = a + b'");
    } else if (parser->token.kind == TOKEN_OPERATION ||
               parser_peek_second(parser).kind == TOKEN_LEFT_PAREN) {
        const Syntax *call = parser_primary(parser);
        if (call->kind == SYNTAX_CALL)
            checked(reader, call, evaluate_call(reader, call, 0, false));
        else
            parser_unexpected(parser, "'(' directly after the name");
    } else {
        read_assignment(reader, NULL);
    }
}

static bool has_room(Parser *parser, unsigned count) {
    return count < STACK_VALUES ||
           parser_fail(parser, parser->token.position,
                       "a stack picture has at most %d values on each side", STACK_VALUES);
}

// `( a b -- b a )`. The outputs are evaluated later, so that they can use the statements' names.
static void read_stack_picture(Reader *reader) {
    Parser *parser = reader->parser;
    if (!parser_accept(parser, TOKEN_LEFT_PAREN))
        return;
    if (reader->isa->family != FAMILY_STACK)
        parser_fail(parser, parser->previous.position, "a register machine has no operand stack");
    Token inputs[STACK_VALUES];
    while (parser->token.kind == TOKEN_NAME && has_room(parser, reader->input_count))
        inputs[reader->input_count++] = parser_next(parser);
    for (unsigned i = 0; i < reader->input_count; i++)
        declare(reader, &inputs[i], EFFECT_NONE, (int32_t)(reader->input_count - 1 - i));
    parser_expect(parser, TOKEN_DECREMENT);
    parser->tight_calls = true;
    while (parser->token.kind != TOKEN_RIGHT_PAREN && parser->token.kind != TOKEN_END &&
           has_room(parser, reader->output_count)) {
        reader->outputs[reader->output_count++] = parser_expression(parser);
        parser_accept(parser, TOKEN_COMMA);
    }
    parser->tight_calls = false;
    parser_expect(parser, TOKEN_RIGHT_PAREN);
    reader->effect->growth = (int32_t)reader->output_count - (int32_t)reader->input_count;
}

static void push_outputs(Reader *reader) {
    for (unsigned i = 0; i < reader->output_count; i++) {
        const Syntax *output = reader->outputs[i];
        int32_t depth = (int32_t)reader->input_count - 1 - (int32_t)i;
        const Name *name = output->kind == SYNTAX_NAME ? look_up(reader, &output->token) : NULL;
        if (name && depth >= 0 && name->depth == depth)
            continue; // it stays where it is
        uint32_t position = output->token.position;
        uint8_t node = evaluate(reader, output, 0);
        write_field(reader, implicit_field(reader, FIELD_DEPTH, depth, position), node, position);
    }
}

// `goto j`, `skip` or `skip UNITS`.
static void read_target(Reader *reader) {
    Parser *parser = reader->parser;
    Token word = parser->token;
    if (parser_accept_text(parser, "goto")) {
        reader->effect->target = read_operand(reader, true);
    } else if (parser_accept_text(parser, "skip")) {
        Value units = parser->token.kind == TOKEN_NUMBER ? parser_next(parser).number : 1;
        if (units == 0 || units > ROW_BYTES)
            fail_at(reader, &word, "passes from 1 to 64 units");
        reader->effect->target = implicit_field(reader, FIELD_AHEAD, (int32_t)units, word.position);
    } else {
        parser_unexpected(parser, "'goto', 'skip' or an assignment");
    }
}

static void read_branch(Reader *reader, const Syntax *condition) {
    uint8_t node = evaluate(reader, condition, 0);
    if (node == EFFECT_NONE)
        return;
    EffectNode test = reader->effect->nodes[node];
    if (node == reader->row->selected) {
        reader->effect->control = CONTROL_BRANCH;
        reader->effect->value = node;
    } else if (!(test.kind == NODE_OPERATION && op_is(test.op, OP_COMPARES)
                     ? effect_branch(reader->effect, test.op, test.operands[0], test.operands[1])
                     : effect_branch(reader->effect, OP_I32_NE, node, constant(reader, 0)))) {
        checked(reader, condition, EFFECT_NONE);
    }
    read_target(reader);
}

// The entry of the pool that a call names holds a function.
static void read_callee(Reader *reader) {
    const Name *name = look_up(reader, &reader->parser->token);
    if (name && name->field != NO_FIELD && name->node == EFFECT_NONE) {
        Field *field = &reader->row->fields[name->field];
        if (field_is_pooled(field))
            field->kind = FIELD_CALLEE;
    }
    reader->effect->target = read_operand(reader, true);
}

// The verifier must know what the callee takes and gives.
static void read_table_callee(Reader *reader) {
    const Syntax *callee = parser_expression(reader->parser);
    Effect *effect = reader->effect;
    effect->value = evaluate(reader, callee, 0);
    const EffectNode *node = effect->value == EFFECT_NONE ? NULL : &effect->nodes[effect->value];
    if (node && (node->kind != NODE_OPERATION || node->op != OP_TABLE_FIND ||
                 effect->nodes[node->operands[1]].kind != NODE_FIELD ||
                 !effect->nodes[node->operands[1]].fixed))
        parser_fail(reader->parser, callee->token.position,
                    "a callee is a distance, or table.find(index, t) with an immediate t");
}

// `call(j)` or `call(j, base)`, `mark(j, slot)` and `swap(slot)`.
static void read_transfer(Reader *reader, const Token *word) {
    Effect *effect = reader->effect;
    bool has_frame = reader->isa->family == FAMILY_REGISTER;
    effect->control = token_is(word, "call")   ? CONTROL_CALL
                      : token_is(word, "mark") ? CONTROL_MARK
                                               : CONTROL_SWAP;
    if (effect->control != CONTROL_CALL && (!has_frame || effect->node_count))
        fail_at(reader, word, "must be the whole effect of a register machine's row");
    parser_expect(reader->parser, TOKEN_LEFT_PAREN);
    if (effect->control != CONTROL_SWAP) {
        if (effect->control == CONTROL_CALL && reader->parser->token.kind == TOKEN_OPERATION)
            read_table_callee(reader);
        else if (effect->control == CONTROL_CALL)
            read_callee(reader);
        else
            effect->target = read_operand(reader, true);
        if (has_frame)
            parser_expect(reader->parser, TOKEN_COMMA);
    }
    if (has_frame)
        effect->frame = read_operand(reader, false);
    parser_expect(reader->parser, TOKEN_RIGHT_PAREN);
}

// A field may be called `skip`.
static bool starts_jump(const Parser *parser) {
    TokenKind second = parser_peek_second(parser).kind;
    return token_is(&parser->token, "goto") ||
           (token_is(&parser->token, "skip") && second != TOKEN_ASSIGN &&
            second != TOKEN_LEFT_BRACKET);
}

static bool starts_control(const Parser *parser) {
    const Token *token = &parser->token;
    return starts_jump(parser) || token->kind == TOKEN_RETURN || token_is(token, "call") ||
           token_is(token, "mark") || token_is(token, "swap") ||
           (token_is(token, "switch") && parser_peek_second(parser).kind == TOKEN_LEFT_PAREN);
}

// Reads up to the transfer of control. If that is a branch, it also reads and gives its condition.
static const Syntax *read_statements(Reader *reader) {
    Parser *parser = reader->parser;
    while (parser->token.kind != TOKEN_END && !starts_control(parser)) {
        if (parser_accept(parser, TOKEN_IF)) {
            parser_expect(parser, TOKEN_LEFT_PAREN);
            const Syntax *condition = parser_expression(parser);
            parser_expect(parser, TOKEN_RIGHT_PAREN);
            if (starts_control(parser) || parser->token.kind != TOKEN_NAME ||
                parser_peek_second(parser).kind == TOKEN_LEFT_PAREN)
                return condition;
            read_assignment(reader, condition);
        } else {
            read_statement(reader);
        }
        if (parser->token.kind != TOKEN_END)
            parser_expect(parser, TOKEN_SEMICOLON);
    }
    return NULL;
}

static void read_control(Reader *reader) {
    Parser *parser = reader->parser;
    if (starts_jump(parser)) {
        reader->effect->control = CONTROL_JUMP;
        read_target(reader);
        return;
    }
    Token word = parser_next(parser);
    if (word.kind == TOKEN_RETURN) {
        reader->effect->control = CONTROL_RETURN;
        if (parser->token.kind != TOKEN_END && parser->token.kind != TOKEN_SEMICOLON)
            reader->effect->value = evaluate(reader, parser_expression(parser), 0);
    } else if (token_is(&word, "switch")) {
        reader->effect->control = CONTROL_SWITCH;
        parser_expect(parser, TOKEN_LEFT_PAREN);
        reader->effect->value = evaluate(reader, parser_expression(parser), 0);
        parser_expect(parser, TOKEN_RIGHT_PAREN);
    } else {
        read_transfer(reader, &word);
    }
}

// A field that the effect ignores could not be chosen, and is most likely a slip.
static void check_fields_used(Reader *reader) {
    Row *row = reader->row;
    effect_count_uses(reader->effect, row->uses);
    for (unsigned i = 0; i < reader->effect->node_count; i++) {
        const EffectNode *node = &reader->effect->nodes[i];
        if (node->kind == NODE_FIELD && !row->uses[i])
            parser_fail(reader->parser, row->position, "%s reads a value and does nothing with it",
                        row->name);
    }
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].name && !(reader->used & 1U << i) &&
            !(row->has_sub_opcode && &row->fields[i] == row->selector))
            parser_fail(reader->parser, row->position,
                        "the effect of %s does not use its field '%s'", row->name,
                        row->fields[i].name);
}

// The sums with an immediate that serve only as addresses.
static void find_offsets(const Reader *reader) {
    Row *row = reader->row;
    const Effect *effect = reader->effect;
    uint8_t address_uses[EFFECT_NODES] = {0};
    for (unsigned i = 0; i < effect->ordered_count; i++) {
        const EffectNode *user = &effect->nodes[effect->ordered[i]];
        address_uses[user->operands[0]] +=
            op_is(user->op, OP_LOADS | OP_STORES) || effect->ordered[i] == row->selected;
    }
    for (unsigned i = 0; i < effect->node_count; i++) {
        const EffectNode *node = &effect->nodes[i];
        if (reader->sums >> i & 1 && !node->fixed && effect->nodes[node->operands[1]].fixed &&
            row->uses[i] == address_uses[i])
            row->offsets |= (uint64_t)1 << i;
    }
}

void row_read_effect(Parser *parser, const Isa *isa, Row *row) {
    Reader reader = {.parser = parser, .isa = isa, .row = row, .effect = &row->effect};
    effect_clear(&row->effect);
    row->selected = EFFECT_NONE;
    for (unsigned i = 0; i < row->field_count; i++) {
        const char *name = row->fields[i].name;
        reader.names[reader.name_count++] = (Name){name, strlen(name), EFFECT_NONE, i, -1, 0};
    }
    if (parser->token.kind == TOKEN_END)
        parser_unexpected(parser, "an effect, such as 'd = a + b'");
    read_stack_picture(&reader);
    const Syntax *condition = read_statements(&reader);
    push_outputs(&reader);
    if (condition)
        read_branch(&reader, condition);
    else if (parser->token.kind != TOKEN_END)
        read_control(&reader);
    parser_accept(parser, TOKEN_SEMICOLON);
    if (parser->token.kind != TOKEN_END)
        parser_unexpected(parser, "the end of the row, since control has left it");
    if (parser->error)
        return;
    check_fields_used(&reader);
    find_offsets(&reader);
}
