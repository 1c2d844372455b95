#include "vms/interpreter/profile.h"

#include "vms/interpreter/loader.h"
#include "vms/interpreter/values.h"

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

void profile_entry_add(ProfileEntry *sum, const ProfileEntry *entry) {
    sum->executions += entry->executions;
    sum->dispatches += entry->dispatches;
    sum->samples += entry->samples;
    for (Model model = 0; model < MODEL_COUNT; model++)
        sum->misses[model] += entry->misses[model];
}

// Forms that differ only in their lengths or their constants count as one row.
static char *profile_name(const Row *row) {
    const OpInfo *operation = row_selected_op(row);
    return g_strconcat(row->prefix ? row->prefix->name : "", row->prefix ? " " : "", row->name,
                       operation ? " " : NULL, operation ? operation->full_name : NULL, NULL);
}

static void row_profile_free(void *profile) {
    g_free(((RowProfile *)profile)->name);
    g_free(profile);
}

static int in_description_order(const void *a, const void *b) {
    const Row *left = (*(RowProfile *const *)a)->row, *right = (*(RowProfile *const *)b)->row;
    return left->index != right->index ? (int)left->index - (int)right->index
                                       : (left > right) - (left < right);
}

static RowProfile *row_profile_for(Profile *profile, GHashTable *by_name, const Row *row) {
    g_autofree char *name = profile_name(row);
    RowProfile *total = g_hash_table_lookup(by_name, name);
    if (!total) {
        total = g_new(RowProfile, 1);
        *total = (RowProfile){row, .name = g_steal_pointer(&name)};
        g_hash_table_insert(by_name, total->name, total);
        g_ptr_array_add(profile->rows, total);
    }
    return total;
}

static void count_rows(Profile *profile, const Bytecode *bytecode) {
    g_autoptr(GHashTable) by_row = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    profile->rows = g_ptr_array_new_with_free_func(row_profile_free);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        const ProfileEntry *entry = &profile->entries[i];
        RowProfile *total = g_hash_table_lookup(by_row, instruction->row);
        if (!total) {
            total = row_profile_for(profile, by_name, instruction->row);
            g_hash_table_insert(by_row, (void *)instruction->row, total);
        }
        total->instructions++;
        total->savings += entry->executions * instruction->saves;
        profile_entry_add(&total->sum, entry);
        if (entry->executions)
            count_effect(&profile->counts, instruction->row, (int64_t)entry->executions);
    }
    g_ptr_array_sort(profile->rows, in_description_order);
}

static void count_dispatches(Profile *profile, const TracePoint *point) {
    ProfileEntry *entry = &profile->entries[point->instruction];
    entry->dispatches += trace_point_steps(point);
    entry->samples += point->samples;
    for (Model model = 0; model < MODEL_COUNT; model++)
        entry->misses[model] += point->misses[model];
    Counts *counts = &profile->counts;
    int64_t steps = (int64_t)trace_point_steps(point);
    counts->steps += steps;
    counts->work_steps += point->role == ROLE_WORK ? steps : 0;
    counts->movement_steps += point->role == ROLE_MOVEMENT ? steps : 0;
    counts->control_steps += point->role == ROLE_CONTROL ? steps : 0;
    counts->btb_misses += (int64_t)point->misses[MODEL_BTB];
    counts->ittage_misses += (int64_t)point->misses[MODEL_ITTAGE];
}

// An instruction runs as often as the busiest point that it starts. One that lies inside a cell
// starts none, and runs as often as control fell through the instruction before it.
static void count_points(Profile *profile, const Bytecode *bytecode, const GArray *points) {
    const TracePoint *point = (TracePoint *)points->data, *end = point + points->len,
                     *exits = point;
    while (exits < end && !exits->exit)
        count_dispatches(profile, exits++);
    const TracePoint *exit = exits;
    uint64_t flow = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        if (point < exits && point->instruction == i)
            flow = 0;
        for (; point < exits && point->instruction == i; point++)
            flow = MAX(flow, point->visits);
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
    Trap trap;
    Ledger ledger;
    if (!values_trace(executable, &trace, sandbox, &trap, &ledger, error))
        return NULL;
    Profile *profile = g_new0(Profile, 1);
    profile->trap = trap;
    profile->entries = g_new0(ProfileEntry, bytecode->instruction_count);
    uint32_t size = bytecode_total_size(bytecode);
    profile->counts = (Counts){.code_bytes = size,
                               .loaded_bytes = (int64_t)(executable->loaded_bytes ?: size),
                               .tag_tests = (int64_t)ledger.tag_tests,
                               .references_taken = (int64_t)ledger.references_taken,
                               .references_dropped = (int64_t)ledger.references_dropped,
                               .allocations = (int64_t)ledger.allocations,
                               .btb_branch_misses = (int64_t)trace.branch_misses[MODEL_BTB],
                               .ittage_branch_misses = (int64_t)trace.branch_misses[MODEL_ITTAGE]};
    count_points(profile, bytecode, trace.points);
    count_rows(profile, bytecode);
    return profile;
}

void profile_free(Profile *profile) {
    g_free(profile->entries);
    g_ptr_array_unref(profile->rows);
    g_free(profile);
}
