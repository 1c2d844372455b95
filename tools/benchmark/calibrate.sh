#!/bin/bash
# Measures, on the training programs, the figures from which auto's thresholds follow.
set -euo pipefail

vmduel=$(realpath "${1:?usage: calibrate.sh VMDUEL}")
training=$(realpath "$(dirname "$0")/../../workloads/training")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# bench NAME OPTION...: runs auto as the options force it to, and keeps a line for each program.
bench() {
    "$vmduel" bench "$training"/*.vmc --input "$training/input.txt" --on auto --trials 3 \
        --executions 5 "${@:2}" >/dev/null 2>log || { cat log >&2 && exit 1; }
    "$vmduel" export --format csv | awk -F, -v name="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        { print name, $column["workload"], $column["compile_ns"], $column["time_ns"] }' >>figures
}

bench interpreted --jit-above-cost -1
bench unoptimised --jit-above-cost 0 --jit-inline-above-cost -1 --jit-optimize-above-cost -1
bench optimised --jit-above-cost 0 --jit-inline-above-cost 0 --jit-optimize-above-cost 0
for program in "$training"/*.vmc; do
    "$vmduel" explain "$program" --on auto --input "$training/input.txt" |
        awk -v name="$(basename "$program" .vmc)" '/Estimated cost/ { print name, $3 + 0 }'
done >costs

# The median over the programs of an expression in `compile`, `time` and `cost`.
median() {
    awk -v way="$1" "NR == FNR { costs[\$1] = \$2; next }
        \$1 == way { compile = \$3; time = \$4; cost = costs[\$2]; print $2 }" costs figures |
        sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

printf '%-12s %12s %20s\n' '' 'compile ms' 'ns per unit of cost'
for way in interpreted unoptimised optimised; do
    printf '%-12s %12.2f %20.3f\n' "$way" "$(median "$way" 'compile / 1e6')" \
        "$(median "$way" 'time / cost')"
done
