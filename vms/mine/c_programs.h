// The training programs that are C. They are compiled once and kept as modules, which need no
// toolchain afterwards and stay in use when it is upgraded.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define C_PROGRAMS_FOLDER "workloads/training-c"

// The build defines it: a hash of the code and the shipped programs that decide what is derived.
extern const char source_fingerprint[];

// What one toolchain has made of them.
typedef struct {
    char hash[33]; // of the modules
} CEdition;

// Fails unless they are kept, or the toolchain and every library that they name are installed.
bool c_programs_check(GError **error);

// Gives the edition that is kept, which it makes if there is none. It reads no module otherwise.
bool c_programs_find(CEdition *edition, GError **error);

// Gives the edition's Modules.
GPtrArray *c_programs_load(const CEdition *edition, GError **error);
