#include "runner/records/identity.h"

// The hash of an experiment covers these values in this order, and databases hold such hashes.
static const struct {
    IdentityParts part;
    const char *column, *words;
} columns[] = {
    {IDENTITY_PROGRAM, "source_hash", "source hash"},
    {IDENTITY_PROGRAM, "memory_bytes", "memory size"},
    {IDENTITY_SCRIPT, "script_hash", "script hash"},
    {IDENTITY_INPUT, "input_hash", "input hash"},
    {IDENTITY_OPTIONS, "kind", "kind"},
    {IDENTITY_OPTIONS, "dispatch", "dispatch"},
    {IDENTITY_OPTIONS, "fusion", "fusion"},
    {IDENTITY_OPTIONS, "checks", "memory checking"},
    {IDENTITY_OPTIONS, "level", "optimiser level"},
    {IDENTITY_BUILD, "description", "description"},
    {IDENTITY_BUILD, "compiler", "compiler"},
    {IDENTITY_BUILD, "flags", "list of flags"},
    {IDENTITY_PROCESSOR, "processor", "processor"},
    {IDENTITY_PROCESSOR, "core_kind", "kind of core"},
};

static json_t *value_of(const void *record, const char *name) {
    const RecordColumn *column = record_column(RECORD_TYPE(record), name);
    g_assert(column);
    return record_value(record, column);
}

const char *identity_difference(IdentityParts parts, const void *a, const void *b) {
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (!(columns[i].part & parts))
            continue;
        g_autoptr(json_t) one = value_of(a, columns[i].column);
        g_autoptr(json_t) other = value_of(b, columns[i].column);
        if (!json_equal(one, other))
            return columns[i].words;
    }
    return NULL;
}

json_t *identity_values(IdentityParts parts, const void *record) {
    json_t *values = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (columns[i].part & parts)
            json_array_append_new(values, value_of(record, columns[i].column));
    return values;
}
