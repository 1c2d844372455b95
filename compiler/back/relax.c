#include "compiler/back/backend.h"

#include "compiler/back/compose.h"
#include "compiler/back/naive.h"
#include "compiler/back/needs.h"
#include "compiler/back/pool.h"
#include "compiler/back/select.h"
#include "support/error.h"
#include "support/limits.h"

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

// Reaches are all ones, so each transfer is sized only a few times. A distance of 0 is sized as one
// of 2, which keeps the reach of 1 for what a row that skips can do.
static int32_t reach_for(int64_t distance) {
    int32_t ceiling = (int32_t)((1U << g_bit_storage((gulong)llabs(distance ?: 2))) - 1);
    return distance < 0 ? -ceiling : ceiling;
}

static bool select_reaching(const Routine *routine, const Effect *effect, int32_t reach,
                            Instruction *instruction) {
    Setting setting = {instruction->depth, routine->place_count, reach,
                       .allow_fused = routine->is_fused};
    return select_exact(routine->target, effect, setting, instruction);
}

// Selects `items[0]` so that it just passes `items[1]`.
static bool select_hop(const Routine *routine, const Effect *effect, Instruction *items) {
    Setting setting = {items[0].depth, routine->place_count, items[1].units,
                       .allow_fused = routine->is_fused, .is_exact = true};
    return select_exact(routine->target, effect, setting, &items[0]);
}

static bool select_jump(const Routine *routine, const Instruction *branch, int32_t reach,
                        Instruction *jump) {
    Composer composer;
    *jump = naive_jump(branch->operands[branch->row->effect.target]);
    jump->depth = branch->depth + (uint32_t)branch->growth;
    jump->position = branch->position;
    return select_reaching(routine, composer_single(&composer, jump, PLACE_NONE), reach, jump);
}

static bool plan_route(const Routine *routine, const Instruction *instruction, Route *route) {
    Composer composer;
    const Effect *effect =
        composer_single(&composer, instruction, target_stack_base(routine->target, routine));
    Instruction *items = route->items;
    items[0] = *instruction;
    route->count = 1;
    if (select_reaching(routine, effect, instruction->reach, &items[0]))
        return true;
    if (effect->control != CONTROL_BRANCH ||
        !select_jump(routine, instruction, instruction->reach, &items[route->count++]))
        return false;
    Effect opposite = *effect;
    if (effect_invert_branch(&opposite) && select_hop(routine, &opposite, items))
        return true;
    // A row that skips may need a longer jump after it than the shortest that would do.
    items[route->count++] = items[1];
    return (select_jump(routine, instruction, items[2].units, &items[1]) &&
            select_hop(routine, effect, items)) ||
           (select_jump(routine, instruction, (int32_t)routine->target->hop, &items[1]) &&
            select_hop(routine, effect, items));
}

static bool has_distance(const Instruction *instruction) {
    return instruction->row->effect.target != EFFECT_NO_FIELD;
}

static uint32_t address_of_target(const Draft *draft, const Routine *routine,
                                  const Instruction *instruction) {
    const Effect *effect = &instruction->row->effect;
    uint32_t id = instruction->operands[effect->target];
    return effect->control == CONTROL_CALL ? draft->routines[id]->address
                                           : routine->blocks[id]->address;
}

// Then, if its reach has only grown or no row is shorter, it is still the best.
static bool still_reaches(const Instruction *instruction, int32_t reach) {
    const Row *row = instruction->row;
    return instruction->steps == 1 && !instruction_is_naive(instruction) &&
           has_distance(instruction) && field_reaches(&row->fields[row->effect.target], reach);
}

static bool resize(const Routine *routine, Instruction *instruction, int32_t reach) {
    bool is_growing = abs(reach) > abs(instruction->reach);
    instruction->reach = reach;
    if (still_reaches(instruction, reach) && (is_growing || instruction->units == 1))
        return true;
    Route route;
    if (!plan_route(routine, instruction, &route))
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

// The passes run over this outline of the code rather than over its instructions. A point is the
// start of a block, or the end of a transfer.
typedef struct {
    uint32_t gap; // in units, from the point before
    uint32_t address;
} Point;

typedef struct {
    Instruction *instruction;
    const Routine *routine;
    uint32_t end, target; // points
    int32_t reach;
} Transfer;

typedef struct {
    const Draft *draft;
    GArray *points, *transfers;
    uint32_t gap;
    GError **error;
} Relaxation;

static uint32_t add_point(Relaxation *relaxation) {
    g_array_append_vals(relaxation->points, &(Point){relaxation->gap, 0}, 1);
    relaxation->gap = 0;
    return relaxation->points->len - 1;
}

static bool resize_or_fail(const Relaxation *relaxation, const Routine *routine,
                           Instruction *instruction, int32_t reach) {
    if (resize(routine, instruction, reach))
        return true;
    g_autofree char *need = needs_describe_reach(routine, instruction);
    return needs_refuse(routine, need, relaxation->error);
}

// Starts each transfer at its shortest. Until the end, a block's address is the index of its point.
static bool outline_block(Relaxation *relaxation, const Routine *routine, Block *block) {
    block->address = add_point(relaxation);
    EACH_INSTRUCTION (instruction, block) {
        int32_t reach = instruction_direction(instruction, routine, block);
        if ((reach || instruction_is_naive(instruction)) &&
            !resize_or_fail(relaxation, routine, instruction, reach))
            return false;
        relaxation->gap += instruction->units;
        if (reach)
            g_array_append_vals(relaxation->transfers,
                                &(Transfer){instruction, routine, add_point(relaxation), 0, reach},
                                1);
    }
    if (block->cases)
        relaxation->gap += isa_table_units(routine->target->isa, block->case_count - 1);
    return true;
}

static bool outline(Relaxation *relaxation) {
    const Draft *draft = relaxation->draft;
    for (uint32_t f = 0; f < draft->routine_count; f++) {
        Routine *routine = draft->routines[f];
        const Pool *pool = pool_before(draft, routine);
        relaxation->gap += preamble_units(draft->target->isa, pool ? pool->size : 0);
        EACH_BLOCK (block, routine)
            if (!outline_block(relaxation, routine, block))
                return false;
        routine->address = routine->blocks[0]->address;
    }
    add_point(relaxation);
    for (guint i = 0; i < relaxation->transfers->len; i++) {
        Transfer *transfer = &g_array_index(relaxation->transfers, Transfer, i);
        transfer->target = address_of_target(draft, transfer->routine, transfer->instruction);
    }
    return true;
}

static bool settle(const Relaxation *relaxation) {
    Point *points = (Point *)relaxation->points->data;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        uint64_t address = 0;
        for (guint i = 0; i < relaxation->points->len; i++)
            points[i].address = (uint32_t)(address += points[i].gap);
        if (address >= LIMIT_CODE_UNITS)
            return FAIL(relaxation->error,
                        "the program is too large: its code for %s passes the limit of %d units",
                        relaxation->draft->target->isa->name, LIMIT_CODE_UNITS);
        for (guint i = 0; i < relaxation->transfers->len; i++) {
            Transfer *transfer = &g_array_index(relaxation->transfers, Transfer, i);
            int32_t reach = reach_for((int64_t)points[transfer->target].address -
                                      points[transfer->end].address);
            if (abs(reach) <= abs(transfer->reach))
                continue;
            uint32_t units = transfer->instruction->units;
            if (!resize_or_fail(relaxation, transfer->routine, transfer->instruction,
                                transfer->reach = reach))
                return false;
            points[transfer->end].gap += transfer->instruction->units - units;
            has_grown |= transfer->instruction->units != units;
        }
    }
    return true;
}

bool relax(Draft *draft, GError **error) {
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(Point));
    g_autoptr(GArray) transfers = g_array_new(false, false, sizeof(Transfer));
    Relaxation relaxation = {draft, points, transfers, 0, error};
    if (!outline(&relaxation) || !settle(&relaxation))
        return false;
    for (uint32_t f = 0; f < draft->routine_count; f++) {
        Routine *routine = draft->routines[f];
        EACH_BLOCK (block, routine)
            block->address = g_array_index(points, Point, block->address).address;
        routine->address = routine->blocks[0]->address;
    }
    draft->units = g_array_index(points, Point, points->len - 1).address;
    return true;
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
            literal_build_unpooled(target, field_value_of(popped, operand, instruction.depth),
                                   instruction.depth, out);
    }
    for (unsigned i = first; i < out->count; i++)
        out->items[i].position = instruction.position;
    out->items[out->count++] = instruction;
}

void relax_expand(const Draft *draft, const Routine *routine, const Instruction *instruction,
                  uint32_t address, Sequence *out) {
    out->count = 0;
    const Row *row = instruction->row;
    if (!has_distance(instruction) || field_is_pooled(&row->fields[row->effect.target])) {
        append_with_literal(draft->target, *instruction, out);
        return;
    }
    Route route;
    route.items[0] = *instruction;
    route.count = 1;
    if (!still_reaches(instruction, instruction->reach))
        plan_route(routine, instruction, &route);
    for (unsigned i = 0; i < route.count; i++) {
        Instruction *item = &route.items[i];
        item->operands[item->row->effect.target] =
            i + 1 < route.count
                ? item[1].units
                : address_of_target(draft, routine, instruction) - address - instruction->units;
        append_with_literal(draft->target, *item, out);
    }
}
