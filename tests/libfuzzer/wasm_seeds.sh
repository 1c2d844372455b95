#!/bin/bash
# wasm_seeds.sh FOLDER: writes a first corpus of modules there.
set -euo pipefail
cd "$1"

# Random modules. The extra features bring in what the front end must refuse.
features=(--mvp-features --enable-sign-ext --enable-nontrapping-float-to-int --enable-bulk-memory
    --enable-multivalue)
for seed in $(seq 60); do
    ((seed == 55)) && features+=(--enable-reference-types --enable-simd)
    for part in $(seq $((seed / 2 + 1))); do sha512sum <<<"$seed $part"; done |
        tr -dc 0-9a-f | tr a-f A-F | basenc --base16 --decode >bytes
    wasm-opt --quiet --translate-to-fuzz "${features[@]}" bytes -o "random-$seed.wasm"
done

# What those lack: `_start`, imports, a start function, passive segments, and blocks with parameters.
wat2wasm --debug-names - -o segments.wasm <<'EOF'
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (memory 1) (table 4 funcref) (global $count (mut i32) (i32.const 1))
  (data $text "abc") (data (i32.const 8) "def")
  (elem $some funcref (ref.func $read) (ref.null func)) (elem (i32.const 1) $_ZN1a5$LT$b17h0123456789abcdefE)
  (func $_ZN1a5$LT$b17h0123456789abcdefE (param i32 i64) (result i64 i32)
    local.get 1 local.get 0
    (loop (param i64 i32) (result i64 i32)
      (if (param i64 i32) (result i64 i32) (global.get $count) (then (br_table 0 1 2 (local.get 0))))))
  (func $start (export "_start")
    (memory.init $text (i32.const 0) (i32.const 1) (i32.const 2)) (data.drop $text)
    (table.init $some (i32.const 0) (i32.const 0) (i32.const 2)) (elem.drop $some)
    (table.copy (i32.const 2) (i32.const 0) (i32.const 2))
    (call_indirect (param i32 i64) (result i64 i32) (i32.const 0) (i64.const 0) (i32.const 1))
    (global.set $count) (drop))
  (start $start))
EOF

for version in 4 5; do
    clang-19 --target=wasm32-wasi -nostdlib "-gdwarf-$version" -x c - -o "dwarf-$version.wasm" <<'EOF'
static int twice(int n) { return n > 0 ? 2 + twice(n - 1) : 0; }
#line 200 "folder/other.c"
void _start(void) { twice(3); }
EOF
done
rm bytes
