#!/bin/sh
# Installs the packages that the given make goals need and this machine lacks; with no goal, those
# of every goal. Elsewhere than on Debian and its kin it lists them.
set -eu

missing=""
descriptions=""

# need PACKAGE DESCRIPTION COMMAND...: the package is there if the command succeeds.
need() {
    package=$1 description=$2
    shift 2
    "$@" >/dev/null 2>&1 && return
    missing="$missing $package"
    descriptions="$descriptions  $description
"
}

program() { need "$1" "${3:-$2}" command -v "$2"; }
library() { need "$1" "$2, with its headers" pkg-config --exists "$2"; }

need_build() {
    program build-essential cc "a C compiler"
    program pkg-config pkg-config
    library libglib2.0-dev glib-2.0
    library liblua5.4-dev lua5.4
    library libsqlite3-dev sqlite3
    library zlib1g-dev zlib
    library libjansson-dev jansson
    program npm npm "Node.js 18 or later, with npm"
    program clang-19 clang-19 "clang 19 (for the fastest engines)"
    need llvm-19-dev "LLVM 19, with its headers (for the JIT)" \
        test -e "$(llvm-config-19 --includedir 2>/dev/null)/llvm-c/LLJIT.h"
    program linux-perf perf "perf (for hardware counters)"
}

need_test() {
    program lld-19 wasm-ld-19
    library libcriterion-dev criterion
    program chromium chromium
    program parallel parallel "GNU parallel"
    program valgrind valgrind
    program git git
}

need_lint() {
    library libcriterion-dev criterion
    program clang-format-19 clang-format-19
    program clang-tidy-19 clang-tidy-19
    program lua-check luacheck
    program shellcheck shellcheck
}

need_goal() {
    case $1 in
    test-aarch64)
        program gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross "the C library for aarch64" test -d /usr/aarch64-linux-gnu/include
        program qemu-user qemu-aarch64
        ;;
    test* | sanitize) need_test ;;
    lint* | format) need_lint ;;
    peers) program lld-19 wasm-ld-19 ;;
    benchmark*)
        program hyperfine hyperfine
        program sqlite3 sqlite3
        need time "GNU time" test -x /usr/bin/time
        ;;
    fuzz*)
        need libclang-rt-19-dev "clang 19's runtime libraries" \
            ls "$(clang-19 --print-resource-dir 2>/dev/null)"/lib/*/libclang_rt.fuzzer*
        ;;
    esac
}

need_build
[ $# -gt 0 ] || set -- test lint benchmark fuzz
for goal; do need_goal "$goal"; done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    printf 'This is not Debian. Install these, then run make without "setup":\n%s' "$descriptions" >&2
    exit 1
fi

as_root=""
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

echo "Installing:$missing" >&2
$as_root apt-get update
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends ca-certificates $missing
