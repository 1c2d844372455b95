# shellcheck shell=bash
# What the checks of the method share: a folder to work in, and a way to read results.
set -euo pipefail
export LC_ALL=C
unset VMDUEL_DB

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    "$@" > output 2>&1 || { cat output >&2; return 1; }
}

# columns NAME... [-- OPTION...]: those columns of the latest run, as `export` gives them with these
# options, separated by commas. No text may hold a comma.
columns() {
    local wanted=
    while (($#)) && [[ $1 != -- ]]; do
        wanted+=" $1"
        shift
    done
    vmduel export --format csv "${@:2}" | awk -F, -v wanted="$wanted" '
        NR == 1 { count = split(wanted, names, " "); for (i = 1; i <= NF; i++) place[$i] = i; next }
        { for (i = 1; i <= count; i++) printf "%s%s", $place[names[i]], i < count ? "," : "\n" }'
}
