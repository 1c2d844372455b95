#include "vms/profile.h"

#include "vms/interpreter.h"
#include "vms/trace.h"

// Every count follows from how often each instruction ran, and from its row's effect.
static void count_effect(Profile *profile, const Row *row, uint64_t executions) {
    const Effect *effect = &row->effect;
    for (unsigned i = 0; i < effect->ordered_count; i++) {
        profile->loads += op_is(effect->nodes[effect->ordered[i]].op, OP_LOADS) ? executions : 0;
        profile->stores += op_is(effect->nodes[effect->ordered[i]].op, OP_STORES) ? executions : 0;
    }
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++) {
        if (field->kind == FIELD_ACCUMULATOR)
            continue;
        profile->frame_reads += (field->read + field->popped) * executions;
        profile->frame_writes += field->written * executions;
    }
    profile->frame_writes +=
        effect->control == CONTROL_RETURN && effect->value != EFFECT_NONE ? executions : 0;
    profile->calls += effect->control == CONTROL_CALL ? executions : 0;
    profile->branches += effect->control == CONTROL_BRANCH ? executions : 0;
}

static void count_executions(Profile *profile, const Bytecode *bytecode, const Trace *trace) {
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        uint64_t executions = profile->entries[i].executions = trace->stops[i].visits;
        profile->row_executions[instruction->row->index] += executions;
        profile->row_savings[instruction->row->index] += executions * instruction->saves;
    }
    for (unsigned i = 0; i < bytecode->isa->row_count; i++)
        count_effect(profile, bytecode->isa->rows[i], profile->row_executions[i]);
    for (Model model = 0; model < MODEL_COUNT; model++)
        profile->branch_misses[model] = trace->branch_misses[model];
}

static void count_dispatches(Profile *profile, const Stop *stop, uint32_t instruction, Role role) {
    ProfileEntry *entry = &profile->entries[instruction];
    entry->dispatches += stop->visits;
    entry->samples += stop->samples;
    profile->steps += stop->visits;
    profile->steps_by_role[role] += stop->visits;
    for (Model model = 0; model < MODEL_COUNT; model++) {
        entry->misses[model] += stop->misses[model];
        profile->dispatch_misses[model] += stop->misses[model];
    }
}

Profile *profile_run(const Executable *executable, Sandbox *sandbox, ProfileKind kind,
                     GError **error) {
    const Bytecode *bytecode = executable->bytecode;
    VmEntry *vm = interpreter_probe(executable->engine, error);
    if (!vm)
        return NULL;
    Profile *profile = g_new0(Profile, 1);
    profile->entries = g_new0(ProfileEntry, bytecode->instruction_count);
    profile->row_executions = g_new0(uint64_t, bytecode->isa->row_count);
    profile->row_savings = g_new0(uint64_t, bytecode->isa->row_count);

    g_autoptr(Trace) trace = trace_of_bytecode(bytecode);
    trace->has_one_site = executable->engine->dispatch == DISPATCH_SWITCH;
    trace->models = kind >= PROFILE_MODELS;
    trace->samples = kind == PROFILE_TIME;
    profile->trap = trace_run(trace, vm, bytecode_start(bytecode), sandbox);
    count_executions(profile, bytecode, trace);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        count_dispatches(profile, &trace->stops[i], i, bytecode->instructions[i].row->role);
    return profile;
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    g_free(profile->entries);
    g_free(profile->row_executions);
    g_free(profile->row_savings);
    g_free(profile);
}
