// Each mistake in a description, with its message and its caret.
#include "compiler/isa/isa.h"
#include "support/error.h"

#include <criterion/criterion.h>

#define REGISTER "isa t family register unit 16 opcode 7 registers 8\n"
#define WIDE "isa t family register unit 256 opcode 8 registers 16\n"
#define STACK "isa t family stack unit 8 opcode 8\n"

// A $ in the text stands just before where the caret belongs.
static void expect_mistake(const char *marked, const char *cause) {
    g_auto(GStrv) halves = g_strsplit(marked, "$", 2);
    g_autofree char *text = g_strjoinv("", halves);
    g_auto(GStrv) before = g_strsplit(halves[0], "\n", -1), lines = g_strsplit(text, "\n", -1);
    unsigned line = MAX(g_strv_length(before), 1);
    int column = before[0] ? (int)strlen(before[line - 1]) : 0;
    g_autofree char *start = g_strdup_printf("t.isa:%u:%d: error: %s", line, column + 1, cause);
    g_autofree char *end = g_strdup_printf("\n%s\n%*s^", *text ? lines[line - 1] : "", column, "");

    g_autoptr(GError) error = NULL;
    g_autoptr(Isa) isa = isa_parse("t.isa", text, strlen(text), &error);
    cr_assert(error, "no error in:\n%s", text);
    bool is_cut = strstr(error->message, "\n...");
    cr_expect(!isa && error->code == ERROR_LOCATED && g_str_has_prefix(error->message, start) &&
                  (is_cut || g_str_has_suffix(error->message, end)),
              "wanted\n%s%s\nfound\n%s", start, end, error->message);
}

Test(mistakes, too_many_opcodes) {
    expect_mistake(REGISTER "MOV d:reg a:reg  d = a\n"
                            "LI d:reg k:u12  d = k\n"
                            "GET d:reg s:slot11  d = s\n"
                            "$PUT a:reg s:slot11  s = a\n"
                            "INC d:reg k:s8  d = d + k\n",
                   "too many opcodes, by 5: the rows take 133 and 7 bits give 128; the costliest "
                   "rows are LI (64), GET (32), PUT (32), INC (4)\n");
    expect_mistake(STACK "A k:u7 ( -- k )\nB k:u7 ( -- ~k )\n$DROP ( a -- )",
                   "too many opcodes, by 1:");
}

Test(mistakes, fields_that_do_not_fit) {
    expect_mistake(REGISTER "$LI d:reg k:u16  d = k",
                   "the fields of LI do not fit: they take 19 bits, and a unit has 9 beside its "
                   "opcode; narrow them, or move some after a '+' into a following unit");
    expect_mistake(STACK "$LIT k:u8 ( -- k )", "the fields of LIT do not fit: they take 8 bits");
    expect_mistake(REGISTER "LI d:reg + k:$u33  d = k", "a field has at most 32 bits");
    expect_mistake(REGISTER "MOV d:$reg4 a:reg  d = a",
                   "this field reaches past the machine's 8 registers; use 'slot'");
    expect_mistake(REGISTER "MOV d:$reg=8 a:reg  d = a", "this field reaches past");
    expect_mistake(REGISTER "GET d:reg s:$slot=65536  d = s", "a frame has no place 65536");
    expect_mistake(WIDE "$X + a:u32 b:u32 c:u32 d:u32 e:u32 f:u32 g:u32 h:u32 i:reg "
                        "i = a+b+c+d+e+f+g+h",
                   "an instruction has at most 64 bytes");
}

Test(mistakes, fields) {
    expect_mistake(REGISTER "MOV d:$register a:reg  d = a", "unknown field type 'register'");
    expect_mistake(REGISTER "LI d:reg k:$u  d = k", "this field needs a width in bits");
    expect_mistake(REGISTER "MOV d:reg $d:reg  d = d", "this row already has a field 'd'");
    expect_mistake(REGISTER "GET d:reg n:$depth3  d = n", "a register machine has no 'depth'");
    expect_mistake(STACK "GET r:$reg ( -- r )", "a stack machine has no 'reg' fields; use 'slot'");
    expect_mistake(REGISTER "JUMP j:$ahead*  goto j", "only a stack machine pops a field");
    expect_mistake(STACK "JUMP j:$rel*  goto j",
                   "only a stack machine pops a field: u*, op*, slot*");
    expect_mistake(STACK "X a:u* b:$u* ( -- a + b )", "a row can pop only one field");
    expect_mistake(REGISTER "JUMP j:$rel8+1  goto j", "a distance takes a width, and no bias");
    expect_mistake(REGISTER "accumulator\nX $acc:reg  acc = 1", "'acc' is the accumulator");
    expect_mistake(WIDE
                   "X a:u1 b:u1 c:u1 d:u1 e:u1 f:u1 g:u1 h:u1 i:u1 j:u1 k:u1 l:u1 $m:reg m = a",
                   "a row can have at most 12 operands");
}

Test(mistakes, names) {
    expect_mistake(REGISTER "ADD d:reg a:reg b:reg  d = a + $c", "unknown operand 'c'");
    expect_mistake(REGISTER "MOV d:reg a:reg  $e = a", "unknown operand 'e'");
    expect_mistake(REGISTER "LDA a:reg  $acc = a", "unknown operand 'acc'");
    expect_mistake(STACK "ADD ( a b -- a + $c )", "unknown operand 'c'");
    expect_mistake(STACK "ADD ( a $a -- a + a )", "'a' already names something in this row");
    expect_mistake(REGISTER "X d:reg  let $d = 1", "'d' already names something in this row");
    expect_mistake(REGISTER "RET0 return\n$RET0 return",
                   "duplicate name: there is already a row 'RET0' (to change it, write 'replace "
                   "RET0')");
    expect_mistake(REGISTER "$ADD d:reg a:reg b:reg  d = a + a",
                   "the effect of ADD does not use its field 'b'");
    expect_mistake(REGISTER "$X d:reg a:reg  let t = a; d = 1",
                   "X reads a value and does nothing with it");
}

Test(mistakes, effects) {
    expect_mistake(REGISTER "MOV d:reg a:reg$\n", "expected an effect, such as 'd = a + b'");
    expect_mistake(REGISTER "X d:reg k:u3  $k = d", "'k' is no register, slot or depth");
    expect_mistake(STACK "X ( a -- ) $a = 1", "'a' is no register, slot or depth");
    expect_mistake(REGISTER "X d:reg j:rel6  d = $j", "'j' is a distance");
    expect_mistake(REGISTER "X d:reg  d = $sqrt(d)", "'sqrt' is no built-in");
    expect_mistake(REGISTER "X d:reg  d = $rotl(d)", "'rotl' has the wrong number of arguments");
    expect_mistake(REGISTER "X d:reg  d = $write(d)", "'write' has no value");
    expect_mistake(REGISTER "X d:reg  $rotl(d, 1)", "'rotl' does nothing here");
    expect_mistake(REGISTER "X d:reg a:reg  d = d $&& a", "'&&' branches");
    expect_mistake(REGISTER "X d:reg a:reg  d = d $? a : 0", "'?' starts a form");
    expect_mistake(REGISTER "X d:reg  d = 1 $d = 2", "expected ';'");
    expect_mistake(REGISTER "X $( a -- )", "a register machine has no operand stack");
    expect_mistake(STACK "X ( a b $)", "expected '--'");
    expect_mistake(STACK "X ( a b c d e f g h $i -- a )", "a stack picture has at most 8 values");
    expect_mistake(STACK "X ( a -- a a a a a a a a $a )", "a stack picture has at most 8 values");
    expect_mistake(STACK
                   "X read(); read(); read(); read(); read(); read(); read(); read(); $read()",
                   "this effect is too large: the limits are 48 terms and 8 accesses");
    expect_mistake(WIDE "X a:reg b:reg c:reg d:reg e:reg f:reg g:reg h:reg i:reg "
                        "a=1; b=1; c=1; d=1; e=1; f=1; g=1; h=1; $i=1",
                   "a row writes at most 8 places");
}

Test(mistakes, control) {
    expect_mistake(REGISTER "JUMP a:reg  goto $a", "'a' must be a distance: rel, ahead or back");
    expect_mistake(REGISTER "CALL k:u3 j:rel6  call(j, $k)", "'k' must be a reg or a slot");
    expect_mistake(REGISTER "CALL j:rel6  call(j$)", "expected ','");
    expect_mistake(REGISTER "BZ a:reg j:rel6  if (a == 0) $return", "expected 'goto'");
    expect_mistake(REGISTER "X d:reg j:rel6  goto j; $d = 1",
                   "expected the end of the row, since control has left it");
    expect_mistake(REGISTER "X c:reg  c = 1; $swap(c)", "'swap' must be the whole effect");
    expect_mistake(STACK "X c:slot2  $swap(c)", "'swap' must be the whole effect");
    expect_mistake(REGISTER "fused $1 X d:reg  d = 1", "a fused row stands for at least 2");
}

Test(mistakes, settings) {
    expect_mistake("$", "the description needs a name: 'isa NAME'");
    expect_mistake("$isa t unit 8 opcode 8", "the description needs 'family stack' or");
    expect_mistake("$isa t family stack", "the description needs 'unit BITS' and 'opcode BITS'");
    expect_mistake("isa t family stack unit 8 $opcode 9", "the opcode is wider than the unit");
    expect_mistake("isa t $family register unit 8 opcode 8", "a register machine needs");
    expect_mistake(STACK "$accumulator",
                   "a stack machine has no accumulator; 'family stack' is set at t.isa:1");
    expect_mistake("family $queue", "expected 'stack' or 'register', found 'queue'");
    expect_mistake("unit $12", "a unit must be whole bytes");
    expect_mistake("unit $264", "a unit's bits must be from 8 to 256");
    expect_mistake("opcode $13", "an opcode's bits must be from 4 to 12");
    expect_mistake("registers $3", "the number of registers must be from 4 to 65536");
    expect_mistake("mined $9", "the units of a mined row must be from 0 to 8");
    expect_mistake("$units 16", "unknown setting 'units'; did you mean 'unit'?");
    expect_mistake("$familly stack", "unknown setting 'familly'; did you mean 'family'?");
    expect_mistake("$Unit 16 opcode 8", "unknown setting 'Unit'; did you mean 'unit'?");
    expect_mistake("$acumulator", "unknown setting 'acumulator'");
    expect_mistake("$extends s16", "unknown setting 'extends'; the settings are isa, about, from");
    expect_mistake("unit 16 $bits", "expected a setting, found 'bits'");
}

Test(mistakes, derivation) {
    expect_mistake("isa t from $r33", "no ISA is called 'r33'; a file's path takes quotes");
    expect_mistake("isa t from $\"absent.isa\"", "cannot read ./absent.isa: No such file");
    expect_mistake("isa t unit 8 from $s8", "'from' must come once, before the settings");
    expect_mistake("isa t from s8 from $s16", "'from' must come once");
    expect_mistake("$from s8", "the description needs a name");
    expect_mistake("isa t from s8\nremove ADD, $ADDD", "there is no row 'ADDD'");
    expect_mistake("isa t from s8\nreplace $ADDD ( a -- )", "there is no row 'ADDD'");
    expect_mistake("isa t from s8\n$ADD ( a b -- b + a )", "duplicate name");
}

Test(mistakes, comments_of_other_languages) {
    expect_mistake("$# a comment", "unexpected '#'; a comment starts with //");
    expect_mistake(STACK "DROP ( a -- ) $# why", "unexpected '#'; a comment starts with //");
    expect_mistake(STACK "$; it's a comment", "a comment starts with //");
    expect_mistake(STACK "$-- a comment", "a comment starts with //");
}

Test(mistakes, names_that_the_format_does_not_have) {
    expect_mistake("isa t from s8\nreplace $c.add ( a -- )", "there is no row 'c.add'");
    expect_mistake(STACK "ADD ( a b -- int$.add(a, b) )", "unexpected '.'; only the name of a row");
    expect_mistake(STACK "ADD ( a b -- $i32.ad(a, b) )", "there is no operation 'i32.ad'");
    expect_mistake(STACK "ADD ( a b -- $i32.add(a) )",
                   "'i32.add' has the wrong number of arguments");
    expect_mistake(STACK "ADD ( a b -- ) $i32.add(a, b)", "'i32.add' does nothing here");
    expect_mistake(STACK "PUT ( a b -- $i32.store(a, b) )", "'i32.store' has no value");
    expect_mistake(STACK "$unit ( -- 0 )", "'unit' is a reserved word");
    expect_mistake(REGISTER "$remove a:reg  write(a)", "'remove' is a reserved word");
    expect_mistake(REGISTER "X $do:reg  do = 1",
                   "expected an effect, such as 'd = a + b', found 'do'; that word is reserved");
    expect_mistake("isa $lua5.4", "an ISA's name starts with a letter, and has no '.'");
    expect_mistake("isa t\nfrom $../my.isa", "a file's path takes quotes: from \"../my.isa\"");
}

Test(mistakes, forms_that_the_format_does_not_have) {
    expect_mistake(REGISTER "INC d:reg k:u8$=1  d = d + k",
                   "a fixed field takes no bits, so it has no width: write 'k:u=N'");
    expect_mistake(STACK "JUMP j:ahead8$*  goto j", "a popped field takes no bits");
    expect_mistake(REGISTER "DEC d:reg k:s=$-1  d = d + k", "a fixed value has no sign");
    expect_mistake(REGISTER "LI d:reg k:u3$-1  d = k", "a bias is only added");
    expect_mistake(REGISTER "CLEAR d:reg$+4  d = 0", "a bias follows a width");
    expect_mistake(REGISTER "MOV $d a  d = a", "'d' is neither a field, which has a type");
    expect_mistake(REGISTER "MOV d:reg$, a:reg  d = a",
                   "expected an effect, such as 'd = a + b', found ','; spaces separate fields");
    expect_mistake(REGISTER "ADD d:reg a:reg  d $+= a", "expected '=', found '+='; write the");
    expect_mistake(STACK "iadd $0x60 ( a b -- a + b )", "a row states no opcode");
}

Test(mistakes, what_breaks_an_inheritance_is_shown_in_the_heir) {
    expect_mistake("isa t from s16\n$accumulator", "a stack machine has no accumulator");
    expect_mistake("isa t from r16\n$family stack", "a stack machine has no registers");
    expect_mistake("isa t from r32\n$registers 64 mined 0",
                   "'registers 64' does not suit the inherited rows: too many opcodes, by");
    expect_mistake("isa t from r32\nregisters 16 $unit 16",
                   "'unit 16' does not suit the inherited rows: the fields of");
    expect_mistake("isa t from s16\n$family register registers 8",
                   "'family register' does not suit the inherited rows");
    expect_mistake("isa t from r32\nreplace ADD d:reg a:reg k:u23  d = a + k\n"
                   "replace $SUB d:reg a:reg k:u23  d = a - k",
                   "too many opcodes");
}

Test(mistakes, too_many_rows) {
    g_autoptr(GString) text = g_string_new(REGISTER);
    for (unsigned i = 0; i < 4096; i++)
        g_string_append_printf(text, "R%u return\n", i);
    expect_mistake(g_string_append(text, "$LAST return")->str,
                   "a description has at most 4096 rows");
}

Test(mistakes, escapes) {
    expect_mistake(WIDE "$OP d:reg a:reg b:reg o:op4  d = o(a, b)", "OP stands for ");
    expect_mistake(WIDE "OP d:reg a:reg o:op8  d = a + $o",
                   "'o' names an operation, so it is only called");
    expect_mistake(WIDE "OP d:reg a:reg o:op8  d = $o(o(a))", "'o' can be called only once");
    expect_mistake(WIDE "OP o:op8  $o()", "'o' fits no operation with this many arguments");
    expect_mistake(WIDE "OP d:reg o:op8 p:$op8  d = o(p(d))",
                   "only one field of a row can name an operation");
    expect_mistake(WIDE "fused 2 OP d:reg o:$op8  d = o(d)", "a fused row cannot be an escape");
    expect_mistake(WIDE "OP d:reg o:$op8+1  d = o(d)",
                   "an operation's field takes a width, and no bias");
    expect_mistake(WIDE "$OP a:reg o:op8 j:rel8  if (o(a)) goto j", "no operation fits OP");
}

Test(mistakes, calls_through_the_table) {
    static const char cause[] =
        "a callee is a distance, or table.find(index, t) with an immediate t";
    expect_mistake(WIDE "CALL a:reg t:reg b:reg  call($table.find(a, t), b)", cause);
    expect_mistake(WIDE "CALL a:reg b:reg  call($i32.clz(a), b)", cause);
}

#define POOL STACK "pool function 4\n"

Test(mistakes, pools) {
    expect_mistake(STACK "LDC + k:$pool8 ( -- k )", "the machine has no pool: set 'pool function");
    expect_mistake("pool program $2", "the bytes of a pool's entry must be from 4 to 32");
    expect_mistake("pool $8", "expected 'function' or 'program'");
    expect_mistake(POOL "LDC + k:$pool8+1 ( -- k )", "an index into the pool takes a width");
}

Test(mistakes, prefixes_and_leb128) {
    expect_mistake(STACK "WIDE prefix *$9", "a prefix multiplies widths by 2 to 8");
    expect_mistake(STACK "EXTEND prefix +$8",
                   "a prefix carries at least one bit, and has room for 0");
    expect_mistake(STACK "WIDE + k:u8 $prefix *2", "a prefix has no fields");
    expect_mistake(STACK "$PUSH + k:u8~ ( -- k )\nWIDE prefix *2", "no prefix widens PUSH");
    expect_mistake(STACK "PUSH + k:uleb$~ ( -- k )", "a prefix widens only a field that has a");
    expect_mistake(REGISTER "LI d:reg + k:$uleb  d = k", "LEB128 needs units of 8 bits");
    expect_mistake(STACK "$X + a:s3 k:uleb  ( -- a k )",
                   "'k' is in LEB128, so it must start a byte");
    expect_mistake(STACK "$X + a:uleb b:uleb c:uleb d:uleb ( -- a b c d )",
                   "X has more than 128 forms");
}

Test(mistakes, registers_that_are_implied_or_constant) {
    expect_mistake(STACK "$zero register", "a stack machine has no registers");
    expect_mistake(REGISTER "X d:reg  d = $d[16]", "'d' has no such neighbour");
    expect_mistake(STACK "X s:slot2  ( -- $s[1] )", "'s' has no such neighbour");
    expect_mistake(WIDE "X d:reg a:u4$|s4  d = a", "'|' joins a reg or a slot to a u, an s or");
    expect_mistake(WIDE "X d:reg|s4 a:reg  $d = a", "'d' is no register, slot or depth");
}

Test(mistakes, skips_padding_and_sub_opcodes) {
    expect_mistake(REGISTER "X a:reg  if (a) $skip 0", "'skip' passes from 1 to 64 units");
    expect_mistake(REGISTER "X d:reg a:reg  if (a) $d = load32(a)",
                   "'d' is assigned on a condition");
    expect_mistake(STACK "X + $1:8 ( a -- )", "padding is '0:BITS'");
    expect_mistake(STACK "X + o:op2=$4 ( a -- )", "this sub-opcode does not fit 2 bits");
    expect_mistake(STACK "X + o:op8=4 ( a -- )\n$Y + o:op8=4 ( a b -- )",
                   "X already has the sub-opcode 4");
}
