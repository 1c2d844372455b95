#!/bin/bash
# How often is an engine called different from itself? Passes at 8% of the cells or fewer.
# CELLS is the least number of cells to measure.
# shellcheck source=tests/trust/common.sh
. "$(dirname "$0")/common.sh"

engines=(r32 s8 r16 s16)
cells=0 different=0
for ((run = 0; cells < ${CELLS:-100}; run++)); do
    engine=${engines[run % ${#engines[@]}]}
    quietly vmduel bench all --quick --trials 12 --on "$engine,$engine"
    columns ratio_verdict > verdicts
    cells=$((cells + $(grep -cv baseline verdicts)))
    different=$((different + $(grep -c 'faster\|slower' verdicts || true)))
    echo "A/A: $different of $cells cells called different"
done
((100 * different <= 8 * cells))
