#!/bin/bash
# Is 5% more work found? Passes at 9 runs of 10. Both ways of asking are measured:
#  - within a run, where the slower engine is `native` with a C compiler that raises the program's
#    loop count by 5%, which leaves the output as it is;
#  - between two runs, by `compare`, where the later run's program has the raised count, on r32.
# shellcheck source=tools/trust/common.sh
. "$(dirname "$0")/common.sh"

export VMDUEL_CACHE=$folder/cache

write_program() {
    cat > churn.vmc <<END
u32 table[4096];

fn main() {
    let state = 1;
    for (let i = 0; i < $1; i++) {
        state = state * 1664525 + 1013904223;
        if (state >> 31) table[state >> 8 & 4095] += i;
        else table[i & 4095] ^= table[state >> 12 & 4095];
    }
    write('.');
}
END
}

cat > slow-cc <<'END'
#!/bin/bash
for word in "$@"; do
    shift
    if [[ $word == *.c ]] && grep -q 1000020 "$word"; then
        sed s/1000020/1050021/g "$word" > "$0.c"
        word=$0.c
    fi
    set -- "$@" "$word"
done
exec cc "$@"
END
chmod +x slow-cc

within=0 between=0
for run in {1..10}; do
    write_program 1000020
    quietly vmduel bench churn.vmc --on "native:cc=cc,native:cc=$folder/slow-cc"
    test -e slow-cc.c || { echo "the loop count was not found in the emitted C" >&2; exit 1; }
    paired=$(columns ratio_value ratio_low ratio_high ratio_verdict | tail -n 1)
    [[ $paired == *slower ]] && within=$((within + 1))

    quietly vmduel bench churn.vmc --on r32
    write_program 1050021
    quietly vmduel bench churn.vmc --on r32
    apart=$(vmduel compare $((3 * run - 1)) latest | grep -o '[0-9][0-9.]* \[[0-9].*' | sed -n 1p)
    [[ $apart == *slower ]] && between=$((between + 1))
    echo "within a run: $paired; between runs: $apart"
done
echo "5% slowdown: found in $within of 10 runs, and by compare in $between of 10 pairs of runs"
((within >= 9))
