#include "compiler/back/probe.h"

#include "compiler/back/adapt.h"
#include "compiler/back/compose.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "support/limits.h"

enum { LAST_SLOT = LIMIT_FRAME_SLOTS - 1, FURTHEST = LIMIT_CODE_UNITS - 1 };

unsigned probe_exact(const Target *target, Instruction instruction, uint32_t depth, int growth,
                     Setting setting) {
    Composer composer;
    instruction.depth = setting.depth = depth;
    instruction.growth = (int16_t)growth;
    const Effect *effect = composer_single(&composer, &instruction, PLACE_NONE);
    if (target_is_stack(target) && effect->write_count && effect->writes[0].place >= depth + growth)
        return 0;
    return select_exact(target, effect, setting, &instruction) ? instruction.units : 0;
}

const Row *probe_row(const Target *target, Instruction instruction) {
    Composer composer;
    Binding binding;
    Lifetime lifetime = {0};
    Window window = {&instruction, &lifetime, 1, PLACE_NONE, true};
    const Effect *effect = composer_single(&composer, &instruction, PLACE_NONE);
    return adapt_choose(target, effect, &window, &binding) < COST_IMPOSSIBLE ? binding.row : NULL;
}

unsigned probe_move(const Target *target, uint32_t to, uint32_t from) {
    return probe_exact(target, naive_move(to, operand_place(from)), 0, 0, (Setting){0});
}

unsigned probe_transfer(const Target *target, Instruction transfer, int32_t reach) {
    return probe_exact(target, transfer, PROBE_DEPTH, 0, (Setting){.reach = reach});
}

typedef bool Trial(const Target *target, uint32_t extent, int variant);

// How far a trial succeeds, up to `limit`; -1 if it never does. It tries 0, 1, 3, 7, ..., and then
// halves its way between the last success and the first failure.
static int64_t extent_of(const Target *target, Trial *trial, int variant, uint32_t limit) {
    int64_t reached = -1, failed = (int64_t)limit + 1;
    while (reached + 1 < failed) {
        int64_t extent = failed > limit ? MIN(2 * reached + 1 + (reached < 0), (int64_t)limit)
                                        : (reached + failed) / 2;
        *(trial(target, (uint32_t)extent, variant) ? &reached : &failed) = extent;
    }
    return reached;
}

// From the frame's start and from the stack's top, since a field may count either way.
static bool try_local(const Target *target, uint32_t slot, int writing) {
    uint32_t top = slot + 1;
    for (uint32_t place = 0; place <= slot; place += MAX(slot, 1)) {
        Instruction move =
            writing ? naive_move(place, operand_place(top)) : naive_move(top, operand_place(place));
        if (!probe_exact(target, move, top + writing, writing ? -1 : 1,
                         (Setting){.stack_base = top}))
            return false;
    }
    return true;
}

static bool can_move(const Target *target, uint32_t place, uint32_t slot, bool writing) {
    return writing ? probe_move(target, slot, place) : probe_move(target, place, slot);
}

static bool try_slot(const Target *target, uint32_t slot, int writing) {
    if (target_is_stack(target))
        return try_local(target, slot, writing);
    for (uint32_t reg = 0; reg <= target->top_register; reg += target->top_register)
        if (reg != slot && !can_move(target, reg, slot, writing) &&
            !(target->moves_need_accumulator && can_move(target, PLACE_ACCUMULATOR, slot, writing)))
            return false;
    return true;
}

int64_t probe_slots(const Target *target, bool writing) {
    return extent_of(target, try_slot, writing, LAST_SLOT);
}

static bool try_constant(const Target *target, uint32_t value, int unused G_GNUC_UNUSED) {
    return target->fetchers->len > 0 || literal_size_below(target, value).steps > 0;
}

int64_t probe_constants(const Target *target) {
    return extent_of(target, try_constant, 0, UINT32_MAX);
}

// A row that only skips is no jump.
static bool try_jump(const Target *target, uint32_t distance, int sign) {
    return probe_transfer(target, naive_jump(0), sign * (int32_t)MAX(distance, 3));
}

static bool try_call(const Target *target, uint32_t distance, int sign) {
    uint32_t frame = target_is_stack(target) ? PLACE_NONE : 0;
    return probe_transfer(target, naive_placed_call(0, frame), sign * (int32_t)MAX(distance, 1));
}

static bool try_call_frame(const Target *target, uint32_t frame, int unused G_GNUC_UNUSED) {
    return probe_transfer(target, naive_placed_call(0, frame), 1) &&
           probe_transfer(target, naive_placed_call(0, frame), -1);
}

static bool try_coroutine(const Target *target, uint32_t slot, int unused G_GNUC_UNUSED) {
    return probe_transfer(target, naive_mark(0, slot), FURTHEST) &&
           probe_transfer(target, naive_mark(0, slot), -FURTHEST) &&
           probe_transfer(target, naive_swap(slot), 0);
}

int64_t probe_jumps(const Target *target, int sign) {
    return extent_of(target, try_jump, sign, FURTHEST);
}

int64_t probe_calls(const Target *target, int sign) {
    return extent_of(target, try_call, sign, FURTHEST);
}

int64_t probe_call_frames(const Target *target) {
    return extent_of(target, try_call_frame, 0, LAST_SLOT);
}

int64_t probe_coroutine_slots(const Target *target) {
    return extent_of(target, try_coroutine, 0, LAST_SLOT);
}
