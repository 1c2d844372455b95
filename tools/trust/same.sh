#!/bin/bash
# How often is an engine called different from itself? Passes at 8% of the cells or fewer.
# CELLS is the least number of cells to measure.
# shellcheck source=tools/trust/common.sh
. "$(dirname "$0")/common.sh"

# Each workload has a run of its own, and so draws its own layouts. The engines share that run, to
# share the cost of its control.
engines=(r32 s8 r16 s16)
twice=$(for engine in "${engines[@]}"; do echo "$engine,$engine"; done | paste -sd,)
mapfile -t workloads < <(vmduel bench --list | awk 'NR > 1 { print $1 }')

cells=0 different=0
for ((run = 0; cells < ${CELLS:-200}; run++)); do
    workload=${workloads[run % ${#workloads[@]}]}
    quietly vmduel bench "$workload" --quick --trials 12 --executions 5 --on "$twice"
    for engine in "${engines[@]}"; do
        columns engine ratio_verdict -- --baseline "$engine" | grep "^$engine#2,"
    done > verdicts
    cells=$((cells + $(wc -l < verdicts)))
    different=$((different + $(grep -c 'faster\|slower' verdicts || true)))
    echo "A/A: $different of $cells cells called different, after $workload"
done
((100 * different <= 8 * cells))
