// The dispatch styles: the ways in which a VM can go from one handler to the next.
#pragma once

#include "vms/runtime/host_compiler.h"

typedef enum {
    DISPATCH_SWITCH,
    DISPATCH_GOTO,
    DISPATCH_TAIL,
    DISPATCH_DIRECT,
    DISPATCH_COUNT
} Dispatch;

// What a VM runs: the bytecode itself, or cells that are made of it at load.
typedef enum { FORM_BYTECODE, FORM_CELLS } CodeForm;

typedef struct {
    const char *name; // of its option, and of its file in skeleton/
    CodeForm form;
    unsigned layouts;
    unsigned most_cases;  // that one HANDLER() may stand for, or 0 for any number
    bool has_one_site;    // all dispatches share one indirect jump
    bool uses_tail_calls; // so the compiler needs musttail and preserve_none
    const char *const *clang_flags;
    bool flags_need_clang_19;
} DispatchStyle;

extern const DispatchStyle dispatch_styles[DISPATCH_COUNT];

// Fails, with the reason, if the compiler cannot build this style.
bool dispatch_check_compiler(Dispatch dispatch, const HostCompiler *compiler, GError **error);

// The flags that keep the style what its name says. The caller frees the vector.
GStrv dispatch_flags(Dispatch dispatch, const HostCompiler *compiler);
