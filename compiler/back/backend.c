#include "compiler/back/backend.h"

#include "compiler/back/combine.h"
#include "compiler/back/defer.h"
#include "compiler/back/gather.h"
#include "compiler/back/liveness.h"
#include "compiler/back/passes.h"
#include "support/error.h"
#include "support/limits.h"

static void select_and_allocate(Routine *routine, const Target *target, const IrProgram *program,
                                Phases *phases) {
    combine(routine, target, COMBINE_VARIABLES);
    phases_mark(phases, "select");
    coalesce(routine);
    lift_edge_moves(routine);
    hoist_constants(routine, target);
    phases_mark(phases, "coalesce");
    if (target_is_stack(target)) {
        stackify(routine, target, program);
        phases_mark(phases, "stackify");
        allocate_locals(routine, target);
        update_top_local_in_place(routine, target);
    } else {
        allocate_registers(routine, target);
        route_through_accumulator(routine, target);
    }
    phases_mark(phases, "allocate");
}

static bool check_liveness(const Routine *routine, GError **error) {
    return liveness_is_affordable(routine) ||
           FAIL(error,
                "%s() keeps too many values across too many branches: the limit on live values "
                "times blocks is %d; split it, or keep the values in an array",
                routine->source->name, LIMIT_LIVE_PAIRS);
}

static bool check_frame(const Routine *routine, GError **error) {
    uint32_t slots = routine->place_count;
    for (uint32_t b = 0; b < routine->block_count; b++)
        for (uint32_t i = 0; i < routine->blocks[b]->count; i++)
            slots = MAX(slots, routine->blocks[b]->code[i].depth);
    // Building a literal takes a little of the stack too.
    return slots + LITERAL_STEPS < LIMIT_FRAME_SLOTS ||
           FAIL(error, "%s() keeps too many values at once: it needs %u slots, and the limit is %d",
                routine->source->name, slots, LIMIT_FRAME_SLOTS - LITERAL_STEPS - 1);
}

Draft *draft_new(const IrProgram *program, const Target *target, Phases *phases, GError **error) {
    g_autoptr(Draft) draft = g_new(Draft, 1);
    *draft = (Draft){.arena = arena_new(), .source = program, .target = target};
    draft->routines = ARENA_NEW(draft->arena, Routine *, program->function_count);
    for (uint32_t i = 0; i < program->function_count; i++) {
        Routine *routine = draft->routines[i] = lower(program->functions[i], target, draft->arena);
        if (!check_liveness(routine, error))
            return NULL;
        phases_mark(phases, "lower");
        select_and_allocate(routine, target, program, phases);
        if (!check_frame(routine, error))
            return NULL;
        link_blocks(routine);
        combine(routine, target, COMBINE_SLOTS);
        phases_mark(phases, "combine");
    }
    return relax(draft, error) ? g_steal_pointer(&draft) : NULL;
}

void draft_free(Draft *draft) {
    if (!draft)
        return;
    for (uint32_t i = 0; i < draft->source->function_count && draft->routines[i]; i++)
        routine_free(draft->routines[i]);
    arena_free(draft->arena);
    g_free(draft);
}

// Fusing only shortens the code, so a fused transfer that reaches now will still reach.
Bytecode *bytecode_compile(const IrProgram *program, const Target *target, Phases *phases,
                           GError **error) {
    g_autoptr(Draft) draft = draft_new(program, target, phases, error);
    if (!draft)
        return NULL;
    phases_mark(phases, "relax");
    for (uint32_t i = 0; i < program->function_count; i++) {
        if (target_is_stack(target))
            defer_fetches(draft->routines[i], target);
        combine(draft->routines[i], target, COMBINE_FUSED);
        if (!target_is_stack(target))
            gather(draft->routines[i], target);
    }
    phases_mark(phases, "fuse");
    draft->allow_fused = true;
    if (!relax(draft, error))
        return NULL;
    phases_mark(phases, "relax");
    Bytecode *bytecode = draft_assemble(draft, error);
    phases_mark(phases, "encode and verify");
    return bytecode;
}
