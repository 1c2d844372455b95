#!/bin/bash
# Host instructions for each step of a switch VM, counted by callgrind on the study's small cases.
# instructions.sh VMDUEL [ENGINE]...
set -euo pipefail
vmduel=$(realpath "$1")
shift
study=$(grep -v '^#' "$(dirname "$0")/../../workloads/study.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for engine in "$@"; do
    "$vmduel" bench --quick --trials 2 --executions 1 --on "$engine" >/dev/null 2>&1
    "$vmduel" export --format json >run.json
    for workload in $study; do
        steps=$(sqlite3 "" "SELECT sum(value ->> 'steps') FROM json_each(readfile('run.json'), '\$.results')
                            WHERE value ->> 'workload' = '$workload'")
        cases=$(sqlite3 "" "SELECT value ->> 'case' FROM json_each(readfile('run.json'), '\$.results')
                            WHERE value ->> 'workload' = '$workload'")
        # `explain` stays in one process, and executes the case once on the VM that bench times.
        for case in $cases; do
            valgrind -q --tool=callgrind --compress-strings=no --callgrind-out-file=one \
                "$vmduel" explain "$workload" --case "$case" --on "$engine" --analyze >/dev/null 2>&1
            cat one
        done >counts
        # valgrind finds no symbols in a VM whose code was placed at link time, so costs are summed
        # by object file. The line after `calls=` is the callee's cost.
        awk -v steps="$steps" '
            /^ob=/ { in_vm = /-switch-[^\/]*\.so$/ }
            /^calls=/ { getline; next }
            in_vm && /^[-+*0-9]/ { total += $2 }
            END {
                if (!total) { print "callgrind counted nothing in a switch VM" >"/dev/stderr"; exit 1 }
                print total / steps
            }' counts
    done | awk -v engine="$engine" '
        { sum += $1; each = each sprintf(" %.1f", $1) }
        END { printf "%-12s %.1f on average;%s\n", engine, sum / NR, each }'
done
