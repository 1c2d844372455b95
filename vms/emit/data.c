#include "vms/emit/data.h"

#include "vms/emit/c_text.h"
#include "vms/runtime/guest_start.h"
#include "vms/runtime/host.h"

#include <inttypes.h>

// A run of zeros that is this long ends a segment.
enum { BYTES_ON_A_LINE = 12, NUMBERS_ON_A_LINE = 8, LEAST_GAP = 64 };

static void print_bytes(GString *out, const char *name, const uint8_t *bytes, size_t size) {
    g_string_append_printf(out, "\nstatic const uint8_t %s[] = {\n", name);
    for (size_t first = 0; first < size; first += BYTES_ON_A_LINE) {
        char shown[BYTES_ON_A_LINE + 1] = "";
        g_string_append(out, "   ");
        for (size_t i = 0; i < BYTES_ON_A_LINE; i++) {
            if (first + i >= size) {
                g_string_append(out, "      ");
                continue;
            }
            g_string_append_printf(out, " 0x%02x,", bytes[first + i]);
            shown[i] = g_ascii_isprint(bytes[first + i]) ? (char)bytes[first + i] : '.';
        }
        g_string_append_c(out, ' ');
        c_text_comment(out, "%s", shown);
    }
    g_string_append(out, "};\n");
}

static size_t segment_end(const Module *module, size_t start) {
    size_t end = start;
    for (size_t at = start; at < module->image_size && at - end < LEAST_GAP; at++)
        if (module->image[at])
            end = at + 1;
    return end;
}

// Each of these defines its arrays in `out`, and adds the members that name them to `members`.
static void print_image(GString *out, GString *members, const Module *module) {
    g_autoptr(GString) segments = g_string_new(NULL);
    unsigned count = 0;
    for (size_t start = 0; start < module->image_size; start++) {
        if (!module->image[start])
            continue;
        size_t size = segment_end(module, start) - start;
        g_autofree char *name = g_strdup_printf("memory_at_%zu", start);
        print_bytes(out, name, module->image + start, size);
        g_string_append_printf(segments, "    {%zu, sizeof %s, %s},\n", start, name, name);
        start += size;
        count++;
    }
    if (count == 0)
        return;
    g_string_append_printf(out, "\nstatic const Segment segments[] = {\n%s};\n", segments->str);
    g_string_append_printf(members, "    .segments = segments,\n    .segment_count = %u,\n", count);
}

static void print_number(GString *out, uint32_t index, uint64_t number) {
    g_string_append_printf(out, "%s0x%" PRIx64 ",", index % NUMBERS_ON_A_LINE ? " " : "\n    ",
                           number);
}

static void print_globals(GString *out, GString *members, const Environment *environment) {
    if (environment->global_count == 0)
        return;
    g_string_append(out, "\nstatic const Value first_globals[] = {");
    for (uint32_t i = 0; i < environment->global_count; i++)
        print_number(out, i, environment->globals[i]);
    g_string_append(out, "\n};\n");
    g_string_append_printf(members,
                           "    .environment.globals = first_globals,\n"
                           "    .environment.global_count = %u,\n"
                           "    .environment.table_start = %u,\n"
                           "    .environment.table_size = %u,\n",
                           environment->global_count, environment->table_start,
                           environment->table_size);
}

static void print_signatures(GString *out, GString *members, const Environment *environment) {
    if (environment->callable_count == 0)
        return;
    g_string_append(out, "\nstatic const uint32_t signatures[] = {");
    for (uint32_t i = 0; i < environment->callable_count; i++)
        print_number(out, i, i ? environment->signatures[i] : 0);
    g_string_append(out, "\n};\n");
    g_string_append_printf(members,
                           "    .environment.signatures = signatures,\n"
                           "    .environment.callable_count = %u,\n",
                           environment->callable_count);
}

static void print_passive_data(GString *out, GString *members, const Environment *environment) {
    if (environment->passive_size == 0)
        return;
    print_bytes(out, "passive_data", environment->passive_data, environment->passive_size);
    g_string_append(members, "    .environment.passive_data = passive_data,\n"
                             "    .environment.passive_size = sizeof passive_data,\n");
}

static void print_imports(GString *out, GString *members, const Environment *environment) {
    if (environment->import_count == 0)
        return;
    g_autoptr(GString) traps = g_string_new(NULL);
    g_string_append(out, "\nstatic const Import imports[VM_IMPORT_COUNT] = {\n");
    for (uint32_t i = 0; i < environment->import_count; i++) {
        const Import *import = &environment->imports[i];
        c_text_string(g_string_append(out, "    {"), import->module);
        c_text_string(g_string_append(out, ", "), import->name);
        c_text_string(g_string_append(out, ", "), import->type);
        g_string_append(out, "},\n");
        g_autofree char *trap = host_describe_missing(import);
        c_text_string(g_string_append(traps, "    "), trap);
        g_string_append(traps, ",\n");
    }
    g_string_append_printf(
        out, "};\n\nstatic const char *const missing_imports[VM_IMPORT_COUNT] = {\n%s};\n",
        traps->str);
    g_string_append(members, "    .environment.imports = imports,\n"
                             "    .environment.import_count = VM_IMPORT_COUNT,\n"
                             "    .missing = missing_imports,\n");
}

void data_print_as_c(GString *out, const Module *module, size_t start) {
    const Environment *environment = &module->environment;
    g_autoptr(GString) members = g_string_new("    .name = ");
    c_text_string(members, sources_get(module->sources, 0)->name);
    g_string_append_printf(
        members, ",\n    .start = code + %zu,\n    .entries = entries,\n    .globals = globals,\n",
        start);
    print_image(out, members, module);
    if (environment->is_paged)
        g_string_append_printf(members,
                               "    .environment.is_paged = true,\n"
                               "    .environment.initial_pages = %u,\n"
                               "    .environment.most_pages = %u,\n",
                               environment->initial_pages, environment->most_pages);
    print_globals(out, members, environment);
    print_signatures(out, members, environment);
    print_passive_data(out, members, environment);
    print_imports(out, members, environment);
    g_string_append_printf(
        out, "\nstatic Value globals[%u];\n\nstatic const Program emitted_program = {\n%s};\n",
        guest_global_count(environment), members->str);
}
