// Decides in which order variables choose their colours, and what to do when the colours run out.
//
// A register machine tries three things in turn. First, variables are coloured in the order that
// gives the best code if all of them fit. If some do not, all are coloured again "under pressure",
// in the order that makes the cheapest ones fail. Those are then split into shorter pieces, and the
// colouring is repeated until nothing fails. It ends, since a piece for one instruction always
// fits.
//
// A stack machine has as many locals as it likes, so colouring only makes its frame small, and
// gives the hottest variables the slots that are cheapest to name.
#include "compiler/back/allocate.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "support/limits.h"

#include <math.h>

// The rounds, in order. Long-lived variables go before temporaries, and the hottest first, so that
// they get the low slots: those with short encodings, and those that direct dispatch keeps in host
// registers. Under pressure the temporaries go first, from the top, since spilling them would gain
// nothing.
typedef enum {
    ROUND_SPILL_CODE,
    ROUND_EARLY_TEMPORARY,
    ROUND_PARAMETER,
    ROUND_LONG_LIVED,
    ROUND_CALL_OPERAND, // by now, each call's base is known
    ROUND_TEMPORARY,
} Round;

typedef struct {
    Palette *palette;
    GArray *sites;
    const GArray *states;
    bool under_pressure;
    uint32_t *wishes; // the slot in which each variable arrives or is passed, or PLACE_NONE
} Allocation;

static uint32_t length_of(const Ranges *ranges) {
    uint32_t length = 0;
    for (uint32_t i = 0; i < ranges->count; i++)
        length += ranges->items[i].end - ranges->items[i].start;
    return length;
}

static void wish_for_call_slots(Allocation *allocation) {
    for (guint i = 0; i < allocation->sites->len; i++) {
        const CallSite *site = &g_array_index(allocation->sites, CallSite, i);
        const Instruction *call = site->instruction;
        if (call->row->fields[NAIVE_FIRST].written)
            allocation->wishes[call->operands[NAIVE_FIRST]] = site->base;
        for (unsigned k = 0; k < call->argument_count; k++)
            if (!call->arguments[k].constant)
                allocation->wishes[call->arguments[k].value] = site->base + k;
    }
}

// A hoisted constant is the cheapest thing to lose, since it is set again and never stored. Under
// pressure a weight is divided by the fourth root of the range's length: a long range blocks more
// others, but dividing by the whole length would starve the loop's own variables.
static Claim claim_of(const Allocation *allocation, uint32_t variable, bool is_parameter) {
    enum { TEMPORARY_LENGTH = 2 };
    const Liveness *liveness = allocation->palette->liveness;
    const Ranges *ranges = &liveness->ranges[variable];
    float weight = allocation->palette->weights[variable];
    uint32_t length = length_of(ranges);
    Grain grain = g_array_index(allocation->states, SpillState, variable).grain;
    if (grain == GRAIN_INSTRUCTION)
        return (Claim){variable, ROUND_SPILL_CODE, -(float)ranges->items[0].start};
    if (is_parameter && !allocation->under_pressure)
        return (Claim){variable, ROUND_PARAMETER, 0};
    if (!is_parameter && allocation->wishes[variable] != PLACE_NONE &&
        !allocation->under_pressure && !calls_crossed_by(allocation->sites, ranges))
        return (Claim){variable, ROUND_CALL_OPERAND, weight};
    if (length <= TEMPORARY_LENGTH)
        return (Claim){variable,
                       allocation->under_pressure ? ROUND_EARLY_TEMPORARY : ROUND_TEMPORARY, 0};
    GHashTable *constants = liveness->routine->constants;
    if (constants && g_hash_table_contains(constants, GUINT_TO_POINTER(variable)))
        weight = allocation->under_pressure ? weight / 2 : 0;
    // A loop's piece should displace a value as hot that only passes through the loop.
    if (grain == GRAIN_LOOP)
        weight *= 1.25F;
    return (Claim){variable, ROUND_LONG_LIVED,
                   allocation->under_pressure ? weight / sqrtf(sqrtf((float)length)) : weight};
}

static GArray *list_claims(Allocation *allocation) {
    const Liveness *liveness = allocation->palette->liveness;
    const Routine *routine = liveness->routine;
    bool *is_parameter = ARENA_NEW(liveness->arena, bool, routine->place_count);
    allocation->wishes = ARENA_NEW(liveness->arena, uint32_t, routine->place_count);
    for (uint32_t variable = 0; variable < routine->place_count; variable++)
        allocation->wishes[variable] = PLACE_NONE;
    wish_for_call_slots(allocation);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        is_parameter[routine->parameters[i]] = true;

    GArray *claims = g_array_new(false, false, sizeof(Claim));
    for (uint32_t variable = 0; variable < routine->place_count; variable++) {
        if (liveness->ranges[variable].count == 0 ||
            g_array_index(allocation->states, SpillState, variable).is_spilled)
            continue;
        Claim claim = claim_of(allocation, variable, is_parameter[variable]);
        allocation->wishes[variable] = PLACE_NONE;
        g_array_append_val(claims, claim);
    }
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        allocation->wishes[routine->parameters[i]] = i;
    claims_sort((Claim *)claims->data, claims->len);
    return claims;
}

// Gives the variables that found no colour, up to `most` of them.
static GArray *colour_claims(Allocation *allocation, guint most) {
    Palette *palette = allocation->palette;
    const Routine *routine = palette->liveness->routine;
    uint32_t parameters = routine->parameter_count;
    for (uint32_t i = 0; i < routine->pinned_slots; i++)
        palette_reserve(palette, parameters + i);
    g_autoptr(GArray) claims = list_claims(allocation);
    const Neighbours *neighbours =
        allocation->under_pressure ? NULL : neighbours_find(palette->liveness);
    GArray *failed = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < claims->len && failed->len < most; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);
        if (claim->round == ROUND_CALL_OPERAND && (i == 0 || claim[-1].round != claim->round)) {
            calls_measure(allocation->sites, palette);
            wish_for_call_slots(allocation);
        }
        bool downward = claim->round <= ROUND_EARLY_TEMPORARY;
        uint32_t first = downward                     ? palette->colour_count - 1
                         : allocation->under_pressure ? parameters
                                                      : 0;
        if (palette->colours[claim->variable] == PLACE_NONE &&
            !neighbours_colour(neighbours, palette, claim->variable) &&
            !palette_try(palette, claim->variable, allocation->wishes[claim->variable]) &&
            !palette_choose(palette, claim->variable, first, downward))
            g_array_append_val(failed, claim->variable);
    }
    return failed;
}

// Gives the variables that failed, or NULL once it has placed them all.
static GArray *try_colouring(Routine *routine, Liveness *liveness, const GArray *states,
                             bool under_pressure) {
    const Target *target = routine->target;
    bool can_spill = target->top_register + 1 < LIMIT_FRAME_SLOTS;
    g_autoptr(GArray) sites = calls_find(liveness);
    Allocation allocation = {palette_new(liveness, target->top_register + 1), sites, states,
                             under_pressure, NULL};
    if (target->moves_need_accumulator)
        palette_reserve(allocation.palette, target_spare_register(target));
    g_autoptr(GArray) failed =
        colour_claims(&allocation, can_spill && !under_pressure ? 1 : G_MAXUINT);
    if (failed->len > 0 && can_spill)
        return g_steal_pointer(&failed);
    palette_overflow(allocation.palette,
                     MAX(allocation.palette->colour_count, routine_pinned_end(routine)));
    calls_measure(sites, allocation.palette);
    calls_place(routine, sites, allocation.palette, target->top_register + 1);
    return NULL;
}

void allocate_registers(Routine *routine) {
    g_autoptr(GArray) states = g_array_new(false, true, sizeof(SpillState));
    g_array_set_size(states, routine->place_count);
    g_autoptr(Liveness) liveness = liveness_with_ranges(routine);
    for (bool under_pressure = false;; under_pressure = true) {
        g_autoptr(GArray) failed = try_colouring(routine, liveness, states, under_pressure);
        if (!failed)
            return;
        if (under_pressure) {
            liveness_free(liveness);
            spill(routine, states, failed);
            liveness = liveness_with_ranges(routine);
        }
    }
}

static void colour_locals(Palette *palette, bool shares_parameters) {
    const Liveness *liveness = palette->liveness;
    const Routine *routine = liveness->routine;
    uint32_t parameters = routine->parameter_count, count = 0;
    for (uint32_t i = 0; i < parameters; i++)
        palette_try(palette, routine->parameters[i], i);
    Claim *claims = ARENA_NEW(liveness->arena, Claim, routine->place_count);
    for (uint32_t variable = 0; variable < routine->place_count; variable++)
        if (liveness->ranges[variable].count && palette->colours[variable] == PLACE_NONE)
            claims[count++] = (Claim){variable, 0, palette->weights[variable]};
    claims_sort(claims, count);
    for (uint32_t i = 0; i < count; i++)
        palette_choose(palette, claims[i].variable, shares_parameters ? 0 : parameters, false);
    palette_overflow(palette, PALETTE_COLOURS);
}

void allocate_locals(Routine *routine) {
    g_autoptr(Liveness) liveness = liveness_with_ranges(routine);
    Palette *palette = palette_new(liveness, PALETTE_COLOURS);
    bool from_top =
        routine->target->place_kind == FIELD_DEPTH; // then the highest slots are the nearest
    colour_locals(palette, !from_top);
    uint32_t parameters = routine->parameter_count,
             slots = MAX(palette_extent(palette), parameters);
    for (uint32_t variable = 0; from_top && variable < routine->place_count; variable++)
        if (palette->colours[variable] >= parameters)
            palette->colours[variable] = slots - 1 - (palette->colours[variable] - parameters);

    EACH_BLOCK (block, routine)
        EACH_INSTRUCTION (instruction, block) {
            instruction_rename(instruction, routine->place_count, palette->colours);
            instruction->depth += slots;
            for (unsigned k = 0; k < instruction->row->field_count; k++)
                if (field_is_place(&instruction->row->fields[k]) &&
                    instruction->operands[k] & PLACE_PINNED)
                    instruction->operands[k] = instruction->operands[k] - PLACE_PINNED + slots;
        }
    routine->place_count = slots;
}
