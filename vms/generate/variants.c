#include "vms/generate/variants.h"

static void add_row(Variants *variants, const Row *row) {
    unsigned count = plan_variants(&variants->plans[row->index], slots_rules(variants->slots));
    variants->seconds[row->index] = variants->end;
    variants->end += count - 1;
    for (unsigned variant = 0; variant < count; variant++) {
        unsigned first = variants_number(variants, row, variant);
        VariantHandler handler = {row, variant, first,
                                  variant ? first : first + row->opcode_count - 1};
        g_array_append_val(variants->handlers, handler);
    }
}

Variants *variants_new(const Isa *isa, SlotOptions slots) {
    Variants *variants = g_new(Variants, 1);
    *variants = (Variants){isa,
                           slots,
                           plan_rows(isa),
                           g_new0(unsigned, isa->row_count),
                           1U << isa->opcode_bits,
                           g_array_new(false, false, sizeof(VariantHandler))};
    for (unsigned i = 0; i < isa->row_count; i++)
        if (!isa->rows[i]->owner)
            add_row(variants, isa->rows[i]);
    return variants;
}

void variants_free(Variants *variants) {
    g_free(variants->plans);
    g_free(variants->seconds);
    g_array_unref(variants->handlers);
    g_free(variants);
}
