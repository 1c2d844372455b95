// Loop-invariant code motion, from inner loops outward.
#include "compiler/opt/loop.h"
#include "compiler/opt/memory.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/range.h"

// A value that finds no register costs one step to fetch, and computing it again never costs less.
// So the bound is only there because each hoisted value is live in all of the loop's blocks.
enum { HOIST_LIMIT = 256 };

// What has stayed in the loop ahead of the value in hand, on every way into it.
typedef enum { AHEAD_NOTHING, AHEAD_ACCESSES, AHEAD_ANYTHING } Ahead;

typedef struct {
    const IrProgram *program;
    const IrLoop *loop;
    IrBlock *preheader;
    Extent writes;
    int room;
    bool changed;
} Hoister;

// What may trap moves only if the first trip would reach it with nothing to be seen before. Other
// accesses do not count against a load: their trap is the same, and memory is not seen after it,
// unless the program keeps its state.
static bool can_move(const Hoister *hoister, const IrValue *value, Ahead ahead) {
    bool is_load = memory_is_get(value);
    if (!is_load && !ir_is_pure(value) && !ir_has_flags(value, OP_ARITHMETIC))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!loop_is_invariant(hoister->loop, ir_operand(value, i)))
            return false;
    if (ir_is_pure(value))
        return true;
    if (is_load && extents_overlap(memory_extent(value), hoister->writes))
        return false;
    return ahead == AHEAD_NOTHING || (ahead == AHEAD_ACCESSES && is_load) ||
           (ir_is_constant(ir_last_operand(value)) && memory_cannot_trap(hoister->program, value));
}

static bool lets_loads_pass(const Hoister *hoister, const IrValue *value) {
    return memory_is_get(value) || (memory_is_put(value) && !hoister->program->keeps_state);
}

static void hoist_from(Hoister *hoister, IrBlock *block) {
    Ahead ahead = block == hoister->loop->header ? AHEAD_NOTHING : AHEAD_ANYTHING;
    IR_EACH_VALUE (value, block) {
        if (hoister->room > 0 && can_move(hoister, value, ahead)) {
            hoister->room--;
            ir_move_before(hoister->preheader->last, value);
            if (ahead == AHEAD_ANYTHING && !memory_is_get(value))
                value->range =
                    range_of_value(value); // it may have rested on a branch inside the loop
            hoister->changed = true;
        } else if (lets_loads_pass(hoister, value) && ahead != AHEAD_ANYTHING) {
            ahead = AHEAD_ACCESSES;
        } else if (value->kind != IR_PHI && !ir_is_pure(value)) {
            ahead = AHEAD_ANYTHING;
        }
    }
}

bool opt_hoist_invariants(const IrProgram *program, IrFunction *function) {
    bool changed = loop_add_preheaders(function);
    g_autofree Extent *writes = memory_loop_writes(function);
    for (uint32_t id = 0; id < function->loop_count; id++) {
        const IrLoop *loop = function->loops[id];
        Hoister hoister = {program, loop, loop_preheader(loop), writes[id], HOIST_LIMIT, false};
        for (IrBlock *block = loop->header; block;
             block = loop_next_own_block(function, loop, block))
            if (hoister.preheader && block->frequency > 1.5F * hoister.preheader->frequency)
                hoist_from(&hoister, block);
        changed |= hoister.changed;
    }
    return changed;
}
