#include "vms/generate/vm.h"

#include "compiler/isa/encoding.h"
#include "support/error.h"
#include "support/strv.h"
#include "vms/generate/handlers.h"

const char *const dispatch_names[DISPATCH_COUNT] = {"switch", "goto", "tail", "direct"};

static const char *const common_flags[] = {
    "-O2", "-g", "-gdwarf-4", "-std=gnu11", "-fno-stack-protector", "-fno-tree-slp-vectorize",
    NULL};

// Compilers like to merge the handlers' common ends, which costs a jump, and to merge or copy the
// indirect jump itself, which would turn one style into another.
static const char *const clang_flags[DISPATCH_COUNT][10] = {
    [DISPATCH_SWITCH] = {"-mllvm", "-enable-tail-merge=false", "-mllvm",
                         "-simplifycfg-sink-common=false", "-mllvm", "-disable-early-taildup",
                         "-mllvm", "-tail-dup-placement=false"},
    [DISPATCH_GOTO] = {"-mllvm", "-enable-tail-merge=false", "-mllvm",
                       "-simplifycfg-sink-common=false", "-mllvm", "-tail-dup-pred-size=5000",
                       "-mllvm", "-tail-dup-succ-size=5000"},
    [DISPATCH_TAIL] = {"-mllvm", "-enable-tail-merge=false", "-mllvm",
                       "-simplifycfg-sink-common=false"},
    [DISPATCH_DIRECT] = {"-mllvm", "-enable-tail-merge=false", "-mllvm",
                         "-simplifycfg-sink-common=false", "-g0",
                         "-fno-asynchronous-unwind-tables"},
};
static const char *const gcc_flags[] = {"-fno-gcse", "-fno-crossjumping", "-fno-tree-tail-merge",
                                        NULL};

bool vm_check_compiler(const HostCompiler *compiler, Dispatch dispatch, GError **error) {
    if (dispatch < DISPATCH_TAIL || (compiler->has_musttail && compiler->has_preserve_none))
        return true;
    return FAIL(
        error, "%s cannot build '%s' dispatch: it lacks the %s attribute; clang 19 or later has it",
        compiler->name, dispatch_names[dispatch],
        compiler->has_musttail ? "preserve_none" : "musttail");
}

GStrv vm_flags(const HostCompiler *compiler, Dispatch dispatch) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    strv_builder_add_all(flags, (const char **)common_flags);
    if (!compiler->is_clang)
        strv_builder_add_all(flags, (const char **)gcc_flags);
    // The options that size tail duplication came with preserve_none, in clang 19, as did the need.
    else if (dispatch != DISPATCH_GOTO || compiler->has_preserve_none)
        strv_builder_add_all(flags, (const char **)clang_flags[dispatch]);
#ifdef __aarch64__
    // A compressed table holds only the distances that the compiler's own order of handlers has.
    if (compiler->is_clang)
        STRV_BUILDER_ADD(flags, "-mllvm", "-aarch64-enable-compress-jump-tables=false");
#endif
    return g_strv_builder_end(flags);
}

static void print_listed_row(GString *out, const Row *row) {
    g_string_append_printf(out, " \\\n    X(row_%s, %u, %u)", row->name, row->opcode,
                           row->opcode + row->opcode_count - 1);
}

// clang tests for a range of 64 cases or more with a branch ahead of the jump table, which would
// give that row a dispatch of its own. So a switch has such a range in parts.
static void print_heading(GString *out, const Row *row, Dispatch dispatch) {
    unsigned part = dispatch == DISPATCH_SWITCH ? MIN(row->opcode_count, 32) : row->opcode_count;
    for (unsigned first = row->opcode; first < row->opcode + row->opcode_count; first += part)
        g_string_append_printf(out, "HANDLER(row_%s, %u, %u) ", row->name, first, first + part - 1);
}

char *vm_source(const VmKind *kind) {
    const Isa *isa = kind->isa;
    GString *out = g_string_sized_new(1 << 16);
    g_string_append_printf(out,
                           "// A VM, generated from its ISA's description.\n"
                           "#define GUEST_GUARD %d\n#define VM_PROBE %d\n#define VM_STACK %d\n"
                           "#define VM_UNIT %u\n#define VM_OPCODE_BITS %u\n"
                           "#include \"vms/generate/skeleton/%s.h\"\n\n#define ROWS(X)",
                           kind->guard, kind->probe, isa->family == FAMILY_STACK,
                           isa_unit_bytes(isa), isa->opcode_bits, dispatch_names[kind->dispatch]);
    for (unsigned i = 0; i < isa->row_count; i++)
        print_listed_row(out, isa->rows[i]);
    g_string_append(out, "\n\nVM_BEGIN\n");
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *row = isa->rows[i];
        g_string_append_printf(out, "\n// %s.\n", row->effect_text);
        print_heading(out, row, kind->dispatch);
        g_string_append(out, "{\n");
        handler_print(out, row);
        g_string_append(out, "}\n");
    }
    g_string_append(out, "\nVM_END\n");
    return g_string_free(out, false);
}

GStrv vm_build_from(const VmKind *kind, LibraryRecipe recipe, const unsigned *layouts,
                    unsigned count, GError **error) {
    if (!vm_check_compiler(kind->compiler, kind->dispatch, error))
        return NULL;
    g_auto(GStrv) flags = vm_flags(kind->compiler, kind->dispatch);
    g_autofree char *label = g_strdup_printf(
        "%.40s-%s", kind->isa->name, kind->probe ? "probe" : dispatch_names[kind->dispatch]);
    g_autofree char *skeleton =
        g_strdup_printf("vms/generate/skeleton/%s.h", dispatch_names[kind->dispatch]);
    const char *headers[] = {skeleton, NULL};
    recipe.compiler = kind->compiler;
    recipe.label = label;
    recipe.flags = (const char *const *)flags;
    recipe.headers = headers;
    return library_build(&recipe, layouts, count, error);
}

GStrv vm_build(const VmKind *kind, const unsigned *layouts, unsigned count, GError **error) {
    g_autofree char *source = vm_source(kind);
    LibraryRecipe recipe = {.sources = (const char *[]){source, NULL},
                            .arrangement = kind->probe ? ARRANGE_NOTHING : ARRANGE_HANDLERS};
    return vm_build_from(kind, recipe, layouts, count, error);
}

VmEntry *vm_load(const VmKind *kind, GError **error) {
    g_auto(GStrv) path = vm_build(kind, &kind->layout, 1, error);
    return path ? (VmEntry *)library_open(*path, VM_ENTRY_NAME, NULL, error) : NULL;
}

VmEntry *vm_load_probe(const Isa *isa, const HostCompiler *compiler, GError **error) {
    return vm_load(&(VmKind){.isa = isa, .compiler = compiler, .probe = true}, error);
}

void vm_call(void *call, Guest *guest) {
    const VmCall *details = call;
    details->vm(guest, details->entry, details->probe);
}
