// Chooses the best row for an effect whose places are the frame's real slots.
#pragma once

#include "compiler/back/target.h"

// Costs are steps first, and units to break ties. An escape loses a tie with two plain rows, which
// may yet be fused.
enum { COST_STEP = 1000, COST_ESCAPE = 20, COST_IMPOSSIBLE = 1 << 28 };

typedef struct {
    uint32_t depth;
    uint32_t stack_base; // stack code: the first place that is no local
    int32_t reach;       // the signed distance that a transfer must cover
    bool unsettled;      // `reach` gives only a direction, so the row must do for any distance
    bool allow_fused;
    bool is_exact; // `reach` is the very distance, and not just a bound on it
} Setting;

// Fills in the instruction's row, operands, depth, growth, reach, steps and units.
bool select_exact(const Target *target, const Effect *effect, Setting setting, Instruction *chosen);

static inline unsigned row_cost(const Row *row) {
    return row_steps(row) * COST_STEP + row->units + row->pool_units +
           (row->escape ? COST_ESCAPE : 0);
}

static inline unsigned instruction_cost(const Instruction *instruction) {
    return instruction->steps * COST_STEP + instruction->units + instruction->row->pool_units +
           (instruction->row->escape ? COST_ESCAPE : 0);
}

// The value that a field encodes for its operand, unless it is a distance.
static inline Value field_value_of(const Field *field, Value operand, uint32_t depth) {
    return field->kind == FIELD_DEPTH ? depth - 1 - (uint32_t)operand : operand;
}

// Whether it holds every distance that a reach stands for. A reach of 1 is only that distance.
static inline bool field_reaches(const Field *field, int32_t reach) {
    return field_holds(field, (uint32_t)reach) && (!field_is_skip(field) || reach == 1);
}

// A distance operand must already be the signed distance, and a pooled one its index.
void instruction_encode(const Isa *isa, const Instruction *instruction, uint8_t *bytes);
