#!/bin/bash
# Kills bench at twenty random moments. Each time, the cells that it had finished must be in the
# database, and a resume must complete the run without touching them.
# shellcheck source=tools/trust/common.sh
. "$(dirname "$0")/common.sh"

bench=(vmduel bench array-sum maze sieve --quick --on "s16,r32")
fail() { echo "after $delay ms: $1" >&2; exit 1; }
finished() { columns workload engine status time_ns | grep ,ok, || true; }

quietly "${bench[@]}" # builds the VMs
start=${EPOCHREALTIME/./}
quietly "${bench[@]}"
length=$(((${EPOCHREALTIME/./} - start) / 1000))

for ((kills = 0; kills < 20; )); do
    rm -f vmduel.db*
    delay=$((SRANDOM % length + 1))
    timeout --foreground --signal KILL "${delay}e-3" "${bench[@]}" > /dev/null 2> log && continue
    kills=$((kills + 1))

    # A kill before the run is stored leaves nothing to resume, so the command is given again.
    resume=(vmduel bench --resume)
    vmduel export > /dev/null 2>&1 || resume=("${bench[@]}" --resume)
    finished > before 2> /dev/null
    timed=$(grep -c ^timing log || true)
    (($(wc -l < before) >= 2 * (timed - 1))) || fail "a finished cell is lost"

    quietly "${resume[@]}" || fail "the resume failed"
    finished > after
    (($(wc -l < after) == 6)) || fail "the resume did not complete"
    grep -qvxFf after before && fail "a finished cell changed"
    echo "killed after $delay of $length ms: $(wc -l < before) finished cells kept, and resumed"
done
echo "20 kills: no finished cell lost, and every resume completed"
