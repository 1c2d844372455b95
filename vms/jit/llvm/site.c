#include "vms/jit/llvm/site.h"

static LLVMMetadataRef text(const Site *site, const char *string) {
    return LLVMMDStringInContext2(site->context, string, strlen(string));
}

#define METADATA(site, ...)                                                                        \
    LLVMMDNodeInContext2((site)->context, SITE_LIST(LLVMMetadataRef, __VA_ARGS__))

// To LLVM's analysis of aliases, each region is a type of its own.
static LLVMValueRef region_tag(const Site *site, const char *name) {
    LLVMMetadataRef offset = LLVMValueAsMetadata(site_constant(site, TYPE_I64, 0));
    LLVMMetadataRef root = METADATA(site, text(site, "sandbox"));
    LLVMMetadataRef type = METADATA(site, text(site, name), root, offset);
    return LLVMMetadataAsValue(site->context, METADATA(site, type, type, offset));
}

Site site_new(LLVMContextRef context, const IrProgram *program, const JitTarget *target) {
    Site site = {
        .target = target,
        .program = program,
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .types = {[TYPE_NONE] = LLVMVoidTypeInContext(context),
                  [TYPE_I32] = LLVMInt32TypeInContext(context),
                  [TYPE_I64] = LLVMInt64TypeInContext(context),
                  [TYPE_F32] = LLVMFloatTypeInContext(context),
                  [TYPE_F64] = LLVMDoubleTypeInContext(context)},
        .pointer = LLVMPointerTypeInContext(context, 0),
    };
    site.regions[REGION_MEMORY] = region_tag(&site, "memory");
    site.regions[REGION_GLOBALS] = region_tag(&site, "globals");
    site.regions[REGION_GUEST] = region_tag(&site, "guest");
    return site;
}

LLVMAttributeRef site_attribute(const Site *site, const char *name) {
    return LLVMCreateEnumAttribute(site->context,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)), 0);
}

static LLVMTypeRef integer_like(const Site *site, LLVMTypeRef type) {
    return type == site->types[TYPE_F32]   ? site->types[TYPE_I32]
           : type == site->types[TYPE_F64] ? site->types[TYPE_I64]
                                           : type;
}

LLVMValueRef site_constant(const Site *site, ValueType type, Value bits) {
    LLVMTypeRef wanted = site->types[type];
    return LLVMConstBitCast(LLVMConstInt(integer_like(site, wanted), bits & type_mask(type), false),
                            wanted);
}

LLVMValueRef site_bits(const Site *site, LLVMValueRef value) {
    return LLVMBuildBitCast(site->builder, value, integer_like(site, LLVMTypeOf(value)), "");
}

LLVMValueRef site_convert(const Site *site, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type)
        return value;
    LLVMValueRef bits = LLVMBuildIntCast2(site->builder, site_bits(site, value),
                                          integer_like(site, type), false, "");
    return LLVMBuildBitCast(site->builder, bits, type, "");
}

LLVMValueRef site_is_true(const Site *site, LLVMValueRef value) {
    return LLVMTypeOf(value) == LLVMInt1TypeInContext(site->context)
               ? value
               : LLVMBuildIsNotNull(site->builder, site_bits(site, value), "");
}

LLVMValueRef site_intrinsic(const Site *site, const char *name, LLVMTypeRef *overloads,
                            size_t overload_count, LLVMValueRef *arguments, size_t count) {
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(site->function),
                                                        LLVMLookupIntrinsicID(name, strlen(name)),
                                                        overloads, overload_count);
    return LLVMBuildCall2(site->builder, LLVMGlobalGetValueType(function), function, arguments,
                          count, "");
}

LLVMValueRef site_item(const Site *site, LLVMTypeRef type, LLVMValueRef array, LLVMValueRef index) {
    index = site_convert(site, index, site->types[TYPE_I64]);
    return LLVMBuildGEP2(site->builder, type, array, &index, 1, "");
}

static LLVMValueRef annotate(const Site *site, LLVMValueRef access, const char *kind,
                             LLVMValueRef note) {
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(site->context, kind, strlen(kind)), note);
    return access;
}

LLVMValueRef site_within(const Site *site, Region region, LLVMValueRef access) {
    return annotate(site, access, "tbaa", site->regions[region]);
}

LLVMValueRef site_unchanging(const Site *site, LLVMValueRef load) {
    LLVMMetadataRef empty = LLVMMDNodeInContext2(site->context, NULL, 0);
    return annotate(site, load, "invariant.load", LLVMMetadataAsValue(site->context, empty));
}

static LLVMValueRef field_address(const Site *site, size_t offset) {
    return site_item(site, LLVMInt8TypeInContext(site->context),
                     LLVMGetParam(site->function, SITE_GUEST),
                     site_constant(site, TYPE_I64, offset));
}

LLVMValueRef site_load_field(const Site *site, size_t offset, LLVMTypeRef type) {
    return site_within(site, REGION_GUEST,
                       LLVMBuildLoad2(site->builder, type, field_address(site, offset), ""));
}

LLVMValueRef site_store_field(const Site *site, size_t offset, LLVMValueRef value) {
    return site_within(site, REGION_GUEST,
                       LLVMBuildStore(site->builder, value, field_address(site, offset)));
}

LLVMValueRef site_call_back(const Site *site, size_t offset, ValueType result,
                            LLVMValueRef argument) {
    LLVMTypeRef types[] = {site->pointer, site->types[TYPE_I32]};
    LLVMValueRef arguments[] = {LLVMGetParam(site->function, SITE_GUEST), argument};
    unsigned count = argument ? 2 : 1;
    LLVMValueRef call =
        LLVMBuildCall2(site->builder, LLVMFunctionType(site->types[result], types, count, false),
                       site_load_field(site, offset, site->pointer), arguments, count, "");
    // A host call may lie on a program's main path, all of which would then count as cold.
    if (offset != offsetof(Guest, host) && offset != offsetof(Guest, grow))
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, site_attribute(site, "cold"));
    return call;
}

LLVMBasicBlockRef site_rare_block(const Site *site, const char *name) {
    return LLVMAppendBasicBlockInContext(site->context, site->function, name);
}

LLVMBasicBlockRef site_next_block(const Site *site) {
    LLVMBasicBlockRef block = site_rare_block(site, "");
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(site->builder));
    return block;
}

void site_trap(const Site *site, LLVMValueRef trap) {
    LLVMValueRef call = site_call_back(site, offsetof(Guest, trap), TYPE_NONE, trap);
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, site_attribute(site, "noreturn"));
    LLVMBuildUnreachable(site->builder);
}

void site_trap_if(Site *site, LLVMValueRef condition, Trap trap) {
    if (LLVMIsAConstantInt(condition) && LLVMIsNull(condition))
        return;
    bool is_new = !site->traps[trap];
    if (is_new)
        site->traps[trap] = site_rare_block(site, "trap");
    LLVMBasicBlockRef onward = site_next_block(site);
    LLVMBuildCondBr(site->builder, condition, site->traps[trap], onward);
    if (is_new) {
        LLVMPositionBuilderAtEnd(site->builder, site->traps[trap]);
        site_trap(site, site_constant(site, TYPE_I32, trap));
    }
    LLVMPositionBuilderAtEnd(site->builder, onward);
}

void site_check_stack(Site *site) {
    LLVMValueRef top = site_intrinsic(site, "llvm.stacksave", &site->pointer, 1, NULL, 0);
    LLVMValueRef limit = site_load_field(site, offsetof(Guest, host_stack_limit), site->pointer);
    site_trap_if(site, LLVMBuildICmp(site->builder, LLVMIntULT, top, limit, ""), TRAP_STACK);
}
