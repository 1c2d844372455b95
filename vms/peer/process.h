// A peer at work on a staged module: the worker's side of the exchange in stage.h.
#pragma once

#include "vms/peer/peer.h"

typedef struct PeerProcess PeerProcess;

// Every error here is a cell's status. `timeout` is the seconds that an execution may take.
// The peer inherits this process's CPU and perf's counters, and is ready to execute on return.
PeerProcess *peer_process_start(const Peer *peer, GBytes *staged, double timeout,
                                uint64_t *startup_ns, GError **error);
void peer_process_free(PeerProcess *process);

// Has it execute the program once, and gives the time that it measured. It then stands still.
bool peer_process_execute(PeerProcess *process, uint64_t *nanoseconds, GError **error);

// Gives that execution's output, and waits until the peer is ready for another.
GBytes *peer_process_collect(PeerProcess *process, GError **error);

// The processor time of all its threads so far.
uint64_t peer_process_cpu_nanoseconds(const PeerProcess *process);
