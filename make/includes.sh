#!/bin/bash
# includes.sh FILE...: fails, and names the folders, if includes between folders form a cycle. A
# subfolder counts as a folder of its own, and then the top folders are checked as wholes.
set -euo pipefail

edges=$(grep -H '^#include ".*/' "$@" | sed -E 's,/[^/]*:#include "(.*)/[^/]*".*, \1,' | sort -u)
tsort <<<"$edges" >/dev/null
sed -E 's,/[^ ]*,,g' <<<"$edges" | tsort >/dev/null
