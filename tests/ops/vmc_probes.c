// The probes in VMC, which has only the operations on 32 bits.
#include "compiler/front/front.h"
#include "tests/ops/oracle.h"
#include "tests/ops/probes.h"
#include "tests/support/must.h"

enum { PROBES_PER_FUNCTION = 32, ANY = -1 };

#define EDGE_COUNT (oracle_edges(TYPE_I32).count)

// In a form's text, $ is the operation and A and B are its operands. A unary operation drops what
// stands in brackets. The first few forms are also tried with constants.
#define F(x, y) ((uint32_t)apply(oracle, op, x, y))
#define FORMS(X)                                                                                   \
    X(VALUE, "$(A[, B])", F(a, b))                                                                 \
    X(BRANCH, "$(A[, B]) ? 5 : 7", F(a, b) ? 5 : 7)                                                \
    X(NEGATED_BRANCH, "!$(A[, B]) ? 5 : 7", F(a, b) ? 7 : 5)                                       \
    X(NEGATED, "!$(A[, B])", !F(a, b))                                                             \
    X(FLIPPED, "$(A[, B]) ^ 1", F(a, b) ^ 1)                                                       \
    X(SAME, "$(A[, A])", F(a, a))                                                                  \
    X(SAME_NEGATED, "!$(A[, A])", !F(a, a))                                                        \
    X(UNUSED, "$(A[, B]) & 0", F(a, b) & 0)                                                        \
    X(BOTH_WAYS, "$(A[, B]) - $(B[, A])", F(a, b) - F(b, a))                                       \
    X(TWICE, "$($(A[, B])[, B])", F(F(a, b), b))                                                   \
    X(TWICE_CONSTANT, "$($(A[, 20])[, 20])", F(F(a, 20), 20))                                      \
    X(AFTER_SHIFT, "$(A << 24[, 24])", F(a << 24, 24))                                             \
    X(OFFSET, "$(A + 1[, 2])", F(a + 1, 2))                                                        \
    X(NARROW, "$(A & 255[, B >> 24])", F(a & 255, b >> 24))                                        \
    X(BELOW, "$(A & 255[, B | 0x80000000])", F(a & 255, b | 0x80000000))                           \
    X(ABOVE, "$(A | 0x80000000[, B & 255])", F(a | 0x80000000, b & 255))                           \
    X(HIGH, "$(A | 0x80000000[, B & 7]) >> 30", F(a | 0x80000000, b & 7) >> 30)                    \
    X(LOW_BYTE, "$(A ^ 256[, B | 256]) & 255", F(a ^ 256, b | 256) & 255)                          \
    X(UNDER_TEST, "A < B ? $(A[, B]) : $(B[, A])", a < b ? F(a, b) : F(b, a))                      \
    X(OVER_TEST, "$(A[, B]) ? A < B : B <= A", F(a, b) ? a < b : b <= a)                           \
    X(OVER_RANGE, "$(A[, 32]) ? A < 32 : A >> 5 != 0", F(a, 32) ? a < 32 : a >> 5 != 0)

#define FORM_ENUMERATOR(NAME, ...) FORM_##NAME,
#define FORM_TEXT(NAME, text, value) [FORM_##NAME] = text,
#define FORM_CASE(NAME, text, value)                                                               \
    case FORM_##NAME: return value;

typedef enum { FORMS(FORM_ENUMERATOR) FORM_COUNT } Form;

static Value apply(Oracle *oracle, Op op, uint32_t a, uint32_t b) {
    return oracle_apply(oracle, op_table[op].full_name, a, b);
}

static uint32_t edge_at(int index) {
    return oracle_edges(TYPE_I32).items[index];
}

static uint32_t form_value(Oracle *oracle, Form form, Op op, uint32_t a, uint32_t b) {
    switch (form) {
        FORMS(FORM_CASE)
    default: g_assert_not_reached();
    }
}

typedef struct {
    Probes *probes;
    Oracle oracle;
} Writer;

// Of the probe that was added last, once the oracle has run it.
static void add_case(Writer *writer, Value a, Value b, Value result) {
    Probes *probes = writer->probes;
    ProbeCase added = {{probes->texts->len - 1, a, b}, result, writer->oracle.trap, NULL};
    g_array_append_val(added.trap ? probes->trapping : probes->passing, added);
    writer->oracle.trap = TRAP_NONE;
}

// An operand is ANY, and so a parameter, or an edge's index. The front end folds a literal, and
// leaves a local to the optimiser.
static void write_operand(GString *text, const char *name, int edge, bool is_local) {
    g_autofree char *variable = g_ascii_strdown(name, -1);
    g_autofree char *number = g_strdup_printf("%u", edge == ANY ? 0 : edge_at(edge));
    g_autofree char *assignment = g_strdup_printf("%s = %s; ", variable, number);
    g_string_replace(text, name, edge == ANY || is_local ? variable : number, 0);
    g_string_prepend(text, edge != ANY && is_local ? assignment : "");
}

static void add_form(Writer *writer, Op op, Form form, int first, int second, bool are_locals) {
    static const char *const texts[] = {FORMS(FORM_TEXT)};
    GString *text = g_string_new("return ");
    bool is_in_brackets = false;
    for (const char *next = texts[form]; *next; next++) {
        if (*next == '[' || *next == ']')
            is_in_brackets = *next == '[';
        else if (!is_in_brackets || op_table[op].arity == 2)
            g_string_append_c(text, *next);
    }
    write_operand(text, "A", first, are_locals);
    write_operand(text, "B", second, are_locals);
    g_string_replace(text, "$", op_table[op].full_name, 0);
    g_ptr_array_add(writer->probes->texts, g_string_free(text, false));
    for (int i = 0; i < EDGE_COUNT; i++) {
        for (int j = 0; j < EDGE_COUNT; j++) {
            Value a = edge_at(i), b = edge_at(j);
            if ((first == ANY || first == i) && (second == ANY || second == j))
                add_case(writer, a, b, form_value(&writer->oracle, form, op, a, b));
        }
    }
}

static void add_arithmetic(Writer *writer, Op op, bool is_thorough) {
    for (Form form = 0; form < FORM_COUNT; form++)
        add_form(writer, op, form, ANY, ANY, false);
    static const Form with_constants[] = {FORM_VALUE, FORM_BRANCH, FORM_NEGATED_BRANCH};
    for (int i = 0; i < EDGE_COUNT; i++) {
        for (size_t k = 0; k < (op_is(op, OP_BOOLEAN) ? G_N_ELEMENTS(with_constants) : 1); k++) {
            add_form(writer, op, with_constants[k], i, ANY, false);
            if (op_table[op].arity == 2)
                add_form(writer, op, with_constants[k], ANY, i, false);
        }
        for (int j = 0; j < EDGE_COUNT; j++)
            for (int are_locals = 0; are_locals < 2; are_locals++)
                if (is_thorough || j == (i + 5 + 2 * are_locals) % EDGE_COUNT)
                    add_form(writer, op, FORM_VALUE, i, j, are_locals);
    }
}

// A load after a store, which the optimiser may forward. `store` is OP_COUNT for a load alone.
static void add_access(Writer *writer, Op store, Op load, const char *address, const Value *tried,
                       int count) {
    g_autofree char *storing =
        store == OP_COUNT ? g_strdup("")
                          : g_strdup_printf("%s(%s, b); ", op_table[store].full_name, address);
    g_ptr_array_add(writer->probes->texts,
                    g_strdup_printf("%sreturn %s(%s)", storing, op_table[load].full_name, address));
    Oracle *oracle = &writer->oracle;
    for (int i = 0; i < count * EDGE_COUNT; i++) {
        Value a = tried[i / EDGE_COUNT], b = edge_at(i % EDGE_COUNT);
        apply(oracle, load, a, 0); // a run that traps must leave no trace in the oracle
        if (store != OP_COUNT)
            apply(oracle, store, a, b);
        bool traps = oracle->trap;
        add_case(writer, a, b, apply(oracle, load, a, 0));
        i += traps ? EDGE_COUNT - 1 : 0;
    }
}

static void add_accesses(Writer *writer, Op store, Op load) {
    enum { END = ORACLE_MEMORY };
    static const Value addresses[] = {0,       1,   END - 4,    END - 3,    END - 2,
                                      END - 1, END, 0x80000000, 0xfffffffe, 0xffffffff};
    add_access(writer, store, load, "a", addresses, G_N_ELEMENTS(addresses));
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        g_autofree char *constant = g_strdup_printf("%u", (unsigned)addresses[i]);
        add_access(writer, store, load, constant, &addresses[i], 1);
    }
}

// This is also the test of read and write: of whole bytes, high bits and the end of the input.
static const char driver[] =
    "fn word(first) { return first | read() << 8 | read() << 16 | read() << 24; }\n"
    "fn operand() { let low = word(read()); word(read()); return low; }\n"
    "fn out(x) { for (let i = 0; i < 32; i += 8) write(x >> i); }\n"
    "fn main() {\n"
    "    for (let first = read(); first != 0xffffffff; first = read()) {\n"
    "        let n = word(first);\n"
    "        out(n);\n"
    "        out(probe(n, operand(), operand()));\n"
    "        out(0);\n"
    "    }\n"
    "}\n";

static Module *compile(const GPtrArray *texts) {
    g_autoptr(GString) source = g_string_new(driver);
    g_string_append(source, "fn probe(n, a, b) {\n");
    for (guint i = 0; i < texts->len; i += PROBES_PER_FUNCTION)
        g_string_append_printf(source, "    if (n < %u) return from_%u(n, a, b);\n",
                               i + PROBES_PER_FUNCTION, i);
    for (guint i = 0; i < texts->len; i++) {
        if (i % PROBES_PER_FUNCTION == 0)
            g_string_append_printf(source, "}\nfn from_%u(n, a, b) {\n", i);
        g_string_append_printf(source, "    if (n == %u) { %s; }\n", i, (char *)texts->pdata[i]);
    }
    g_string_append(source, "}\n");
    return MUST(vmc_parse, "probes.vmc", source->str, source->len);
}

static bool is_in_vmc(Op op, unsigned kind) {
    Spelling spelling;
    return spelling_at(op, &spelling) && op_is(op, kind) && vmc_has_operation(&spelling);
}

Probes *probes_in_vmc(bool is_thorough) {
    g_autofree Writer *writer = g_new0(Writer, 1);
    Probes *probes = writer->probes = probes_new();
    for (Op op = 0; op < OP_COUNT; op++) {
        if (is_in_vmc(op, OP_ARITHMETIC))
            add_arithmetic(writer, op, is_thorough);
        for (Op store = 0; is_in_vmc(op, OP_LOADS) && store <= OP_COUNT; store++)
            if (store == OP_COUNT || is_in_vmc(store, OP_STORES))
                add_accesses(writer, store, op);
    }
    probes->module = compile(probes->texts);
    return probes;
}
