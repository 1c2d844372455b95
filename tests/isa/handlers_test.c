// The check of handlers against effects catches a VM that is wrong in one row.
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/check/check.h"
#include "vms/check/rig.h"
#include "vms/direct/layout.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/loader.h"

// The VM is the shipped machine's, and the description says something else about one row.
static void expect_caught(const char *machine, const char *row) {
    g_autofree char *name = g_strconcat(machine, ":nofuse", NULL);
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    VmEntry *vm = MUST(interpreter_load, engine, 0)->run;

    g_autofree char *text = g_strdup_printf("isa t from %s\nreplace %s", machine, row);
    g_autoptr(Isa) isa = MUST(isa_parse, "t.isa", text, strlen(text));
    g_autoptr(Target) target = MUST(target_new, isa);
    g_autoptr(GError) error = NULL;
    cr_assert(!rows_check(target, vm, false, &error), "%s passes", row);
    g_autofree char *expected = g_strdup_printf(
        "the handler of %.*s does not do what its effect says", (int)strcspn(row, " "), row);
    cli_expect_text(error->message, expected);
}

Test(handlers, a_wrong_value_is_caught) {
    expect_caught("r32", "RSUBI d:reg a:reg k:s16  d = a - k");
    expect_caught("r32", "ADDI d:reg a:reg k:u16  d = a + k");
    expect_caught("r32", "LE d:reg a:reg b:reg  d = a < b");
    expect_caught("s16", "OVER ( a b -- a b b )");
    expect_caught("a8", "RSUB + b:reg  acc = acc - b");
}

Test(handlers, a_wrong_access_is_caught) {
    expect_caught("r32", "LOAD16X d:reg a:reg b:reg  d = load16(a + (b << 2))");
    expect_caught("r32", "STORE16I a:reg v:reg k:u16  store8(a + k, v)");
    expect_caught("r32", "ROTR d:reg a:reg b:reg  load8(a); d = rotr(a, b)");
}

Test(handlers, wrong_control_is_caught) {
    expect_caught("r32", "BLE a:reg b:reg j:rel16  if (a < b) goto j");
    expect_caught("s8", "JZ_BACK j:back* ( a -- ) if (a != 0) goto j");
    expect_caught("s16", "RETI k:s8  return k + 1");
}

Test(handlers, a_wrong_escape_is_caught) {
    expect_caught("r32", "OP_BULK a:reg b:reg c:reg o:op8  o(b, a, c)");
    expect_caught("r32", "OP_BRANCH a:reg b:reg o:op5 j:rel11  if (o(b, a)) goto j");
    expect_caught("s8", "OP o:op* ( a b -- o(b, a) )");
}

Test(handlers, a_wrong_switch_table_call_select_or_global_is_caught) {
    expect_caught("r32", "SWITCH a:reg  switch(a + 1)");
    expect_caught("s8", "CALL_TABLE t:u* ( a -- ) call(table.find(a ^ 2, t))");
    expect_caught("r32", "SELECT d:reg a:reg b:reg c:reg  d = select(b, a, c)");
    expect_caught("r32", "LI64 d:reg + l:u32 h:u32  d = i64.or(i64.shl(h, 31), l)");
    expect_caught("r32", "MOV d:reg a:reg  d = a; global.set(30, a)");
}

Test(handlers, each_reading_of_an_offset_passes_only_on_its_own_vm) {
    g_autoptr(Engine) engine = MUST(engine_new, "r32:nofuse", NULL);
    const Engine *twin = interpreter_with_offsets(engine);
    VmEntry *vm = MUST(interpreter_load, twin, 0)->run;
    MUST(rows_check, interpreter_of(twin)->target, vm, false);
    cr_expect_not(rows_check(interpreter_of(engine)->target, vm, false, NULL));
}

static void do_nothing(G_GNUC_UNUSED Guest *guest, G_GNUC_UNUSED const uint8_t *entry,
                       G_GNUC_UNUSED VmProbe *probe) {}

// Whether a VM that leaves `left` agrees with a reference that makes it `op(a, b)`.
static bool accepts(Value left, Op op, Value a, Value b) {
    g_autoptr(Rig) rig = MUST(rig_new, false);
    Trap trap = TRAP_NONE;
    Value expected = reference_operate(rig_reset(rig), op, a, b, 0, &trap);
    return rig_agrees(rig, do_nothing, NULL, &left, 1, trap) && rig_slots_agree(rig, &expected, 1);
}

Test(handlers, any_nan_will_do_only_where_a_float_operation_made_one) {
    cr_expect(accepts(0x7fc00123, OP_F32_DIV, 0, 0));
    cr_expect_not(accepts(0x7f800000, OP_F32_DIV, 0, 0));
    cr_expect_not(accepts(0x7fc00123, OP_F64_DIV, 0, 0));
    cr_expect_not(accepts(0x7fc00123, OP_I32_OR, 0x7fc00000, 0));
}

static uint32_t handler_of(const Handlers *handlers, const char *form) {
    g_autofree char *line = g_strconcat("| ", form, NULL);
    g_autoptr(GArray) patterns = MUST(patterns_parse, line);
    return handlers_find_single(handlers, g_array_index(patterns, Pattern, 0).forms[0]);
}

// The library is the shipped one, but for a table that leads to another handler in place of one.
static void expect_direct_caught(const char *wanted, const char *given) {
    g_autoptr(Engine) engine = MUST(engine_new, "r32:direct:guard", NULL);
    const Handlers *handlers = cell_loader_handlers(engine);
    const LoadedVm *vm = MUST(interpreter_load, engine, 0);
    uint32_t wrong = handler_of(handlers, wanted), other = handler_of(handlers, given);
    CellTable table = *cell_loader_table(vm);
    uint32_t size = table.chunk_size, first = wrong - wrong % size;
    g_autofree const void **chunk =
        g_memdup2((const void *)table.chunks[wrong / size],
                  MIN(size, handlers_count(handlers) - first) * sizeof(void *));
    chunk[wrong % size] = cell_handler(&table, other);
    table.chunks[wrong / size] = chunk;

    g_autoptr(GError) error = NULL;
    cr_assert(!cells_check(handlers, vm->run, &table, true, &error));
    g_autofree char *expected = g_strdup_printf("the handler h%u does not do", wrong);
    cli_expect_text(error->message, expected);
}

Test(handlers, a_wrong_direct_handler_is_caught) {
    expect_direct_caught("shr:sak", "shl:sak");
}

Test(handlers, a_direct_handler_that_drops_the_high_half_is_caught) {
    expect_direct_caught("i64.add:-as", "add:-as");
}

Test(handlers, a_direct_handler_that_reads_the_wrong_float_is_caught) {
    expect_direct_caught("f64.sub:-gs", "f64.sub:-hs");
}

Test(handlers, a_direct_switch_on_the_wrong_value_is_caught) {
    expect_direct_caught("switch:-ak", "switch:-bk");
}

Test(handlers, check_tries_the_handlers_of_the_engine_that_was_named, .fini = cli_clean_up) {
    cli_expect_text(cli_expect(0, cli_run("isa", "check", "r32:direct:guard")).out,
                    "of direct dispatch do what their patterns say");
}
