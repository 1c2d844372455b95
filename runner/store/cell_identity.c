#include "runner/store/cell_identity.h"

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

const char *cell_identity_difference(IdentityParts parts, const json_t *a, const json_t *b) {
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (!(columns[i].part & parts))
            continue;
        g_autoptr(json_t) one = field_take(a, columns[i].column);
        g_autoptr(json_t) other = field_take(b, columns[i].column);
        if (!json_equal(one, other))
            return columns[i].words;
    }
    return NULL;
}

json_t *cell_identity_values(IdentityParts parts, const json_t *row) {
    json_t *values = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (columns[i].part & parts)
            json_array_append_new(values, field_take(row, columns[i].column));
    return values;
}
