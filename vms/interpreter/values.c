#include "vms/interpreter/values.h"

#include "support/error.h"
#include "vms/generate/values/heap.h"

bool values_check_options(const Engine *engine, GError **error) {
    const VmOptions *vm = &engine->options.vm;
    const DispatchStyle *style = &dispatch_styles[vm->dispatch];
    const Isa *isa = interpreter_of(engine)->isa;
    if (style->form != FORM_BYTECODE && vm->slots.values != VALUES_PLAIN)
        return FAIL_USAGE(error,
                          "'%s' dispatch has only plain values, so it takes no '%s'; switch, goto "
                          "and tail do",
                          style->name, value_models[vm->slots.values].option);
    if (style->form != FORM_BYTECODE && vm->slots.tos)
        return FAIL_USAGE(error,
                          "'%s' dispatch always keeps the latest results in host registers, so it "
                          "takes no 'tos'",
                          style->name);
    return !vm->slots.tos || isa->family == FAMILY_STACK ||
           FAIL_USAGE(error, "%s has no operand stack, so it takes no 'tos'", isa->name);
}

bool values_open(const Engine *engine, GError **error) {
    enum { MOST_HANDLERS = (HandlerNumber)-1 + 1 };
    Interpreter *interpreter = interpreter_of(engine);
    SlotOptions slots = engine->options.vm.slots;
    if (!slots_rules(slots))
        return true;
    interpreter->variants = variants_new(interpreter->isa, slots);
    return interpreter->variants->end <= MOST_HANDLERS ||
           FAIL(error,
                "%s has too many rows that copy for '%s': it needs %u handlers, and the "
                "limit is %d",
                interpreter->isa->name, value_models[slots.values].option,
                interpreter->variants->end, MOST_HANDLERS);
}

// Where the top of the stack lies changes no count, but the audit of boxes should see it.
VmOptions values_probe_options(const Engine *engine) {
    VmOptions options = vm_probe_options(engine->options.vm.compiler);
    options.slots = engine->options.vm.slots;
    options.slots.tos &= slots_rules(options.slots) != OWNERSHIP_NONE;
    return options;
}

static Ownership *find_ownership(const Bytecode *bytecode, const Variants *variants) {
    return ownership_new(bytecode, variants->plans, slots_rules(variants->slots));
}

bool values_load(Executable *executable, Boxes **boxes, GError **error) {
    const Variants *variants = interpreter_of(executable->engine)->variants;
    if (!variants)
        return true;
    phases_start(&executable->phases);
    g_autoptr(Ownership) ownership = find_ownership(executable->bytecode, variants);
    *boxes = boxes_new(executable->bytecode, variants, ownership, error);
    phases_mark(&executable->phases, "ownership");
    return *boxes != NULL;
}

// To a predictor, each variant is a target and a site of its own.
static void tell_variants_apart(Trace *trace, const Bytecode *bytecode, const Variants *variants,
                                const Ownership *ownership) {
    TracePoint *points = (TracePoint *)trace->points->data;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        highest = MAX(highest, MAX(points[i].handler, points[i].member));
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        if (!ownership->variants[i])
            continue;
        uint32_t number = highest + variants_number(variants, bytecode->instructions[i].row,
                                                    ownership->variants[i]);
        if (points[i].member)
            points[i].member = number + variants->end;
        else
            points[i].handler = number;
    }
}

static bool trace_with_boxes(const Bytecode *bytecode, const Variants *variants, Trace *trace,
                             Sandbox *sandbox, Trap *trap, GError **error) {
    g_autoptr(Ownership) ownership = find_ownership(bytecode, variants);
    g_autoptr(Boxes) boxes = boxes_new(bytecode, variants, ownership, error);
    if (!boxes)
        return false;
    tell_variants_apart(trace, bytecode, variants, ownership);
    boxes_start(boxes, sandbox_guest(sandbox));
    *trap = trace_run(trace, sandbox);
    return boxes_audit(boxes, sandbox_guest(sandbox), error);
}

bool values_trace(const Executable *executable, Trace *trace, Sandbox *sandbox, Trap *trap,
                  Ledger *ledger, GError **error) {
    const Variants *variants = interpreter_of(executable->engine)->variants;
    *ledger = (Ledger){0};
    sandbox_guest(sandbox)->ledger = ledger;
    if (variants)
        return trace_with_boxes(executable->bytecode, variants, trace, sandbox, trap, error);
    *trap = trace_run(trace, sandbox);
    return true;
}
