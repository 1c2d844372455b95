#include "vms/generate/dispatch.h"

#include "support/error.h"
#include "support/strv.h"
#include "vms/runtime/library.h"

// Compilers like to merge the handlers' common ends, which costs a jump, and to merge or copy the
// indirect jump itself, which would turn one style into another.
#define LLVM(option) "-mllvm", option
#define CLANG_FLAGS(...)                                                                           \
    (const char *const[]) {                                                                        \
        LLVM("-enable-tail-merge=false"), LLVM("-simplifycfg-sink-common=false"), __VA_ARGS__      \
    }

const DispatchStyle dispatch_styles[DISPATCH_COUNT] = {
    // clang tests for a range of 64 cases or more with a branch ahead of the jump table, which
    // would give that row a dispatch of its own. So a switch has such a range in parts.
    [DISPATCH_SWITCH] = {"switch", FORM_BYTECODE, LIBRARY_LAYOUTS, .most_cases = 32,
                         .has_one_site = true,
                         .clang_flags = CLANG_FLAGS(LLVM("-disable-early-taildup"),
                                                    LLVM("-tail-dup-placement=false"), NULL)},
    // The options that size tail duplication came in clang 19, as did the need for them.
    [DISPATCH_GOTO] = {"goto", FORM_BYTECODE, LIBRARY_LAYOUTS, .flags_need_clang_19 = true,
                       .clang_flags = CLANG_FLAGS(LLVM("-tail-dup-pred-size=5000"),
                                                  LLVM("-tail-dup-succ-size=5000"), NULL)},
    [DISPATCH_TAIL] = {"tail", FORM_BYTECODE, LIBRARY_LAYOUTS, .uses_tail_calls = true,
                       .clang_flags = CLANG_FLAGS(NULL)},
    // Each of its layouts takes megabytes.
    [DISPATCH_DIRECT] = {"direct", FORM_CELLS, LIBRARY_FEWER_LAYOUTS, .uses_tail_calls = true,
                         .clang_flags =
                             CLANG_FLAGS("-g0", "-fno-asynchronous-unwind-tables", NULL)},
};

bool dispatch_check_compiler(Dispatch dispatch, const HostCompiler *compiler, GError **error) {
    const DispatchStyle *style = &dispatch_styles[dispatch];
    if (!style->uses_tail_calls || (compiler->has_musttail && compiler->has_preserve_none))
        return true;
    return FAIL(
        error, "%s cannot build '%s' dispatch: it lacks the %s attribute; clang 19 or later has it",
        compiler->name, style->name, compiler->has_musttail ? "preserve_none" : "musttail");
}

GStrv dispatch_flags(Dispatch dispatch, const HostCompiler *compiler) {
    const DispatchStyle *style = &dispatch_styles[dispatch];
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    STRV_BUILDER_ADD(flags, "-O2", "-gdwarf-4", "-g1", "-std=gnu11", "-fno-stack-protector",
                     "-fno-tree-slp-vectorize", "-ffp-contract=off", "-fno-math-errno");
    if (!compiler->is_clang)
        STRV_BUILDER_ADD(flags, "-fno-gcse", "-fno-crossjumping", "-fno-tree-tail-merge");
    else if (!style->flags_need_clang_19 || compiler->has_preserve_none)
        strv_builder_add_all(flags, style->clang_flags);
#ifdef __aarch64__
    // A compressed table holds only the distances that the compiler's own order of handlers has.
    if (compiler->is_clang)
        STRV_BUILDER_ADD(flags, LLVM("-aarch64-enable-compress-jump-tables=false"));
#endif
    return g_strv_builder_end(flags);
}
