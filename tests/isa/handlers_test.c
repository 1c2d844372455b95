// The check of handlers against effects catches a VM that is wrong in one row.
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/check/check.h"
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

static uint32_t find_handler(const Handlers *handlers, Op op) {
    return handlers_find_single(
        handlers, (Form){ACTION_OPERATE, op, {WHERE_REGISTER + 1, WHERE_LAST, WHERE_CONSTANT}});
}

// The library is the shipped one, but for a table that leads to a left shift for a right one.
Test(handlers, a_wrong_direct_handler_is_caught) {
    g_autoptr(Engine) engine = MUST(engine_new, "r32:direct:guard", NULL);
    const Handlers *handlers = cell_loader_handlers(engine);
    const LoadedVm *vm = MUST(interpreter_load, engine, 0);
    uint32_t wrong = find_handler(handlers, OP_I32_SHR_U),
             other = find_handler(handlers, OP_I32_SHL);
    CellTable table = *cell_loader_table(vm);
    size_t length = (handlers_count(handlers) - 1 - wrong % CELL_CHUNKS) / CELL_CHUNKS + 1;
    g_autofree const void **chunk =
        g_memdup2((const void *)table.chunks[wrong % CELL_CHUNKS], length * sizeof(void *));
    chunk[wrong / CELL_CHUNKS] = table.chunks[other % CELL_CHUNKS][other / CELL_CHUNKS];
    table.chunks[wrong % CELL_CHUNKS] = chunk;

    g_autoptr(GError) error = NULL;
    cr_assert(!cells_check(handlers, vm->run, &table, true, &error));
    g_autofree char *expected = g_strdup_printf("the handler h%u does not do", wrong);
    cli_expect_text(error->message, expected);
}

Test(handlers, check_tries_the_handlers_of_the_engine_that_was_named, .fini = cli_clean_up) {
    cli_expect_text(cli_expect(0, cli_run("isa", "check", "r32:direct:guard")).out,
                    "of direct dispatch do what their patterns say");
}
