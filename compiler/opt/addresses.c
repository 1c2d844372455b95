#include "compiler/opt/addresses.h"

#include "compiler/opt/algebra.h"
#include "compiler/opt/range.h"

static bool set_address(IrValue *access, IrValue *base, int64_t offset) {
    if (offset < 0 || offset > UINT32_MAX)
        return false;
    ir_operand(access, 0)->use_count--;
    base->use_count++;
    access->operands[0] = base;
    access->offset = offset;
    return true;
}

// A sum wraps and an offset does not. Reaching past a stepped counter would keep its old value
// alive beside it.
bool address_settle_offset(IrFunction *function, IrValue *access) {
    const IrValue *address = ir_operand(access, 0);
    int64_t offset = access->offset;
    if (ir_is_constant(address))
        return offset && address->number + offset <= UINT32_MAX &&
               set_address(access, ir_constant(function, address->number + offset), 0);
    bool is_or = ir_is_op_constant(address, OP_I32_OR);
    if (!(is_or || ir_is_op_constant(address, OP_I32_ADD)) || address->feeds_phi)
        return false;
    IrValue *base = ir_operand(address, 0);
    uint32_t k = ir_operand(address, 1)->number;
    if (!ir_is_narrow(base) || (is_or && base->range.bits & k))
        return false;
    if (is_or || base->range.high + k <= UINT32_MAX)
        return set_address(access, base, offset + k);
    return base->range.low + k > UINT32_MAX && set_address(access, base, offset - (uint32_t)-k);
}

// The old load's value is kept for any user that the count has missed; else it is dead.
IrValue *address_load_signed(IrFunction *function, const IrValue *extension) {
    IrValue *old = ir_operand(extension, 0);
    if (!ir_has_flags(old, OP_LOADS) || old->use_count > 1)
        return NULL;
    bool is_signed = op_is(old->op, OP_SIGN_EXTENDS);
    unsigned width = op_width(old->op);
    if (is_signed ? op_table[old->op].result != TYPE_I32 || extension->op != OP_I64_EXTEND32_S
                  : width != op_width(extension->op))
        return NULL;
    Op op = algebra_find_extension(OP_LOADS, op_table[extension->op].result, width);
    IrValue *load = ir_insert_operation(function, old, op, ir_operand(old, 0), NULL);
    load->offset = old->offset;
    Value mask = is_signed ? UINT32_MAX : op_mask(old->op);
    IrValue *masked = ir_insert_operation(function, old, op_for(OP_I32_AND, op_table[op].result),
                                          load, ir_constant(function, mask));
    masked->range = old->range;
    ir_replace(old, masked);
    return load;
}
