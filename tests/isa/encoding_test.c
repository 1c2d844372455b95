// Encodings worked out by hand from the diagram in compiler/isa/layout.h.
#include "compiler/isa/catalog.h"
#include "compiler/isa/encoding.h"
#include "compiler/isa/outline.h"
#include "tests/support/assembler.h"
#include "tests/support/must.h"

// A shipped machine with only these of its rows, in this order. Their layout is the shipped one,
// and their opcodes do not move when the machine gains a row.
static Isa *excerpt(const char *name, const char *rows) {
    g_autoptr(Isa) whole = MUST(isa_load, name);
    g_autoptr(GString) text = g_string_new(NULL);
    outline_print_settings(whole, text);
    g_auto(GStrv) names = g_strsplit(rows, " ", -1);
    for (char **row = names; *row; row++) {
        cr_assert(isa_find_row(whole, *row), "%s has no row %s", name, *row);
        g_string_append_printf(text, "%s\n", isa_find_row(whole, *row)->text);
    }
    return MUST(isa_parse, name, text->str, text->len);
}

// The instruction encodes as these bytes, and they decode as the instruction.
static void expect_bytes(const Isa *isa, const char *instruction, const char *expected) {
    g_autoptr(GByteArray) code = g_byte_array_new();
    assemble_instruction(isa, instruction, code);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < code->len; i++)
        g_string_append_printf(found, i ? " %02x" : "%02x", code->data[i]);
    cr_expect_str_eq(found->str, expected, "%s: %s is %s", isa->name, instruction, found->str);

    g_byte_array_append(code, (uint8_t[CODE_PADDING]){0}, CODE_PADDING);
    const Row *row = isa_decode_row(isa, code->data);
    g_autoptr(GString) decoded = g_string_new(row->name);
    const Field *declared = isa->rows[row->index]->fields;
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++) {
        if (declared->bits) {
            g_string_append(decoded, field->kind == declared->kind ? " " : " #");
            g_string_append_printf(decoded,
                                   field_is_signed(field) || field_is_distance(field) ? "%d"
                                   : field->bits > 8                                  ? "0x%x"
                                                                                      : "%u",
                                   (unsigned)field_decode(field, code->data));
        }
        declared++;
    }
    cr_expect_str_eq(decoded->str, instruction, "%s decodes as %s", instruction, decoded->str);
}

Test(encoding, s8) {
    // Opcodes: LIT 0-127, PICK 128-135, PUT 136-143, ADD 144, JZ 145.
    g_autoptr(Isa) isa = excerpt("s8", "ADD PICK LIT JZ PUT");
    expect_bytes(isa, "LIT 100", "64"); // 0 1100100
    expect_bytes(isa, "PICK 2", "80");  // 10000 000: the bits are the depth less 2
    expect_bytes(isa, "PICK 9", "87");  // 10000 111
    expect_bytes(isa, "PUT 5", "8b");   // 10001 011
    expect_bytes(isa, "ADD", "90");
    expect_bytes(isa, "JZ", "91"); // its distance is popped
}

Test(encoding, s8_opcodes_below_128_push_themselves) {
    g_autoptr(Isa) isa = MUST(isa_load, "s8");
    expect_bytes(isa, "LIT 0", "00");
    expect_bytes(isa, "LIT 127", "7f");
    for (unsigned i = 0; i < isa->row_count; i++)
        cr_expect_eq(isa->rows[i]->units, 1, "%s has an operand byte", isa->rows[i]->name);
}

Test(encoding, s16) {
    // Opcodes 0 to 5. The opcode is the high byte, which is stored second.
    g_autoptr(Isa) isa = excerpt("s16", "LIT LIT24 ADDI ADD BLTI JUMP");
    expect_bytes(isa, "LIT 200", "c8 00");               // 00 c8
    expect_bytes(isa, "LIT24 18 0x3456", "12 01 56 34"); // 01 12 | 3456
    expect_bytes(isa, "ADDI -1", "ff 02");               // 02 ff
    expect_bytes(isa, "ADD", "00 03");                   // 03 00
    expect_bytes(isa, "BLTI 10 -2", "0a 04 fe ff");      // 04 0a | fffe
    expect_bytes(isa, "JUMP -128", "80 05");             // 05 80
}

Test(encoding, r16) {
    // Opcodes: LOAD_FRAME 0-3, LI 4-5, ADD 6, ADDI 7, BZS 8, CALL_FAR 9.
    g_autoptr(Isa) isa = excerpt("r16", "ADD LI ADDI LOAD_FRAME BZS CALL_FAR");
    expect_bytes(isa, "LOAD_FRAME 5 156", "9c 05");    // 00000 101 10011100 = 059c
    expect_bytes(isa, "LI 3 -2", "fe 09");             // 000010 011 1111110 = 09fe
    expect_bytes(isa, "ADD 1 2 3", "53 0c");           // 0000110 001 010 011 = 0c53
    expect_bytes(isa, "ADDI 7 0 -300", "38 0e d4 fe"); // 0000111 000 111 000 = 0e38 | fed4
    expect_bytes(isa, "BZS 2 -3", "bd 10");            // 0001000 010 111101 = 10bd
    // 0001001 000000000 = 1200 | 0102 | 197637 = 00030405
    expect_bytes(isa, "CALL_FAR 0x102 197637", "00 12 02 01 05 04 03 00");
}

Test(encoding, r32) {
    // Opcodes 0 to 5. Where bits are spare, a register is padded to a byte.
    g_autoptr(Isa) isa = excerpt("r32", "MOV ADD ADDI LI BEQI LI32");
    expect_bytes(isa, "MOV 1 2", "02 01 00 00");       // 00 00 01 02
    expect_bytes(isa, "ADD 1 2 3", "03 02 01 01");     // 01 01 02 03
    expect_bytes(isa, "ADDI 3 12 -2", "fe ff 3c 02");  // 02 3 c fffe
    expect_bytes(isa, "LI 9 -5", "fb ff 9f 03");       // 03 9 ffffb
    expect_bytes(isa, "BEQI 6 100 -4", "fc 27 63 04"); // 04 0110 001100100 11111111100 = 046327fc
    expect_bytes(isa, "LI32 10 0xdeadbeef", "0a 00 00 05 ef be ad de"); // 05 00 00 0a | deadbeef
}

Test(encoding, r24) {
    g_autoptr(Isa) isa = excerpt("r24", "ADD LI LI24");
    expect_bytes(isa, "ADD 17 2 31", "5f 44 00");             // 00, 0 10001 00010 11111 = 445f
    expect_bytes(isa, "LI 1 -1024", "00 0c 01");              // 01, 00001 10000000000 = 0c00
    expect_bytes(isa, "LI24 4 1193046", "04 00 02 56 34 12"); // 02 00 04 | 123456
}

Test(encoding, r16_two) {
    // LI's 11 bits take opcodes 0-7, so ADD is 8.
    g_autoptr(Isa) isa = excerpt("r16-two", "ADD LI");
    expect_bytes(isa, "LI 15 5", "85 07");  // 00000 1111 0000101 = 0785
    expect_bytes(isa, "ADD 10 3", "a3 08"); // 08 a 3
}

Test(encoding, r32_lua) {
    g_autoptr(Isa) isa = excerpt("r32-lua", "ADD BLT");
    expect_bytes(isa, "ADD 200 100 7", "07 64 c8 00"); // 00 c8 64 07
    expect_bytes(isa, "BLT 1 2 -1", "ff 02 01 01");    // 01 01 02 ff
}

Test(encoding, s8_var) {
    // Opcodes: GET_LOW 0-3, INC 4, PUSH32 5. Operand bytes follow in the order written.
    g_autoptr(Isa) isa = excerpt("s8-var", "INC PUSH32 GET_LOW");
    expect_bytes(isa, "GET_LOW 3", "03"); // 000000 11
    expect_bytes(isa, "INC 9 -1", "04 09 ff");
    expect_bytes(isa, "PUSH32 0x1020304", "05 04 03 02 01");
}

Test(encoding, a8) {
    // Opcodes: STAR_LOW 0-7, ADD 8, BEQ 9, SHLI 10. The accumulator takes no bits.
    g_autoptr(Isa) isa = excerpt("a8", "ADD BEQ SHLI STAR_LOW");
    expect_bytes(isa, "STAR_LOW 6", "06"); // 00000 110
    expect_bytes(isa, "ADD 200", "08 c8");
    expect_bytes(isa, "BEQ 3 -6", "09 03 fa ff");
    expect_bytes(isa, "SHLI 31", "0a 1f"); // 0a | 000 11111
}

Test(encoding, wide) {
    // k, a and d are the three lowest words, and opcode 1 is the last of 24 bytes.
    g_autoptr(Isa) isa = excerpt("wide", "MOV ADDI");
    expect_bytes(isa, "ADDI 0x1 0x2 0xaabbccdd",
                 "dd cc bb aa 02 00 00 00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 01");
}

Test(encoding, the_fusions_of_the_study) {
    g_autoptr(Isa) s8 = excerpt("s8-study", "ADD_SLOT INC_SLOT");
    expect_bytes(s8, "ADD_SLOT 3", "02"); // 00000 010: the depth less 1
    expect_bytes(s8, "INC_SLOT 3", "0b"); // 00001 011
    g_autoptr(Isa) s16 = excerpt("s16-study", "MULADD SHLADD");
    expect_bytes(s16, "SHLADD 17", "11 01"); // 01, 000 10001
    g_autoptr(Isa) r16 = excerpt("r16-study", "INC_SLOT SHLADD");
    expect_bytes(r16, "SHLADD 1 2 3", "43 01"); // 00000 001 010 00011 = 0143
    expect_bytes(r16, "INC_SLOT 33", "21 08");  // 0000100 0 00100001 = 0821
    g_autoptr(Isa) r32 = excerpt("r32-study", "MULADD");
    expect_bytes(r32, "MULADD 1 2 3 4", "04 03 12 00"); // 00 1 2 03 04: 8 spare bits pad b and c
}

Test(encoding, one_way_distances_hold_their_magnitude) {
    static const char text[] = "isa t family stack unit 16 opcode 8\n"
                               "AHEAD j:ahead8 goto j\nBACK j:back8 goto j\n";
    g_autoptr(Isa) isa = MUST(isa_parse, "t.isa", text, strlen(text));
    expect_bytes(isa, "AHEAD 255", "ff 00");
    expect_bytes(isa, "BACK -255", "ff 01");
    cr_expect(!field_holds(&isa->rows[0]->fields[0], -1U));
    cr_expect(!field_holds(&isa->rows[0]->fields[0], 256));
    cr_expect(!field_holds(&isa->rows[1]->fields[0], 1));
    cr_expect(!field_holds(&isa->rows[1]->fields[0], -256U));
}

static Isa *described(const char *text) {
    return MUST(isa_parse, "t.isa", text, strlen(text));
}

// The bytes are those of the examples in DWARF 5, section 7.6.
Test(encoding, leb128) {
    g_autoptr(Isa) isa = described("isa t family stack unit 8 opcode 8\n"
                                   "U + k:uleb ( -- k )\nS + k:sleb ( -- k )\n"
                                   "TWO + s:slotleb k:sleb  s = k\n");
    expect_bytes(isa, "U 127", "00 7f");
    expect_bytes(isa, "U 0x80", "00 80 01");
    expect_bytes(isa, "U 0x3239", "00 b9 64");
    expect_bytes(isa, "U 0xffffffff", "00 ff ff ff ff 0f");
    expect_bytes(isa, "S -2", "01 7e");
    expect_bytes(isa, "S 127", "01 ff 00");
    expect_bytes(isa, "S -128", "01 80 7f");
    expect_bytes(isa, "S -129", "01 ff 7e");
    expect_bytes(isa, "TWO 0x81 -65", "02 81 01 bf 7f");
}

Test(encoding, a_prefix_multiplies_the_widths_of_all_marked_fields) {
    g_autoptr(Isa) isa = described("isa t family stack unit 8 opcode 8\n"
                                   "WIDE prefix *2\nWIDER prefix *4\n"
                                   "INC + s:slot8~ k:s8~  s = s + k\n"
                                   "PUSH + k:s8~ 0:8~ 0:8  ( -- k )\n");
    expect_bytes(isa, "INC 5 -1", "02 05 ff");
    expect_bytes(isa, "INC 0x5 300", "00 02 05 00 2c 01");
    expect_bytes(isa, "PUSH -300", "00 03 d4 fe 00 00 00");
    expect_bytes(isa, "PUSH 65536", "01 03 00 00 01 00 00 00 00 00 00");
}

Test(encoding, prefixes_carry_high_bits_and_the_highest_come_first) {
    g_autoptr(Isa) isa = described("isa t family stack unit 16 opcode 8\n"
                                   "EXTEND prefix +8\nPUSH k:u8~ ( -- k )\n");
    expect_bytes(isa, "PUSH 255", "ff 01");
    expect_bytes(isa, "PUSH 0x1234", "12 00 34 01");
    expect_bytes(isa, "PUSH 0x12345678", "12 00 34 00 56 00 78 01");
}

Test(encoding, the_top_bit_of_a_register_or_constant_tells_which) {
    g_autoptr(Isa) isa = described("isa t family register unit 32 opcode 8 registers 16\n"
                                   "ADD d:reg a:reg b:reg|s7  d = a + b\n");
    expect_bytes(isa, "ADD 1 2 3", "03 02 01 00");
    expect_bytes(isa, "ADD 1 2 #3", "83 02 01 00");
    expect_bytes(isa, "ADD 1 2 #-1", "ff 02 01 00");
}

Test(encoding, the_zero_register_is_numbered_after_the_last) {
    g_autoptr(Isa) isa = described("isa t family register unit 16 opcode 7 registers 7\n"
                                   "zero register\nSUB d:reg a:reg b:reg  d = a - b\n");
    expect_bytes(isa, "SUB 1 2 3", "53 00");  // 001 010 011
    expect_bytes(isa, "SUB 1 #0 3", "7b 00"); // 001 111 011
}

Test(encoding, a_split_field_has_its_high_bits_in_the_first_unit) {
    g_autoptr(Isa) isa = described("isa t family stack unit 16 opcode 12\n"
                                   "PUSH k:s4 + k:s16  ( -- k )\n");
    expect_bytes(isa, "PUSH 74565", "01 00 45 23"); // 0x12345
    expect_bytes(isa, "PUSH -2", "0f 00 fe ff");
}

Test(encoding, rows_with_sub_opcodes_share_an_opcode) {
    g_autoptr(Isa) isa = described("isa t family stack unit 16 opcode 8\n"
                                   "ADD o:op8=0 + 0:16  ( a b -- a + b )\n"
                                   "SUB o:op8=10  ( a b -- a - b )\nDROP ( a -- )\n");
    expect_bytes(isa, "ADD 0", "00 00 00 00");
    expect_bytes(isa, "SUB 10", "0a 00");
    expect_bytes(isa, "DROP", "00 01");
}

Test(encoding, is_described_unit_by_unit) {
    static const char *const cases[][3] = {
        {"r16", "LOAD_FRAME", "opcode:5 d:3 s:8"},
        {"r16", "ADDI", "opcode:7 0:3 d:3 a:3 | k:16"},
        {"r32", "ADD", "opcode:8 0:4 d:4 0:4 a:4 0:4 b:4"},
        {"s8", "LIT", "opcode:1 k:7"},
        {"a8", "SHLI", "opcode:8 | 0:3 k:5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Isa) isa = MUST(isa_load, cases[i][0]);
        g_autofree char *text = row_describe_encoding(isa, isa_find_row(isa, cases[i][1]));
        cr_expect_str_eq(text, cases[i][2]);
    }
}

Test(encoding, opcodes_are_dense_and_aligned) {
    g_auto(GStrv) names = catalog_names();
    for (char **name = names; *name; name++) {
        g_autoptr(Isa) isa = MUST(isa_load, *name);
        for (unsigned opcode = 0; opcode < 1U << isa->opcode_bits; opcode++) {
            const Row *row = isa->by_opcode[opcode];
            cr_expect_eq(row != NULL, opcode < isa->opcodes_used, "%s: %u", *name, opcode);
            cr_expect(!row || opcode - opcode % row->opcode_count == row->opcode);
        }
    }
}
