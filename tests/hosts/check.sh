#!/bin/bash
# check.sh VMDUEL [BENCH_OPTION]...: runs each example of docs/hosts.md against servers of its own.
set -euo pipefail
here=$(dirname "$(realpath "$0")")

# In these namespaces the servers can be reached from nowhere else, and end with this script.
if (($$ != 1)); then
    ((EUID == 0)) || { echo "The servers need root: sudo make test-hosts" >&2 && exit 1; }
    exec unshare --net --uts --mount --pid --kill-child --mount-proc "$0" "$@"
fi
ip link set lo up
# Slurm resolves names with AI_ADDRCONFIG, which finds none while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
hostname localhost
mount -t tmpfs tmpfs /run

program=$(realpath "$1")
shift
work=$(mktemp -d)
trap 'kill -KILL -1 2>/dev/null; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
export HOME=$work PATH=$work/bin:$PATH:/usr/sbin VMDUEL_CACHE=${VMDUEL_CACHE:-$work/cache}
unset VMDUEL_DB

mkdir "$work/bin"
cat >"$work/bin/vmduel" <<END
#!/bin/bash
[[ \$1 != bench ]] || set -- "\$@" ${*@Q}
exec ${program@Q} "\$@"
END
chmod +x "$work/bin/vmduel"

# shellcheck source=tests/hosts/servers.sh
. "$here/servers.sh"
start_sshd alpha beta gamma
start_slurm

# Fails unless the example left one run: whole, without a failed cell, and from the hosts it names.
check_run() {
    local wanted
    wanted=$(sed -n 's/.*--sshlogin \([^ ]*\).*/\1/p' example.sh)
    vmduel export >run.json || return
    jq --exit-status --arg hosts "${wanted:-localhost}" '.run.id == 1 and .run.complete
        and (.run.hosts | length > 1 and (map(.name) | unique | join(",")) == $hosts)
        and (.results | length > 0 and all(.status == "ok"))' run.json >/dev/null || return
    test -z "$(find "$work/hosts" -name '*.db*' -o -name '*.isa')"
}

awk -v work="$work" '/^```/ { keep = $0 == "```sh"; count += keep; next }
    keep { print >(work "/example-" count ".sh") }' "$here/../../docs/hosts.md"
for example in "$work"/example-*.sh; do
    mkdir "${example%.sh}"
    cd "${example%.sh}"
    tee example.sh <"$example"
    if ! bash -e example.sh >log 2>&1 || ! check_run; then
        tail -n 20 ./*log ./*.out "$work"/*.log >&2 || true
        echo "That example failed." >&2
        exit 1
    fi
    jq --raw-output '"-> \(.results | length) cells from \(.run.hosts | map(.name) | join(", "))\n"' \
        run.json
done
echo "Every example works."
