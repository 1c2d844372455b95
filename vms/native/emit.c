// Variables have the types of types.h. Arithmetic works on those, and any other operation takes and
// gives Values, as it does in a VM.
#include "vms/native/emit.h"

#include "vms/generate/operation.h"
#include "vms/native/facts.h"
#include "vms/native/types.h"

#include <inttypes.h>

typedef struct {
    GString *out;
    const IrProgram *program;
    const Types *types;
    const IrFunction *function;
} Emitter;

#define EMIT(emitter, ...) g_string_append_printf((emitter)->out, __VA_ARGS__)

static const char *const C_TYPES[] = {[TYPE_NONE] = "void",
                                      [TYPE_I32] = "uint32_t",
                                      [TYPE_I64] = "uint64_t",
                                      [TYPE_F32] = "float",
                                      [TYPE_F64] = "double"};

typedef struct {
    char text[64];
} Operand;

static ValueType type_of(const Emitter *emitter, const IrValue *value) {
    return emitter->types->values[emitter->function->id][value->id];
}

static Operand wrap(const char *macro, ValueType type, Operand inner) {
    Operand result;
    g_snprintf(result.text, sizeof result.text, "%s%u(%s)", macro, type_bits(type), inner.text);
    return result;
}

// C itself converts between the integers.
static Operand operand_as(const Emitter *emitter, const IrValue *user, uint32_t index,
                          ValueType wanted) {
    Operand result = {""};
    if (index >= user->operand_count)
        return result;
    const IrValue *value = user->operands[index];
    ValueType type = ir_is_constant(value) ? TYPE_I64 : type_of(emitter, value);
    if (ir_is_constant(value))
        g_snprintf(result.text, sizeof result.text, "%" PRIu64 "u",
                   value->number & type_mask(wanted));
    else if (value->kind == IR_PARAMETER)
        g_snprintf(result.text, sizeof result.text, "a%u", (unsigned)value->number);
    else
        g_snprintf(result.text, sizeof result.text, "v%u", value->id);
    if (type != wanted && type_is_float(type))
        result = wrap("VALUE_FROM_F", type, result);
    return type != wanted && type_is_float(wanted) ? wrap("VALUE_AS_F", wanted, result) : result;
}

static Operand operand(const Emitter *emitter, const IrValue *user, uint32_t index) {
    return operand_as(emitter, user, index, TYPE_I64);
}

static void emit_name(const Emitter *emitter, const IrFunction *function) {
    g_autofree char *symbol = facts_symbol(function);
    EMIT(emitter, "f%u_%s", function->id, symbol);
}

static void emit_call(const Emitter *emitter, const IrValue *call) {
    const Prototype *prototype = types_of_callee(emitter->types, call);
    if (call->kind == IR_CALL)
        emit_name(emitter, call->callee);
    else
        EMIT(emitter, "((Signature%u *)callables[ORDERED(TABLE_FIND, %s, %u, 0)])",
             call->signature->id, operand(emitter, call, prototype->parameter_count).text,
             call->signature->id);
    EMIT(emitter, " ARGUMENTS(");
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        EMIT(emitter, "%s%s", i > 0 ? ", " : "",
             operand_as(emitter, call, i, prototype->parameters[i]).text);
    EMIT(emitter, ")");
}

static void emit_operation(const Emitter *emitter, const IrValue *value) {
    Operand a = operand(emitter, value, 0), b = operand(emitter, value, 1),
            c = operand(emitter, value, 2);
    const char *name = op_table[value->op].c_name;
    if (ir_is_access(value))
        g_snprintf(c.text, sizeof c.text, "%uu", value->offset);
    if (value->op == OP_GLOBAL_GET)
        EMIT(emitter, "GLOBAL(%s)", a.text);
    else if (value->op == OP_GLOBAL_SET)
        EMIT(emitter, "GLOBAL(%s) = %s", a.text, b.text);
    else if (facts_is_in_statics(emitter->program, value))
        EMIT(emitter, "IN_STATICS(%s, %s, %s, %s)", name, a.text, *b.text ? b.text : "0", c.text);
    else
        operation_print(emitter->out, value->op, a.text, b.text, *c.text ? c.text : NULL);
}

static void emit_arithmetic(const Emitter *emitter, const IrValue *value) {
    const OpInfo *info = &op_table[value->op];
    if (op_is(value->op, OP_ORDERED)) { // this is for its trap alone
        EMIT(emitter, "    ");
        emit_operation(emitter, value);
        EMIT(emitter, ";\n");
    }
    Operand b = operand_as(emitter, value, 1, info->operands[1]);
    EMIT(emitter, "    v%u = typed_%s(%s, %s);\n", value->id, info->c_name,
         operand_as(emitter, value, 0, info->operands[0]).text, *b.text ? b.text : "0");
    if (facts_needs_quieting(value))
        EMIT(emitter, "    QUIETEN(F%u, v%u, %#" PRIx64 ");\n", type_bits(info->result), value->id,
             facts_quiet_bit(info->result));
}

// The right side of a value's assignment, in its own type.
static void emit_expression(const Emitter *emitter, const IrValue *value) {
    ValueType type = type_of(emitter, value);
    if (value->kind == IR_PHI) {
        EMIT(emitter, "next%u", value->id);
    } else if (ir_is_call(value)) {
        emit_call(emitter, value);
    } else if (value->op == OP_SELECT) {
        EMIT(emitter, "%s ? %s : %s", operand(emitter, value, 2).text,
             operand_as(emitter, value, 0, type).text, operand_as(emitter, value, 1, type).text);
    } else if (type_is_float(type)) {
        EMIT(emitter, "VALUE_AS_F%u(", type_bits(type));
        emit_operation(emitter, value);
        EMIT(emitter, ")");
    } else {
        emit_operation(emitter, value);
    }
}

static void emit_computation(const Emitter *emitter, const IrValue *value) {
    ValueType type = type_of(emitter, value);
    bool clobbers = ir_has_flags(value, OP_CLOBBERS);
    EMIT(emitter, "    %s", clobbers ? "CLOBBERING(" : "");
    if (type != TYPE_NONE)
        EMIT(emitter, "v%u = ", value->id);
    emit_expression(emitter, value);
    EMIT(emitter, "%s;\n", clobbers ? ")" : "");
}

// A phi's next value waits in a variable of its own, so that the phis of a block change together.
// It can therefore be set before a branch, whichever way that goes.
static void emit_phi_inputs(const Emitter *emitter, const IrBlock *block, uint32_t edge) {
    IR_EACH_PHI (phi, block->successors[edge])
        EMIT(emitter, "    next%u = %s;\n", phi->id,
             operand_as(emitter, phi, block->successor_slots[edge], type_of(emitter, phi)).text);
}

static void emit_jump(const Emitter *emitter, const IrBlock *block, uint32_t edge) {
    emit_phi_inputs(emitter, block, edge);
    EMIT(emitter, "    goto b%u;\n", block->successors[edge]->id);
}

static void emit_branch(const Emitter *emitter, const IrValue *value) {
    const IrBlock *block = value->block;
    emit_phi_inputs(emitter, block, 0);
    emit_phi_inputs(emitter, block, 1);
    EMIT(emitter, "    if (%s) goto b%u; else goto b%u;\n", operand(emitter, value, 0).text,
         block->successors[0]->id, block->successors[1]->id);
}

// Many cases may share an edge, so each edge has a label, at which it sets its phis.
static void emit_switch(const Emitter *emitter, const IrValue *value) {
    const IrBlock *block = value->block;
    const IrCases *cases = value->cases;
    uint32_t otherwise = cases->successors[cases->count];
    EMIT(emitter, "    switch (%s) {\n", operand(emitter, value, 0).text);
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->successors[i] != otherwise)
            EMIT(emitter, "    case %u: goto b%u_%u;\n", i, block->id, cases->successors[i]);
    EMIT(emitter, "    default: goto b%u_%u;\n    }\n", block->id, otherwise);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        EMIT(emitter, "b%u_%u:\n", block->id, i);
        emit_jump(emitter, block, i);
    }
}

static void emit_resume(const Emitter *emitter, const IrValue *value) {
    const IrBlock *block = value->block;
    for (uint32_t i = 0; i < block->successor_count; i++)
        emit_phi_inputs(emitter, block, i);
    EMIT(emitter, "    switch (point%u) {\n", (unsigned)value->number);
    for (uint32_t i = 1; i < block->successor_count; i++)
        EMIT(emitter, "    case %u: goto b%u;\n", i, block->successors[i]->id);
    EMIT(emitter, "    default: goto b%u;\n    }\n", block->successors[0]->id);
}

static void emit_terminator(const Emitter *emitter, const IrValue *value) {
    ValueType result = emitter->types->functions[emitter->function->id].result;
    switch (value->kind) {
    case IR_BRANCH: emit_branch(emitter, value); break;
    case IR_SWITCH: emit_switch(emitter, value); break;
    case IR_RESUME: emit_resume(emitter, value); break;
    case IR_RETURN:
        EMIT(emitter, "    return %s;\n", operand_as(emitter, value, 0, result).text);
        break;
    case IR_SUSPEND:
        EMIT(emitter, "    point%u = %u;\n", (unsigned)value->number, value->point);
        __attribute__((fallthrough));
    default: emit_jump(emitter, value->block, 0);
    }
}

static void emit_block(const Emitter *emitter, const IrBlock *block) {
    if (block->id > 0)
        EMIT(emitter, "b%u:\n", block->id);
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        if (ir_has_flags(value, OP_ARITHMETIC))
            emit_arithmetic(emitter, value);
        else if (value->kind != IR_PARAMETER && value->kind != IR_START)
            emit_computation(emitter, value);
    emit_terminator(emitter, block->last);
}

static void emit_variables(const Emitter *emitter) {
    IR_EACH_VALUE_OF (value, emitter->function) {
        ValueType type = type_of(emitter, value);
        if (value->kind == IR_PHI)
            EMIT(emitter, "    %s v%u, next%u;\n", C_TYPES[type], value->id, value->id);
        else if (value->kind != IR_PARAMETER && type != TYPE_NONE)
            EMIT(emitter, "    %s v%u;\n", C_TYPES[type], value->id);
    }
    for (uint32_t i = 0; i < emitter->function->coroutine_count; i++)
        EMIT(emitter, "    uint32_t point%u = 0;\n", i);
}

static void emit_parameters(const Emitter *emitter, const Prototype *prototype) {
    EMIT(emitter, " PARAMETERS(");
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        EMIT(emitter, "%s%s a%u", i > 0 ? ", " : "", C_TYPES[prototype->parameters[i]], i);
    EMIT(emitter, ")");
}

static void emit_heading(const Emitter *emitter, const IrFunction *function) {
    const Prototype *prototype = &emitter->types->functions[function->id];
    EMIT(emitter, "%sstatic %s ", facts_is_huge(function) ? "UNOPTIMISED " : "",
         C_TYPES[prototype->result]);
    emit_name(emitter, function);
    emit_parameters(emitter, prototype);
}

static void emit_function(const Emitter *emitter) {
    EMIT(emitter, "\n");
    emit_heading(emitter, emitter->function);
    EMIT(emitter, " {\n");
    emit_variables(emitter);
    if (facts_makes_calls(emitter->function))
        EMIT(emitter, "    check_stack();\n");
    IR_EACH_BLOCK (block, emitter->function)
        emit_block(emitter, block);
    EMIT(emitter, "}\n");
}

static void emit_callables(const Emitter *emitter) {
    const IrProgram *program = emitter->program;
    for (uint32_t i = 0; i < program->signature_count; i++) {
        const Prototype *prototype = &emitter->types->signatures[i];
        EMIT(emitter, "typedef %s Signature%u", C_TYPES[prototype->result], i);
        emit_parameters(emitter, prototype);
        EMIT(emitter, ";\n");
    }
    EMIT(emitter, "static void *const callables[] = {\n    0,\n");
    for (uint32_t i = 1; i < program->callable_count; i++) {
        EMIT(emitter, "    ");
        emit_name(emitter, program->callables[i]);
        EMIT(emitter, ",\n");
    }
    EMIT(emitter, "};\n");
}

char *native_emit(const IrProgram *program, const EmitTarget *target) {
    g_autoptr(Types) types = types_infer(program);
    Emitter emitter = {g_string_new("// Generated by vmduel.\n"), program, .types = types};
    if (!target->is_paged)
        EMIT(&emitter, "#define MEMORY_SIZE %" PRIu64 "ull\n", target->memory_size);
    EMIT(&emitter, "#define KEEPS_STATE %d\n#include \"%s\"\n\n", program->keeps_state,
         target->prelude);
    IR_EACH_FUNCTION (function, program) {
        emit_heading(&emitter, function);
        EMIT(&emitter, ";\n");
    }
    if (program->signature_count > 0)
        emit_callables(&emitter);
    IR_EACH_FUNCTION (function, program) {
        emitter.function = function;
        emit_function(&emitter);
    }
    EMIT(&emitter, "\nENTRY(");
    emit_name(&emitter, program->main);
    EMIT(&emitter, ")\n");
    return g_string_free(emitter.out, false);
}
