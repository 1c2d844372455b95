#include "compiler/back/backend.h"

#include "compiler/back/liveness.h"
#include "compiler/back/needs.h"
#include "compiler/back/passes.h"
#include "compiler/back/pool.h"
#include "compiler/ir/batches.h"
#include "support/error.h"
#include "support/limits.h"

// Between the stages, the frame is checked against its limit, and then the whole program is
// relaxed.
typedef enum { STAGE_ALLOCATE, STAGE_COMBINE, STAGE_FUSE } Stage;

// `phase` is the name under which a pass is timed. Where one family has no pass, the other's does
// what that family gets for nothing, or its counterpart is nearby; docs/internals/back-end.md has
// why.
// clang-format off
static const struct {
    Stage stage;
    const char *phase;
    Pass *for_registers, *for_stack;
} passes[] = {
    {STAGE_ALLOCATE, "select",   select_rows,               select_rows},
    {STAGE_ALLOCATE, "coalesce", coalesce,                  coalesce},
    {STAGE_ALLOCATE, "coalesce", lift_edge_moves,           lift_edge_moves},
    {STAGE_ALLOCATE, "coalesce", hoist_constants,           hoist_constants},
    {STAGE_ALLOCATE, "stackify", NULL,                      stackify},
    {STAGE_ALLOCATE, "allocate", allocate_registers,        allocate_locals},
    {STAGE_ALLOCATE, "allocate", route_through_accumulator, update_top_local_in_place},
    {STAGE_COMBINE,  "combine",  link_blocks,               link_blocks},
    {STAGE_COMBINE,  "combine",  combine_on_slots,          combine_on_slots},
    {STAGE_FUSE,     "fuse",     NULL,                      defer_fetches},
    {STAGE_FUSE,     "fuse",     fuse,                      fuse},
    {STAGE_FUSE,     "fuse",     gather,                    NULL},
};
// clang-format on

static void run_stage(Routine *routine, Stage stage, Phases *phases) {
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        Pass *pass =
            target_is_stack(routine->target) ? passes[i].for_stack : passes[i].for_registers;
        if (passes[i].stage == stage && pass) {
            pass(routine);
            phases_mark(phases, passes[i].phase);
        }
    }
}

static bool check_operations(const Routine *routine, GError **error) {
    if (!routine->lacking)
        return true;
    g_autofree char *need = needs_describe(routine->target->isa, (Op)(routine->lacking - op_table));
    return needs_refuse(routine, need, error);
}

static bool check_liveness(const Routine *routine, GError **error) {
    return liveness_is_affordable(routine) ||
           FAIL(error,
                "%s() keeps too many values across too many branches: the limit on live values "
                "times blocks is %d; split it, or keep the values in an array",
                routine->name, LIMIT_LIVE_PAIRS);
}

static bool check_frame(const Routine *routine, GError **error) {
    uint32_t slots = routine->place_count;
    EACH_BLOCK (block, routine)
        EACH_INSTRUCTION (instruction, block)
            slots = MAX(slots, instruction->depth);
    // Building a literal takes a little of the stack too.
    return slots + LITERAL_STEPS < LIMIT_FRAME_SLOTS ||
           FAIL(error, "%s() keeps too many values at once: it needs %u slots, and the limit is %d",
                routine->name, slots, LIMIT_FRAME_SLOTS - LITERAL_STEPS - 1);
}

static void copy_callables(Draft *draft, const IrProgram *program) {
    draft->callable_count = program->callable_count;
    draft->callables = ARENA_NEW(draft->arena, BytecodeCallable, program->callable_count);
    for (uint32_t i = 1; i < program->callable_count; i++)
        draft->callables[i] =
            (BytecodeCallable){program->callables[i]->id, program->callables[i]->signature->id};
    draft->signature_count = program->signature_count;
    draft->signatures = ARENA_NEW(draft->arena, BytecodeSignature, program->signature_count);
    for (uint32_t i = 0; i < program->signature_count; i++)
        draft->signatures[i] = (BytecodeSignature){program->signatures[i].parameter_count,
                                                   program->signatures[i].has_result ||
                                                       !draft->target->has_bare_return};
}

typedef struct {
    Draft *draft;
    Phases *phases;
    const IrProgram *program;
    GError **errors; // by function id
} Drafting;

static void draft_batch(const IrBatch *batch, void *context) {
    const Drafting *drafting = context;
    for (uint32_t id = batch->first; id < batch->end; id++) {
        Routine *routine = drafting->draft->routines[id] = lower(
            drafting->program->functions[id], pools_target(drafting->draft, id), batch->arena);
        GError **error = &drafting->errors[id];
        if (!check_operations(routine, error) || !check_liveness(routine, error))
            return;
        phases_mark(drafting->phases, "lower");
        run_stage(routine, STAGE_ALLOCATE, drafting->phases);
        if (!check_frame(routine, error))
            return;
        run_stage(routine, STAGE_COMBINE, drafting->phases);
    }
}

// Of the functions that fail, the first is reported, whichever thread came to which.
static bool draft_routines(Draft *draft, const IrProgram *program, Phases *phases, GError **error) {
    g_autofree GError **errors = g_new0(GError *, draft->routine_count);
    ir_batches_run(draft->batches, draft->threads, draft_batch,
                   &(Drafting){draft, phases, program, errors});
    bool is_good = true;
    for (uint32_t id = 0; id < draft->routine_count; id++) {
        if (errors[id]) {
            g_propagate_error(is_good ? error : NULL, errors[id]);
            is_good = false;
        }
    }
    return is_good;
}

static void free_routines(Draft *draft) {
    for (uint32_t i = 0; i < draft->routine_count; i++)
        g_clear_pointer(&draft->routines[i], routine_free);
}

// See pool.h.
static bool settle_pools(Draft *draft, const IrProgram *program, Phases *phases, GError **error) {
    if (pools_fill(draft, false)) {
        free_routines(draft);
        if (!draft_routines(draft, program, phases, error))
            return false;
    }
    const Routine *crowded = pools_fill(draft, true);
    g_autofree char *need = crowded ? needs_describe_pool(crowded) : NULL;
    return !crowded || needs_refuse(crowded, need, error);
}

Draft *draft_new(const IrProgram *program, const Target *target, Phases *phases, GError **error) {
    g_assert(program->threads <= 1 || !phases);
    g_autoptr(Draft) draft = g_new(Draft, 1);
    *draft = (Draft){.arena = arena_new(),
                     .target = target,
                     .routine_count = program->function_count,
                     .main = program->main->id,
                     .threads = program->threads};
    draft->routines = ARENA_NEW(draft->arena, Routine *, program->function_count);
    draft->batches = ir_batches_new(program, draft->arena);
    copy_callables(draft, program);
    return draft_routines(draft, program, phases, error) &&
                   settle_pools(draft, program, phases, error) && relax(draft, error)
               ? g_steal_pointer(&draft)
               : NULL;
}

void draft_free(Draft *draft) {
    if (!draft)
        return;
    free_routines(draft);
    pools_free(draft);
    g_array_unref(draft->batches);
    arena_free(draft->arena);
    g_free(draft);
}

static void fuse_batch(const IrBatch *batch, void *context) {
    const Drafting *drafting = context;
    for (uint32_t id = batch->first; id < batch->end; id++)
        run_stage(drafting->draft->routines[id], STAGE_FUSE, drafting->phases);
}

// Fusing only shortens the code, so a fused transfer that reaches now will still reach.
bool draft_fuse(Draft *draft, Phases *phases, GError **error) {
    ir_batches_run(draft->batches, draft->threads, fuse_batch,
                   &(Drafting){.draft = draft, .phases = phases});
    pools_fill(draft, true); // to drop the constants that fused rows have taken in
    return relax(draft, error);
}

Bytecode *bytecode_compile(const IrProgram *program, const Target *target, Phases *phases,
                           GError **error) {
    g_autoptr(Draft) draft = draft_new(program, target, phases, error);
    if (!draft)
        return NULL;
    phases_mark(phases, "relax");
    if (!draft_fuse(draft, phases, error))
        return NULL;
    phases_mark(phases, "relax");
    Bytecode *bytecode = draft_assemble(draft, error);
    phases_mark(phases, "encode and verify");
    return bytecode;
}
