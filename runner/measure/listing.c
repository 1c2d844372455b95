// A profiled program's bytecode as the JSON text of a listing; see docs/export.md.
#include "runner/fields.h"
#include "runner/measure/describe.h"

#include <string.h>

static void append(json_t *listing, const char *column, json_t *value) {
    json_array_append_new(json_object_get(listing, column), value);
}

// Gives the instruction's index among the distinct ones; `known` maps their texts to it.
static json_t *intern_form(json_t *listing, json_t *known, const Bytecode *bytecode,
                           uint32_t index) {
    g_autofree char *encoding = bytecode_encoding(bytecode, index);
    g_autofree char *assembly = bytecode_assembly(bytecode, index);
    g_autofree char *meaning = bytecode_meaning(bytecode, index);
    g_autofree char *key = g_strjoin("\n", encoding, assembly, meaning, NULL);
    if (!json_object_get(known, key)) {
        json_object_set_new_nocheck(known, key, json_integer((json_int_t)json_object_size(known)));
        append(listing, "encodings", value_text(encoding));
        append(listing, "assemblies", value_text(assembly));
        append(listing, "meanings", value_text(meaning));
        append(listing, "units", json_integer(bytecode->instructions[index].row->units));
    }
    return field_take(known, key);
}

// Lines are numbered on through all of the program's files; 0 is no line.
static int64_t line_at(const Sources *sources, uint32_t position) {
    Location place = sources_locate(sources, position);
    int64_t line = place.source ? place.line : 0;
    for (uint32_t i = 0; place.source && i < place.source->index; i++)
        line += sources_get(sources, i)->line_starts->len;
    return line;
}

static json_t *list_shared(const Bytecode *bytecode, const Sources *sources) {
    json_t *shared = json_array();
    for (unsigned i = 0; i < bytecode->shared->len; i++) {
        SharedWork work = g_array_index(bytecode->shared, SharedWork, i);
        int64_t line = line_at(sources, work.position);
        uint32_t own = bytecode->instructions[work.instruction].position;
        g_autoptr(json_t) pair = json_pack("[i I]", work.instruction, (json_int_t)line);
        if (line != line_at(sources, own) &&
            !json_equal(pair, json_array_get(shared, json_array_size(shared) - 1)))
            json_array_append(shared, pair);
    }
    return shared;
}

GBytes *describe_listing(const Executable *executable, const Profile *profile) {
    const Bytecode *bytecode = executable->bytecode;
    const Sources *sources = executable->module->sources;
    g_autoptr(json_t) listing =
        json_pack("{s[] s[] s[] s[] s[] s[] s[] s[]}", "encodings", "assemblies", "meanings",
                  "units", "functions", "forms", "lines", "executions");
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        const BytecodeFunction *function = &bytecode->functions[i];
        append(listing, "functions",
               json_pack("{so si si}", "name", value_text(function->name), "entry", function->entry,
                         "count", function->count));
    }
    g_autoptr(json_t) known = json_object();
    int64_t last_line = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        int64_t line = line_at(sources, bytecode->instructions[i].position);
        append(listing, "forms", intern_form(listing, known, bytecode, i));
        append(listing, "lines", json_integer(line - last_line));
        append(listing, "executions", json_integer((json_int_t)profile->entries[i].executions));
        last_line = line;
    }
    json_object_set_new(listing, "shared", list_shared(bytecode, sources));
    char *text = json_dumps(listing, JSON_COMPACT);
    return g_bytes_new_take(text, strlen(text));
}
