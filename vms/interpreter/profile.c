#include "vms/interpreter/profile.h"

#include "vms/direct/direct.h"
#include "vms/interpreter/interpreter.h"
#include "vms/trace/trace.h"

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

static void count_rows(Profile *profile, const Bytecode *bytecode) {
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        profile->row_executions[instruction->row->index] += profile->entries[i].executions;
        profile->row_savings[instruction->row->index] +=
            profile->entries[i].executions * instruction->saves;
    }
    for (unsigned i = 0; i < bytecode->isa->row_count; i++)
        count_effect(profile, bytecode->isa->rows[i], profile->row_executions[i]);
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

typedef struct {
    const Executable *executable;
    Sandbox *sandbox;
    ProfileKind kind;
    Profile *profile;
} Profiler;

static void follow(const Profiler *profiler, Trace *trace, VmEntry *vm, const uint8_t *entry) {
    trace->has_one_site = profiler->executable->engine->dispatch == DISPATCH_SWITCH;
    trace->models = profiler->kind >= PROFILE_MODELS;
    trace->samples = profiler->kind == PROFILE_TIME;
    profiler->profile->trap = trace_run(trace, vm, entry, profiler->sandbox);
    for (Model model = 0; model < MODEL_COUNT; model++)
        profiler->profile->branch_misses[model] = trace->branch_misses[model];
}

static bool profile_bytecode(const Profiler *profiler, GError **error) {
    const Bytecode *bytecode = profiler->executable->bytecode;
    VmEntry *vm = interpreter_probe(profiler->executable->engine, error);
    if (!vm)
        return false;
    g_autoptr(Trace) trace = trace_of_bytecode(bytecode);
    follow(profiler, trace, vm, bytecode_start(bytecode));
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        profiler->profile->entries[i].executions = trace->stops[i].visits;
        count_dispatches(profiler->profile, &trace->stops[i], i,
                         bytecode->instructions[i].row->role);
    }
    return true;
}

// An instruction runs as often as the cell that it starts, or else as often as control fell
// through the one before it. The notes are the cells in order, and then the exits in order.
static void infer_executions(Profile *profile, const Bytecode *bytecode, const CellNote *notes,
                             const Trace *trace) {
    uint32_t cell = 0, exit = 0;
    while (exit < trace->stop_count && !notes[exit].exit)
        exit++;
    uint32_t cell_count = exit;
    uint64_t flow = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        if (cell < cell_count && notes[cell].instruction == i)
            flow = trace->stops[cell].visits;
        while (cell < cell_count && notes[cell].instruction == i)
            cell++;
        profile->entries[i].executions = flow;
        if (exit < trace->stop_count && notes[exit].instruction == i)
            flow -= trace->stops[exit++].visits;
    }
}

static bool profile_cells(const Profiler *profiler, GError **error) {
    enum { GRAIN = 2 };
    const Engine *engine = profiler->executable->engine;
    const Bytecode *bytecode = profiler->executable->bytecode;
    const DirectModule *module = direct_module(engine, 0, error);
    if (!module)
        return false;
    g_auto(Cells) cells = cells_load(bytecode, engine->fuse, engine->interpreter->direct->handlers,
                                     module->table, true);
    const CellNote *notes = (const CellNote *)cells.notes->data;
    g_autoptr(Trace) trace = trace_new(cells.bytes, cells.size, GRAIN, cells.notes->len);
    trace->tells_exits = true;
    for (uint32_t i = 0; i < trace->stop_count; i++)
        trace_set_stop(trace, i, notes[i].offset,
                       (Stop){.handler = notes[i].handler,
                              .branches = notes[i].branches,
                              .exit = notes[i].exit});
    follow(profiler, trace, module->run, cells.bytes);
    infer_executions(profiler->profile, bytecode, notes, trace);
    for (uint32_t i = 0; i < trace->stop_count && !notes[i].exit; i++)
        count_dispatches(profiler->profile, &trace->stops[i], notes[i].instruction, notes[i].role);
    return true;
}

Profile *profile_run(const Executable *executable, Sandbox *sandbox, ProfileKind kind,
                     GError **error) {
    const Bytecode *bytecode = executable->bytecode;
    g_autoptr(Profile) profile = g_new0(Profile, 1);
    profile->entries = g_new0(ProfileEntry, bytecode->instruction_count);
    profile->row_executions = g_new0(uint64_t, bytecode->isa->row_count);
    profile->row_savings = g_new0(uint64_t, bytecode->isa->row_count);
    Profiler profiler = {executable, sandbox, kind, profile};
    if (!(executable->engine->dispatch == DISPATCH_DIRECT ? profile_cells
                                                          : profile_bytecode)(&profiler, error))
        return NULL;
    count_rows(profile, bytecode);
    return g_steal_pointer(&profile);
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    g_free(profile->entries);
    g_free(profile->row_executions);
    g_free(profile->row_savings);
    g_free(profile);
}
