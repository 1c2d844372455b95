// The libraries that come from the system's packages, as workloads/packages.txt lists them. A C
// source names each that it needs on a line of its own: #pragma vmduel package "libqoi-dev"
#pragma once

#include "support/error.h"

typedef struct {
    char *name;   // Debian's
    char *folder; // under $VMDUEL_PACKAGE_ROOT, if that is set
    GStrv files;  // or folders, within that one
} Package;

// The Packages that a source names; free only the array. One that is not installed is an
// ERROR_ABSENT.
GPtrArray *packages_named_in(const char *source_path, GError **error);

// Whether the file belongs to one of the Packages.
bool packages_supply(const GPtrArray *packages, const char *path);

// The path of the file that any package in the table supplies as <name>, or NULL.
char *packages_find_file(const char *name);

// As in "libjsmn-dev 1.1.0-2, uthash-dev 2.3.0-1", interned; NULL for no packages.
const char *packages_describe(const GPtrArray *packages);

// The text for clang's -ivfsoverlay, which shows their files in this folder, and nothing else.
#define PACKAGES_FOLDER "/vmduel-packages"
char *packages_overlay(const GPtrArray *packages);
