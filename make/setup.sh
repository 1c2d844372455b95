#!/bin/sh
# Installs the packages that the given make goals need and this machine lacks; with no goal, those
# of every goal. It installs what it can, says what it could not, and fails only if the goals
# cannot be made at all.
set -u

find=${0%/*}/find.sh
manager="" as_root="" obstacle="" is_prepared=""
lacking="" left_out=""
newline='
'

has() { command -v "$1" >/dev/null; }

if has apt-get; then
    manager=apt-get
elif has dnf; then
    manager=dnf
else
    obstacle="There is neither apt-get nor dnf here, so nothing was installed."
fi

# Runs a command as root. What it prints is shown with V=1, and kept in $output otherwise.
run_as_root() {
    if [ "${V:-}" = 1 ]; then
        output=""
        $as_root "$@"
    else
        output=$($as_root "$@" 2>&1)
    fi
}

# Fails if nothing can be installed. It waits for the first missing package, so that a machine
# with all of them is never asked for a password.
prepare() {
    if [ -z "$is_prepared$obstacle" ]; then
        is_prepared=yes
        [ "$(id -u)" = 0 ] || as_root=sudo
        if ! $as_root true 2>/dev/null; then
            obstacle="Nothing was installed, since that needs root or sudo."
        elif [ "$manager" = apt-get ]; then
            # One broken source fails the update, and leaves the others usable.
            run_as_root apt-get update || printf '%s\n' "$output" >&2
        fi
    fi
    [ -z "$obstacle" ]
}

install_packages() {
    printf '  %-8s%s\n' INSTALL "$*"
    if [ "$manager" = dnf ]; then
        run_as_root dnf install --assumeyes "$@"
    else
        run_as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install --yes --no-install-recommends --no-remove "$@"
    fi || printf '%s\n' "$output" | tail -n 1 | sed 's/^/          /'
}

# provide APT DNF CHECK...: installs packages until the command CHECK succeeds. APT and DNF each
# give alternatives, such as "a b|c", which are tried in turn. Leaves the first in $packages.
provide() {
    if [ "$manager" = dnf ]; then rest=$2; else rest=$1; fi
    packages=${rest%%|*}
    shift 2
    until "$@" >/dev/null 2>&1; do
        [ -n "$rest" ] && prepare || return 1
        # shellcheck disable=SC2086 # a list of words
        install_packages ${rest%%|*}
        case $rest in
        *"|"*) rest=${rest#*|} ;;
        *) rest="" ;;
        esac
    done
}

list_entry() { echo "  $1${manager:+${packages:+ ($manager install $packages)}}"; }

# required WHAT APT DNF CHECK...
required() {
    what=$1
    shift
    provide "$@" || lacking=$lacking$newline$(list_entry "$what")
}

# optional "WHAT, for USE" APT DNF CHECK...
optional() {
    what=$1
    shift
    provide "$@" || left_out=$left_out$newline$(list_entry "$what")
}

# library NAME OLDEST APT DNF
library() { required "$1 $2 or later, with its headers" "$3" "$4" pkg-config --exists "$1 >= $2"; }

# tool PROGRAM APT DNF: something that only part of the current goal uses.
tool() { optional "$1, for part of make $goal" "$2" "$3" has "$1"; }

# An ordinary user's PATH lacks the servers, so dpkg is asked too.
has_server() { has "$2" || dpkg-query --status "$1" 2>/dev/null | grep -q '^Status: .* installed'; }

# server PROGRAM APT UNIT...: apt-get starts a server that it installs, and again at each boot.
# The tests start their own, so the system's units are masked first.
server() {
    program=$1 package=$2
    shift 2
    has_server "$package" "$program" && return
    if [ "$manager" = apt-get ] && has systemctl && prepare; then
        printf '  %-8s%s\n' MASK "$*"
        run_as_root systemctl mask "$@" || package=""
    fi
    required "$program" "$package" "" has_server "$package" "$program"
}

# Where apt-get has only an old Node.js, npm would bring in hundreds of packages for nothing.
node_packages() {
    major=$(LC_ALL=C apt-cache policy nodejs 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]*\).*/\1/p')
    [ "${major:-18}" -lt 18 ] || echo "ca-certificates nodejs npm"
}

has_fuzzer_runtime() { ls "$(clang-19 --print-resource-dir)"/lib/*/libclang_rt.fuzzer*; }

# The linker and the runtime library must be of the same release as clang.
need_wasi() {
    clang=$("$find" clang) || return 0
    major=$("$clang" -dumpversion | sed 's/\..*//')
    optional "clang's linker and wasi-libc, for programs in C" \
        "lld-$major wasi-libc libclang-rt-$major-dev-wasm32" \
        "lld$major wasi-libc-devel wasi-libc-static|lld wasi-libc-devel wasi-libc-static" "$find" wasi
}

# The libraries that programs in C may name. They go by Debian's names, and lie where it puts them.
need_packaged_libraries() {
    while read -r package folder file _ <&3; do
        case $package in "" | "#"*) continue ;; esac
        optional "$package, for the workloads that use it" "$package" "" \
            test -e "${VMDUEL_PACKAGE_ROOT:-}$folder/$file"
    done 3<"${0%/*}/../workloads/packages.txt"
}

has_arm_compiler() { has arm-linux-gnueabihf-gcc && ls /usr/arm-linux-gnueabihf/include/stdio.h; }

has_csmith_headers() { ls /usr/include/csmith*/csmith.h || ls /usr/include/csmith.h; }

# What makes WebAssembly for the tests, and runs it for a second opinion.
need_wasm_tools() {
    tool wat2wasm wabt wabt
    tool wasm-opt binaryen binaryen
    tool csmith csmith csmith
    optional "Csmith's headers, for part of make $goal" libcsmith-dev csmith-devel \
        has_csmith_headers
    tool node nodejs nodejs
}

need_build() {
    required "a C compiler" build-essential gcc has cc
    required make make make has make
    required pkg-config pkg-config pkgconf-pkg-config has pkg-config
    library glib-2.0 2.68 libglib2.0-dev glib2-devel
    library sqlite3 3.37 libsqlite3-dev sqlite-devel
    library jansson 2.13 libjansson-dev jansson-devel
    library zlib 1.2 zlib1g-dev zlib-devel
    required "Lua 5.4, with its headers" liblua5.4-dev lua-devel "$find" lua

    # apt-get knows which Node.js it offers only after an update.
    "$find" node >/dev/null || prepare
    optional "Node.js 18 or later with npm, for the HTML report" \
        "$(node_packages)" "nodejs npm" "$find" node
    optional "clang 19, for the tail and direct engines" clang-19 "clang19|clang" "$find" clang
    need_wasi
    need_packaged_libraries
    optional "LLVM 19 with its headers, for the JIT" \
        llvm-19-dev "llvm19-devel|llvm-devel" "$find" llvm-config
    # Ubuntu's perf is a script, which works only with the package for the running kernel.
    optional "perf, for measured mispredictions" \
        "linux-perf|linux-tools-$(uname -r)" perf perf --version
}

need_criterion() { library criterion 2.3 libcriterion-dev ""; }

need_goal() {
    case $goal in
    test-aarch64)
        required "gcc for aarch64" gcc-aarch64-linux-gnu "" has aarch64-linux-gnu-gcc
        required "the C library for aarch64" libc6-dev-arm64-cross "" \
            test -d /usr/aarch64-linux-gnu/include
        required qemu-aarch64 qemu-user qemu-user has qemu-aarch64
        ;;
    test-hosts)
        required "GNU parallel" parallel parallel has parallel
        required ssh openssh-client openssh-clients has ssh
        required rsync rsync rsync has rsync
        required jq jq jq has jq
        required ip iproute2 iproute has ip
        server sshd openssh-server ssh.service ssh.socket
        server munged munge munge.service
        server slurmd slurmd slurmd.service
        server slurmctld slurmctld slurmctld.service
        ;;
    test* | sanitize)
        need_criterion
        need_wasm_tools
        tool wasm-ld-19 lld-19 lld19
        tool chromium chromium chromium
        tool firefox-esr firefox-esr ""
        tool parallel parallel parallel
        tool valgrind valgrind valgrind
        tool qemu-arm qemu-user qemu-user
        optional "gcc and the C library for 32-bit Arm, for part of make $goal" \
            "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross" "" has_arm_compiler
        tool git git git
        tool sqlite3 sqlite3 sqlite
        tool pdftotext poppler-utils poppler-utils
        optional "LaTeX with booktabs, for part of make $goal" texlive-latex-recommended \
            "texlive-latex texlive-booktabs" kpsewhich booktabs.sty
        ;;
    lint* | format)
        need_criterion
        tool clang-format-19 clang-format-19 ""
        tool clang-tidy-19 clang-tidy-19 ""
        tool luacheck lua-check ""
        tool shellcheck shellcheck ShellCheck
        ;;
    peers) tool wasm-ld-19 lld-19 lld19 ;;
    csmith) need_wasm_tools ;;
    model-sizes) need_wasm_tools ;;
    spec) tool wast2json wabt wabt ;;
    benchmark*)
        tool hyperfine hyperfine hyperfine
        tool sqlite3 sqlite3 sqlite
        tool /usr/bin/time time time
        ;;
    *fuzz*)
        need_wasm_tools
        optional "clang 19's runtime libraries, for make libfuzzer" libclang-rt-19-dev "" \
            has_fuzzer_runtime
        ;;
    esac
}

need_build
[ $# -gt 0 ] || set -- test lint benchmark fuzz
for goal; do need_goal; done

exec >&2
[ -z "$lacking$left_out" ] || [ -z "$obstacle" ] || echo "$obstacle"
[ -z "$left_out" ] || echo "Going on without:$left_out" | awk '!seen[$0]++'
[ -z "$lacking" ] || echo "Cannot go on without:$lacking" | awk '!seen[$0]++'
[ -z "$lacking" ]
