#!/bin/bash
# Sets the code of the models `wasm` and `rv32c` beside the real machines' code for the same
# functions of each real workload. docs/results.md has the method.
# Usage: compare.sh BUILD
set -euo pipefail
build=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# These print a function's name and its bytes on each line.
model() { "$build/function-sizes" "$1" "$2" "$work/linked.wasm"; }
bodies() { wasm-objdump -x -j Code "$1" | sed -n 's/.* size=\([0-9]*\) <\(.*\)>$/\2 \1/p'; }

# There is no C library for this target, so WASI's headers stand in, and its calls lead nowhere.
# Linking shortens the calls that are near.
riscv() {
    clang-19 --target=riscv32 -march=rv32imc -O2 -w -D__wasi__ -D__wasm32__ \
        -D__SIZE_TYPE__='unsigned long' -D__PTRDIFF_TYPE__=long -D__INTPTR_TYPE__=long \
        -D__UINTPTR_TYPE__='unsigned long' -nostdlibinc -isystem /usr/include/wasm32-wasi \
        -idirafter /usr/share/duktape -idirafter /usr/include -I workloads/real/lib/no-setjmp \
        -nostdlib -fuse-ld=lld -Wl,--unresolved-symbols=ignore-all,-e,0 "$1" -o "$work/riscv"
    llvm-nm-19 --print-size --radix=d "$work/riscv" | awk '$3 ~ /^[tT]$/ { print $4, $2 + 0 }'
}

# The bytes of the first list's functions that the second has too, and their ratio to its bytes.
against() {
    awk 'NR == FNR { theirs[$1] = $2; next }
         $1 in theirs { ours += $2; real += theirs[$1] }
         END { printf " %8d %6.2f", real, ours / real }' "$2" "$1"
}

printf '%-10s %8s %6s %8s %6s %8s %6s\n' workload linked wasm compact wasm rv32imc rv32c
for program in workloads/real/*.c; do
    name=$(basename "$program" .c)
    model wasm "$name" > "$work/wasm"
    model rv32c "$name" > "$work/rv32c"
    # The linker leaves five bytes for each index or address that it has filled in.
    wasm2wat "$work/linked.wasm" | wat2wasm --debug-names - -o "$work/compact.wasm"
    riscv "$program" > "$work/rv32imc"
    printf '%-10s' "$name"
    against "$work/wasm" <(bodies "$work/linked.wasm")
    against "$work/wasm" <(bodies "$work/compact.wasm")
    against "$work/rv32c" "$work/rv32imc"
    echo
done
