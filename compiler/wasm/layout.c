// Lays out a module's first state. The guest's globals hold, in order: the host's arguments, a
// harness's own, the values that calls hand back, the mutable globals, the passive segments' sizes,
// the table, and the passive elements.
#include "compiler/wasm/binary.h"

#include <string.h>

// The image may hold this many bytes that no segment sets. A linker leaves a stack's worth.
enum { MOST_IMAGE_GAPS = 16 << 20 };

// An address plus an offset saturates, so the last address must lie outside every memory.
enum { MOST_PAGES = UINT32_MAX / MEMORY_PAGE_SIZE };

static uint32_t add_slots(GArray *slots, uint32_t count) {
    return g_array_set_size(slots, slots->len + count)->len - count;
}

static uint32_t add_slot(GArray *slots, Value value) {
    return g_array_append_val(slots, value)->len - 1;
}

static uint32_t count_values(const WasmModule *module) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < module->type_count; i++) {
        count = MAX(count, module->types[i]->results.count);
        if (module->harness)
            count = MAX(count, module->types[i]->parameters.count);
    }
    return count;
}

static void add_sizes(GArray *slots, WasmSegment *segments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (segments[i].mode == SEGMENT_PASSIVE)
            segments[i].size_slot = add_slot(slots, segments[i].size);
}

static void put_elements(GArray *slots, uint32_t start, const WasmSegment *segment) {
    for (uint32_t i = 0; i < segment->size; i++)
        g_array_index(slots, Value, start + i) = segment->callables[i];
}

static uint64_t end_of(const WasmSegment *segment) {
    return (uint64_t)segment->destination + segment->size;
}

static void add_table(WasmModule *module, GArray *slots) {
    Environment *environment = &module->module.environment;
    environment->table_size = module->table.least;
    environment->table_start = add_slots(slots, environment->table_size);
    for (uint32_t i = 0; i < module->element_count && !module->misfit; i++) {
        WasmSegment *segment = &module->elements[i];
        if (segment->mode == SEGMENT_PASSIVE) {
            segment->source = add_slots(slots, segment->size);
            put_elements(slots, segment->source, segment);
        } else if (segment->mode == SEGMENT_ACTIVE && end_of(segment) > environment->table_size) {
            module->misfit = segment;
        } else if (segment->mode == SEGMENT_ACTIVE) {
            put_elements(slots, environment->table_start + segment->destination, segment);
        }
    }
}

static void lay_out_globals(WasmModule *module) {
    GArray *slots = g_array_new(false, true, sizeof(Value));
    add_slots(slots, module->harness ? HARNESS_VALUES : HOST_ARGUMENTS);
    module->values_slot = add_slots(slots, count_values(module));
    for (uint32_t i = 0; i < module->global_count; i++)
        if (module->globals[i].is_mutable)
            module->globals[i].slot = add_slot(slots, module->globals[i].value);
    add_sizes(slots, module->data, module->data_count);
    add_sizes(slots, module->elements, module->element_count);
    add_table(module, slots);
    module->module.environment.global_count = slots->len;
    module->module.environment.globals = (Value *)g_array_free(slots, false);
}

// Only the callables' types are numbered here, so that the numbers that matter are small.
static void number_signatures(WasmModule *module) {
    Environment *environment = &module->module.environment;
    uint32_t *signatures = ARENA_NEW(module->arena, uint32_t, environment->callable_count);
    environment->signatures = signatures;
    module->signatures = ARENA_NEW(module->arena, uint32_t, module->distinct_type_count);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const WasmFunction *function = &module->functions[i];
        uint32_t *number = &module->signatures[function->type->id];
        if (!function->callable)
            continue;
        if (!*number)
            *number = ++module->signature_count;
        signatures[function->callable] = *number - 1;
    }
}

// The image takes the active segments up to the first that lies far out, or outside memory.
static void measure_image(WasmModule *module) {
    uint64_t room = (uint64_t)module->memory.least * MEMORY_PAGE_SIZE, filled = 0;
    for (; module->imaged_count < module->data_count; module->imaged_count++) {
        const WasmSegment *segment = &module->data[module->imaged_count];
        if (segment->mode != SEGMENT_ACTIVE)
            continue;
        filled += segment->size;
        if (end_of(segment) > MIN(room, filled + MOST_IMAGE_GAPS))
            break;
        module->module.image_size = MAX(module->module.image_size, end_of(segment));
    }
}

static void lay_out_data(WasmModule *module) {
    measure_image(module);
    module->module.image = g_malloc0(module->module.image_size);
    GByteArray *passive = g_byte_array_new();
    for (uint32_t i = 0; i < module->data_count; i++) {
        WasmSegment *segment = &module->data[i];
        if (segment->mode != SEGMENT_ACTIVE || i >= module->imaged_count) {
            segment->source = passive->len;
            g_byte_array_append(passive, segment->bytes, segment->size);
        } else if (segment->size) {
            memcpy(module->module.image + segment->destination, segment->bytes, segment->size);
        }
    }
    module->module.environment.passive_size = passive->len;
    module->module.environment.passive_data = g_byte_array_free(passive, false);
}

void wasm_lay_out(WasmModule *module) {
    Environment *environment = &module->module.environment;
    environment->is_paged = true;
    environment->initial_pages = module->memory.least;
    environment->most_pages = MIN(module->memory.most, MOST_PAGES);
    lay_out_globals(module);
    number_signatures(module);
    lay_out_data(module);
}
