#include "vms/interpreter/profile.h"

#include "vms/interpreter/loader.h"

// Every count follows from how often each instruction ran, and from its row's effect.
static void count_effect(Counts *counts, const Row *row, int64_t executions) {
    const Effect *effect = &row->effect;
    for (unsigned i = 0; i < effect->ordered_count; i++) {
        counts->loads += op_is(effect->nodes[effect->ordered[i]].op, OP_LOADS) ? executions : 0;
        counts->stores += op_is(effect->nodes[effect->ordered[i]].op, OP_STORES) ? executions : 0;
    }
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++) {
        if (field->kind == FIELD_ACCUMULATOR)
            continue;
        counts->frame_reads += (field->read + field->popped) * executions;
        counts->frame_writes += field->written * executions;
    }
    counts->frame_writes +=
        effect->control == CONTROL_RETURN && effect->value != EFFECT_NONE ? executions : 0;
    counts->calls += effect->control == CONTROL_CALL ? executions : 0;
    counts->branches += effect->control == CONTROL_BRANCH ? executions : 0;
}

static void count_rows(Profile *profile, const Bytecode *bytecode) {
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        profile->row_executions[instruction->row->index] += profile->entries[i].executions;
        profile->row_savings[instruction->row->index] +=
            profile->entries[i].executions * instruction->saves;
    }
    for (unsigned i = 0; i < bytecode->isa->row_count; i++)
        count_effect(&profile->counts, bytecode->isa->rows[i], (int64_t)profile->row_executions[i]);
}

static void count_dispatches(Profile *profile, const TracePoint *point) {
    ProfileEntry *entry = &profile->entries[point->instruction];
    entry->dispatches += point->visits;
    entry->samples += point->samples;
    for (Model model = 0; model < MODEL_COUNT; model++)
        entry->misses[model] += point->misses[model];
    Counts *counts = &profile->counts;
    int64_t steps = (int64_t)point->visits;
    counts->steps += steps;
    counts->work_steps += point->role == ROLE_WORK ? steps : 0;
    counts->movement_steps += point->role == ROLE_MOVEMENT ? steps : 0;
    counts->control_steps += point->role == ROLE_CONTROL ? steps : 0;
    counts->btb_misses += (int64_t)point->misses[MODEL_BTB];
    counts->ittage_misses += (int64_t)point->misses[MODEL_ITTAGE];
}

// An instruction runs as often as the point that it starts. One that lies inside a cell starts
// none, and runs as often as control fell through the instruction before it.
static void count_points(Profile *profile, const Bytecode *bytecode, const GArray *points) {
    const TracePoint *point = (TracePoint *)points->data, *end = point + points->len,
                     *exits = point;
    while (exits < end && !exits->exit)
        count_dispatches(profile, exits++);
    const TracePoint *exit = exits;
    uint64_t flow = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        if (point < exits && point->instruction == i)
            flow = point->visits;
        while (point < exits && point->instruction == i)
            point++;
        profile->entries[i].executions = flow;
        if (exit < end && exit->instruction == i)
            flow -= exit++->visits;
    }
}

Profile *profile_run(const Executable *executable, Sandbox *sandbox, ProfileKind kind,
                     GError **error) {
    const Engine *engine = executable->engine;
    const Bytecode *bytecode = executable->bytecode;
    g_auto(Trace) trace = interpreter_of(engine)->loader->instrument(executable, error);
    if (!trace.vm)
        return NULL;
    trace.has_one_site = dispatch_styles[engine->options.vm.dispatch].has_one_site;
    trace.models = kind != PROFILE_COUNTS;
    trace.samples = kind == PROFILE_TIME;
    Profile *profile = g_new0(Profile, 1);
    profile->trap = trace_run(&trace, sandbox);
    profile->entries = g_new0(ProfileEntry, bytecode->instruction_count);
    profile->row_executions = g_new0(uint64_t, bytecode->isa->row_count);
    profile->row_savings = g_new0(uint64_t, bytecode->isa->row_count);
    profile->counts =
        (Counts){.code_bytes = bytecode->size,
                 .loaded_bytes = (int64_t)(executable->loaded_bytes ?: bytecode->size),
                 .btb_branch_misses = (int64_t)trace.branch_misses[MODEL_BTB],
                 .ittage_branch_misses = (int64_t)trace.branch_misses[MODEL_ITTAGE]};
    count_points(profile, bytecode, trace.points);
    count_rows(profile, bytecode);
    return profile;
}

void profile_free(Profile *profile) {
    g_free(profile->entries);
    g_free(profile->row_executions);
    g_free(profile->row_savings);
    g_free(profile);
}
