# shellcheck shell=bash
# Makes the current folder a bare machine with a mock package manager. Only its bin/ is on the PATH
# of what `on_machine` runs, so nothing can reach the real one.

program() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
library() { printf 'Name: %s\nDescription:\nVersion: %s\nLibs: -l%s\n' "$1" "$2" "$1" >"pc/$1.pc"; }
on_machine() {
    env -i PATH="$PWD/bin" PKG_CONFIG_LIBDIR="$PWD/pc" VMDUEL_PACKAGE_ROOT="$PWD/root" "$@"
}

# offer NAME COMMANDS: the package manager knows a package, which COMMANDS install.
offer() { echo "$2" >"offered/$1"; }

# Like the real ones, it installs all of the packages or none.
mock_manager() {
    echo "$*" >>calls
    local name names=()
    [[ $1 == install ]] || return 0
    for name in "${@:2}"; do
        [[ $name == -* ]] && continue
        [[ -e offered/$name ]] || { echo "E: Unable to locate package $name" && return 100; }
        names+=("$name")
    done
    for name in "${names[@]}"; do
        echo "Unpacking $name"
        eval "$(<"offered/$name")"
    done
}

# machine MANAGER: one on which we are root. MANAGER may be "none".
machine() {
    mkdir bin pc offered
    touch calls
    local name
    for name in awk env find grep head ls make mkdir nproc pkg-config sed seq tail tr true uname; do
        ln -s "$(type -P "$name")" bin
    done
    local folder file
    while read -r name folder file _; do
        [[ $name == [a-z]* ]] && install -D /dev/null "root$folder/$file"
    done <"${BASH_SOURCE[0]%/*}/../../workloads/packages.txt"
    program id 'echo 0'
    [[ $1 == none ]] ||
        program "$1" "PATH='$PATH' exec bash -c '. \"\$0\"; mock_manager \"\$@\"' '${BASH_SOURCE[0]}' \"\$@\""
}

offer_debian() {
    offer build-essential 'program cc :'
    offer libglib2.0-dev 'library glib-2.0 2.72.4'
    offer libsqlite3-dev 'library sqlite3 3.37.2'
    offer libjansson-dev 'library jansson 2.13.1'
    offer zlib1g-dev 'library zlib 1.2.11'
    offer liblua5.4-dev 'library lua5.4 5.4.4'
}

offer_extras() {
    offer ca-certificates :
    offer nodejs "program node 'echo v20.1.0'"
    offer npm 'program npm :'
    offer "$1" "program clang-19 'echo 19.1.7; [ \$1 = -dumpversion ] || ls $PWD/linker $PWD/libc'"
    local name
    for name in lld-19 lld; do offer $name 'touch linker'; done
    for name in wasi-libc wasi-libc-static; do offer $name 'touch libc'; done
    for name in libclang-rt-19-dev-wasm32 wasi-libc-devel; do offer $name :; done
    offer "$2" "mkdir llvm-c; touch llvm-c/LLJIT.h
        program llvm-config-19 '[ \$1 = --version ] && echo 19.1.7 || echo $PWD'"
    offer "$3" 'program perf :'
}
