#include "vms/generate/vm.h"

#include "compiler/isa/encoding.h"
#include "vms/generate/handlers.h"

// A name that is no C word is respelt, and its row's number keeps it apart from all the others.
static char *handler_name(const Row *row) {
    g_autofree char *word =
        g_strcanon(g_strdup(row->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
    return g_str_equal(word, row->name) ? g_strconcat("row_", word, NULL)
                                        : g_strdup_printf("row%u_%s", row->index, word);
}

static void print_listed_row(GString *out, const Row *row) {
    g_autofree char *name = handler_name(row);
    g_string_append_printf(out, " \\\n    X(%s, %u, %u)", name, row->opcode,
                           row->opcode + row->opcode_count - 1);
}

static void print_heading(GString *out, const Row *row, const DispatchStyle *style) {
    g_autofree char *name = handler_name(row);
    unsigned part = MIN(row->opcode_count, style->most_cases ?: UINT_MAX);
    for (unsigned first = row->opcode; first < row->opcode + row->opcode_count; first += part)
        g_string_append_printf(out, "HANDLER(%s, %u, %u) ", name, first, first + part - 1);
}

char *vm_source(const Isa *isa, const VmOptions *options) {
    const DispatchStyle *style = &dispatch_styles[options->dispatch];
    GString *out = g_string_sized_new(1 << 16);
    g_string_append_printf(out,
                           "// A VM, generated from its ISA's description.\n"
                           "#define GUEST_GUARD %d\n#define VM_PROBE %d\n#define VM_STACK %d\n"
                           "#define VM_UNIT %u\n#define VM_OPCODE_BITS %u\n"
                           "#define VM_POOL_ENTRY %u\n#define VM_FUNCTION_POOLS %d\n"
                           "#include \"vms/generate/skeleton/%s.h\"\n\n#define ROWS(X)",
                           options->guard, options->probe, isa->family == FAMILY_STACK,
                           isa_unit_bytes(isa), isa->opcode_bits, isa->pool_entry_bytes,
                           isa->pool_scope == POOL_FUNCTION, style->name);
    for (unsigned i = 0; i < isa->row_count; i++)
        if (!isa->rows[i]->owner)
            print_listed_row(out, isa->rows[i]);
    g_string_append(out, "\n\nVM_BEGIN\n");
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Row *row = isa->rows[i];
        if (row->owner)
            continue;
        g_string_append_printf(out, "\n// %s.\n", row->selector ? "An escape" : row->effect_text);
        print_heading(out, row, style);
        g_string_append(out, "{\n");
        handler_print(out, isa, row);
        g_string_append(out, "}\n");
    }
    g_string_append(out, "\nVM_END\n");
    return g_string_free(out, false);
}

GStrv vm_build_from(const Isa *isa, const VmOptions *options, LibraryRecipe recipe,
                    const unsigned *layouts, unsigned count, GError **error) {
    const DispatchStyle *style = &dispatch_styles[options->dispatch];
    if (!dispatch_check_compiler(options->dispatch, options->compiler, error))
        return NULL;
    g_auto(GStrv) flags = dispatch_flags(options->dispatch, options->compiler);
    g_autofree char *label =
        g_strdup_printf("%.40s-%s", isa->name, options->probe ? "probe" : style->name);
    g_autofree char *skeleton = g_strdup_printf("vms/generate/skeleton/%s.h", style->name);
    const char *headers[] = {skeleton, NULL};
    recipe.compiler = options->compiler;
    recipe.label = recipe.label ?: label;
    recipe.flags = (const char *const *)flags;
    recipe.headers = headers;
    return library_build(&recipe, layouts, count, error);
}

GStrv vm_build(const Isa *isa, const VmOptions *options, const unsigned *layouts, unsigned count,
               GError **error) {
    g_autofree char *source = vm_source(isa, options);
    LibraryRecipe recipe = {.sources = (const char *[]){source, NULL},
                            .arrangement = options->probe ? ARRANGE_NOTHING : ARRANGE_HANDLERS};
    return vm_build_from(isa, options, recipe, layouts, count, error);
}

VmEntry *vm_load(const Isa *isa, VmOptions options, GError **error) {
    g_auto(GStrv) path = vm_build(isa, &options, &options.layout, 1, error);
    return path ? (VmEntry *)library_open(*path, VM_ENTRY_NAME, NULL, error) : NULL;
}

void vm_call(void *call, Guest *guest) {
    const VmCall *details = call;
    guest->entries = details->entries;
    details->vm(guest, details->entry, details->probe);
}
