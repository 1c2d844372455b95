// Micros as text: a line for each, with its form and then the values of the operands that it has.
// "L" before the form marks a label, whose number is that of its line, and "@N" gives a target.
#pragma once

#include "tests/support/must.h"
#include "vms/direct/analyse.h"
#include "vms/direct/pattern.h"

static inline Micro micro_of(const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    char **word = words;
    Micro micro = {0};
    if (g_str_equal(*word, "L")) {
        micro.is_target = micro.starts_cell = true;
        return micro.form.action = ACTION_NOTHING, micro;
    }
    g_autofree char *text = g_strconcat("| ", *word++, NULL);
    g_autoptr(GArray) patterns = MUST(patterns_parse, text);
    micro.form = g_array_index(patterns, Pattern, 0).forms[0];
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        if (micro.form.where[k] >= WHERE_SLOT)
            micro.values[k] = g_ascii_strtoull(*word++, NULL, 0);
    micro.target = *word ? g_ascii_strtoull(*word + 1, NULL, 0) : 0;
    return micro;
}

// The function has ten slots, and the places from 10 up are temporary.
static inline MicroCode micros_of(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    MicroCode code = {g_array_new(false, false, sizeof(Micro)), g_array_new(false, false, 4),
                      g_strv_length(lines), (Places){10, 10, 90, 100}, NULL};
    for (uint32_t i = 0; lines[i]; i++) {
        Micro micro = micro_of(lines[i]);
        micro.origin = micro.instruction = i;
        g_array_append_val(code.micros, micro);
    }
    return code;
}

// Without the values of operands in registers, and without targets.
static inline char *micros_text(const MicroCode *code) {
    GString *out = g_string_new(NULL);
    for (const Micro *micro = micro_begin(code); micro < micro_end(code); micro++) {
        g_string_append(out, out->len ? "\n" : "");
        if (micro->form.action == ACTION_NOTHING && micro->is_target)
            g_string_append(out, "L");
        else
            form_print(out, micro->form);
        for (unsigned k = 0; k < MICRO_OPERANDS; k++)
            if (micro->form.where[k] >= WHERE_SLOT)
                g_string_append_printf(out, " %" G_GUINT64_FORMAT, micro->values[k]);
    }
    return g_string_free(out, false);
}
