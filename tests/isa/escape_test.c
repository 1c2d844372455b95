// Escape rows, optional rows, and the two readings of an offset.
#include "compiler/back/target.h"
#include "compiler/isa/encoding.h"
#include "tests/support/engine_lists.h"
#include "tests/support/must.h"

#define HEAD "isa t family register unit 64 opcode 8 registers 16\n"

static Isa *parse(const char *text) {
    return MUST(isa_parse, "t.isa", text, strlen(text));
}

static bool has_member(const Row *row, Op op) {
    ROW_EACH_CHOICE (member, row)
        if (member->effect.nodes[member->selected].op == op)
            return true;
    return false;
}

Test(escape, its_members_are_the_operations_that_fit_its_use) {
    g_autoptr(Isa) isa = parse(HEAD "TWO d:reg a:reg b:reg o:op8  d = o(a, b)\n"
                                    "TEST a:reg b:reg j:rel8 o:op8  if (o(a, b)) goto j\n"
                                    "AT d:reg a:reg k:u8 o:op8  d = o(a + k)\n"
                                    "PUT a:reg b:reg o:op8  o(a, b)\n");
    for (Op op = 0; op < OP_COUNT; op++) {
        unsigned arity = op_table[op].arity;
        bool gives = !op_is(op, OP_NO_RESULT);
        cr_expect_eq(has_member(isa->rows[0], op), arity == 2 && gives, "%s", op_name(op));
        cr_expect_eq(has_member(isa->rows[1], op), op_is(op, OP_COMPARES), "%s", op_name(op));
        cr_expect_eq(has_member(isa->rows[2], op), op_is(op, OP_LOADS) || op == OP_GLOBAL_GET, "%s",
                     op_name(op));
        cr_expect_eq(has_member(isa->rows[3], op), arity == 2 && !gives, "%s", op_name(op));
    }
}

Test(escape, neighbours_share_an_opcode_if_their_selectors_agree_and_have_room) {
    static const struct {
        const char *first, *second;
        unsigned opcodes;
    } pairs[] = {{"o:op8", "o:op8", 1},
                 {"o:op8", "p:op8", 2},
                 {"o:op8", "o:op9", 2},
                 {"o:op7", "o:op7", 2},
                 {"o:op8", "+ o:op8", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *text =
            g_strdup_printf(HEAD "TWO d:reg a:reg %s  d = o(d, a)\nONE d:reg %s  d = %c(d)\n",
                            pairs[i].first, pairs[i].second, strchr(pairs[i].second, ':')[-1]);
        g_autoptr(Isa) isa = parse(text);
        cr_expect_eq(isa->opcodes_used, pairs[i].opcodes, "%s", text);
    }
}

static void expect_decodes(const Isa *isa, const Row *member) {
    Value values[ROW_FIELDS] = {0};
    uint8_t bytes[ROW_BYTES + CODE_PADDING] = {0};
    values[member->selector - member->fields] = member->selection;
    row_encode(isa, member, values, bytes);
    const Row *row = isa_decode_row(isa, bytes);
    cr_expect_eq(member->selector->popped ? row_member(row, member->selection) : row, member,
                 "%s: %s %u", isa->name, member->name, member->selection);
}

Test(escape, every_shipped_isa_has_every_operation_and_decodes_each_member) {
    g_auto(GStrv) names = engine_list_shipped(false);
    for (char **name = names; *name; name++) {
        g_autoptr(Isa) original = MUST(isa_load, *name), isa = isa_with_offsets(original);
        g_autoptr(Target) target = MUST(target_new, isa);
        cr_expect_eq(target->lacks, 0, "%s", *name);
        for (Op op = 0; op < OP_COUNT; op++)
            cr_expect(target_has(target, op) || op_table[op].shortcut.count ||
                          (op_is(op, OP_COMPARES) && target_has(target, op_opposite(op))),
                      "%s lacks %s", *name, op_name(op));
        for (unsigned i = 0; i < isa->row_count; i++)
            for (unsigned k = 0; k < isa->rows[i]->member_count; k++)
                expect_decodes(isa, &isa->rows[i]->members[k]);
    }
}

Test(optional, an_inherited_row_gives_up_its_name) {
    g_autoptr(Isa) isa = parse("isa t from r32\nSELECT d:reg a:reg  d = ~a\n");
    cr_expect_str_eq(isa_find_row(isa, "SELECT")->effect_text, "d = ~a");
}

Test(optional, an_inherited_row_gives_way_to_the_settings) {
    g_autoptr(Isa) isa = parse("isa t from wide\nunit 128\n");
    cr_expect(isa_find_row(isa, "OP") && !isa_find_row(isa, "SELECT"));
}

// As when the mined rows of an earlier release have been pasted in.
Test(optional, inherited_rows_give_up_their_opcodes_and_no_more) {
    g_autoptr(Isa) parent = MUST(isa_load, "r16");
    g_autoptr(GString) text = g_string_new("isa t from r16\nmined 0\n");
    for (unsigned added = 1; added <= 37; added++) {
        g_string_append_printf(text, "fused 2 ADD%u d:reg  d = d * %u + 1\n", added, added + 2);
        g_autoptr(Isa) isa = parse(text->str);
        cr_expect_eq(isa->opcodes_used, MIN(parent->opcodes_used + added, 128));
        cr_expect_eq(isa_find_row(isa, "OP") != NULL, added < 37);
    }
}

Test(optional, a_descriptions_own_rows_never_give_way) {
    static const char text[] = HEAD "optional\nMOV d:reg a:reg  d = a\nMOV d:reg  d = 0\n";
    g_autoptr(GError) error = NULL;
    cr_assert_null(isa_parse("t.isa", text, strlen(text), &error));
    cr_expect(strstr(error->message, "duplicate name"), "%s", error->message);
}

static unsigned count_offsets(const char *effect) {
    g_autofree char *text = g_strdup_printf(HEAD "ROW d:reg a:reg k:u8  %s\n", effect);
    g_autoptr(Isa) original = parse(text), isa = isa_with_offsets(original);
    unsigned count = 0;
    for (unsigned i = 0; i < isa->rows[0]->effect.node_count; i++) {
        count += isa->rows[0]->effect.nodes[i].op == OP_I32_ADD_SAT_U;
        cr_expect_neq(original->rows[0]->effect.nodes[i].op, OP_I32_ADD_SAT_U);
    }
    return count;
}

Test(offsets, are_the_sums_with_an_immediate_that_serve_only_as_addresses) {
    cr_expect_eq(count_offsets("d = load32(a + k)"), 1);
    cr_expect_eq(count_offsets("d = load32(k + (a << 2))"), 1);
    cr_expect_eq(count_offsets("store8(a + k, load8(d + 4))"), 2);
    cr_expect_eq(count_offsets("d = load32(a + d + k)"), 1);
    cr_expect_eq(count_offsets("d = load32(i32.add(a, k))"), 0);
    cr_expect_eq(count_offsets("a = a + k; d = load32(a)"), 0);
    cr_expect_eq(count_offsets("store32(d, a + k)"), 0);
}
