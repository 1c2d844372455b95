// The text that the miner writes for an effect reads back as a row that does just that.
#include "compiler/isa/match.h"
#include "tests/support/must.h"
#include "vms/mine/phrase.h"

#define HEAD "isa t family register unit 64 opcode 8 registers 16\n"

static Effect effect;

static void start(void) {
    effect_clear(&effect);
}

TestSuite(phrase, .init = start);

static uint8_t place(uint32_t number) {
    return effect_leaf(&effect, NODE_PLACE, number, false);
}

static uint8_t constant(Value value) {
    return effect_leaf(&effect, NODE_CONSTANT, value, true);
}

#define APPLY(op, ...) effect_apply(&effect, op, (uint8_t[OP_OPERANDS]){__VA_ARGS__})

static void assign(uint32_t to, uint8_t node) {
    effect.writes[effect.write_count++] = (EffectWrite){to, node};
}

static void note_match(const Binding *binding, void *matches) {
    *(bool *)matches |= binding->row->replaces > 0;
}

// `text` is the row's effect as it should be written, or NULL for any. Then starts afresh.
static void expect_phrase(bool has_offsets, const char *text) {
    g_autoptr(Isa) plain =
        MUST(isa_parse, "t.isa", HEAD "RET return\n", strlen(HEAD "RET return\n"));
    g_autoptr(Isa) other = isa_with_offsets(plain);
    g_autoptr(GString) written = g_string_new(NULL);
    Phrase phrase = {.text = written};
    Phrasing phrasing = {has_offsets ? other : plain, &effect, .place_kind = FIELD_REGISTER};
    cr_assert(phrase_write(&phrasing, &phrase), "%s", text);
    if (text)
        cr_expect_str_eq(written->str, text);

    g_autoptr(GArray) fittings = g_array_new(false, false, sizeof(Fitting));
    widths_share(plain, phrase.blanks, phrase.blank_count, fittings);
    g_autoptr(GString) row = g_string_new("fused 2 ROW ");
    widths_print(row, plain, phrase.blanks, &g_array_index(fittings, Fitting, 0));
    g_string_append_printf(row, "  %s\n", written->str);
    MUST(isa_add_mined, plain, row->str);
    g_autoptr(Isa) with_offsets = isa_with_offsets(plain);
    bool matches = false;
    isa_match(has_offsets ? with_offsets : plain, &effect,
              &(BindingVisitor){.visit = note_match, .context = &matches});
    cr_expect(matches, "%s does not match its own code", row->str);
    start();
}

Test(phrase, every_operation_has_one) {
    for (Op op = 0; op < OP_COUNT; op++) {
        uint8_t operands[OP_OPERANDS] = {0};
        for (unsigned i = 0; i < op_table[op].arity; i++)
            operands[i] = place(i + 1);
        uint8_t node = effect_apply(&effect, op, operands);
        if (!op_is(op, OP_NO_RESULT))
            assign(0, node);
        expect_phrase(false, NULL);
    }
}

Test(phrase, a_wide_constant_is_made_from_a_field) {
    assign(0, APPLY(OP_I64_MUL, place(1), constant((Value)-9)));
    expect_phrase(false, "d = i64.mul(a, i64.extend32_s(k))");
    assign(0, APPLY(OP_F64_DIV, place(1), constant(VALUE_FROM_F64(2.5))));
    expect_phrase(false, "d = f64.div(a, i64.shl(k, 48))");
    assign(0, APPLY(OP_I64_SHL, place(1), constant(63)));
    expect_phrase(false, "d = i64.shl(a, k)");
}

static void load_at(Op sum) {
    assign(0, APPLY(OP_I32_LOAD, APPLY(sum, place(1), constant(100))));
}

Test(phrase, a_plus_under_an_access_is_the_languages_own_offset) {
    load_at(OP_I32_ADD);
    expect_phrase(false, "d = load32(a + k)");
    load_at(OP_I32_ADD_SAT_U);
    expect_phrase(true, "d = load32(a + k)");
    load_at(OP_I32_ADD);
    expect_phrase(true, "d = load32(i32.add(a, k))");
    load_at(OP_I32_ADD_SAT_U);
    expect_phrase(false, "d = load32(i32.add_sat_u(a, k))");
}

Test(phrase, a_sum_that_is_also_a_value_is_no_offset) {
    for (unsigned saturates = 0; saturates < 2; saturates++) {
        uint8_t sum = APPLY(saturates ? OP_I32_ADD_SAT_U : OP_I32_ADD, place(1), constant(100));
        APPLY(OP_I32_STORE, sum, place(2));
        assign(0, sum);
        expect_phrase(true, saturates ? "let t1 = i32.add_sat_u(a, k); store32(t1, b); d = t1"
                                      : "let t1 = a + k; store32(t1, b); d = t1");
    }
}

Test(phrase, may_end_in_a_switch) {
    effect.control = CONTROL_SWITCH;
    effect.value = APPLY(OP_I32_LOAD8_U, place(1));
    expect_phrase(true, "switch(load8(a))");
}

// The accesses need names to keep their order, but a callee must not get one.
Test(phrase, may_end_in_a_call_through_the_table) {
    uint8_t index = APPLY(OP_I32_LOAD, place(1));
    APPLY(OP_I32_STORE, place(1), place(2));
    effect.control = CONTROL_CALL;
    effect.value = APPLY(OP_TABLE_FIND, index, constant(3));
    effect.frame = 4;
    expect_phrase(true, "let t1 = load32(a); store32(a, b); call(table.find(t1, k), c)");
}
