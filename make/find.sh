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
clang)
    for name in $(seq -f clang-%g 19 30) clang; do
        command -v "$name" >/dev/null || continue
        major=$("$name" -dumpversion | sed 's/\..*//')
        [ "${major:-0}" -ge 19 ] && found "$name"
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
