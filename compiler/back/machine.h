// Code on its way from the IR to bytes. An instruction is a row with operands. At first the rows
// are naive ones and the places are variables; the passes make them the ISA's rows and the frame's
// slots. A value on the operand stack is a place too: the slot just above those in use.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/isa/match.h"
#include "support/arena.h"

// Marks a place that is already a slot, or a position on the operand stack, among variables.
#define PLACE_PINNED 0x80000000U
#define PLACE_NONE UINT32_MAX

typedef struct {
    Value value;
    bool constant; // else the value is a place
} Operand;

static inline Operand operand_place(uint32_t place) {
    return (Operand){place, false};
}

static inline Operand operand_constant(Value value) {
    return (Operand){value, true};
}

// A value as the key of a hash table that compares pointers.
static inline gpointer value_key(Value value) {
    G_STATIC_ASSERT(sizeof(gsize) == sizeof value);
    return GSIZE_TO_POINTER(value);
}

// The source position of code that was combined into an instruction from elsewhere.
typedef struct Origin Origin;
struct Origin {
    uint32_t position;
    const Origin *next;
};

typedef struct {
    const Row *row;
    const Origin *origins;
    uint32_t position;
    uint32_t depth; // stack code: the slots in use before it
    int32_t reach;  // the signed distance that it is sized for; 0 until relaxation
    int16_t growth; // of the operand stack, before any call
    uint16_t argument_count;
    uint8_t steps, units; // with any literal that it pops, or any detour
    bool has_result;      // it calls a function that has one, wanted or not
    uint8_t saves;        // steps, by being a fused row
    Operand *arguments;   // of a call, until they have been put in place
    // Each is a place, an immediate, or the id of a block or a function. Most are unused, and lie
    // last so that a pass need not bring them into the processor's cache.
    Value operands[ROW_FIELDS];
} Instruction;

typedef struct Block Block;

// A natural loop.
typedef struct Loop {
    Block *header;
    const struct Loop *parent;
    uint32_t id;    // its index in the routine's loops
    uint32_t depth; // 1 for an outermost loop
} Loop;

struct Block {
    uint32_t id; // its index in the function's blocks
    Instruction *code;
    uint32_t count, capacity;
    uint32_t predecessor_count, successor_count;
    Block **predecessors, **successors; // where values flow
    Block *next;                        // where control goes from its end, or NULL
    uint32_t *cases, case_count;        // the ids of the blocks in its switch's table, default last
    const Loop *loop;
    float frequency;  // a guess at its executions for each call
    bool carried_out; // stack code: it leaves a value on the operand stack for the next
    uint32_t address;
};

// A function's code. Nothing in it refers to the IR.
typedef struct {
    Arena *arena;
    const struct Target *target;
    const char *name;
    uint32_t id, parameter_count;
    bool has_result;
    bool is_fused;  // so relaxation may choose fused rows too
    Block **blocks; // in layout order
    Loop *loops;
    uint32_t block_count, loop_count;
    uint32_t place_count;  // variables; once they are allocated, slots
    uint32_t *parameters;  // the variable for each
    uint32_t pinned_slots; // coroutines' slots, which follow the parameters'
    GHashTable *constants; // variable → value, for those that only ever hold one constant
    uint32_t address;
    const OpInfo *lacking; // an operation that it needs, and that the ISA has no way to do
} Routine;

// All of a program's routines, by their function's id.
typedef struct {
    Arena *arena;
    const struct Target *target;
    Routine **routines;
    uint32_t routine_count, main;
    BytecodeCallable *callables;
    BytecodeSignature *signatures;
    uint32_t callable_count, signature_count;
    struct PoolTarget *pools; // NULL until they are first filled
    GArray *batches;          // of IrBatch; the routines of one share its arena
    unsigned threads;
    uint32_t units; // of code, once it is relaxed
} Draft;

// NULL after the last. As ir_prefetch() does, it asks early for the memory that comes next.
static inline Block *routine_block_at(const Routine *routine, uint32_t index) {
    enum { NEAR = 4, FAR = 8 };
    if (index + FAR < routine->block_count) {
        __builtin_prefetch(routine->blocks[index + FAR]);
        __builtin_prefetch(routine->blocks[index + NEAR]->code);
    }
    return index < routine->block_count ? routine->blocks[index] : NULL;
}

#define EACH_BLOCK(block, routine)                                                                 \
    for (Block **block##_at = (routine)->blocks, *block;                                           \
         (block = routine_block_at(routine, (uint32_t)(block##_at - (routine)->blocks)));          \
         block##_at++)

#define EACH_INSTRUCTION(instruction, block)                                                       \
    for (Instruction *instruction = (block)->code; instruction < (block)->code + (block)->count;   \
         instruction++)

static inline bool instruction_is_control(const Instruction *instruction) {
    return instruction->row->effect.control != CONTROL_NEXT;
}

static inline bool control_is_coroutine(Control control) {
    return control == CONTROL_MARK || control == CONTROL_SWAP;
}

// From the weakest to the strongest. Loads may pass each other, since they all end in the same
// trap. Nothing that can trap or be seen may pass a barrier.
typedef enum { ORDERING_NONE, ORDERING_LOAD, ORDERING_BARRIER } Ordering;
Ordering instruction_ordering(const Instruction *instruction);

// 1 if its target lies ahead and -1 if behind; 0 if it has none.
int32_t instruction_direction(const Instruction *instruction, const Routine *routine,
                              const Block *block);

static inline bool field_is_place(const Field *field) {
    return field->read || field->written;
}

// Where a register machine's callee finds its arguments and leaves its result.
static inline uint32_t instruction_callee_frame(const Instruction *instruction) {
    const Effect *effect = &instruction->row->effect;
    bool has_frame = effect->control == CONTROL_CALL && effect->frame != EFFECT_NO_FIELD;
    return has_frame ? instruction->operands[effect->frame] : PLACE_NONE;
}

static inline unsigned instruction_list_fields(const Instruction *instruction, bool written,
                                               uint32_t limit, uint32_t *places) {
    const Field *fields = instruction->row->fields;
    unsigned count = 0;
    for (unsigned i = 0, end = instruction->row->field_count; i < end; i++)
        if ((written ? fields[i].written : fields[i].read) && instruction->operands[i] < limit)
            places[count++] = instruction->operands[i];
    return count;
}

// The places below `limit` that an instruction reads, with a call's arguments last, and writes.
enum { ACCESS_LIMIT = ROW_FIELDS + 256 };

static inline unsigned instruction_reads(const Instruction *instruction, uint32_t limit,
                                         uint32_t *places) {
    unsigned count = instruction_list_fields(instruction, false, limit, places);
    for (unsigned i = 0; i < instruction->argument_count; i++) {
        Operand argument = instruction->arguments
                               ? instruction->arguments[i]
                               : operand_place(instruction_callee_frame(instruction) + i);
        if (!argument.constant && argument.value < limit)
            places[count++] = argument.value;
    }
    return count;
}

static inline unsigned instruction_writes(const Instruction *instruction, uint32_t limit,
                                          uint32_t *places) {
    unsigned count = instruction_list_fields(instruction, true, limit, places);
    if (instruction_callee_frame(instruction) < limit)
        places[count++] = instruction_callee_frame(instruction);
    return count;
}

// Records that it does the work of `parts`, so that a listing finds it from each of their lines.
void instruction_set_origins(Instruction *combined, const Instruction *parts, unsigned count,
                             Arena *arena);

// Whether one of its fields writes the place, or else whether one reads it.
bool instruction_names(const Instruction *instruction, uint32_t place, bool as_written);

// Replaces each place below `limit` by its entry in `names`.
void instruction_rename(Instruction *instruction, uint32_t limit, const uint32_t *names);

// Stack code: the value at `gap` is no longer on the stack, so all above it lie one lower.
void instruction_close_gap(Instruction *instruction, uint32_t gap);

// Renames the places of all of a function's code and its parameters. Moves that become idle are
// dropped.
void routine_rename(Routine *routine, const uint32_t *names);

// Names that change nothing, for the caller to edit and free.
uint32_t *names_new(uint32_t count);

// Where names form disjoint sets, each naming another of its set: the one that names itself.
static inline uint32_t names_leader(uint32_t *names, uint32_t member) {
    while (names[member] != member)
        member = names[member] = names[names[member]];
    return member;
}

static inline uint32_t routine_new_place(Routine *routine) {
    return routine->place_count++;
}

// The slot after the last coroutine's, or 0 if none has one.
static inline uint32_t routine_pinned_end(const Routine *routine) {
    return routine->pinned_slots ? routine->parameter_count + routine->pinned_slots : 0;
}

void routine_free(Routine *routine);

static inline bool block_ends_with(const Block *block, Control control) {
    return block->count && block->code[block->count - 1].row->effect.control == control;
}

void block_append(Block *block, Instruction instruction);

static inline bool block_forks(const Block *block) {
    return block_ends_with(block, CONTROL_BRANCH) || block_ends_with(block, CONTROL_SWITCH);
}

// Before the branch, switch, return or swap that ends the block, if there is one.
void block_insert_at_end(Block *block, Instruction instruction);
void block_insert(Block *block, uint32_t index, Instruction instruction);

// Empties the block, and gives the code that it had for the caller to free.
Instruction *block_take_code(Block *block, uint32_t *count);

bool loop_holds(const Loop *loop, const Block *block);

// Puts the instruction on every edge that enters the loop.
void loop_insert_before(const Loop *loop, Instruction instruction);
