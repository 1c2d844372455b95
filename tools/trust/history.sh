#!/bin/bash
# Times the commands that read the database, with 100 and with 1,000 runs in it. The runs are
# copies of one quick run with the default number of trials. Needs the sqlite3 shell.
# shellcheck source=tools/trust/common.sh
. "$(dirname "$0")/common.sh"

# grow FIRST LAST: adds copies of run 1 under those numbers.
grow() {
    local table key
    for table in runs hosts engines cases cells trials; do
        key=run
        [ $table = runs ] && key=id
        echo "CREATE TEMP TABLE copies AS SELECT $table.*, value
                  FROM $table, generate_series($1, $2) WHERE $key = 1;
              UPDATE copies SET $key = value;
              ALTER TABLE copies DROP COLUMN value;"
        [ $table = hosts ] && echo "UPDATE copies SET uuid = run;"
        echo "INSERT INTO $table SELECT * FROM copies; DROP TABLE copies;"
    done | sqlite3 -bail vmduel.db
}

time_commands() {
    local command start
    echo "$1 runs, $(($(stat -c %s vmduel.db) >> 20)) MiB:"
    for command in runs export "compare 1 latest" "note 1 text" "report -o report.html"; do
        start=${EPOCHREALTIME/./}
        # shellcheck disable=SC2086 # the command is several words
        quietly vmduel $command
        printf '  %-24s %5d ms\n' "$command" $(((${EPOCHREALTIME/./} - start) / 1000))
    done
}

quietly vmduel bench --quick --trials 12
grow 2 100
time_commands 100
grow 101 1000
time_commands 1000
