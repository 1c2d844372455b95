// The instructions of an ideal machine, which has every operation on any operands. Code is lowered
// to these, and the combiner then finds the real rows.
#pragma once

#include "compiler/back/machine.h"

// The fields of every naive row. One that transfers control has its target as the result.
enum { NAIVE_RESULT, NAIVE_FIRST, NAIVE_SECOND, NAIVE_THIRD };

Instruction naive_apply(Op op, uint32_t result, const Operand operands[OP_OPERANDS]);

// For one that takes at most two operands.
static inline Instruction naive_operation(Op op, uint32_t result, Operand first, Operand second) {
    return naive_apply(op, result, (Operand[OP_OPERANDS]){first, second});
}

Instruction naive_move(uint32_t result, Operand source);
void naive_append_move(Block *block, uint32_t result, Operand source, uint32_t position);
Instruction naive_branch(uint32_t block, Operand condition, bool if_zero);
Instruction naive_jump(uint32_t block);
Instruction naive_switch(Operand index);
Instruction naive_return(const Operand *value); // NULL for none
Instruction naive_mark(uint32_t block, uint32_t slot);
Instruction naive_swap(uint32_t slot);

// A call takes `arguments` and writes its first operand, until it is placed. Then it names its
// callee's frame, which on a stack machine is PLACE_NONE.
Instruction naive_call(uint32_t function, uint32_t result);
Instruction naive_placed_call(uint32_t function, uint32_t frame);

// The same through the table. The index is the last argument until the call is placed, and then a
// place that it reads.
Instruction naive_table_call(uint32_t signature, uint32_t result);
Instruction naive_placed_table_call(uint32_t signature, uint32_t frame, uint32_t index);

// For stack code: one that does nothing, and one that exchanges two places.
Instruction naive_nothing(void);
Instruction naive_exchange(uint32_t first, uint32_t second);

static inline bool instruction_is_naive(const Instruction *instruction) {
    return instruction->row->opcode_count == 0;
}

bool naive_is_copy(const Instruction *instruction);
bool naive_is_constant(const Instruction *instruction);
bool naive_is_open_call(const Instruction *instruction); // not yet placed

static inline bool naive_is_move(const Instruction *instruction) {
    return naive_is_copy(instruction) || naive_is_constant(instruction);
}

// The operation of an instruction that naive_apply made, else OP_COUNT.
Op naive_op(const Instruction *instruction);
Operand naive_operand(const Instruction *instruction, unsigned field);
