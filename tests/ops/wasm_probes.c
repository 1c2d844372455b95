// The probes in WebAssembly, which has names for the operations of every type. Each is an
// expression in the text format, and the oracle works through that same text.
#include "compiler/ops/spelling.h"
#include "tests/ops/oracle.h"
#include "tests/ops/probes.h"
#include "tests/support/modules.h"

// $ is the operation, and A and B are its operands. T is the type of A, W its bits less 8, and S
// its sign bit. A unary operation drops what stands in brackets.
static const char *const branch_form =
    "(if (result i32) ($ A[ B]) (then (i32.const 5)) (else (i32.const 7)))";
static const char *const test_forms[] = {
    "(i32.eqz ($ A[ B]))",
    "(i32.eqz ($ A[ A]))",
    "(i32.xor ($ A[ B]) (i32.const 1))",
    "(select (i32.const 5) (i32.const 7) (i32.eqz ($ A[ B])))",
    "(if (result i32) ($ A[ B]) (then ($ B[ A])) (else (i32.eqz ($ B[ A]))))",
};
static const char *const integer_forms[] = {
    "($ (T.shl A (T.const W))[ (T.const W)])",
    "($ (T.add A (T.const 1))[ (T.const 2)])",
    "($ (T.and A (T.const 255))[ (T.shr_u B (T.const W))])",
    "($ (T.and A (T.const 0xffffffff))[ (T.and B (T.const 0xffffffff))])",
    "($ (T.and A (T.const 0xffffffff))[ (T.and B (T.const 31))])",
    "($ (T.and A (T.const 255))[ (T.or B (T.const S))])",
    "($ (T.or A (T.const S))[ (T.and B (T.const 255))])",
    "($ (T.extend8_s A)[ (T.extend16_s B)])",
};

typedef struct {
    Probes *probes;
    Oracle oracle, scratch; // a run that traps must leave no trace, so each is first tried apart
    Value a, b;
} Writer;

static const char *const type_names[] = {
    [TYPE_I32] = "i32", [TYPE_I64] = "i64", [TYPE_F32] = "f32", [TYPE_F64] = "f64"};

// Values come and go as i64.
static const char *const from_bits[] = {[TYPE_NONE] = "@",
                                        [TYPE_I32] = "(i32.wrap_i64 @)",
                                        [TYPE_I64] = "@",
                                        [TYPE_F32] = "(f32.reinterpret_i32 (i32.wrap_i64 @))",
                                        [TYPE_F64] = "(f64.reinterpret_i64 @)"};
static const char *const to_bits[] = {[TYPE_I32] = "(i64.extend_i32_u @)",
                                      [TYPE_I64] = "@",
                                      [TYPE_F32] = "(i64.extend_i32_u (i32.reinterpret_f32 @))",
                                      [TYPE_F64] = "(i64.reinterpret_f64 @)"};

static char *inside(const char *outer, const char *inner) {
    GString *text = g_string_new(outer);
    g_string_replace(text, "@", inner, 0);
    return g_string_free(text, false);
}

// Takes the words of one expression. No form has an arm that traps unless its condition does.
static Value evaluate(const Writer *writer, Oracle *oracle, char ***words) {
    const char *name = (*words)[1];
    Value operands[4] = {0}, offset = 0;
    unsigned count = 0;
    for (*words += 2; ***words != ')';) {
        if (***words == '(')
            operands[count++] = evaluate(writer, oracle, words);
        else if (g_str_has_prefix(**words, "offset="))
            offset = g_ascii_strtoull(*(*words)++ + strlen("offset="), NULL, 0);
        else
            operands[count++] = g_ascii_strtoull(*(*words)++, NULL, 0);
    }
    ++*words;
    if (g_str_equal(name, "local.get"))
        return operands[0] ? writer->b : writer->a;
    if (g_str_equal(name, "select"))
        return operands[operands[2] == 0];
    if (g_str_equal(name, "if"))
        return operands[2 + (operands[1] == 0)];
    if (!strchr(name, '.') || g_str_has_suffix(name, ".const"))
        return operands[count - 1];
    return oracle_apply(oracle, name, operands[0] + offset, operands[1]);
}

static GStrv words_of(const char *text) {
    g_autoptr(GString) spaced = g_string_new(text);
    g_string_replace(spaced, "(", "( ", 0);
    g_string_replace(spaced, ")", " )", 0);
    return g_strsplit(spaced->str, " ", -1);
}

// `name` is that of the operation that gives the result.
static void add_probe(Writer *writer, const char *text, ValueType type, const char *name,
                      Edges firsts, Edges seconds) {
    Probes *probes = writer->probes;
    char *whole = inside(to_bits[type], text);
    g_ptr_array_add(probes->texts, whole);
    g_auto(GStrv) words = words_of(whole);
    for (int i = 0; i < firsts.count * seconds.count; i++) {
        writer->a = firsts.items[i / seconds.count];
        writer->b = seconds.items[i % seconds.count];
        writer->scratch.trap = TRAP_NONE;
        ProbeCase added = {{probes->texts->len - 1, writer->a, writer->b}, .name = name};
        added.result = evaluate(writer, &writer->scratch, &(char **){words});
        added.trap = writer->scratch.trap;
        if (!added.trap && strstr(text, ".load"))
            added.result = evaluate(writer, &writer->oracle, &(char **){words});
        g_array_append_val(added.trap ? probes->trapping : probes->passing, added);
    }
}

// A parameter, unless it has but one value.
static void write_operand(GString *text, const char *mark, ValueType type, Edges values) {
    g_autofree char *bits =
        values.count == 1 ? g_strdup_printf("(i64.const %" G_GUINT64_FORMAT ")", values.items[0])
                          : g_strdup_printf("(local.get %d)", g_str_equal(mark, "B"));
    g_autofree char *operand = inside(from_bits[type], bits);
    g_string_replace(text, mark, operand, 0);
}

static void add_form(Writer *writer, const Spelling *spelling, const char *form, Edges firsts,
                     Edges seconds) {
    ValueType type = spelling->operands[0];
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_in_brackets = false;
    for (; *form; form++) {
        if (*form == '[' || *form == ']')
            is_in_brackets = *form == '[';
        else if (!is_in_brackets || spelling_arity(spelling) == 2)
            g_string_append_c(text, *form);
    }
    g_string_replace(text, "T", type_names[type], 0);
    g_string_replace(text, "W", type_bits(type) == 32 ? "24" : "56", 0);
    g_string_replace(text, "S", type_bits(type) == 32 ? "0x80000000" : "0x8000000000000000", 0);
    g_string_replace(text, "$", spelling->name, 0);
    write_operand(text, "A", type, firsts);
    write_operand(text, "B", type, seconds);
    add_probe(writer, text->str, spelling->result, spelling->name, firsts, seconds);
}

static Edges one_of(Edges edges, int index) {
    return (Edges){edges.items + index % edges.count, 1};
}

// Floats have more edges than it pays to cross with each other.
static void add_arithmetic(Writer *writer, const Spelling *spelling, bool is_thorough) {
    ValueType type = spelling->operands[0];
    Edges firsts = oracle_edges(type), seconds = oracle_edges(spelling->operands[1]);
    seconds.count = MIN(seconds.count, 16);
    bool is_test = spelling->op != OP_COUNT && op_is(spelling->op, OP_COMPARES);
    add_form(writer, spelling, "($ A[ B])", firsts, seconds);
    if (is_test)
        add_form(writer, spelling, branch_form, firsts, seconds);
    for (int i = 1; i <= firsts.count; i += is_thorough ? 1 : firsts.count - 2) {
        const char *form = is_test && i % 2 ? branch_form : "($ A[ B])";
        if (is_thorough)
            add_form(writer, spelling, form, one_of(firsts, i), one_of(seconds, i + 5));
        if (seconds.count > 1) {
            add_form(writer, spelling, form, firsts, one_of(seconds, i));
            add_form(writer, spelling, form, one_of(firsts, i), seconds);
        }
    }
    for (size_t i = 0; is_test && i < (is_thorough ? G_N_ELEMENTS(test_forms) : 1); i++)
        add_form(writer, spelling, test_forms[i], firsts, seconds);
    if (is_thorough)
        add_form(writer, spelling, "($ A[ A])", firsts, one_of(seconds, 0));
    for (size_t i = 0; is_thorough && !type_is_float(type) && i < G_N_ELEMENTS(integer_forms); i++)
        add_form(writer, spelling, integer_forms[i], firsts, seconds);
}

// A load after a store, which the optimiser may forward. An offset must not wrap.
static void add_accesses(Writer *writer, const Spelling *store, const Spelling *load) {
    enum { END = ORACLE_MEMORY };
    static const Value addresses[] = {1,       END - 12, END - 11, END - 8,   END - 6,
                                      END - 5, END - 4,  END - 1,  0xfffffffc};
    static const Value values[] = {0x9234567c89abcd7f, 0x7fedcba976543281};
    for (int offset = 0; offset <= 4; offset += 4) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "(block (result %s) (%s offset=%d A B) (%s offset=%d A))",
                        type_names[load->result], store->name, offset, load->name, offset);
        Edges firsts = {addresses, G_N_ELEMENTS(addresses)}, seconds = {values, 2};
        write_operand(text, "A", TYPE_I32, firsts);
        write_operand(text, "B", store->operands[1], seconds);
        add_probe(writer, text->str, load->result, load->name, firsts, seconds);
    }
}

// The buffers lie where no probe looks.
static const char driver[] =
    "(import \"wasi_snapshot_preview1\" \"fd_read\""
    "    (func $read (param i32 i32 i32 i32) (result i32)))"
    "(import \"wasi_snapshot_preview1\" \"fd_write\""
    "    (func $write (param i32 i32 i32 i32) (result i32)))"
    "(memory (export \"memory\") 1 1)"
    "(type $probe (func (param i64 i64) (result i64)))"
    "(func $move (param $stream i32) (param $size i32) (result i32)"
    "    (i32.store (i32.const 256) (i32.const 512))"
    "    (i32.store (i32.const 260) (local.get $size))"
    "    (drop (if (result i32) (local.get $stream)"
    "        (then (call $write (i32.const 1) (i32.const 256) (i32.const 1) (i32.const 264)))"
    "        (else (call $read (i32.const 0) (i32.const 256) (i32.const 1) (i32.const 264)))))"
    "    (i32.load (i32.const 264)))"
    "(func (export \"_start\") (loop $next"
    "    (br_if 1 (i32.eqz (call $move (i32.const 0) (i32.const 20))))"
    "    (drop (call $move (i32.const 1) (i32.const 4)))"
    "    (i64.store (i32.const 512) (call_indirect (type $probe)"
    "        (i64.load (i32.const 516)) (i64.load (i32.const 524)) (i32.load (i32.const 512))))"
    "    (drop (call $move (i32.const 1) (i32.const 8)))"
    "    (br $next)))";

static Module *compile(const GPtrArray *texts) {
    g_autoptr(GString) source = g_string_new(driver);
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(source, "(func $%u (type $probe) %s)\n", i, (char *)texts->pdata[i]);
    g_string_append(source, "(table funcref (elem");
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(source, " $%u", i);
    return module_of(g_string_append(source, "))")->str);
}

// The others are reached by negating a comparison, and by an offset.
static bool is_in_webassembly(const Spelling *spelling) {
    return !g_str_has_suffix(spelling->name, "_or_nan") && spelling->op != OP_I32_ADD_SAT_U;
}

static bool has_flag(const Spelling *spelling, unsigned flag) {
    return spelling->op == OP_COUNT ? flag == OP_ARITHMETIC : op_is(spelling->op, flag);
}

Probes *probes_in_webassembly(bool is_thorough) {
    g_autofree Writer *writer = g_new0(Writer, 1);
    writer->probes = probes_new();
    Spelling one, load;
    for (unsigned i = 0; spelling_at(i, &one); i++) {
        if (has_flag(&one, OP_ARITHMETIC) && is_in_webassembly(&one))
            add_arithmetic(writer, &one, is_thorough);
        for (unsigned j = 0; has_flag(&one, OP_STORES) && spelling_at(j, &load); j++)
            if (has_flag(&load, OP_LOADS) && (is_thorough || (i < OP_COUNT && j < OP_COUNT)))
                add_accesses(writer, &one, &load);
    }
    writer->probes->module = compile(writer->probes->texts);
    return writer->probes;
}
