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

# columns NAME...: those columns of the latest run, separated by commas. No text may hold a comma.
columns() {
    vmduel export --format csv | awk -F, -v wanted="$*" '
        NR == 1 { count = split(wanted, names, " "); for (i = 1; i <= NF; i++) place[$i] = i; next }
        { for (i = 1; i <= count; i++) printf "%s%s", $place[names[i]], i < count ? "," : "\n" }'
}
