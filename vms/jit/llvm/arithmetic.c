#include "vms/jit/llvm/arithmetic.h"

#include "vms/native/facts.h"

static LLVMValueRef equals(const Site *site, ValueType type, LLVMValueRef value, Value bits) {
    return LLVMBuildICmp(site->builder, LLVMIntEQ, value, site_constant(site, type, bits), "");
}

static LLVMValueRef is_nan(const Site *site, LLVMValueRef value) {
    return LLVMBuildFCmp(site->builder, LLVMRealUNO, value, value, "");
}

// The usual path tests only the range, which a NaN is outside of too.
static void check_conversion(const Site *site, const OpInfo *info, LLVMValueRef a) {
    LLVMBuilderRef builder = site->builder;
    bool is_signed = info->traps == TRAPS_OUTSIDE_SIGNED;
    double half = type_bits(info->result) == 32 ? 0x1p31 : 0x1p63;
    double least = is_signed ? -half : 0, below = least - 1;
    // Where floats lie more than 1 apart, `below` is rounded to the least that fits.
    bool is_rounded = (info->operands[0] == TYPE_F32 ? (float)below : below) == least;
    LLVMValueRef low = LLVMConstReal(LLVMTypeOf(a), below);
    LLVMValueRef high = LLVMConstReal(LLVMTypeOf(a), is_signed ? half : 2 * half);
    LLVMValueRef above_low =
        LLVMBuildFCmp(builder, is_rounded ? LLVMRealOGE : LLVMRealOGT, a, low, "");
    LLVMValueRef below_high = LLVMBuildFCmp(builder, LLVMRealOLT, a, high, "");
    LLVMBasicBlockRef fits = site_next_block(site), outside = site_rare_block(site, "trap");
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, above_low, below_high, ""), fits, outside);

    LLVMPositionBuilderAtEnd(builder, outside);
    site_trap(site, LLVMBuildSelect(builder, is_nan(site, a),
                                    site_constant(site, TYPE_I32, TRAP_CONVERSION),
                                    site_constant(site, TYPE_I32, TRAP_OVERFLOW), ""));
    LLVMPositionBuilderAtEnd(builder, fits);
}

static void check_quotient(Site *site, ValueType type, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef is_least = equals(site, type, a, type_mask(type) / 2 + 1);
    LLVMValueRef is_minus_one = equals(site, type, b, type_mask(type));
    site_trap_if(site, LLVMBuildAnd(site->builder, is_least, is_minus_one, ""), TRAP_OVERFLOW);
}

static void check_operands(Site *site, const OpInfo *info, LLVMValueRef a, LLVMValueRef b) {
    switch (info->traps) {
    case TRAPS_ON_BAD_QUOTIENT: check_quotient(site, info->result, a, b); G_GNUC_FALLTHROUGH;
    case TRAPS_ON_ZERO_DIVISOR:
        site_trap_if(site, equals(site, info->result, b, 0), TRAP_DIVISION);
        break;
    case TRAPS_OUTSIDE_SIGNED:
    case TRAPS_OUTSIDE_UNSIGNED: check_conversion(site, info, a); break;
    case TRAPS_NEVER:
    case TRAPS_OUT_OF_BOUNDS:
    case TRAPS_AT_WILL: break;
    }
}

// To LLVM, a shift by the width or more has no value.
static LLVMValueRef shift(const Site *site, ValueType type, LLVMOpcode opcode, LLVMValueRef a,
                          LLVMValueRef b) {
    LLVMValueRef mask = site_constant(site, type, type_bits(type) - 1);
    return LLVMBuildBinOp(site->builder, opcode, a, LLVMBuildAnd(site->builder, b, mask, ""), "");
}

// Nor has the remainder of the least number by -1. By 1 it is the same 0.
static LLVMValueRef signed_remainder(const Site *site, ValueType type, LLVMValueRef a,
                                     LLVMValueRef b) {
    LLVMValueRef divisor = LLVMBuildSelect(site->builder, equals(site, type, b, type_mask(type)),
                                           site_constant(site, type, 1), b, "");
    return LLVMBuildSRem(site->builder, a, divisor, "");
}

static LLVMValueRef extend_sign(const Site *site, Op op, LLVMValueRef a) {
    LLVMValueRef low = site_convert(site, a, LLVMIntTypeInContext(site->context, 8 * op_width(op)));
    return LLVMBuildSExt(site->builder, low, LLVMTypeOf(a), "");
}

static LLVMValueRef quieten(const Site *site, ValueType type, LLVMValueRef value) {
    LLVMValueRef bit = site_bits(site, site_constant(site, type, facts_quiet_bit(type)));
    LLVMValueRef quiet = site_convert(
        site, LLVMBuildOr(site->builder, site_bits(site, value), bit, ""), site->types[type]);
    return LLVMBuildSelect(site->builder, is_nan(site, value), quiet, value, "");
}

#define BINARY(opcode) LLVMBuildBinOp(site->builder, opcode, a, b, "")
#define COMPARE(predicate) LLVMBuildICmp(site->builder, predicate, a, b, "")
#define COMPARE_FLOATS(predicate) LLVMBuildFCmp(site->builder, predicate, a, b, "")
#define CAST(opcode) LLVMBuildCast(site->builder, opcode, a, site->types[type], "")
#define CALL(name, ...) SITE_INTRINSIC(site, name, (site->types[type]), (__VA_ARGS__))
#define SATURATE(name) SITE_INTRINSIC(site, name, (site->types[type], LLVMTypeOf(a)), (a))

// The switch has no default, so this file does not compile unless each row of arithmetic is here.
static LLVMValueRef compute(const Site *site, Op op, LLVMValueRef a, LLVMValueRef b) {
    ValueType type = op_table[op].result;
    LLVMValueRef zero_is_allowed = LLVMConstNull(LLVMInt1TypeInContext(site->context));
    switch (op) {
    case OP_I32_ADD:
    case OP_I64_ADD: return BINARY(LLVMAdd);
    case OP_I32_SUB:
    case OP_I64_SUB: return BINARY(LLVMSub);
    case OP_I32_MUL:
    case OP_I64_MUL: return BINARY(LLVMMul);
    case OP_I32_DIV_U:
    case OP_I64_DIV_U: return BINARY(LLVMUDiv);
    case OP_I32_DIV_S:
    case OP_I64_DIV_S: return BINARY(LLVMSDiv);
    case OP_I32_REM_U:
    case OP_I64_REM_U: return BINARY(LLVMURem);
    case OP_I32_REM_S:
    case OP_I64_REM_S: return signed_remainder(site, type, a, b);
    case OP_I32_AND:
    case OP_I64_AND: return BINARY(LLVMAnd);
    case OP_I32_OR:
    case OP_I64_OR: return BINARY(LLVMOr);
    case OP_I32_XOR:
    case OP_I64_XOR: return BINARY(LLVMXor);
    case OP_I32_SHL:
    case OP_I64_SHL: return shift(site, type, LLVMShl, a, b);
    case OP_I32_SHR_U:
    case OP_I64_SHR_U: return shift(site, type, LLVMLShr, a, b);
    case OP_I32_SHR_S:
    case OP_I64_SHR_S: return shift(site, type, LLVMAShr, a, b);
    case OP_I32_ROTL:
    case OP_I64_ROTL: return CALL("llvm.fshl", a, a, b);
    case OP_I32_ROTR:
    case OP_I64_ROTR: return CALL("llvm.fshr", a, a, b);
    case OP_I32_EQ:
    case OP_I64_EQ: return COMPARE(LLVMIntEQ);
    case OP_I32_NE:
    case OP_I64_NE: return COMPARE(LLVMIntNE);
    case OP_I32_LT_U:
    case OP_I64_LT_U: return COMPARE(LLVMIntULT);
    case OP_I32_LE_U:
    case OP_I64_LE_U: return COMPARE(LLVMIntULE);
    case OP_I32_LT_S:
    case OP_I64_LT_S: return COMPARE(LLVMIntSLT);
    case OP_I32_LE_S:
    case OP_I64_LE_S: return COMPARE(LLVMIntSLE);
    case OP_I32_CLZ:
    case OP_I64_CLZ: return CALL("llvm.ctlz", a, zero_is_allowed);
    case OP_I32_CTZ:
    case OP_I64_CTZ: return CALL("llvm.cttz", a, zero_is_allowed);
    case OP_I32_POPCNT:
    case OP_I64_POPCNT: return CALL("llvm.ctpop", a);
    case OP_I32_EXTEND8_S:
    case OP_I64_EXTEND8_S:
    case OP_I32_EXTEND16_S:
    case OP_I64_EXTEND16_S:
    case OP_I64_EXTEND32_S: return extend_sign(site, op, a);
    case OP_I32_WRAP_I64: return CAST(LLVMTrunc);
    case OP_I32_ADD_SAT_U: return CALL("llvm.uadd.sat", a, b);

    case OP_F32_ADD:
    case OP_F64_ADD: return BINARY(LLVMFAdd);
    case OP_F32_SUB:
    case OP_F64_SUB: return BINARY(LLVMFSub);
    case OP_F32_MUL:
    case OP_F64_MUL: return BINARY(LLVMFMul);
    case OP_F32_DIV:
    case OP_F64_DIV: return BINARY(LLVMFDiv);
    case OP_F32_MIN:
    case OP_F64_MIN: return quieten(site, type, CALL("llvm.minimum", a, b));
    case OP_F32_MAX:
    case OP_F64_MAX: return quieten(site, type, CALL("llvm.maximum", a, b));
    case OP_F32_COPYSIGN:
    case OP_F64_COPYSIGN: return CALL("llvm.copysign", a, b);
    case OP_F32_EQ:
    case OP_F64_EQ: return COMPARE_FLOATS(LLVMRealOEQ);
    case OP_F32_NE:
    case OP_F64_NE: return COMPARE_FLOATS(LLVMRealUNE);
    case OP_F32_LT:
    case OP_F64_LT: return COMPARE_FLOATS(LLVMRealOLT);
    case OP_F32_LE:
    case OP_F64_LE: return COMPARE_FLOATS(LLVMRealOLE);
    case OP_F32_LT_OR_NAN:
    case OP_F64_LT_OR_NAN: return COMPARE_FLOATS(LLVMRealULT);
    case OP_F32_LE_OR_NAN:
    case OP_F64_LE_OR_NAN: return COMPARE_FLOATS(LLVMRealULE);
    case OP_F32_NEG:
    case OP_F64_NEG: return LLVMBuildFNeg(site->builder, a, "");
    case OP_F32_ABS:
    case OP_F64_ABS: return CALL("llvm.fabs", a);
    case OP_F32_SQRT:
    case OP_F64_SQRT: return CALL("llvm.sqrt", a);
    case OP_F32_CEIL:
    case OP_F64_CEIL: return CALL("llvm.ceil", a);
    case OP_F32_FLOOR:
    case OP_F64_FLOOR: return CALL("llvm.floor", a);
    case OP_F32_TRUNC:
    case OP_F64_TRUNC: return CALL("llvm.trunc", a);
    case OP_F32_NEAREST:
    case OP_F64_NEAREST: return CALL("llvm.rint", a);

    case OP_I32_TRUNC_F32_S:
    case OP_I64_TRUNC_F32_S:
    case OP_I32_TRUNC_F64_S:
    case OP_I64_TRUNC_F64_S: return CAST(LLVMFPToSI);
    case OP_I32_TRUNC_F32_U:
    case OP_I64_TRUNC_F32_U:
    case OP_I32_TRUNC_F64_U:
    case OP_I64_TRUNC_F64_U: return CAST(LLVMFPToUI);
    case OP_I32_TRUNC_SAT_F32_S:
    case OP_I64_TRUNC_SAT_F32_S:
    case OP_I32_TRUNC_SAT_F64_S:
    case OP_I64_TRUNC_SAT_F64_S: return SATURATE("llvm.fptosi.sat");
    case OP_I32_TRUNC_SAT_F32_U:
    case OP_I64_TRUNC_SAT_F32_U:
    case OP_I32_TRUNC_SAT_F64_U:
    case OP_I64_TRUNC_SAT_F64_U: return SATURATE("llvm.fptoui.sat");
    case OP_F32_CONVERT_I32_S:
    case OP_F64_CONVERT_I32_S:
    case OP_F32_CONVERT_I64_S:
    case OP_F64_CONVERT_I64_S: return CAST(LLVMSIToFP);
    case OP_F32_CONVERT_I32_U:
    case OP_F64_CONVERT_I32_U:
    case OP_F32_CONVERT_I64_U:
    case OP_F64_CONVERT_I64_U: return CAST(LLVMUIToFP);
    case OP_F32_DEMOTE_F64: return CAST(LLVMFPTrunc);
    case OP_F64_PROMOTE_F32: return CAST(LLVMFPExt);

#define ARITHMETIC(...)
#define OPERATION(NAME, ...) case OP_##NAME:
#include "compiler/ops/table.h"
    case OP_COUNT: break;
    }
    g_assert_not_reached();
}

LLVMValueRef arithmetic_build(Site *site, const IrValue *value, LLVMValueRef a, LLVMValueRef b) {
    const OpInfo *info = &op_table[value->op];
    check_operands(site, info, a, b);
    LLVMValueRef result = compute(site, value->op, a, b);
    return facts_needs_quieting(value) ? quieten(site, info->result, result) : result;
}
