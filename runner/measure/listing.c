// A profiled program's bytecode as the JSON text of a listing; see docs/export.md.
#include "runner/fields.h"
#include "runner/measure/describe.h"
#include "runner/measure/excerpt.h"
#include "support/text.h"

#include <string.h>

// These bound a listing's size, whatever the program's.
enum { MOST_INSTRUCTIONS = 8000, MOST_FUNCTIONS = 8000, LONGEST_TEXT = 200 };

typedef struct {
    const Bytecode *bytecode;
    const Profile *profile;
    const Sources *sources;
    const bool *is_listed;
    int64_t *lines_before; // by file
    uint32_t *places;      // of each listed instruction, in the listing
    json_t *listing;
    json_t *forms; // maps the texts of each distinct instruction to its index among them
    uint32_t count;
    int64_t last_line;
} Lister;

static void append(Lister *lister, const char *column, json_t *value) {
    json_array_append_new(json_object_get(lister->listing, column), value);
}

static json_t *clipped(const char *text) {
    g_autofree char *start = text_clip(text, LONGEST_TEXT);
    return value_text(start);
}

static json_t *intern_form(Lister *lister, uint32_t index) {
    const Bytecode *bytecode = lister->bytecode;
    g_autofree char *encoding = bytecode_encoding(bytecode, index);
    g_autofree char *assembly = bytecode_assembly(bytecode, index);
    g_autofree char *meaning = bytecode_meaning(bytecode, index);
    g_autofree char *key = g_strjoin("\n", encoding, assembly, meaning, NULL);
    if (!json_object_get(lister->forms, key)) {
        json_object_set_new_nocheck(lister->forms, key,
                                    json_integer((json_int_t)json_object_size(lister->forms)));
        append(lister, "encodings", clipped(encoding));
        append(lister, "assemblies", clipped(assembly));
        append(lister, "meanings", clipped(meaning));
        append(lister, "units", json_integer(bytecode->instructions[index].row->units));
    }
    return field_take(lister->forms, key);
}

static int64_t *count_lines_before(const Sources *sources) {
    int64_t *before = g_new0(int64_t, sources_count(sources) + 1);
    for (uint32_t i = 0; i < sources_count(sources); i++)
        before[i + 1] = before[i] + sources_get(sources, i)->line_starts->len;
    return before;
}

// Lines are numbered on through all of the program's files; 0 is no line.
static int64_t line_at(const Lister *lister, uint32_t position) {
    Location place = sources_locate(lister->sources, position);
    return place.source ? lister->lines_before[place.source->index] + place.line : 0;
}

static void list_code(Lister *lister, const BytecodeFunction *function) {
    uint32_t address = function->entry, skipped = 0;
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        const BytecodeInstruction *instruction = &lister->bytecode->instructions[i];
        if (!lister->is_listed[i]) {
            skipped++;
            continue;
        }
        if (instruction->address != address)
            append(lister, "breaks",
                   json_pack("[i i i]", lister->count, instruction->address, skipped));
        int64_t line = line_at(lister, instruction->position);
        append(lister, "forms", intern_form(lister, i));
        append(lister, "lines", json_integer(line - lister->last_line));
        append(lister, "executions",
               json_integer((json_int_t)lister->profile->entries[i].executions));
        lister->places[i] = lister->count++;
        lister->last_line = line;
        address = instruction->address + instruction->row->units;
        skipped = 0;
    }
}

// A function with listed code is always named. Of the rest, the coldest may be only counted.
static void list_functions(Lister *lister, const ExcerptFunction *ranked) {
    json_int_t others = 0, instructions = 0, steps = 0;
    for (uint32_t rank = 0; rank < lister->bytecode->function_count; rank++) {
        const BytecodeFunction *function = &lister->bytecode->functions[ranked[rank].index];
        if (rank < MOST_FUNCTIONS || ranked[rank].listed) {
            append(lister, "functions",
                   json_pack("{so si si si sI}", "name", clipped(function->name), "entry",
                             function->entry, "count", ranked[rank].listed, "instructions",
                             function->count, "steps", (json_int_t)ranked[rank].steps));
            list_code(lister, function);
        } else {
            others++;
            instructions += function->count;
            steps += (json_int_t)ranked[rank].steps;
        }
    }
    json_object_set_new(
        lister->listing, "others",
        json_pack("{sI sI sI}", "functions", others, "instructions", instructions, "steps", steps));
}

static json_t *list_shared(const Lister *lister) {
    const Bytecode *bytecode = lister->bytecode;
    json_t *shared = json_array();
    for (unsigned i = 0; i < bytecode->shared->len; i++) {
        SharedWork work = g_array_index(bytecode->shared, SharedWork, i);
        if (!lister->is_listed[work.instruction])
            continue;
        int64_t line = line_at(lister, work.position);
        uint32_t own = bytecode->instructions[work.instruction].position;
        g_autoptr(json_t) pair =
            json_pack("[i I]", lister->places[work.instruction], (json_int_t)line);
        if (line != line_at(lister, own) &&
            !json_equal(pair, json_array_get(shared, json_array_size(shared) - 1)))
            json_array_append(shared, pair);
    }
    return shared;
}

GBytes *describe_listing(const Executable *executable, const Profile *profile) {
    const Bytecode *bytecode = executable->bytecode;
    const Sources *sources = executable->module->sources;
    g_auto(Excerpt) excerpt = excerpt_choose(executable, profile, UINT32_MAX, MOST_INSTRUCTIONS);
    g_autofree int64_t *lines_before = count_lines_before(sources);
    g_autofree uint32_t *places = g_new(uint32_t, bytecode->instruction_count);
    g_autoptr(json_t) listing =
        json_pack("{s[] s[] s[] s[] s[] s[] s[] s[] s[]}", "encodings", "assemblies", "meanings",
                  "units", "functions", "forms", "lines", "executions", "breaks");
    g_autoptr(json_t) forms = json_object();
    Lister lister = {bytecode,     profile, sources, excerpt.is_listed,
                     lines_before, places,  listing, .forms = forms};
    list_functions(&lister, excerpt.functions);
    json_object_set_new(listing, "shared", list_shared(&lister));
    char *text = json_dumps(listing, JSON_COMPACT);
    return g_bytes_new_take(text, strlen(text));
}
