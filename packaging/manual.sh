#!/bin/sh
# manual.sh VMDUEL: prints the manual page. The commands' sections come from the program's --help,
# so the two cannot disagree.
set -eu
vmduel=$1
template=$(dirname "$0")/vmduel.1.in

sed -e "s/@VERSION@/$("$vmduel" --version)/" -e '/^@COMMANDS@$/,$d' "$template"
for command in $("$vmduel" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'); do
    printf '.SS %s\n.nf\n' "$command"
    LC_ALL=C "$vmduel" "$command" --help | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'
    echo .fi
done
sed '1,/^@COMMANDS@$/d' "$template"
