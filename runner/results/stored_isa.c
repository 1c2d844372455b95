#include "runner/results/stored_isa.h"

// The mined rows come last, and the miner writes each on a line of its own.
json_t *stored_isa_load(Store *store, const char *hash) {
    json_t *isa = store_row(store, "SELECT * FROM isas WHERE hash = ?", "s", hash);
    g_auto(GStrv) lines = g_strsplit(isa ? field_text(isa, "mined_text") : "", "\n", -1);
    size_t mined = 0;
    for (char **line = lines; *line; line++)
        mined += g_str_has_prefix(*line, "fused ");
    const json_t *rows = json_object_get(isa, "rows");
    FOR_EACH (row, rows)
        json_object_set_new(row, "mined", json_boolean(row_index + mined >= json_array_size(rows)));
    return isa;
}
