#!/bin/bash
# hash.sh FILE...: prints a hash of the files, in which C counts without its comments and spacing.
# It is of the text, not of objects, whose line numbers a comment would shift and whose code differs
# between builds that share what they derive.
set -euo pipefail
export LC_ALL=C

code=() data=()
for file; do
    case $file in
    *.[ch]) code+=("$file") ;;
    *) data+=("$file") ;;
    esac
done

# A literal is matched whole and kept, so that nothing in it is taken for a comment.
literal='"([^"\\]|\\.)*"|'"'([^'\\\\]|\\\\.)*'"
comment='//[^\n]*|/\*([^*]|\*+[^*/])*\*+/'
{
    sed -zE "s,\\\\\n, ,g; s,($literal)|$comment,\1 ,g; s,($literal)| +,\1 ,g; s,^[ \n]*| *\n[ \n]*,\n,g" \
        /dev/null "${code[@]}"
    cat /dev/null "${data[@]}"
} | md5sum | cut -c-32
