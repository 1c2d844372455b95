#!/bin/bash
# replay.sh PAGE: prints a page of the docs with the output in its `console` blocks made anew, by the
# vmduel on PATH. The page's `sh` blocks run too, unseen, since they write the files that it uses.
set -euo pipefail
exec 3<"$1"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

block='' script=''
while IFS= read -r line <&3; do
    if [[ $line == '```'* ]]; then
        bash -e -c "$script" >/dev/null
        block=${line#'```'} script=''
    elif [[ $block == sh ]]; then
        script+=$line$'\n'
    elif [[ $block == console ]]; then
        if [[ $line == '$ '* ]]; then
            printf '%s\n' "$line"
            bash -o pipefail -c "${line#'$ '}"
        fi
        continue
    fi
    printf '%s\n' "$line"
done
