// The peers: other projects' runtimes, as vms/peers.ini and the user's own file describe them.
#pragma once

#include "vms/kind/kind.h"

typedef struct {
    GStrv command; // with its placeholders
    GStrv version; // a command too, or NULL
} Peer;

// For the caller to free. NULL if the user's file is faulty.
GStrv peer_names(GError **error);

// The functions of the kind. A peer opens whether it is installed or not.
bool peer_open(Engine *engine, const char *name, GError **error);
void peer_close(void *state);
GStrv peer_flags(const Engine *engine);
bool peer_prepare(Executable *executable, const CompileOptions *options, GError **error);

// The path of its program, for the caller to free.
char *peer_find(const Peer *peer, GError **error);

// The command that runs the module at this path, for the caller to free.
GStrv peer_command(const Peer *peer, const char *module, GError **error);

// What it says of itself, and the hash of its program, for the caller to free. NULL if that is
// missing.
char *peer_version(const Peer *peer);
