#include "vms/generate/vm.h"

#include "compiler/isa/encoding.h"
#include "vms/generate/handlers.h"

// A name that is no C word is respelt, and its row's number keeps it apart from all the others.
static char *handler_name(const VariantHandler *handler) {
    const Row *row = handler->row;
    g_autofree char *word =
        g_strcanon(g_strdup(row->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
    if (handler->variant)
        return g_strdup_printf("variant%u_%s", handler->first, word);
    return g_str_equal(word, row->name) ? g_strconcat("row_", word, NULL)
                                        : g_strdup_printf("row%u_%s", row->index, word);
}

static void print_listed(GString *out, const VariantHandler *handler) {
    g_autofree char *name = handler_name(handler);
    g_string_append_printf(out, " \\\n    X(%s, %u, %u)", name, handler->first, handler->last);
}

static void print_heading(GString *out, const VariantHandler *handler, const DispatchStyle *style) {
    g_autofree char *name = handler_name(handler);
    unsigned part = MIN(handler->last - handler->first + 1, style->most_cases ?: UINT_MAX);
    for (unsigned first = handler->first; first <= handler->last; first += part)
        g_string_append_printf(out, "HANDLER(%s, %u, %u) ", name, first, first + part - 1);
}

static char *model_header(const VmOptions *options) {
    return g_strdup_printf("vms/generate/values/%s.h", value_models[options->slots.values].name);
}

char *vm_source(const Isa *isa, const VmOptions *options) {
    const DispatchStyle *style = &dispatch_styles[options->dispatch];
    g_autoptr(Variants) variants = variants_new(isa, options->slots);
    g_autofree char *model = model_header(options);
    GString *out = g_string_sized_new(1 << 16);
    g_string_append_printf(out,
                           "// A VM, generated from its ISA's description.\n"
                           "#define GUEST_GUARD %d\n#define VM_PROBE %d\n#define VM_STACK %d\n"
                           "#define VM_ACCUMULATOR %d\n#define VM_TOS %d\n"
                           "#define VM_UNIT %u\n#define VM_OPCODE_BITS %u\n"
                           "#define VM_POOL_ENTRY %u\n#define VM_FUNCTION_POOLS %d\n"
                           "#include \"%s\"\n"
                           "#include \"vms/generate/skeleton/%s.h\"\n\n#define ROWS(X)",
                           options->guard, options->probe, isa->family == FAMILY_STACK,
                           isa->has_accumulator, options->slots.tos, isa_unit_bytes(isa),
                           isa->opcode_bits, isa->pool_entry_bytes,
                           isa->pool_scope == POOL_FUNCTION, model, style->name);
    VARIANTS_EACH_HANDLER (handler, variants)
        print_listed(out, handler);
    g_string_append(out, "\n\nVM_BEGIN\n");
    VARIANTS_EACH_HANDLER (handler, variants) {
        const Row *row = handler->row;
        g_string_append_printf(out, "\n// %s.\n", row->selector ? "An escape" : row->effect_text);
        print_heading(out, handler, style);
        g_string_append(out, "{\n");
        handler_print(out, variants, row, handler->variant);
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
    g_autofree char *model = style->form == FORM_BYTECODE ? model_header(options) : NULL;
    const char *headers[] = {skeleton, model, NULL};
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
