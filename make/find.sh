#!/bin/sh
# find.sh WHAT: prints this machine's name for something that systems name differently, or fails
# if no usable version is installed. make and setup.sh both ask here.

found() { echo "$1" && exit; }

case $1 in
lua) # a package of pkg-config
    for name in lua5.4 lua-5.4 lua54 lua; do
        pkg-config --exists "$name >= 5.4" "$name < 5.5" && found "$name"
    done
    ;;
node) # with npm
    major=$(node --version | sed 's/^v//; s/\..*//')
    [ "${major:-0}" -ge 18 ] && command -v npm >/dev/null && found node
    ;;
clang) # the newest, as vmduel chooses it
    for name in $(seq -f clang-%g 30 -1 19) clang; do
        command -v "$name" >/dev/null || continue
        major=$("$name" -dumpversion | sed 's/\..*//')
        [ "${major:-0}" -ge 19 ] && found "$name"
    done
    ;;
wasi) # that clang, if it can make a WASI program of C; vms/program/toolchain.c looks in the same places
    clang=$("$0" clang) || exit 1
    for root in "${WASI_SYSROOT:-}" /usr/wasm32-wasi /usr/share/wasi-sysroot; do
        printf '#include <wasi/api.h>\nint main(void) { return 0; }\n' |
            "$clang" --target=wasm32-wasi ${root:+"--sysroot=$root"} -xc - -o /dev/null >&2 &&
            found "$clang"
    done
    ;;
llvm-config) # of LLVM 19, with its headers
    for name in ${LLVM_CONFIG-llvm-config-19 llvm-config}; do
        "$name" --version | grep -q '^19\.' &&
            [ -e "$("$name" --includedir)/llvm-c/LLJIT.h" ] && found "$name"
    done
    ;;
esac 2>/dev/null
exit 1
