#include "compiler/back/relax.h"

#include "compiler/back/bytecode.h"
#include "compiler/back/compose.h"
#include "compiler/back/naive.h"
#include "compiler/back/select.h"
#include "compiler/isa/encoding.h"
#include "compiler/support/error.h"
#include "compiler/support/limits.h"

#include <stdlib.h>

// One to three instructions. The last covers the whole distance, and the others hop over the next:
//
//     branch far       or    opposite branch +1     or    branch +1
//                            jump far                     jump +1
//                                                         jump far
typedef struct {
    Instruction items[3];
    unsigned count;
} Route;

unsigned header_units(const Isa *isa) {
    return ((unsigned)sizeof(FunctionHeader) + isa_unit_bytes(isa) - 1) / isa_unit_bytes(isa);
}

// Reaches are all ones, so each transfer is sized only a few times.
static int32_t reach_for(int64_t distance) {
    int32_t ceiling = (int32_t)((1U << g_bit_storage((gulong)llabs(distance))) - 1);
    return distance < 0 ? -ceiling : ceiling;
}

static bool select_reaching(const Draft *draft, const Effect *effect, int32_t reach,
                            Instruction *instruction) {
    Setting setting = {instruction->depth, reach, false, draft->allow_fused};
    return select_exact(draft->target, effect, setting, instruction);
}

static Instruction jump_after(const Draft *draft, const Instruction *branch, int32_t reach) {
    Composer composer;
    Instruction jump = naive_jump(branch->operands[branch->row->effect.target]);
    jump.depth = branch->depth + (uint32_t)branch->growth;
    jump.position = branch->position;
    bool is_core =
        select_reaching(draft, composer_single(&composer, &jump, PLACE_NONE), reach, &jump);
    g_assert(is_core);
    return jump;
}

static bool plan_route(const Draft *draft, const Routine *routine, const Instruction *instruction,
                       Route *route) {
    Composer composer;
    const Effect *effect =
        composer_single(&composer, instruction, target_stack_base(draft->target, routine));
    Instruction *items = route->items;
    items[0] = *instruction;
    route->count = 1;
    if (select_reaching(draft, effect, instruction->reach, &items[0]))
        return true;
    if (effect->control != CONTROL_BRANCH)
        return false;

    items[route->count++] = jump_after(draft, instruction, instruction->reach);
    Effect opposite = *effect;
    if (effect_invert_branch(&opposite) &&
        select_reaching(draft, &opposite, reach_for(items[1].units), &items[0]))
        return true;
    items[route->count++] = items[1];
    items[1] = jump_after(draft, instruction, reach_for(items[2].units));
    return select_reaching(draft, effect, reach_for(items[1].units), &items[0]);
}

static bool has_distance(const Instruction *instruction) {
    return instruction->row->effect.target != EFFECT_NO_FIELD;
}

static int64_t distance_of(const Draft *draft, const Routine *routine,
                           const Instruction *instruction, uint32_t address) {
    const Effect *effect = &instruction->row->effect;
    uint32_t id = instruction->operands[effect->target];
    uint32_t there = effect->control == CONTROL_CALL ? draft->routines[id]->address
                                                     : routine->blocks[id]->address;
    return (int64_t)there - address - instruction->units;
}

static bool resize(const Draft *draft, const Routine *routine, Instruction *instruction,
                   int32_t reach) {
    Route route;
    instruction->reach = reach;
    if (!plan_route(draft, routine, instruction, &route))
        return false;
    if (route.count == 1) {
        *instruction = route.items[0];
        return true;
    }
    instruction->steps = route.items[0].steps + route.items[route.count - 1].steps;
    instruction->units = 0;
    for (unsigned i = 0; i < route.count; i++)
        instruction->units += route.items[i].units;
    return true;
}

static uint64_t assign_addresses(Draft *draft) {
    uint64_t address = 0;
    for (uint32_t f = 0; f < draft->source->function_count; f++) {
        Routine *routine = draft->routines[f];
        routine->address = (uint32_t)(address += header_units(draft->target->isa));
        for (uint32_t b = 0; b < routine->block_count; b++) {
            Block *block = routine->blocks[b];
            block->address = (uint32_t)address;
            for (uint32_t i = 0; i < block->count; i++)
                address += block->code[i].units;
        }
    }
    return address;
}

// Gives how many transfers it resized, or -1 if no row will do for one.
static int64_t resize_block(const Draft *draft, const Routine *routine, Block *block,
                            bool from_scratch) {
    int64_t resized = 0;
    uint32_t address = block->address;
    for (Instruction *instruction = block->code; instruction < block->code + block->count;
         instruction++) {
        uint32_t units = instruction->units;
        int32_t reach = 0;
        if (has_distance(instruction) && from_scratch)
            reach = instruction_direction(instruction, routine, block);
        else if (has_distance(instruction))
            reach = reach_for(distance_of(draft, routine, instruction, address));
        if (from_scratch ? reach || instruction_is_naive(instruction)
                         : abs(reach) > abs(instruction->reach)) {
            if (!resize(draft, routine, instruction, reach))
                return -1;
            resized++;
        }
        address += units;
    }
    return resized;
}

bool relax(Draft *draft, GError **error) {
    for (bool from_scratch = true;; from_scratch = false) {
        int64_t resized = from_scratch;
        for (uint32_t f = 0; f < draft->source->function_count; f++) {
            const Routine *routine = draft->routines[f];
            for (uint32_t b = 0; b < routine->block_count; b++) {
                int64_t count = resize_block(draft, routine, routine->blocks[b], from_scratch);
                if (count < 0)
                    return FAIL(error, "%s has no row for an instruction of %s()",
                                draft->target->isa->name, routine->source->name);
                resized += count;
            }
        }
        if (resized == 0)
            return true;
        uint64_t units = assign_addresses(draft);
        if (units >= LIMIT_CODE_UNITS)
            return FAIL(error,
                        "the program is too large: its code for %s passes the limit of %d units",
                        draft->target->isa->name, LIMIT_CODE_UNITS);
        draft->units = (uint32_t)units;
    }
}

static void append_with_literal(const Target *target, Instruction instruction, Sequence *out) {
    const Field *popped = instruction.row->popped;
    unsigned first = out->count;
    if (popped) {
        uint32_t operand = instruction.operands[popped - instruction.row->fields];
        if (field_is_distance(popped))
            literal_build_below(target, (uint32_t)abs((int32_t)operand),
                                (uint32_t)abs(instruction.reach), instruction.depth, out);
        else
            literal_build(target, field_value_of(popped, operand, instruction.depth),
                          instruction.depth, out);
    }
    for (unsigned i = first; i < out->count; i++)
        out->items[i].position = instruction.position;
    out->items[out->count++] = instruction;
}

void relax_expand(const Draft *draft, const Routine *routine, const Instruction *instruction,
                  uint32_t address, Sequence *out) {
    out->count = 0;
    if (!has_distance(instruction)) {
        append_with_literal(draft->target, *instruction, out);
        return;
    }
    Route route;
    plan_route(draft, routine, instruction, &route);
    for (unsigned i = 0; i < route.count; i++) {
        Instruction *item = &route.items[i];
        item->operands[item->row->effect.target] =
            i + 1 < route.count ? item[1].units
                                : (uint32_t)distance_of(draft, routine, instruction, address);
        append_with_literal(draft->target, *item, out);
    }
}
