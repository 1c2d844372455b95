// Each check gives the rule that is broken, or NULL.
#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "support/error.h"

typedef struct {
    const IrBlock *start, *body, *resume;
} Coroutine;

typedef struct {
    const IrProgram *program;
    const IrFunction *function;
    uint32_t *places; // by value id: from 1, in order of appearance
    uint32_t place_count;
    uint32_t *uses;          // by value id
    const IrBlock **sources; // by block id: the last block seen to lead there
    Coroutine *coroutines;
} Verifier;

static bool is_in_program(const IrProgram *program, const IrFunction *function) {
    return function && function->id < program->function_count &&
           program->functions[function->id] == function;
}

static bool is_of_program(const IrProgram *program, const IrSignature *signature) {
    return signature && signature->id < program->signature_count &&
           signature == &program->signatures[signature->id];
}

static uint32_t wanted_operands(const IrFunction *function, const IrValue *value) {
    switch (value->kind) {
    case IR_PHI: return value->block->predecessor_count;
    case IR_OPERATION: return op_table[value->op].arity;
    case IR_CALL: return value->callee->parameter_count;
    case IR_CALL_TABLE: return value->signature->parameter_count + 1;
    case IR_BRANCH:
    case IR_SWITCH: return 1;
    case IR_RETURN: return function->has_result;
    default: return 0;
    }
}

static const char *check_place(const IrFunction *function, const IrValue *value) {
    if (ir_is_constant(value))
        return "a constant stands in a block";
    if (ir_is_terminator(value) != !value->next)
        return "exactly one terminator must end a block";
    bool opens = !value->previous || value->previous->kind == value->kind;
    if (value->kind == IR_PHI && (!opens || value->block->id == 0))
        return "phis must open a block other than the entry";
    if (value->kind == IR_PARAMETER &&
        (!opens || value->block->id != 0 || value->number >= function->parameter_count))
        return "parameters must open the entry";
    return NULL;
}

static const char *check_details(const IrProgram *program, const IrFunction *function,
                                 const IrValue *value) {
    if (value->kind == IR_CALL && !is_in_program(program, value->callee))
        return "a call names a removed function";
    if (value->kind == IR_CALL_TABLE && !is_of_program(program, value->signature))
        return "a call through the table has a signature that the program lacks";
    if (ir_is_access(value) && value->offset && !program->has_offsets)
        return "an access has an offset in a program without any";
    if (ir_is_op(value, OP_TRAP) && (!value->next || value->next->kind != IR_RETURN))
        return "a return must follow a trap";
    unsigned need = value->kind == IR_CALL_TABLE ? LACKS_CALL_TABLE
                    : !function->is_written_out  ? 0
                    : value->kind == IR_SWITCH   ? LACKS_SWITCH
                    : ir_is_op(value, OP_SELECT) ? LACKS_SELECT
                                                 : 0;
    return program->lacks & need ? "a value is of a kind that the target lacks" : NULL;
}

static const char *check_values(Verifier *verifier, const IrBlock *block) {
    if (!block->first)
        return "a block is empty";
    IR_EACH_VALUE (value, block) {
        if (value->block != block || value != (value->next ? value->next->previous : block->last))
            return "the list of values is broken";
        if (value->id >= verifier->function->value_count || verifier->places[value->id])
            return "a value's id is out of range or taken";
        verifier->places[value->id] = ++verifier->place_count;
        if (value->operand_count != wanted_operands(verifier->function, value))
            return "a value has the wrong number of operands";
        if (!value->position)
            return "a value has no source position";
        const char *fault = check_details(verifier->program, verifier->function, value)
                                ?: check_place(verifier->function, value);
        if (fault)
            return fault;
    }
    return NULL;
}

static bool has_right_successor_count(const IrBlock *block) {
    switch (block->last->kind) {
    case IR_BRANCH: return block->successor_count == 2;
    case IR_RETURN: return block->successor_count == 0;
    case IR_SWITCH:
    case IR_RESUME: return block->successor_count > 0;
    default: return block->successor_count == 1;
    }
}

static const char *check_edges(Verifier *verifier, const IrBlock *block) {
    const IrFunction *function = verifier->function;
    if (!has_right_successor_count(block))
        return "the terminator has the wrong number of successors";
    if ((block->id == 0) != (block->predecessor_count == 0))
        return "the entry, and no other block, must lack predecessors";
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const IrBlock *to = block->successors[i];
        uint32_t slot = block->successor_slots[i];
        if (to->id >= function->block_count || function->blocks[to->id] != to)
            return "an edge leads out of the function";
        if (slot >= to->predecessor_count || to->predecessors[slot] != block ||
            to->predecessor_slots[slot] != i)
            return "an edge is missing at its target";
        if (verifier->sources[to->id] == block)
            return "a block has the same successor twice";
        verifier->sources[to->id] = block;
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrBlock *from = block->predecessors[i];
        uint32_t slot = block->predecessor_slots[i];
        if (slot >= from->successor_count || from->successors[slot] != block)
            return "an edge is missing at its source";
    }
    return NULL;
}

static const char *check_cases(Verifier *verifier G_GNUC_UNUSED, const IrBlock *block) {
    if (block->last->kind != IR_SWITCH)
        return NULL;
    const IrCases *cases = block->last->cases;
    for (uint32_t i = 0; i <= cases->count; i++)
        if (cases->successors[i] >= block->successor_count)
            return "a case names no successor";
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (ir_case_of(cases, cases->spans[i].first) != i ||
            ir_case_of(cases, cases->spans[i].last) != i)
            return "a switch has a successor that no case names";
    return NULL;
}

static bool must_be_narrow(const IrValue *user, uint32_t index) {
    if (user->kind == IR_OPERATION)
        return type_bits(op_table[user->op].operands[index]) == 32 &&
               !(op_is(user->op, OP_STORES) && index == 1);
    return ir_is_choice(user) || (user->kind == IR_CALL_TABLE && index == user->operand_count - 1);
}

static const char *check_operand(Verifier *verifier, const IrValue *user, uint32_t index) {
    const IrValue *operand = user->operands[index];
    if (!operand || operand->id >= verifier->function->value_count)
        return "an operand is not of this function";
    if (!verifier->program->is_optimised && must_be_narrow(user, index) && !ir_is_narrow(operand))
        return "an operand of 32 bits may have more";
    if (ir_is_constant(operand))
        return NULL;
    if (!operand->block || !verifier->places[operand->id])
        return "an operand was removed";
    if (!ir_has_result(operand))
        return "an operand has no result";
    verifier->uses[operand->id]++;
    const IrBlock *block = ir_block_of_use(user, index);
    bool is_later = user->kind != IR_PHI && operand->block == block &&
                    verifier->places[operand->id] >= verifier->places[user->id];
    return is_later || !ir_dominates(operand->block, block) ? "a value does not dominate its use"
                                                            : NULL;
}

static const char *check_operands(Verifier *verifier, const IrBlock *block) {
    const char *fault = NULL;
    IR_EACH_VALUE (value, block)
        for (uint32_t i = 0; !fault && i < value->operand_count; i++)
            fault = check_operand(verifier, value, i);
    return fault;
}

static const char *check_use_counts(Verifier *verifier, const IrBlock *block) {
    IR_EACH_VALUE (value, block)
        if (value->use_count != verifier->uses[value->id])
            return "a count of uses is stale";
    return NULL;
}

static const char *check_coroutines(Verifier *verifier, const IrBlock *block) {
    IR_EACH_VALUE (value, block) {
        if (!ir_is_coroutine_step(value))
            continue;
        if (value->number >= verifier->function->coroutine_count)
            return "a coroutine's number is out of range";
        Coroutine *coroutine = &verifier->coroutines[value->number];
        if (value->kind == IR_SUSPEND) {
            if (coroutine->body && coroutine->body != block->successors[0])
                return "a coroutine suspends to two blocks";
            coroutine->body = block->successors[0];
            continue;
        }
        const IrBlock **seen = value->kind == IR_START ? &coroutine->start : &coroutine->resume;
        if (*seen)
            return "a coroutine starts or resumes in two places";
        *seen = block;
    }
    return NULL;
}

static const char *check_resume_point(Verifier *verifier, const IrBlock *block) {
    if (block->last->kind != IR_SUSPEND)
        return NULL;
    const Coroutine *coroutine = &verifier->coroutines[block->last->number];
    if (coroutine->resume && block->last->point >= coroutine->resume->successor_count)
        return "a coroutine cannot resume where it suspends";
    return NULL;
}

static bool check_blocks(Verifier *verifier, const char *(*check)(Verifier *, const IrBlock *),
                         GError **error) {
    for (uint32_t i = 0; i < verifier->function->block_count; i++) {
        const IrBlock *block = verifier->function->blocks[i];
        const char *fault = block->id == i ? check(verifier, block) : "its id is stale";
        if (fault)
            return FAIL(error, "in b%u of %s, %s", i, verifier->function->name, fault);
    }
    return true;
}

static bool verify_function(const IrProgram *program, IrFunction *function, GError **error) {
    g_autofree uint32_t *places = g_new0(uint32_t, function->value_count);
    g_autofree uint32_t *uses = g_new0(uint32_t, function->value_count);
    g_autofree const IrBlock **sources = g_new0(const IrBlock *, function->block_count);
    g_autofree Coroutine *coroutines = g_new0(Coroutine, function->coroutine_count);
    Verifier verifier = {program, function, places, 0, uses, sources, coroutines};
    if (!check_blocks(&verifier, check_values, error) ||
        !check_blocks(&verifier, check_edges, error) ||
        !check_blocks(&verifier, check_cases, error))
        return false;
    uint32_t block_count = function->block_count;
    ir_analyse(function);
    if (function->block_count != block_count)
        return FAIL(error, "in %s, a block is unreachable", function->name);
    return check_blocks(&verifier, check_operands, error) &&
           check_blocks(&verifier, check_use_counts, error) &&
           check_blocks(&verifier, check_coroutines, error) &&
           check_blocks(&verifier, check_resume_point, error);
}

static bool verify_callables(const IrProgram *program, GError **error) {
    for (uint32_t i = 1; i < program->callable_count; i++) {
        const IrFunction *function = program->callables[i];
        if (!is_in_program(program, function))
            return FAIL(error, "callable %u was removed", i);
        const IrSignature *signature = function->signature;
        if (!is_of_program(program, signature) || signature->has_result != function->has_result ||
            signature->parameter_count != function->parameter_count)
            return FAIL(error, "%s does not have its signature", function->name);
    }
    return true;
}

bool ir_verify(IrProgram *program, GError **error) {
    for (uint32_t i = 0; i < program->function_count; i++) {
        if (program->functions[i]->id != i)
            return FAIL(error, "the id of %s is stale", program->functions[i]->name);
        if (!verify_function(program, program->functions[i], error))
            return false;
    }
    return verify_callables(program, error);
}
