#!/bin/bash
# Does any layout suffer? Passes if, in a default run, no layout of any cell takes over 1.25 times as
# long as that cell's median layout. DB names a database whose latest run to judge instead.
stored=${DB:+$(realpath "$DB")}
# shellcheck source=tools/trust/common.sh
. "$(dirname "$0")/common.sh"

# Reads lines of KEY,NUMBER, where KEY may hold commas. Prints KEY,MEDIAN,GREATEST for each KEY.
summarise() {
    sed -E 's/,([^,]*)$/\t\1/' | sort -t $'\t' -k1,1 -k2,2g | awk -F '\t' '
        function finish() {
            median = (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
            if (count) printf "%s,%.1f,%.1f\n", key, median, values[count]
        }
        $1 != key { finish(); key = $1; count = 0 }
        { values[++count] = $2 }
        END { finish() }'
}

if [[ $stored ]]; then
    export VMDUEL_DB=$stored
else
    quietly vmduel bench
fi
columns workload case engine layout time_ns -- --samples | summarise | cut -d, -f1-3,5 | summarise |
    awk -F, '
        { ratio = $5 / $4; over += ratio > 1.25 }
        { printf "%s/%s on %s: the slowest layout takes %.3f times the median\n", $1, $2, $3, ratio }
        END {
            printf "layouts: %d of %d cells have one over 1.25 times the median\n", over, NR
            exit over > 0 || NR == 0
        }'
