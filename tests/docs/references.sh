#!/bin/bash
# references.sh ROOT: prints each link, heading, source path or make goal that a page names and the
# tree lacks, and each page that the source names and docs/ lacks.
set -eu
shopt -s globstar nullglob
cd "$1"
folders=(compiler dashboards docs make packaging runner support tests tools vms workloads)

prose() {
    awk '/^ *```/ { fenced = !fenced } !fenced' "$1"
}

# As GitHub derives them from the headings.
anchors() {
    prose "$1" | sed -n 's/^#\+ //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

check_links() {
    local page=$1 link file
    prose "$page" | grep -oP '\]\(\K[^):]+(?=\))' | while read -r link; do
        file=$(dirname "$page")/${link%%#*}
        [[ $link != '#'* ]] || file=$page
        if [[ ! -e $file ]]; then
            echo "$page: no file for the link $link"
        elif [[ $link == *'#'* ]] && ! grep -qxF -e "${link#*#}" <(anchors "$file"); then
            echo "$page: no heading for the link $link"
        fi
    done
}

# NAME stands for any name, and the build makes the two folders that are passed over.
check_paths() {
    local page=$1 path IFS='|'
    grep -oP "(?<![\w/.-])(${folders[*]})/[\w/.*-]*[\w/*]" "$page" |
        grep -vE '^dashboards/(built|node_modules)/' | while read -r path; do
        compgen -G "${path//NAME/*}" >/dev/null || echo "$page: no path $path"
    done
}

# A goal stands between backquotes, which are \x60, or begins a line.
check_goals() {
    local page=$1 goal
    grep -oP '(\x60|^ *)make (setup )?\K[a-z][a-z0-9-]*(?=\x60|$| +[A-Z#])' "$page" |
        while read -r goal; do
            grep -q "^$goal:" <<<"$rules" || echo "$page: no goal $goal"
        done
}

rules=$(MAKEFLAGS='' make --print-data-base --question clean || true)$'\nsetup:'
for page in *.md docs/**/*.md; do
    check_links "$page"
    check_paths "$page"
    check_goals "$page"
done

grep -rsIoP --exclude='*.md' --exclude-dir={node_modules,built,docs} '\bdocs/[\w/-]+\.md' "${folders[@]}" |
    while IFS=: read -r file page; do
        [[ -e $page ]] || echo "$file: no page $page"
    done
