#include "vms/jit/llvm/operations.h"

LLVMAttributeRef site_attribute(const Site *site, const char *name) {
    return LLVMCreateEnumAttribute(site->context,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)), 0);
}

static LLVMValueRef wide(const Site *site, uint64_t number) {
    return LLVMConstInt(LLVMInt64TypeInContext(site->context), number, false);
}

static LLVMValueRef advance(const Site *site, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(site->builder, LLVMInt8TypeInContext(site->context), pointer, &bytes, 1,
                         "");
}

static LLVMValueRef field_address(const Site *site, size_t offset) {
    return advance(site, LLVMGetParam(site->function, SITE_GUEST), wide(site, offset));
}

LLVMValueRef site_guest_field(const Site *site, size_t offset) {
    return LLVMBuildLoad2(site->builder, site->pointer, field_address(site, offset), "");
}

static LLVMBasicBlockRef new_block(const Site *site, const char *name) {
    return LLVMAppendBasicBlockInContext(site->context, site->function, name);
}

// Calls one of the guest's callbacks. `trap` is its second argument, if it has one.
static LLVMValueRef call_back(const Site *site, size_t offset, LLVMTypeRef result, Trap trap) {
    LLVMTypeRef types[] = {site->pointer, site->word};
    LLVMValueRef arguments[] = {LLVMGetParam(site->function, SITE_GUEST),
                                LLVMConstInt(site->word, trap, false)};
    unsigned count = trap == TRAP_NONE ? 1 : 2;
    LLVMValueRef call = LLVMBuildCall2(site->builder, LLVMFunctionType(result, types, count, false),
                                       site_guest_field(site, offset), arguments, count, "");
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, site_attribute(site, "cold"));
    return call;
}

static LLVMBasicBlockRef trap_block(Site *site, Trap trap) {
    if (!site->traps[trap]) {
        LLVMBasicBlockRef current = LLVMGetInsertBlock(site->builder);
        site->traps[trap] = new_block(site, "trap");
        LLVMPositionBuilderAtEnd(site->builder, site->traps[trap]);
        LLVMValueRef call =
            call_back(site, offsetof(Guest, trap), LLVMVoidTypeInContext(site->context), trap);
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                 site_attribute(site, "noreturn"));
        LLVMBuildUnreachable(site->builder);
        LLVMPositionBuilderAtEnd(site->builder, current);
    }
    return site->traps[trap];
}

// A block for the usual path, next in the layout.
static LLVMBasicBlockRef next_block(const Site *site) {
    LLVMBasicBlockRef block = new_block(site, "");
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(site->builder));
    return block;
}

static void trap_if(Site *site, LLVMValueRef condition, Trap trap) {
    if (LLVMIsAConstantInt(condition) && LLVMIsNull(condition))
        return;
    LLVMBasicBlockRef onward = next_block(site);
    LLVMBuildCondBr(site->builder, condition, trap_block(site, trap), onward);
    LLVMPositionBuilderAtEnd(site->builder, onward);
}

static LLVMValueRef intrinsic(const Site *site, const char *name, LLVMTypeRef type,
                              LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        LLVMGetGlobalParent(site->function), LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(site->builder, LLVMGlobalGetValueType(function), function, arguments,
                          count, "");
}

void site_check_stack(Site *site) {
    LLVMValueRef top = intrinsic(site, "llvm.stacksave", site->pointer, NULL, 0);
    LLVMValueRef limit = site_guest_field(site, offsetof(Guest, host_stack_limit));
    trap_if(site, LLVMBuildICmp(site->builder, LLVMIntULT, top, limit, ""), TRAP_STACK);
}

// Under guard pages an access is its own check, so LLVM may neither drop nor move it.
static LLVMValueRef keep_in_order(const Site *site, LLVMValueRef access) {
    LLVMSetVolatile(access, site->target->guard);
    return access;
}

static LLVMValueRef access_memory(Site *site, Op op, LLVMValueRef address, LLVMValueRef value) {
    LLVMBuilderRef builder = site->builder;
    unsigned width = op_width(op);
    uint64_t size = site->target->memory_size;
    LLVMValueRef offset =
        LLVMBuildZExt(builder, address, LLVMInt64TypeInContext(site->context), "");
    if (!site->target->guard) {
        LLVMValueRef first_bad = wide(site, size >= width ? size - width + 1 : 0);
        trap_if(site, LLVMBuildICmp(builder, LLVMIntUGE, offset, first_bad, ""), TRAP_MEMORY);
    }
    LLVMValueRef cell = advance(site, LLVMGetParam(site->function, SITE_MEMORY), offset);
    LLVMTypeRef type = LLVMIntTypeInContext(site->context, 8 * width);
    LLVMValueRef access =
        op_is(op, OP_LOADS)
            ? LLVMBuildLoad2(builder, type, cell, "")
            : LLVMBuildStore(builder, LLVMBuildTruncOrBitCast(builder, value, type, ""), cell);
    LLVMSetAlignment(keep_in_order(site, access), 1);
    bool is_signed = !op_is(op, OP_ZERO_EXTENDS);
    return op_is(op, OP_LOADS) ? LLVMBuildIntCast2(builder, access, site->word, is_signed, "")
                               : NULL;
}

static LLVMValueRef read_byte(Site *site) {
    LLVMBuilderRef builder = site->builder;
    LLVMBasicBlockRef done = next_block(site);
    LLVMBasicBlockRef sources[] = {next_block(site), new_block(site, "refill")};
    LLVMValueRef bytes[2];
    LLVMValueRef position = site_guest_field(site, offsetof(Guest, input));
    LLVMValueRef end = site_guest_field(site, offsetof(Guest, input_end));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, position, end, ""), sources[0],
                    sources[1]);

    LLVMPositionBuilderAtEnd(builder, sources[0]);
    LLVMBuildStore(builder, advance(site, position, wide(site, 1)),
                   field_address(site, offsetof(Guest, input)));
    LLVMValueRef byte = LLVMBuildLoad2(builder, LLVMInt8TypeInContext(site->context), position, "");
    bytes[0] = LLVMBuildZExt(builder, byte, site->word, "");
    LLVMBuildBr(builder, done);

    LLVMPositionBuilderAtEnd(builder, sources[1]);
    bytes[1] = call_back(site, offsetof(Guest, refill), site->word, TRAP_NONE);
    LLVMBuildBr(builder, done);

    LLVMPositionBuilderAtEnd(builder, done);
    LLVMValueRef result = LLVMBuildPhi(builder, site->word, "");
    LLVMAddIncoming(result, bytes, sources, 2);
    return result;
}

// Any access may end the program under guard pages, so the output is kept in order with them.
static void write_byte(Site *site, LLVMValueRef value) {
    LLVMBuilderRef builder = site->builder;
    LLVMBasicBlockRef has_room = next_block(site);
    LLVMBasicBlockRef flush = new_block(site, "flush");
    LLVMValueRef position = site_guest_field(site, offsetof(Guest, output));
    LLVMValueRef end = site_guest_field(site, offsetof(Guest, output_end));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, position, end, ""), has_room, flush);

    LLVMPositionBuilderAtEnd(builder, flush);
    call_back(site, offsetof(Guest, flush), LLVMVoidTypeInContext(site->context), TRAP_NONE);
    LLVMBuildBr(builder, has_room);

    LLVMPositionBuilderAtEnd(builder, has_room);
    position = site_guest_field(site, offsetof(Guest, output));
    LLVMValueRef byte = LLVMBuildTrunc(builder, value, LLVMInt8TypeInContext(site->context), "");
    keep_in_order(site, LLVMBuildStore(builder, byte, position));
    keep_in_order(site, LLVMBuildStore(builder, advance(site, position, wide(site, 1)),
                                       field_address(site, offsetof(Guest, output))));
}

// Each row of arithmetic needs a line here, or this file does not compile.
#define BINARY(opcode) LLVMBuildBinOp(site->builder, opcode, a, b, "")
#define SHIFT(opcode) LLVMBuildBinOp(site->builder, opcode, a, shift_count(site, b), "")
#define ROTATE(name) intrinsic(site, name, site->word, (LLVMValueRef[]){a, a, b}, 3)
#define COMPARE(predicate) LLVMBuildICmp(site->builder, predicate, a, b, "")
#define BUILD_I32_ADD BINARY(LLVMAdd)
#define BUILD_I32_SUB BINARY(LLVMSub)
#define BUILD_I32_MUL BINARY(LLVMMul)
#define BUILD_I32_DIV_U BINARY(LLVMUDiv)
#define BUILD_I32_REM_U BINARY(LLVMURem)
#define BUILD_I32_AND BINARY(LLVMAnd)
#define BUILD_I32_OR BINARY(LLVMOr)
#define BUILD_I32_XOR BINARY(LLVMXor)
#define BUILD_I32_SHL SHIFT(LLVMShl)
#define BUILD_I32_SHR_U SHIFT(LLVMLShr)
#define BUILD_I32_SHR_S SHIFT(LLVMAShr)
#define BUILD_I32_ROTL ROTATE("llvm.fshl")
#define BUILD_I32_ROTR ROTATE("llvm.fshr")
#define BUILD_I32_EQ COMPARE(LLVMIntEQ)
#define BUILD_I32_NE COMPARE(LLVMIntNE)
#define BUILD_I32_LT_U COMPARE(LLVMIntULT)
#define BUILD_I32_LE_U COMPARE(LLVMIntULE)
#define BUILD_I32_LT_S COMPARE(LLVMIntSLT)

// To LLVM, a shift by the width or more has no value.
static LLVMValueRef shift_count(const Site *site, LLVMValueRef count) {
    return LLVMBuildAnd(site->builder, count, LLVMConstInt(site->word, 31, false), "");
}

LLVMValueRef site_operation(Site *site, Op op, LLVMValueRef a, LLVMValueRef b) {
    switch (op_table[op].traps) {
    default: break;
    case TRAPS_ON_ZERO_DIVISOR:
        trap_if(site, LLVMBuildIsNull(site->builder, b, ""), TRAP_DIVISION);
        break;
    case TRAPS_OUT_OF_BOUNDS: return access_memory(site, op, a, b);
    }
    switch (op) {
    case OP_I32_ADD: return BUILD_I32_ADD;
    case OP_I32_SUB: return BUILD_I32_SUB;
    case OP_I32_MUL: return BUILD_I32_MUL;
    case OP_I32_DIV_U: return BUILD_I32_DIV_U;
    case OP_I32_REM_U: return BUILD_I32_REM_U;
    case OP_I32_AND: return BUILD_I32_AND;
    case OP_I32_OR: return BUILD_I32_OR;
    case OP_I32_XOR: return BUILD_I32_XOR;
    case OP_I32_SHL: return BUILD_I32_SHL;
    case OP_I32_SHR_U: return BUILD_I32_SHR_U;
    case OP_I32_SHR_S: return BUILD_I32_SHR_S;
    case OP_I32_ROTL: return BUILD_I32_ROTL;
    case OP_I32_ROTR: return BUILD_I32_ROTR;
    case OP_I32_EQ: return BUILD_I32_EQ;
    case OP_I32_NE: return BUILD_I32_NE;
    case OP_I32_LT_U: return BUILD_I32_LT_U;
    case OP_I32_LE_U: return BUILD_I32_LE_U;
    case OP_I32_LT_S: return BUILD_I32_LT_S;
    case OP_READ: return read_byte(site);
    case OP_WRITE: write_byte(site, a); return NULL;
    default: g_assert_not_reached();
    }
}
