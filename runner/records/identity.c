#include "runner/records/identity.h"

#define COLUMN(Record, member, kind) {.type = COLUMN_##kind, .offset = offsetof(Record, member)}

// The hash of an experiment covers these values in this order, and databases hold such hashes.
static const struct {
    IdentityParts part;
    RecordColumn column;
    const char *words;
    bool is_optional; // it is left out of the hash where it is null
} columns[] = {
    {IDENTITY_PROGRAM, COLUMN(CaseRecord, source_hash, TEXT), "source hash", false},
    {IDENTITY_PROGRAM, COLUMN(CaseRecord, memory_bytes, INTEGER), "memory size", false},
    {IDENTITY_SCRIPT, COLUMN(CaseRecord, script_hash, TEXT), "script hash", false},
    {IDENTITY_INPUT, COLUMN(CaseRecord, input_hash, TEXT), "input hash", false},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, kind, TEXT), "kind", false},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, dispatch, TEXT), "dispatch", false},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, fusion, TEXT), "fusion", false},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, checks, TEXT), "memory checking", false},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, level, TEXT), "optimiser level", false},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, stack_caching, TEXT), "stack caching", true},
    {IDENTITY_OPTIONS, COLUMN(EngineRecord, value_model, TEXT), "value model", true},
    {IDENTITY_BUILD, COLUMN(EngineRecord, training, TEXT), "training set", true},
    {IDENTITY_BUILD, COLUMN(EngineRecord, description, TEXT), "description", false},
    {IDENTITY_BUILD, COLUMN(EngineRecord, compiler, TEXT), "compiler", false},
    {IDENTITY_BUILD, COLUMN(EngineRecord, flags, TEXT), "list of flags", false},
    {IDENTITY_BUILD, COLUMN(EngineRecord, version, TEXT), "version", true},
    {IDENTITY_PROCESSOR, COLUMN(HostRecord, processor, TEXT), "processor", false},
    {IDENTITY_PROCESSOR, COLUMN(HostRecord, core_kind, TEXT), "kind of core", false},
};

static bool is_equal(const RecordColumn *column, const void *a, const void *b) {
    return column->type == COLUMN_INTEGER
               ? RECORD_AT(a, column, INTEGER) == RECORD_AT(b, column, INTEGER)
               : g_strcmp0(RECORD_AT(a, column, TEXT), RECORD_AT(b, column, TEXT)) == 0;
}

const char *identity_difference(IdentityParts parts, const void *a, const void *b) {
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (columns[i].part & parts && !is_equal(&columns[i].column, a, b))
            return columns[i].words;
    return NULL;
}

json_t *identity_values(IdentityParts parts, const void *record) {
    json_t *values = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (columns[i].part & parts &&
            (!columns[i].is_optional || RECORD_AT(record, &columns[i].column, TEXT)))
            json_array_append_new(values, record_value(record, &columns[i].column));
    return values;
}
