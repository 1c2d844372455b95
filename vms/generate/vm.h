// Generates an ISA's VM as C, and builds and loads it.
#pragma once

#include "compiler/isa/isa.h"
#include "vms/generate/dispatch.h"
#include "vms/generate/models.h"
#include "vms/generate/skeleton/abi.h"
#include "vms/runtime/library.h"

// All that decides which VM is made of an ISA.
typedef struct {
    const HostCompiler *compiler;
    Dispatch dispatch;
    SlotOptions slots;
    bool guard;      // it leaves the bounds of memory to guard pages
    bool probe;      // it notes every dispatch
    unsigned layout; // the one that vm_load() gives
} VmOptions;

// The instrumented VM. It checks memory itself, and so suits any sandbox.
static inline VmOptions vm_probe_options(const HostCompiler *compiler) {
    return (VmOptions){.compiler = compiler, .dispatch = DISPATCH_SWITCH, .probe = true};
}

// The C of a VM that runs the bytecode itself, for the caller to free.
char *vm_source(const Isa *isa, const VmOptions *options);

// Builds the recipe's sources, which are written on the style's skeleton, as library_build() does.
// The options decide the recipe's compiler, label, flags and headers.
GStrv vm_build_from(const Isa *isa, const VmOptions *options, LibraryRecipe recipe,
                    const unsigned *layouts, unsigned count, GError **error);

// The same from vm_source().
GStrv vm_build(const Isa *isa, const VmOptions *options, const unsigned *layouts, unsigned count,
               GError **error);

// Builds that if need be, and loads it.
VmEntry *vm_load(const Isa *isa, VmOptions options, GError **error);

typedef struct {
    VmEntry *vm;
    const uint8_t *entry;
    VmProbe *probe;
    const void *const *entries; // as a Guest has them
} VmCall;

// Makes a VmCall, in the form that a sandbox runs.
void vm_call(void *call, Guest *guest);
