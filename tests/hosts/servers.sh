# shellcheck shell=bash
# Starts the servers for check.sh on 127.0.0.1, with their keys and settings in $work.
: "${work:?}"

await() {
    local deadline=$((SECONDS + 30))
    while ((SECONDS < deadline)); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.1
    done
    tail "$work"/*.log >&2
    echo "Gave up waiting for: $*" >&2
    return 1
}

new_key() { ssh-keygen -q -t ed25519 -N '' -f "$1"; }

# One sshd plays all the named hosts. The key that logs in decides the host's name and home.
start_sshd() {
    local keys=$work/ssh port=2222 host
    mkdir "$keys" /run/sshd
    new_key "$keys/server"
    cat >"$keys/enter" <<END
#!/bin/bash
hostname "\$1"
export HOME=$work/hosts/\$1 PATH=${PATH@Q} VMDUEL_CACHE=${VMDUEL_CACHE@Q}
cd && exec bash -c "\$SSH_ORIGINAL_COMMAND"
END
    for host; do
        mkdir -p "$work/hosts/$host"
        new_key "$keys/$host"
        echo "command=\"unshare --uts bash $keys/enter $host\" $(<"$keys/$host.pub")" >>"$keys/allowed"
    done
    cat >"$keys/sshd_config" <<END
ListenAddress 127.0.0.1:$port
HostKey $keys/server
AuthorizedKeysFile $keys/allowed
AuthenticationMethods publickey
PidFile none
StrictModes no
END
    echo "[127.0.0.1]:$port $(<"$keys/server.pub")" >"$keys/known_hosts"
    cat >"$keys/config" <<END
HostName 127.0.0.1
Port $port
IdentityFile $keys/%n
IdentitiesOnly yes
UserKnownHostsFile $keys/known_hosts
BatchMode yes
END
    export PARALLEL_SSH="ssh -F $keys/config"
    "$(command -v sshd)" -f "$keys/sshd_config" -E "$work/sshd.log"
    await ssh -F "$keys/config" "$1" true
}

has_idle_node() { [[ $(sinfo --noheader --format %t) == idle ]]; }

start_slurm() {
    local state=$work/slurm
    mkdir "$state" /run/munge
    mungekey --keyfile "$state/munge.key"
    munged --key-file "$state/munge.key" --seed-file "$state/munge.seed" \
        --log-file "$work/munged.log"
    export SLURM_CONF=$state/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES
END
    slurmctld
    slurmd
    await has_idle_node
}
