#include "vms/jit/llvm/translate.h"

#include "support/limits.h"
#include "vms/jit/llvm/operations.h"

typedef struct {
    LLVMBasicBlockRef first, last; // checks split a block
    bool queued;
} Block;

typedef struct {
    Site site;
    LLVMValueRef *functions; // each by its id
    LLVMValueRef *values;
    LLVMValueRef *points; // where each coroutine remembers its point
    Block *blocks;
} Translation;

// Values of comparisons stay i1 until they are used as numbers.
static LLVMValueRef as_is(const Translation *translation, const IrValue *value) {
    if (value->kind == IR_CONSTANT)
        return LLVMConstInt(translation->site.word, value->number, false);
    return translation->values[value->id];
}

static LLVMValueRef operand(const Translation *translation, const IrValue *user, uint32_t index) {
    if (index >= user->operand_count)
        return NULL;
    const Site *site = &translation->site;
    return LLVMBuildZExtOrBitCast(site->builder, as_is(translation, user->operands[index]),
                                  site->word, "");
}

static LLVMValueRef build_call(const Site *site, LLVMValueRef callee, LLVMValueRef *arguments) {
    LLVMValueRef call = LLVMBuildCall2(site->builder, LLVMGlobalGetValueType(callee), callee,
                                       arguments, LLVMCountParams(callee), "");
    LLVMSetInstructionCallConv(call, LLVMFastCallConv);
    return call;
}

static LLVMValueRef translate_call(const Translation *translation, const IrValue *value) {
    LLVMValueRef arguments[SITE_FIXED_PARAMETERS + LIMIT_PARAMETERS];
    for (unsigned i = 0; i < SITE_FIXED_PARAMETERS; i++)
        arguments[i] = LLVMGetParam(translation->site.function, i);
    for (uint32_t i = 0; i < value->operand_count; i++)
        arguments[SITE_FIXED_PARAMETERS + i] = operand(translation, value, i);
    return build_call(&translation->site, translation->functions[value->callee->id], arguments);
}

static LLVMBasicBlockRef successor(const Translation *translation, const IrValue *terminator,
                                   uint32_t index) {
    return translation->blocks[terminator->block->successors[index]->id].first;
}

static LLVMValueRef translate_branch(const Translation *translation, const IrValue *value) {
    LLVMBuilderRef builder = translation->site.builder;
    LLVMValueRef condition = as_is(translation, value->operands[0]);
    if (LLVMTypeOf(condition) == translation->site.word)
        condition = LLVMBuildIsNotNull(builder, condition, "");
    return LLVMBuildCondBr(builder, condition, successor(translation, value, 0),
                           successor(translation, value, 1));
}

static LLVMValueRef translate_resume(const Translation *translation, const IrValue *value) {
    const Site *site = &translation->site;
    uint32_t count = value->block->successor_count;
    LLVMValueRef point =
        LLVMBuildLoad2(site->builder, site->word, translation->points[value->number], "");
    LLVMValueRef choice =
        LLVMBuildSwitch(site->builder, point, successor(translation, value, 0), count - 1);
    for (uint32_t i = 1; i < count; i++)
        LLVMAddCase(choice, LLVMConstInt(site->word, i, false), successor(translation, value, i));
    return choice;
}

static LLVMValueRef remember_point(const Translation *translation, const IrValue *value) {
    const Site *site = &translation->site;
    return LLVMBuildStore(site->builder, LLVMConstInt(site->word, value->point, false),
                          translation->points[value->number]);
}

static LLVMValueRef translate_value(Translation *translation, const IrValue *value) {
    Site *site = &translation->site;
    switch (value->kind) {
    case IR_PARAMETER: return LLVMGetParam(site->function, SITE_FIXED_PARAMETERS + value->number);
    case IR_PHI: return LLVMBuildPhi(site->builder, site->word, "");
    case IR_OPERATION: {
        LLVMValueRef first = operand(translation, value, 0);
        return site_operation(site, value->op, first, operand(translation, value, 1));
    }
    case IR_CALL: return translate_call(translation, value);
    case IR_START: return remember_point(translation, value);
    case IR_SUSPEND: remember_point(translation, value); __attribute__((fallthrough));
    case IR_JUMP: return LLVMBuildBr(site->builder, successor(translation, value, 0));
    case IR_BRANCH: return translate_branch(translation, value);
    case IR_RESUME: return translate_resume(translation, value);
    case IR_RETURN:
        return value->operand_count > 0
                   ? LLVMBuildRet(site->builder, operand(translation, value, 0))
                   : LLVMBuildRetVoid(site->builder);
    default: g_assert_not_reached();
    }
}

// A block is taken after one of its predecessors, and so after the blocks that dominate it.
static void translate_blocks(Translation *translation, const IrFunction *function) {
    LLVMBuilderRef builder = translation->site.builder;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, function->blocks[0]);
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
    for (const IrValue *phi = block->first; phi->kind == IR_PHI; phi = phi->next) {
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            LLVMBasicBlockRef source = translation->blocks[block->predecessors[i]->id].last;
            LLVMPositionBuilderBefore(translation->site.builder,
                                      LLVMGetBasicBlockTerminator(source));
            LLVMValueRef input = operand(translation, phi, i);
            LLVMAddIncoming(translation->values[phi->id], &input, &source, 1);
        }
    }
}

static void translate_function(Site site, LLVMValueRef *functions, const IrFunction *function) {
    g_autofree LLVMValueRef *values = g_new0(LLVMValueRef, function->value_count);
    g_autofree LLVMValueRef *points = g_new0(LLVMValueRef, function->coroutine_count);
    g_autofree Block *blocks = g_new0(Block, function->block_count);
    site.function = functions[function->id];
    LLVMPositionBuilderAtEnd(site.builder,
                             LLVMAppendBasicBlockInContext(site.context, site.function, "entry"));
    for (uint32_t i = 0; i < function->block_count; i++)
        blocks[i].first = LLVMAppendBasicBlockInContext(site.context, site.function, "");
    for (uint32_t i = 0; i < function->coroutine_count; i++)
        points[i] = LLVMBuildAlloca(site.builder, site.word, "point");
    if (function->call_count > 0)
        site_check_stack(&site);
    LLVMBuildBr(site.builder, blocks[0].first);

    Translation translation = {site, functions, values, points, blocks};
    translate_blocks(&translation, function);
    for (uint32_t i = 0; i < function->block_count; i++)
        complete_phis(&translation, function->blocks[i]);
}

static LLVMValueRef add_function(const Site *site, LLVMModuleRef module, const char *name,
                                 LLVMTypeRef type) {
    static const char NO_TAIL_CALLS[] = "disable-tail-calls"; // or recursion would become a loop
    LLVMValueRef function = LLVMAddFunction(module, name, type);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, site_attribute(site, "nounwind"));
    LLVMAddTargetDependentFunctionAttr(function, NO_TAIL_CALLS, "true");
    LLVMSetSection(function, ".text"); // the perf map counts on one section
    return function;
}

static LLVMValueRef declare(const Site *site, LLVMModuleRef module, const IrFunction *function,
                            bool may_inline) {
    LLVMTypeRef types[SITE_FIXED_PARAMETERS + LIMIT_PARAMETERS];
    unsigned count = SITE_FIXED_PARAMETERS + function->parameter_count;
    for (unsigned i = 0; i < count; i++)
        types[i] = i < SITE_FIXED_PARAMETERS ? site->pointer : site->word;
    LLVMTypeRef result = function->has_result ? site->word : LLVMVoidTypeInContext(site->context);
    g_autofree char *name = g_strconcat(TRANSLATE_PREFIX, function->name, NULL);
    LLVMValueRef declared =
        add_function(site, module, name, LLVMFunctionType(result, types, count, false));
    LLVMSetLinkage(declared, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(declared, LLVMFastCallConv);
    for (unsigned i = 0; i < SITE_FIXED_PARAMETERS; i++)
        LLVMAddAttributeAtIndex(declared, i + 1, site_attribute(site, "noalias"));
    bool is_huge = ir_is_huge(function);
    if (is_huge)
        LLVMAddAttributeAtIndex(declared, LLVMAttributeFunctionIndex,
                                site_attribute(site, "optnone"));
    if (is_huge || !may_inline)
        LLVMAddAttributeAtIndex(declared, LLVMAttributeFunctionIndex,
                                site_attribute(site, "noinline"));
    return declared;
}

static void add_entry(Site site, LLVMModuleRef module, const char *name, LLVMValueRef main) {
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(site.context), &site.pointer, 1, false);
    site.function = add_function(&site, module, name, type);
    LLVMPositionBuilderAtEnd(site.builder,
                             LLVMAppendBasicBlockInContext(site.context, site.function, "entry"));
    LLVMValueRef arguments[] = {
        [SITE_GUEST] = LLVMGetParam(site.function, SITE_GUEST),
        [SITE_MEMORY] = site_guest_field(&site, offsetof(Guest, memory)),
    };
    build_call(&site, main, arguments);
    LLVMBuildRetVoid(site.builder);
}

void translate_program(LLVMModuleRef module, const IrProgram *program, const JitTarget *target,
                       const char *entry_name) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    Site site = {
        .target = target,
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .word = LLVMInt32TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
    };
    g_autofree LLVMValueRef *functions = g_new0(LLVMValueRef, program->function_count);
    IR_EACH_FUNCTION (function, program)
        functions[function->id] =
            declare(&site, module, function, target->inlining && function != program->main);
    IR_EACH_FUNCTION (function, program)
        translate_function(site, functions, function);
    add_entry(site, module, entry_name, functions[program->main->id]);
    LLVMDisposeBuilder(site.builder);
}
