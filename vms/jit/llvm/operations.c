#include "vms/jit/llvm/operations.h"

#include "vms/jit/llvm/arithmetic.h"
#include "vms/native/facts.h"

// Under guard pages an access is its own check, so LLVM may neither drop nor move it.
static LLVMValueRef keep_in_order(const Site *site, LLVMValueRef access) {
    LLVMSetVolatile(access, site->target->guard);
    return access;
}

// Whether a guard page may end the run, and someone then look at all that was written before.
static bool shows_every_write(const Site *site) {
    return site->target->guard && site->program->keeps_state;
}

static LLVMValueRef widen(const Site *site, LLVMValueRef value) {
    return site_convert(site, value, site->types[TYPE_I64]);
}

static LLVMValueRef byte_at(const Site *site, LLVMValueRef bytes, LLVMValueRef index) {
    return site_item(site, LLVMInt8TypeInContext(site->context), bytes, index);
}

static LLVMValueRef in_memory(const Site *site, LLVMValueRef address) {
    return byte_at(site, LLVMGetParam(site->function, SITE_MEMORY), address);
}

// Traps unless memory holds `count` bytes from the address. Both are i64s.
static void check_span(Site *site, LLVMValueRef address, LLVMValueRef count) {
    LLVMBuilderRef builder = site->builder;
    LLVMValueRef size = site->target->is_paged
                            ? site_load_field(site, offsetof(Guest, memory_size), LLVMTypeOf(count))
                            : site_constant(site, TYPE_I64, site->target->memory_size);
    // Accesses of one width and offset share this limit, which may be negative. Given the last good
    // address instead, LLVM would count a loop's trips in 128 bits.
    LLVMValueRef reach = LLVMBuildNSWSub(builder, count, site_constant(site, TYPE_I64, 1), "");
    LLVMValueRef first_bad = LLVMBuildNSWSub(builder, size, reach, "");
    site_trap_if(site, LLVMBuildICmp(builder, LLVMIntSGE, address, first_bad, ""), TRAP_MEMORY);
}

static LLVMValueRef checked_cell(Site *site, const IrValue *access, LLVMValueRef address) {
    address = widen(site, address);
    if (!site->target->guard && !facts_is_in_statics(site->program, access))
        check_span(site, address,
                   site_constant(site, TYPE_I64, (Value)access->offset + op_width(access->op)));
    LLVMValueRef cell = in_memory(site, address);
    return access->offset ? byte_at(site, cell, site_constant(site, TYPE_I64, access->offset))
                          : cell;
}

// A float goes to and from a cell of its own width as it is.
static LLVMTypeRef cell_type(const Site *site, unsigned width, LLVMTypeRef type) {
    bool fits = type == site->types[width == 8 ? TYPE_F64 : TYPE_F32] && width >= 4;
    return fits ? type : LLVMIntTypeInContext(site->context, 8 * width);
}

static LLVMValueRef memory_access(const Site *site, LLVMValueRef access) {
    LLVMSetAlignment(access, 1);
    return keep_in_order(site, site_within(site, REGION_MEMORY, access));
}

static LLVMValueRef load(Site *site, const IrValue *value, ValueType type, LLVMValueRef address) {
    LLVMValueRef cell = checked_cell(site, value, address);
    LLVMTypeRef stored = cell_type(site, op_width(value->op), site->types[type]);
    LLVMValueRef loaded = memory_access(site, LLVMBuildLoad2(site->builder, stored, cell, ""));
    return op_is(value->op, OP_SIGN_EXTENDS)
               ? LLVMBuildSExt(site->builder, loaded, site->types[op_table[value->op].result], "")
               : loaded;
}

static LLVMValueRef store(Site *site, const IrValue *value, LLVMValueRef address,
                          LLVMValueRef content) {
    LLVMValueRef cell = checked_cell(site, value, address);
    content =
        site_convert(site, content, cell_type(site, op_width(value->op), LLVMTypeOf(content)));
    return memory_access(site, LLVMBuildStore(site->builder, content, cell));
}

// Guard pages are no help here, since nothing may be written if any of it is out of bounds.
static LLVMValueRef span(Site *site, LLVMValueRef address, LLVMValueRef count) {
    check_span(site, widen(site, address), widen(site, count));
    return in_memory(site, address);
}

static LLVMValueRef is_volatile(const Site *site) {
    return LLVMConstInt(LLVMInt1TypeInContext(site->context), shows_every_write(site), false);
}

static LLVMValueRef copy(Site *site, LLVMValueRef to, LLVMValueRef from, LLVMValueRef count) {
    to = span(site, to, count);
    from = span(site, from, count);
    return SITE_INTRINSIC(site, "llvm.memmove", (site->pointer, site->pointer, LLVMTypeOf(count)),
                          (to, from, count, is_volatile(site)));
}

static LLVMValueRef fill(Site *site, LLVMValueRef to, LLVMValueRef byte, LLVMValueRef count) {
    to = span(site, to, count);
    byte = site_convert(site, byte, LLVMInt8TypeInContext(site->context));
    return SITE_INTRINSIC(site, "llvm.memset", (site->pointer, LLVMTypeOf(count)),
                          (to, byte, count, is_volatile(site)));
}

// An item of one of the guest's arrays, which never move.
static LLVMValueRef guest_item(const Site *site, size_t array, ValueType type, LLVMValueRef index) {
    LLVMValueRef items = site_unchanging(site, site_load_field(site, array, site->pointer));
    return site_item(site, site->types[type], items, index);
}

static LLVMValueRef get_global(const Site *site, size_t array, LLVMValueRef index) {
    LLVMValueRef cell = guest_item(site, array, TYPE_I64, index);
    return site_within(site, REGION_GLOBALS,
                       LLVMBuildLoad2(site->builder, site->types[TYPE_I64], cell, ""));
}

static LLVMValueRef set_global(const Site *site, LLVMValueRef index, LLVMValueRef content) {
    LLVMValueRef cell = guest_item(site, offsetof(Guest, globals), TYPE_I64, index);
    LLVMValueRef access = LLVMBuildStore(site->builder, content, cell);
    LLVMSetVolatile(access, shows_every_write(site));
    return site_within(site, REGION_GLOBALS, access);
}

LLVMValueRef operation_find_callable(Site *site, LLVMValueRef index, LLVMValueRef signature) {
    LLVMBuilderRef builder = site->builder;
    LLVMTypeRef word = site->types[TYPE_I32];
    LLVMValueRef size =
        site_unchanging(site, site_load_field(site, offsetof(Guest, table_size), word));
    site_trap_if(site, LLVMBuildICmp(builder, LLVMIntUGE, index, size, ""), TRAP_UNDEFINED_ELEMENT);
    LLVMValueRef callable = get_global(site, offsetof(Guest, table), index);
    site_trap_if(site, LLVMBuildIsNull(builder, callable, ""), TRAP_NULL_ELEMENT);
    LLVMValueRef cell = guest_item(site, offsetof(Guest, signatures), TYPE_I32, callable);
    LLVMValueRef found = site_unchanging(site, LLVMBuildLoad2(builder, word, cell, ""));
    site_trap_if(site, LLVMBuildICmp(builder, LLVMIntNE, found, signature, ""), TRAP_SIGNATURE);
    return callable;
}

// The host reaches memory through the guest, which `noalias` allows only if the pointer came from
// ours.
static LLVMValueRef call_host(const Site *site, LLVMValueRef call) {
    site_store_field(site, offsetof(Guest, memory), LLVMGetParam(site->function, SITE_MEMORY));
    return site_call_back(site, offsetof(Guest, host), TYPE_I64, call);
}

// What follows it goes into a block that nothing reaches.
static LLVMValueRef end_run(const Site *site, LLVMValueRef trap) {
    site_trap(site, trap);
    LLVMPositionBuilderAtEnd(site->builder, site_next_block(site));
    return trap;
}

static LLVMValueRef stream_position(const Site *site, size_t field) {
    return site_load_field(site, field, site->pointer);
}

static LLVMValueRef next_byte(const Site *site, LLVMValueRef position) {
    return byte_at(site, position, site_constant(site, TYPE_I64, 1));
}

static LLVMValueRef read_byte(const Site *site) {
    LLVMBuilderRef builder = site->builder;
    LLVMTypeRef word = site->types[TYPE_I32];
    LLVMBasicBlockRef done = site_next_block(site);
    LLVMBasicBlockRef sources[] = {site_next_block(site), site_rare_block(site, "refill")};
    LLVMValueRef bytes[2];
    LLVMValueRef position = stream_position(site, offsetof(Guest, input));
    LLVMValueRef end = stream_position(site, offsetof(Guest, input_end));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, position, end, ""), sources[0],
                    sources[1]);

    LLVMPositionBuilderAtEnd(builder, sources[0]);
    site_store_field(site, offsetof(Guest, input), next_byte(site, position));
    LLVMValueRef byte = LLVMBuildLoad2(builder, LLVMInt8TypeInContext(site->context), position, "");
    bytes[0] = site_convert(site, byte, word);
    LLVMBuildBr(builder, done);

    LLVMPositionBuilderAtEnd(builder, sources[1]);
    bytes[1] =
        site_convert(site, site_call_back(site, offsetof(Guest, refill), TYPE_I64, NULL), word);
    LLVMBuildBr(builder, done);

    LLVMPositionBuilderAtEnd(builder, done);
    LLVMValueRef result = LLVMBuildPhi(builder, word, "");
    LLVMAddIncoming(result, bytes, sources, 2);
    return result;
}

// Any access may end the program under guard pages, so the output is kept in order with them.
static LLVMValueRef write_byte(const Site *site, LLVMValueRef value) {
    LLVMBuilderRef builder = site->builder;
    LLVMBasicBlockRef has_room = site_next_block(site);
    LLVMBasicBlockRef flush = site_rare_block(site, "flush");
    LLVMValueRef position = stream_position(site, offsetof(Guest, output));
    LLVMValueRef end = stream_position(site, offsetof(Guest, output_end));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, position, end, ""), has_room, flush);

    LLVMPositionBuilderAtEnd(builder, flush);
    site_call_back(site, offsetof(Guest, flush), TYPE_NONE, NULL);
    LLVMBuildBr(builder, has_room);

    LLVMPositionBuilderAtEnd(builder, has_room);
    position = stream_position(site, offsetof(Guest, output));
    LLVMValueRef byte = site_convert(site, value, LLVMInt8TypeInContext(site->context));
    keep_in_order(site, LLVMBuildStore(builder, byte, position));
    return keep_in_order(
        site, site_store_field(site, offsetof(Guest, output), next_byte(site, position)));
}

// The switch has no default, so this file does not compile unless each special row is here.
static LLVMValueRef build(Site *site, const IrValue *value, ValueType type, LLVMValueRef a,
                          LLVMValueRef b, LLVMValueRef c) {
    switch (value->op) {
#define ARITHMETIC(NAME, ...) case OP_##NAME:
#include "compiler/ops/table.h"
        return arithmetic_build(site, value, a, b);
#define LOAD(NAME, ...) case OP_##NAME:
#include "compiler/ops/table.h"
        return load(site, value, type, a);
#define STORE(NAME, ...) case OP_##NAME:
#include "compiler/ops/table.h"
        return store(site, value, a, b);
    case OP_READ: return read_byte(site);
    case OP_WRITE: return write_byte(site, a);
    case OP_SELECT: return LLVMBuildSelect(site->builder, site_is_true(site, c), a, b, "");
    case OP_GLOBAL_GET: return get_global(site, offsetof(Guest, globals), a);
    case OP_GLOBAL_SET: return set_global(site, a, b);
    case OP_TABLE_FIND: return operation_find_callable(site, a, b);
    case OP_MEMORY_GROW: return site_call_back(site, offsetof(Guest, grow), TYPE_I64, a);
    case OP_MEMORY_COPY: return copy(site, a, b, c);
    case OP_MEMORY_FILL: return fill(site, a, b, c);
    case OP_HOST: return call_host(site, a);
    case OP_TRAP: return end_run(site, a);
    case OP_COUNT: break;
    }
    g_assert_not_reached();
}

// TYPE_NONE if the operand is best left as it is.
static ValueType operand_type(Op op, ValueType result, uint32_t index) {
    if (op == OP_SELECT)
        return index < 2 ? result : TYPE_NONE;
    return op_is(op, OP_STORES) && index == 1 ? TYPE_NONE : op_table[op].operands[index];
}

LLVMValueRef operation_build(Site *site, const IrValue *value, ValueType type,
                             const LLVMValueRef *operands) {
    LLVMValueRef typed[OP_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ValueType wanted = operand_type(value->op, type, i);
        typed[i] = wanted ? site_convert(site, operands[i], site->types[wanted]) : operands[i];
    }
    LLVMValueRef result = build(site, value, type, typed[0], typed[1], typed[2]);
    return type == TYPE_NONE || op_is(value->op, OP_BOOLEAN)
               ? result
               : site_convert(site, result, site->types[type]);
}
