// The ways to fit a phrase's blanks into an instruction.
#include "vms/mine/phrase.h"

enum { MOST_OPCODE_BITS = 3 };

// In bits. Fields grow in proportion to what they want.
typedef struct {
    unsigned least, wanted, most;
} WidthRange;

static WidthRange range_of(const Isa *isa, const Blank *blank) {
    switch (blank->kind) {
    case FIELD_REGISTER:
        return (WidthRange){2, MIN(isa_register_bits(isa), 4), isa_register_bits(isa)};
    case FIELD_SLOT:
        return (WidthRange){2, isa->family == FAMILY_STACK ? 4 : isa_register_bits(isa) + 2, 8};
    case FIELD_DEPTH: return (WidthRange){2, 4, 8};
    case FIELD_RELATIVE: return (WidthRange){4, 7, 16};
    default: return (WidthRange){2, blank->most_bits ?: 8, blank->most_bits ?: 32};
    }
}

// A place that does not fit loses the whole row, while most immediates and distances are small.
// So places are served first. Gives whether every field got what it wants.
static bool deal_bits(const Isa *isa, const Blank *blanks, Fitting *fitting, unsigned bits) {
    for (;; bits--) {
        unsigned neediest = fitting->count, lowest = UINT_MAX;
        for (unsigned i = 0; i < fitting->count; i++) {
            WidthRange range = range_of(isa, &blanks[i]);
            unsigned has = fitting->fields[i].bits, fullness = 64 * has / range.wanted;
            if (blanks[i].kind == FIELD_REGISTER && has < range.wanted)
                fullness /= 4;
            if (has < range.most && fullness < lowest) {
                lowest = fullness;
                neediest = i;
            }
        }
        if (bits == 0 || neediest == fitting->count)
            return lowest >= 64;
        fitting->fields[neediest].bits++;
    }
}

// Whole bytes are the quickest to decode, so fields that have the room are rounded to them.
static bool fit_in_bytes(const Isa *isa, const Blank *blanks, Fitting *fitting, unsigned bits) {
    if (bits < 8 * fitting->count || (isa->registers && isa_register_bits(isa) < 8))
        return false;
    for (unsigned i = 0; i < fitting->count; i++)
        fitting->fields[i].bits = MIN(8, range_of(isa, &blanks[i]).most);
    bits -= 8 * fitting->count;
    for (unsigned round = 0; round < 3; round++)
        for (unsigned i = 0; i < fitting->count && bits >= 8; i++)
            if (fitting->fields[i].bits + 8 <= range_of(isa, &blanks[i]).most) {
                fitting->fields[i].bits += 8;
                bits -= 8;
            }
    return true;
}

// Gives whether more bits would be of no great use.
static bool share(const Isa *isa, const Blank *blanks, Fitting fitting, unsigned bits,
                  GArray *fittings) {
    unsigned least = 0;
    for (unsigned i = 0; i < fitting.count; i++) {
        fitting.fields[i] =
            (Field){.kind = blanks[i].kind, .bits = range_of(isa, &blanks[i]).least};
        least += fitting.fields[i].bits;
    }
    if (least > bits)
        return false;
    bool is_enough =
        fit_in_bytes(isa, blanks, &fitting, bits) || deal_bits(isa, blanks, &fitting, bits - least);
    unsigned used = 0;
    for (unsigned i = 0; i < fitting.count; i++)
        used += fitting.fields[i].bits;
    if (fitting.units == 1 || used > (fitting.units - 2) * isa->unit_bits)
        g_array_append_val(fittings, fitting);
    return is_enough;
}

void widths_share(const Isa *isa, const Blank *blanks, unsigned count, GArray *fittings) {
    unsigned room = isa->unit_bits - isa->opcode_bits;
    for (unsigned extra = 0; extra <= MOST_OPCODE_BITS; extra++)
        if (share(isa, blanks, (Fitting){.count = count, .units = 1, .opcodes = 1U << extra},
                  room + extra, fittings))
            break;
    for (unsigned units = 2; units <= isa->longest_mined && count > 0; units++)
        share(isa, blanks, (Fitting){.count = count, .units = units, .opcodes = 1},
              (units - 1) * isa->unit_bits, fittings);
}

bool widths_build_in(const Blank *blanks, unsigned count, unsigned popped, Fitting *fitting) {
    *fitting = (Fitting){.count = count, .units = 1, .opcodes = 1};
    for (unsigned i = 0; i < count; i++) {
        Field *field = &fitting->fields[i];
        *field = (Field){.kind = blanks[i].kind, .popped = i == popped};
        if (i != popped && (field_is_immediate(field) || field_is_distance(field)))
            return false;
        if (field_is_distance(field))
            field->kind = (int32_t)blanks[i].value < 0 ? FIELD_BACK : FIELD_AHEAD;
        else if (field_is_immediate(field))
            field->kind = FIELD_UNSIGNED;
        else if (i != popped)
            field->bias = (int32_t)blanks[i].value;
    }
    return true;
}

// Fields that are whole bytes go last, where they start on a byte.
void widths_print(GString *out, const Isa *isa, const Blank *blanks, const Fitting *fitting) {
    const char *separator = fitting->units > 1 ? "+ " : "";
    for (unsigned pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < fitting->count; i++) {
            const Field *field = &fitting->fields[i];
            bool is_bytes =
                field->bits % 8 == 0 || (field->kind != FIELD_REGISTER && field->bits > 8);
            if ((is_bytes != (fitting->units > 1)) != pass)
                continue;
            g_string_append_printf(out, "%s%c:%s", separator, blanks[i].name,
                                   field_kind_name(field->kind));
            separator = " ";
            if (field->popped)
                g_string_append_c(out, '*');
            else if (field->bits == 0)
                g_string_append_printf(out, "=%d", field->bias);
            else if (field->kind != FIELD_REGISTER || field->bits != isa_register_bits(isa))
                g_string_append_printf(out, "%u", field->bits);
        }
}
