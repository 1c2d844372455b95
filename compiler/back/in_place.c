// Where locals lie on the stack, the topmost can be worked on where it is: `DUP LIT 1 ADD NIP`
// needs neither its first instruction nor its last.
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

static bool copies(const Instruction *instruction, uint32_t to, uint32_t from) {
    return naive_is_copy(instruction) && instruction->operands[NAIVE_RESULT] == to &&
           instruction->operands[NAIVE_FIRST] == from;
}

// `first` copies the top local onto an empty operand stack. Gives the instruction that puts that
// value back, however changed, if nothing needs the old one once it has changed; else NULL.
static Instruction *find_put_back(Instruction *first, const Instruction *end, uint32_t top) {
    bool has_changed = false;
    for (Instruction *at = first + 1; at < end; at++) {
        if (copies(at, top, top + 1) && at->growth < 0)
            return at;
        if (instruction_is_control(at) || at->depth + at->growth <= top + 1 ||
            instruction_names(at, top, true) || (has_changed && instruction_names(at, top, false)))
            break;
        has_changed |= instruction_names(at, top + 1, true);
    }
    return NULL;
}

static void update_block(Block *block, uint32_t top) {
    Instruction *kept = block->code, *end = block->code + block->count;
    for (Instruction *at = block->code; at < end; at++) {
        Instruction *last = copies(at, top + 1, top) ? find_put_back(at, end, top) : NULL;
        if (!last) {
            *kept++ = *at;
            continue;
        }
        while (++at < last) {
            instruction_close_gap(at, top);
            *kept++ = *at;
        }
    }
    block->count = (uint32_t)(kept - block->code);
}

void update_top_local_in_place(Routine *routine) {
    if (routine->target->has_separate_locals || routine->place_count == 0)
        return;
    EACH_BLOCK (block, routine)
        if (block->count > 0)
            update_block(block, routine->place_count - 1);
}
