// The place in an LLVM function where code is being built, and what all of that code needs: types,
// the guest's fields, and traps.
#pragma once

#include "vms/jit/backend.h"

#include <llvm-c/Core.h>

// No access to one of these changes another.
typedef enum { REGION_MEMORY, REGION_GLOBALS, REGION_GUEST, REGION_COUNT } Region;

// The function's first two parameters are the guest and its memory.
typedef struct {
    const JitTarget *target;
    const IrProgram *program;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMTypeRef types[TYPE_F64 + 1], pointer;
    LLVMValueRef regions[REGION_COUNT];  // their tags
    LLVMBasicBlockRef traps[TRAP_COUNT]; // each is made when it is first needed
} Site;

enum { SITE_GUEST, SITE_MEMORY, SITE_FIXED_PARAMETERS };

// It is in no function yet. The caller disposes of its builder.
Site site_new(LLVMContextRef context, const IrProgram *program, const JitTarget *target);

LLVMAttributeRef site_attribute(const Site *site, const char *name);
LLVMValueRef site_constant(const Site *site, ValueType type, Value bits);

// Keeps the bits, and cuts them off or pads them with zeros. These take an i1 too.
LLVMValueRef site_convert(const Site *site, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef site_bits(const Site *site, LLVMValueRef value); // as an integer of its own width
LLVMValueRef site_is_true(const Site *site, LLVMValueRef value);

// Calls an intrinsic. Its overloads and its arguments are each a list in parentheses.
#define SITE_INTRINSIC(site, name, overloads, arguments)                                           \
    site_intrinsic(site, name, SITE_LIST(LLVMTypeRef, SITE_ITEMS overloads),                       \
                   SITE_LIST(LLVMValueRef, SITE_ITEMS arguments))
#define SITE_ITEMS(...) __VA_ARGS__
#define SITE_LIST(Type, ...) (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}) / sizeof(Type)
LLVMValueRef site_intrinsic(const Site *site, const char *name, LLVMTypeRef *overloads,
                            size_t overload_count, LLVMValueRef *arguments, size_t count);

// The address of an array's item. The index has no sign.
LLVMValueRef site_item(const Site *site, LLVMTypeRef type, LLVMValueRef array, LLVMValueRef index);

// Says where a load or a store lies, and gives it back.
LLVMValueRef site_within(const Site *site, Region region, LLVMValueRef access);
// Says that what a load reads stays the same for the whole run.
LLVMValueRef site_unchanging(const Site *site, LLVMValueRef load);

// These take an offset in the Guest. A callback's `argument` may be NULL.
LLVMValueRef site_load_field(const Site *site, size_t offset, LLVMTypeRef type);
LLVMValueRef site_store_field(const Site *site, size_t offset, LLVMValueRef value);
LLVMValueRef site_call_back(const Site *site, size_t offset, ValueType result,
                            LLVMValueRef argument);

// A block for the usual path, next in the layout, and one for a rare path, at the end.
LLVMBasicBlockRef site_next_block(const Site *site);
LLVMBasicBlockRef site_rare_block(const Site *site, const char *name);

// The first ends the builder's block. The others may leave the builder in a new one.
void site_trap(const Site *site, LLVMValueRef trap);
void site_trap_if(Site *site, LLVMValueRef condition, Trap trap);
void site_check_stack(Site *site);
