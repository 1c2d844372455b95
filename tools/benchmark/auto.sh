#!/bin/bash
# Times whole `vmduel run` commands on auto, against always interpreting and always compiling.
# Unlike `vmduel breakeven`, this charges each compiled run for loading LLVM.
set -euo pipefail

vmduel=$(realpath "${1:?usage: auto.sh VMDUEL [OPTION]...}")
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Sums an expression of about this many nodes over rows of four bytes.
write_program() {
    local columns=(a b c d) operators=('^' + -)
    echo 'fn main() { let sum = 0; for (let a = read(); a != ~0; a = read()) {'
    echo 'let b = read(); let c = read(); let d = read(); sum += 0'
    for ((i = 0; i <= $1 / 4; i++)); do
        echo "${operators[i % 3]} (${columns[i % 4]} * $((i * 37 + 3)))"
    done
    echo '; } write(sum); }'
}

printf '%5s %9s %12s %12s %12s %7s\n' nodes rows 'interpret ms' 'jit ms' 'auto ms' ratio
for nodes in 7 63 511; do
    write_program "$nodes" >rows.vmc
    for rows in 1 10 100 1000 3000 10000 30000 100000 300000 1000000 3000000 10000000; do
        head -c $((rows * 4)) /dev/urandom >input
        run="\"\$VMDUEL\" run rows.vmc <input"
        VMDUEL=$vmduel hyperfine --style none --warmup 1 --runs 3 --export-csv times.csv \
            "$run" "$run --on jit" "$run --on auto $*" >/dev/null 2>&1
        awk -F, -v nodes="$nodes" -v rows="$rows" '
            NR > 1 { ms[NR - 1] = $(NF - 1) * 1000 }
            END { printf "%5d %9d %12.1f %12.1f %12.1f %7.2f\n", nodes, rows, ms[1], ms[2], ms[3],
                  ms[3] / (ms[1] < ms[2] ? ms[1] : ms[2]) }' times.csv
    done
done
