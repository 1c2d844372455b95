#!/bin/bash
# commands.sh VMDUEL: times every command on small and large inputs, from start to finish.
# PARTS picks from: small compiling scaling history large. docs/building.md says what each does.
set -euo pipefail
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
PATH=$(realpath "$(dirname "$1")"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export VMDUEL_DB=$work/results.db VMDUEL_CACHE=$work/cache

# median_ms RUNS COMMAND [HYPERFINE OPTION]...: a single run has no warm-up.
median_ms() {
    hyperfine --shell=none --style=none --warmup $(($1 > 1)) --runs "$1" --export-csv times.csv \
        "${@:3}" "$2" 2>messages || { echo "failed: $2" >&2 && cat messages >&2 && return 1; }
    awk -F, 'END { printf "%.1f", 1000 * $(NF - 4) }' times.csv
}

peak_mib() {
    command time --format %M --output peak "$@" >/dev/null </dev/null
    echo $(($(<peak) / 1024))
}

calculate() { awk "BEGIN { printf \"%.$1f\", $2 }"; }

# row RUNS COMMAND [HYPERFINE OPTION]...: leaves the time in $elapsed.
row() {
    elapsed=$(median_ms "$@")
    printf '%10s ms  %s\n' "$elapsed" "$2"
}

reading_commands() {
    row 5 "vmduel runs"
    row 5 "vmduel note 1 text"
    row 5 "vmduel compare 1 $1"
    row 5 "vmduel export --format json"
    row 5 "vmduel export --format csv"
    row 5 "vmduel report -o report.html"
    row 3 "vmduel merge --db merged.db $VMDUEL_DB" --prepare "rm -f merged.db"
}

part_small() {
    echo "Small inputs"
    row 50 "vmduel --version"
    for engine in r32 s8 r32:direct tree native jit; do
        row 30 "vmduel run tiny.vmc --on $engine"
    done
    for command in "explain tiny.vmc" "explain tiny.vmc --analyze" "isa list" "isa show r32" \
        "isa source r32" "isa emit r32" doctor "bench --list"; do
        row 5 "vmduel $command"
    done
    vmduel isa source r16 >mine.isa
    row 3 "vmduel run tiny.vmc --on ./mine.isa:nofuse" \
        --prepare "sh -c 'rm -rf cache; sed -i s/^ADD/ADDX/ mine.isa'"
    row 1 "vmduel isa mine ./mine.isa"
    row 1 "vmduel isa check ./mine.isa"
    row 1 "vmduel bench --quick --note 'first use'"
    row 1 "vmduel bench --quick"
    reading_commands 1
}

part_compiling() {
    echo "Compiling 100,001 lines and running them once"
    "$here/shapes.sh" functions 10000 >large.vmc
    for engine in {s8,s16,r16,r32}:{O1,O2}; do
        elapsed=$(median_ms 3 "vmduel run large.vmc --on $engine")
        printf '%10s lines/s  %s\n' "$(calculate 0 "$(wc -l <large.vmc) * 1000 / $elapsed")" "$engine"
    done
}

part_scaling() {
    echo "Ten times the program"
    for shape in functions:1000 one-function:5000 expression:10000 else-if:5000; do
        "$here/shapes.sh" "${shape%:*}" "${shape#*:}" >once.vmc
        "$here/shapes.sh" "${shape%:*}" "${shape#*:}0" >tenfold.vmc
        for engine in s8 r16 r32; do
            before=$(median_ms 3 "vmduel run once.vmc --on $engine")
            after=$(median_ms 3 "vmduel run tenfold.vmc --on $engine")
            printf '  %-18s %-4s %7s to %8s ms (%4s times), %3s to %4s MiB\n' "$shape" "$engine" \
                "$before" "$after" "$(calculate 1 "$after / $before")" \
                "$(peak_mib vmduel run once.vmc --on $engine)" \
                "$(peak_mib vmduel run tenfold.vmc --on $engine)"
        done
    done
}

part_history() {
    local stored=0 VMDUEL_DB=$work/history.db
    for runs in 100 1000; do
        for (( ; stored < runs; stored++)); do
            vmduel bench tiny.vmc --on r32:nofuse --trials 2 --executions 1 >/dev/null 2>&1
        done
        echo "With $runs stored runs"
        reading_commands "$runs"
    done
}

part_large() {
    echo "Large inputs"
    local VMDUEL_DB=$work/large.db timed
    head -c 100M /dev/zero >zeros
    echo 'fn main() { for (let c = read(); c != 0xffffffff; c = read()) write(c); }' >copy.vmc
    row 3 "sh -c 'vmduel run copy.vmc <zeros'"
    row 3 "vmduel explain ratsnest"
    row 3 "vmduel explain ratsnest --analyze"
    row 1 "vmduel breakeven --db breakeven.db"
    row 1 "vmduel bench" --setup "vmduel bench --quick --db warm-up.db"
    timed=$(sqlite3 "$VMDUEL_DB" \
        "SELECT sum(value * repeats) / 1e6 FROM trials, json_each(executions)")
    printf '%10s %%   of that was timed executions of the guests\n' \
        "$(calculate 0 "100 * $timed / $elapsed")"
    reading_commands 1
}

echo "fn main() { write('x'); }" >tiny.vmc
for part in ${PARTS:-small compiling scaling history large}; do "part_$part"; done
