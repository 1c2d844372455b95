// The tables and views, which docs/database.md describes.
#include "runner/store/store.h"

static const char views[] =
    "CREATE VIEW run_list AS\n"
    "  SELECT id, kind, note, command, version, baseline, shards, settings,\n"
    "    min(started) AS started, count(finished) = shards AS complete,\n"
    "    CASE WHEN count(finished) = shards THEN max(finished) END AS finished\n"
    "  FROM runs JOIN hosts ON run = id GROUP BY id;\n"
    "CREATE VIEW results AS\n"
    "  SELECT workload, cases.name AS case_name, engines.name AS engine, hosts.name AS host,\n"
    "    cells.*\n"
    "  FROM cells JOIN cases USING (run, shard, case_id)\n"
    "    JOIN engines USING (run, shard, engine_id) JOIN hosts USING (run, shard)\n"
    "  WHERE NOT is_control;\n"
    "CREATE VIEW samples AS\n"
    "  SELECT run, host, workload, case_name, engine, round, layout, trials.repeats,\n"
    "    key AS execution, value AS time_ns\n"
    "  FROM results JOIN trials USING (run, case_id, engine_id), json_each(trials.executions);\n"
    "CREATE VIEW opcode_counts AS\n"
    "  SELECT run, workload, case_name, engine, key AS opcode, value AS executions\n"
    "  FROM results, json_each(opcodes);\n"
    "CREATE VIEW counter_values AS\n"
    "  SELECT run, host, workload, case_name, engine, key AS event,\n"
    "    json_extract(value, '$.value') AS value, json_extract(value, '$.unit') AS unit,\n"
    "    json_extract(value, '$.running') AS running\n"
    "  FROM results, json_each(counters);\n"
    "CREATE VIEW breakeven AS\n"
    "  SELECT run, json_extract(curve, '$.nodes') AS nodes,\n"
    "    json_extract(curve, '$.evaluator') AS evaluator,\n"
    "    json_extract(curve, '$.prepare_ns') AS prepare_ns,\n"
    "    json_extract(curve, '$.rows_per_second') AS rows_per_second,\n"
    "    json_extract(curve, '$.predicted_rows') AS predicted_rows,\n"
    "    json_extract(curve, '$.observed_rows') AS observed_rows\n"
    "  FROM curves;\n";

RecordTypeGetter *const schema_shard_types[] = {host_type,  engine_type, case_type, cell_type,
                                                trial_type, curve_type,  NULL};

const char *schema_column(const RecordColumn *column) {
    static const char *const types[] = {[COLUMN_INTEGER] = "INTEGER",
                                        [COLUMN_REAL] = "REAL",
                                        [COLUMN_TEXT] = "TEXT",
                                        [COLUMN_JSON] = SCHEMA_JSON};
    return record_format("\"%s\" %s%s%s", column->name, types[column->type],
                         *column->constraint ? " " : "", column->constraint);
}

static void append_table(GString *script, const RecordType *type) {
    g_string_append_printf(script, "CREATE TABLE %s (", type->table);
    EACH_COLUMN (column, type)
        g_string_append_printf(script, "%s\n  %s", column == type->columns ? "" : ",",
                               schema_column(column));
    g_string_append_printf(script, "%s;\n", type->ending);
}

char *schema_script(void) {
    GString *script = g_string_new(NULL);
    g_string_printf(script, "PRAGMA application_id = %d; PRAGMA user_version = %d;\n",
                    SCHEMA_APPLICATION, SCHEMA_VERSION);
    append_table(script, run_type());
    for (RecordTypeGetter *const *type = schema_shard_types; *type; type++)
        append_table(script, (*type)());
    append_table(script, isa_type());
    g_string_append(script, "CREATE TABLE blobs (hash TEXT PRIMARY KEY, gzip BLOB NOT NULL);\n");
    return g_string_free(g_string_append(script, views), FALSE);
}
