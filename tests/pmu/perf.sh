#!/bin/sh
# The real perf over the mock PMU. make copies this to build/mock-pmu/perf; put that folder first
# on PATH.
export LD_LIBRARY_PATH="${0%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
PATH=${PATH#*:}

# Ubuntu's perf is a script, and the mock loads into one program only.
perf=/usr/lib/linux-tools/$(uname -r)/perf
[ -x "$perf" ] || perf=perf
LD_PRELOAD=libmock-pmu.so exec "$perf" "$@"
