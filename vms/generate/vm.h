// Generates an ISA's VM as C, and builds and loads it.
#pragma once

#include "compiler/isa/isa.h"
#include "vms/generate/skeleton/abi.h"
#include "vms/runtime/library.h"

typedef enum {
    DISPATCH_SWITCH,
    DISPATCH_GOTO,
    DISPATCH_TAIL,
    DISPATCH_DIRECT,
    DISPATCH_COUNT
} Dispatch;

extern const char *const dispatch_names[DISPATCH_COUNT];

typedef struct {
    const Isa *isa;
    const HostCompiler *compiler;
    Dispatch dispatch;
    bool guard;
    bool probe;      // it notes every dispatch; only with DISPATCH_SWITCH
    unsigned layout; // the one that vm_load() gives
} VmKind;

// All that decides which VM is made of an ISA.
typedef struct {
    const HostCompiler *compiler;
    Dispatch dispatch;
    bool guard;
    bool probe;
    unsigned layout;
} VmOptions;

// Fails, with the reason, if the compiler cannot build this dispatch style.
bool vm_check_compiler(const HostCompiler *compiler, Dispatch dispatch, GError **error);

// The flags that keep the dispatch style what its name says. The caller frees the vector.
GStrv vm_flags(const HostCompiler *compiler, Dispatch dispatch);

// For the styles that run the bytecode itself.
char *vm_source(const VmKind *kind);

// Builds the recipe's sources, which are written on the style's skeleton, as library_build() does.
// The kind decides the recipe's compiler, label, flags and headers.
GStrv vm_build_from(const VmKind *kind, LibraryRecipe recipe, const unsigned *layouts,
                    unsigned count, GError **error);

// The same from the style's own source.
GStrv vm_build(const VmKind *kind, const unsigned *layouts, unsigned count, GError **error);

// Builds that if need be, and loads it.
VmEntry *vm_load(const VmKind *kind, GError **error);

// The same for the instrumented VM, which checks memory itself and so suits any sandbox.
VmEntry *vm_load_probe(const Isa *isa, const HostCompiler *compiler, GError **error);

typedef struct {
    VmEntry *vm;
    const uint8_t *entry;
    VmProbe *probe;
} VmCall;

// Makes a VmCall, in the form that a sandbox runs.
void vm_call(void *call, Guest *guest);
