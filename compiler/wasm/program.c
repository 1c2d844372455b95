// Builds main, and then each function that it or the table can reach.
#include "compiler/ir/tidy.h"
#include "compiler/wasm/builder.h"
#include "support/limits.h"

// No call that the host has takes more arguments than fit, and any other traps.
static void build_import(Builder *builder, const WasmFunction *import) {
    IrValue *parameter = builder->block->first;
    for (uint32_t i = 0; i < MIN(import->type->parameters.count, HOST_ARGUMENTS); i++) {
        build_set(builder, i, parameter);
        parameter = parameter->next;
    }
    Value number = HOST_FIRST_IMPORT + (import - builder->module->functions);
    IrValue *result = BUILD(builder, HOST, build_constant(builder, number));
    TypeList results = import->type->results;
    if (results.count && type_bits(results.items[0]) == 32)
        result = BUILD(builder, I32_WRAP_I64, result);
    build_return(builder, 1, &result);
}

static bool build_function(Builder *builder, uint32_t index, GError **error) {
    const WasmModule *module = builder->module;
    const WasmFunction *function = &module->functions[index];
    build_enter(builder, builder->functions[index]);
    builder->position = wasm_position(module, function->code.start);
    if (function->lack) {
        build_set(builder, HARNESS_LACK, build_constant(builder, function->lack));
        build_trap(builder, TRAP_UNREACHABLE);
    } else if (!wasm_is_import(module, function)) {
        if (!build_body(builder, function, error))
            return false;
    } else if (module->harness && !module->harness->calls_host) {
        build_return(builder, 0, NULL);
    } else {
        build_import(builder, function);
    }
    ir_tidy(builder->function);
    return true;
}

// Does what the image and the first globals leave undone, and then runs the program.
static void build_start(Builder *builder) {
    const WasmModule *module = builder->module;
    if (module->misfit) {
        build_trap(builder, TRAP_TABLE);
        return;
    }
    for (uint32_t i = module->imaged_count; i < module->data_count; i++) {
        const WasmSegment *segment = &module->data[i];
        if (segment->mode == SEGMENT_ACTIVE)
            build_copy_data(builder, (IrValue *[]){build_constant(builder, segment->destination),
                                                   build_constant(builder, segment->source),
                                                   build_constant(builder, segment->size)});
    }
    if (module->start)
        build_call(builder, build_refer(builder, module->start), NULL);
    if (module->entry)
        build_call(builder, build_refer(builder, module->entry), NULL);
    build_return(builder, 0, NULL);
}

// A function's further results are already where the harness looks for them.
static void build_request(Builder *builder, const WasmExport *export) {
    const WasmModule *module = builder->module;
    if (export->kind == EXTERN_GLOBAL) {
        build_set(builder, HARNESS_VALUES, build_global(builder, &module->globals[export->index]));
    } else if (export->kind == EXTERN_FUNCTION) {
        const WasmFunction *function = &module->functions[export->index];
        TypeList parameters = function->type->parameters;
        IrValue *arguments[LIMIT_PARAMETERS];
        for (uint32_t i = 0; i < parameters.count; i++)
            arguments[i] = build_get(builder, HARNESS_VALUES + i, parameters.items[i]);
        IrValue *call = build_call(builder, build_refer(builder, function), arguments);
        if (function->type->results.count)
            build_set(builder, HARNESS_VALUES, call);
    }
    build_return(builder, 0, NULL);
}

// The request for an export is one more than its index.
static void build_requests(Builder *builder) {
    const WasmModule *module = builder->module;
    g_autofree IrBlock **targets = g_new(IrBlock *, module->export_count + 1);
    for (uint32_t i = 0; i <= module->export_count; i++)
        targets[i] = ir_block_new(builder->function);
    IrValue *request = build_get(builder, HARNESS_REQUEST, TYPE_I32);
    ir_end_with_switch(builder->function, builder->block, request, targets, module->export_count,
                       builder->position);
    for (uint32_t i = 0; i < module->export_count; i++) {
        builder->block = targets[i + 1];
        build_request(builder, &module->exports[i]);
    }
    builder->block = targets[REQUEST_INSTANTIATE];
}

static void build_main(Builder *builder) {
    const WasmModule *module = builder->module;
    builder->position = wasm_position(module, 0);
    builder->program->main = build_add_function(builder, module->main_name, 0, false);
    build_enter(builder, builder->program->main);
    if (module->harness && module->export_count)
        build_requests(builder);
    build_start(builder);
    ir_tidy(builder->function);
}

static IrProgram *program_new(const WasmModule *module) {
    const Environment *environment = &module->module.environment;
    Arena *arena = arena_new();
    IrProgram *program = ARENA_NEW(arena, IrProgram, 1);
    *program = (IrProgram){
        .arena = arena,
        .functions = ARENA_NEW(arena, IrFunction *, module->function_count + 2),
        .callables = ARENA_NEW(arena, IrFunction *, environment->callable_count),
        .callable_count = environment->callable_count,
        .signatures = ARENA_NEW(arena, IrSignature, module->distinct_type_count),
        .signature_count = module->signature_count,
        .statics_size = (uint64_t)environment->initial_pages * MEMORY_PAGE_SIZE,
        .has_offsets = true,
        .keeps_state = module->harness != NULL,
    };
    return program;
}

IrProgram *wasm_build_ir(const Module *base, GError **error) {
    const WasmModule *module = (const WasmModule *)base;
    g_autoptr(IrProgram) program = program_new(module);
    g_autofree IrFunction **functions = g_new0(IrFunction *, module->function_count);
    g_autofree uint32_t *signatures =
        g_memdup2(module->signatures, module->distinct_type_count * sizeof *signatures);
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(uint32_t));
    Builder builder = {module, program, functions, waiting, .signatures = signatures};
    build_main(&builder);
    for (uint32_t i = 0; i < module->function_count; i++)
        if (module->functions[i].callable)
            build_refer(&builder, &module->functions[i]);
    for (uint32_t i = 0; i < waiting->len; i++)
        if (!build_function(&builder, g_array_index(waiting, uint32_t, i), error))
            return NULL;
    return g_steal_pointer(&program);
}
