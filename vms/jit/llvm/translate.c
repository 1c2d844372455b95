#include "vms/jit/llvm/translate.h"

#include "vms/jit/llvm/operations.h"
#include "vms/native/facts.h"

typedef struct {
    LLVMBasicBlockRef first, last; // checks split a block
    LLVMBasicBlockRef *edges;      // those of a switch, by successor
    bool queued;
} Block;

typedef struct {
    Site site;
    const Types *types;
    LLVMValueRef *functions; // each by its id
    LLVMValueRef callables;

    // Of the function in hand.
    const IrFunction *function;
    LLVMValueRef *values; // those of comparisons stay i1 until they are used as numbers
    LLVMValueRef *points; // where each coroutine remembers its point
    Block *blocks;
} Translation;

static ValueType type_of(const Translation *translation, const IrValue *value) {
    return translation->types->values[translation->function->id][value->id];
}

static LLVMValueRef as_is(const Translation *translation, const IrValue *value) {
    return ir_is_constant(value) ? site_constant(&translation->site, TYPE_I64, value->number)
                                 : translation->values[value->id];
}

static LLVMValueRef operand(const Translation *translation, const IrValue *user, uint32_t index,
                            ValueType type) {
    const Site *site = &translation->site;
    return site_convert(site, as_is(translation, user->operands[index]), site->types[type]);
}

static LLVMValueRef translate_operation(Translation *translation, const IrValue *value) {
    LLVMValueRef operands[OP_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = as_is(translation, value->operands[i]);
    return operation_build(&translation->site, value, type_of(translation, value), operands);
}

static LLVMTypeRef function_type(const Site *site, const Prototype *prototype) {
    unsigned count = SITE_FIXED_PARAMETERS + prototype->parameter_count;
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = i < SITE_FIXED_PARAMETERS
                       ? site->pointer
                       : site->types[prototype->parameters[i - SITE_FIXED_PARAMETERS]];
    return LLVMFunctionType(site->types[prototype->result], types, count, false);
}

static LLVMValueRef build_call(const Site *site, LLVMTypeRef type, LLVMValueRef callee,
                               LLVMValueRef *arguments) {
    LLVMValueRef call =
        LLVMBuildCall2(site->builder, type, callee, arguments, LLVMCountParamTypes(type), "");
    LLVMSetInstructionCallConv(call, LLVMFastCallConv);
    return call;
}

static LLVMValueRef find_callee(Translation *translation, const IrValue *call) {
    if (call->kind == IR_CALL)
        return translation->functions[call->callee->id];
    Site *site = &translation->site;
    LLVMValueRef index = operand(translation, call, call->operand_count - 1, TYPE_I32);
    LLVMValueRef callable =
        operation_find_callable(site, index, site_constant(site, TYPE_I32, call->signature->id));
    return LLVMBuildLoad2(site->builder, site->pointer,
                          site_item(site, site->pointer, translation->callables, callable), "");
}

static LLVMValueRef translate_call(Translation *translation, const IrValue *call) {
    const Site *site = &translation->site;
    const Prototype *prototype = types_of_callee(translation->types, call);
    LLVMValueRef callee = find_callee(translation, call);
    g_autofree LLVMValueRef *arguments =
        g_new(LLVMValueRef, SITE_FIXED_PARAMETERS + prototype->parameter_count);
    for (unsigned i = 0; i < SITE_FIXED_PARAMETERS; i++)
        arguments[i] = LLVMGetParam(site->function, i);
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        arguments[SITE_FIXED_PARAMETERS + i] =
            operand(translation, call, i, prototype->parameters[i]);
    return build_call(site, function_type(site, prototype), callee, arguments);
}

static LLVMBasicBlockRef successor(const Translation *translation, const IrValue *terminator,
                                   uint32_t index) {
    return translation->blocks[terminator->block->successors[index]->id].first;
}

static LLVMValueRef translate_branch(const Translation *translation, const IrValue *value) {
    const Site *site = &translation->site;
    return LLVMBuildCondBr(site->builder,
                           site_is_true(site, as_is(translation, value->operands[0])),
                           successor(translation, value, 0), successor(translation, value, 1));
}

// Many cases may share an edge, and a phi would need an operand for each. So an edge gets a block.
static LLVMValueRef translate_switch(const Translation *translation, const IrValue *value) {
    const Site *site = &translation->site;
    const IrCases *cases = value->cases;
    uint32_t count = value->block->successor_count, otherwise = cases->successors[cases->count];
    LLVMBasicBlockRef *edges = translation->blocks[value->block->id].edges =
        g_new(LLVMBasicBlockRef, count);
    for (uint32_t i = 0; i < count; i++)
        edges[i] = site_next_block(site);
    const IrValue *index = value->operands[0];
    bool is_narrow = !ir_is_constant(index) && type_bits(type_of(translation, index)) == 32;
    ValueType type = is_narrow ? TYPE_I32 : TYPE_I64;
    LLVMValueRef choice = LLVMBuildSwitch(site->builder, operand(translation, value, 0, type),
                                          edges[otherwise], cases->count);
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->successors[i] != otherwise)
            LLVMAddCase(choice, site_constant(site, type, i), edges[cases->successors[i]]);
    for (uint32_t i = 0; i < count; i++) {
        LLVMPositionBuilderAtEnd(site->builder, edges[i]);
        LLVMBuildBr(site->builder, successor(translation, value, i));
    }
    return choice;
}

static LLVMValueRef translate_resume(const Translation *translation, const IrValue *value) {
    const Site *site = &translation->site;
    uint32_t count = value->block->successor_count;
    LLVMValueRef point = LLVMBuildLoad2(site->builder, site->types[TYPE_I32],
                                        translation->points[value->number], "");
    LLVMValueRef choice =
        LLVMBuildSwitch(site->builder, point, successor(translation, value, 0), count - 1);
    for (uint32_t i = 1; i < count; i++)
        LLVMAddCase(choice, site_constant(site, TYPE_I32, i), successor(translation, value, i));
    return choice;
}

static LLVMValueRef remember_point(const Translation *translation, const IrValue *value) {
    const Site *site = &translation->site;
    return LLVMBuildStore(site->builder, site_constant(site, TYPE_I32, value->point),
                          translation->points[value->number]);
}

static LLVMValueRef translate_return(const Translation *translation, const IrValue *value) {
    LLVMBuilderRef builder = translation->site.builder;
    ValueType result = translation->types->functions[translation->function->id].result;
    return result == TYPE_NONE ? LLVMBuildRetVoid(builder)
                               : LLVMBuildRet(builder, operand(translation, value, 0, result));
}

static LLVMValueRef translate_value(Translation *translation, const IrValue *value) {
    Site *site = &translation->site;
    switch (value->kind) {
    case IR_PARAMETER: return LLVMGetParam(site->function, SITE_FIXED_PARAMETERS + value->number);
    case IR_PHI: return LLVMBuildPhi(site->builder, site->types[type_of(translation, value)], "");
    case IR_OPERATION: return translate_operation(translation, value);
    case IR_CALL:
    case IR_CALL_TABLE: return translate_call(translation, value);
    case IR_START: return remember_point(translation, value);
    case IR_SUSPEND: remember_point(translation, value); __attribute__((fallthrough));
    case IR_JUMP: return LLVMBuildBr(site->builder, successor(translation, value, 0));
    case IR_BRANCH: return translate_branch(translation, value);
    case IR_SWITCH: return translate_switch(translation, value);
    case IR_RESUME: return translate_resume(translation, value);
    case IR_RETURN: return translate_return(translation, value);
    case IR_CONSTANT: break;
    }
    g_assert_not_reached();
}

// A block is taken after one of its predecessors, and so after the blocks that dominate it.
static void translate_blocks(Translation *translation) {
    LLVMBuilderRef builder = translation->site.builder;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, translation->function->blocks[0]);
    for (unsigned next = 0; next < queue->len; next++) {
        const IrBlock *block = queue->pdata[next];
        LLVMPositionBuilderAtEnd(builder, translation->blocks[block->id].first);
        for (const IrValue *value = block->first; value; value = value->next)
            translation->values[value->id] = translate_value(translation, value);
        translation->blocks[block->id].last = LLVMGetInsertBlock(builder);
        for (uint32_t i = 0; i < block->successor_count; i++) {
            Block *target = &translation->blocks[block->successors[i]->id];
            if (!target->queued)
                g_ptr_array_add(queue, block->successors[i]);
            target->queued = true;
        }
    }
}

static void complete_phis(const Translation *translation, const IrBlock *block) {
    IR_EACH_PHI (phi, block) {
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            const Block *from = &translation->blocks[block->predecessors[i]->id];
            LLVMBasicBlockRef source =
                from->edges ? from->edges[block->predecessor_slots[i]] : from->last;
            LLVMPositionBuilderBefore(translation->site.builder,
                                      LLVMGetBasicBlockTerminator(source));
            LLVMValueRef input = operand(translation, phi, i, type_of(translation, phi));
            LLVMAddIncoming(translation->values[phi->id], &input, &source, 1);
        }
    }
}

static void enter(Site *site, LLVMValueRef function) {
    site->function = function;
    LLVMPositionBuilderAtEnd(site->builder,
                             LLVMAppendBasicBlockInContext(site->context, function, "entry"));
}

static void translate_function(Translation translation, const IrFunction *function) {
    Site *site = &translation.site;
    g_autofree LLVMValueRef *values = g_new0(LLVMValueRef, function->value_count);
    g_autofree LLVMValueRef *points = g_new0(LLVMValueRef, function->coroutine_count);
    g_autofree Block *blocks = g_new0(Block, function->block_count);
    translation.function = function;
    translation.values = values;
    translation.points = points;
    translation.blocks = blocks;
    enter(site, translation.functions[function->id]);
    for (uint32_t i = 0; i < function->block_count; i++)
        blocks[i].first = LLVMAppendBasicBlockInContext(site->context, site->function, "");
    for (uint32_t i = 0; i < function->coroutine_count; i++)
        points[i] = LLVMBuildAlloca(site->builder, site->types[TYPE_I32], "point");
    if (facts_makes_calls(function))
        site_check_stack(site);
    LLVMBuildBr(site->builder, blocks[0].first);

    translate_blocks(&translation);
    IR_EACH_BLOCK (block, function)
        complete_phis(&translation, block);
    for (uint32_t i = 0; i < function->block_count; i++)
        g_free((void *)blocks[i].edges);
}

static void add_attribute(const Site *site, LLVMValueRef function, LLVMAttributeIndex index,
                          const char *name) {
    LLVMAddAttributeAtIndex(function, index, site_attribute(site, name));
}

static LLVMValueRef add_function(const Site *site, LLVMModuleRef module, const char *name,
                                 LLVMTypeRef type) {
    static const char NO_TAIL_CALLS[] = "disable-tail-calls"; // or recursion would become a loop
    LLVMValueRef function = LLVMAddFunction(module, name, type);
    add_attribute(site, function, LLVMAttributeFunctionIndex, "nounwind");
    LLVMAddTargetDependentFunctionAttr(function, NO_TAIL_CALLS, "true");
    LLVMSetSection(function, ".text"); // the perf map counts on one section
    return function;
}

// LLVM numbers a name that is taken.
static LLVMValueRef declare(const Site *site, LLVMModuleRef module, const IrFunction *function,
                            const Prototype *prototype) {
    g_autofree char *symbol = facts_symbol(function);
    g_autofree char *name = g_strconcat(TRANSLATE_PREFIX, symbol, NULL);
    LLVMValueRef declared = add_function(site, module, name, function_type(site, prototype));
    LLVMSetLinkage(declared, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(declared, LLVMFastCallConv);
    add_attribute(site, declared, 1 + SITE_GUEST, "noalias");
    if (!site->program->keeps_state) // it lets LLVM put a store off past a trap
        add_attribute(site, declared, 1 + SITE_MEMORY, "noalias");
    bool is_huge = facts_is_huge(function);
    if (is_huge)
        add_attribute(site, declared, LLVMAttributeFunctionIndex, "optnone");
    if (is_huge || !site->target->inlining || function == site->program->main)
        add_attribute(site, declared, LLVMAttributeFunctionIndex, "noinline");
    return declared;
}

static LLVMValueRef add_callables(const Site *site, LLVMModuleRef module,
                                  const LLVMValueRef *functions) {
    const IrProgram *program = site->program;
    uint32_t count = MAX(program->callable_count, 1);
    g_autofree LLVMValueRef *entries = g_new(LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = i > 0 ? functions[program->callables[i]->id] : LLVMConstNull(site->pointer);
    LLVMValueRef array = LLVMConstArray2(site->pointer, entries, count);
    LLVMValueRef callables = LLVMAddGlobal(module, LLVMTypeOf(array), "callables");
    LLVMSetInitializer(callables, array);
    LLVMSetGlobalConstant(callables, true);
    LLVMSetLinkage(callables, LLVMPrivateLinkage);
    return callables;
}

static void build_entry(Site site, LLVMValueRef entry, LLVMValueRef main) {
    enter(&site, entry);
    LLVMValueRef arguments[] = {
        [SITE_GUEST] = LLVMGetParam(entry, SITE_GUEST),
        [SITE_MEMORY] = site_load_field(&site, offsetof(Guest, memory), site.pointer),
    };
    build_call(&site, LLVMGlobalGetValueType(main), main, arguments);
    LLVMBuildRetVoid(site.builder);
}

void translate_program(LLVMModuleRef module, const IrProgram *program, const Types *types,
                       const JitTarget *target, const char *entry_name) {
    Site site = site_new(LLVMGetModuleContext(module), program, target);
    // It comes first, so that no other function can take its name.
    LLVMValueRef entry =
        add_function(&site, module, entry_name,
                     LLVMFunctionType(site.types[TYPE_NONE], &site.pointer, 1, false));
    g_autofree LLVMValueRef *functions = g_new0(LLVMValueRef, program->function_count);
    IR_EACH_FUNCTION (function, program)
        functions[function->id] = declare(&site, module, function, &types->functions[function->id]);
    Translation translation = {site, types, .functions = functions};
    if (program->signature_count > 0)
        translation.callables = add_callables(&site, module, functions);
    IR_EACH_FUNCTION (function, program)
        translate_function(translation, function);
    build_entry(site, entry, functions[program->main->id]);
    LLVMDisposeBuilder(site.builder);
}
