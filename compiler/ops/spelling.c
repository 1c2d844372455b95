#include "compiler/ops/spelling.h"

#include <glib.h>
#include <string.h>

#define ALIAS(name, RESULT, FIRST, SECOND, NAME, FORM)                                             \
    {name, TYPE_##RESULT, {TYPE_##FIRST, TYPE_##SECOND}, OP_##NAME, SPELLING_##FORM}

static const Spelling aliases[] = {
    ALIAS("i32.eqz", I32, I32, NONE, I32_EQ, AND_ZERO),
    ALIAS("i32.gt_u", I32, I32, I32, I32_LT_U, SWAPPED),
    ALIAS("i32.gt_s", I32, I32, I32, I32_LT_S, SWAPPED),
    ALIAS("i32.ge_u", I32, I32, I32, I32_LE_U, SWAPPED),
    ALIAS("i32.ge_s", I32, I32, I32, I32_LE_S, SWAPPED),
    ALIAS("i64.eqz", I32, I64, NONE, I64_EQ, AND_ZERO),
    ALIAS("i64.gt_u", I32, I64, I64, I64_LT_U, SWAPPED),
    ALIAS("i64.gt_s", I32, I64, I64, I64_LT_S, SWAPPED),
    ALIAS("i64.ge_u", I32, I64, I64, I64_LE_U, SWAPPED),
    ALIAS("i64.ge_s", I32, I64, I64, I64_LE_S, SWAPPED),
    ALIAS("f32.gt", I32, F32, F32, F32_LT, SWAPPED),
    ALIAS("f32.ge", I32, F32, F32, F32_LE, SWAPPED),
    ALIAS("f64.gt", I32, F64, F64, F64_LT, SWAPPED),
    ALIAS("f64.ge", I32, F64, F64, F64_LE, SWAPPED),
    ALIAS("i64.extend_i32_s", I64, I32, NONE, I64_EXTEND32_S, PLAIN),
    ALIAS("i64.extend_i32_u", I64, I32, NONE, COUNT, NOTHING),
    ALIAS("i32.reinterpret_f32", I32, F32, NONE, COUNT, NOTHING),
    ALIAS("i64.reinterpret_f64", I64, F64, NONE, COUNT, NOTHING),
    ALIAS("f32.reinterpret_i32", F32, I32, NONE, COUNT, NOTHING),
    ALIAS("f64.reinterpret_i64", F64, I64, NONE, COUNT, NOTHING),
    ALIAS("i64.load8_u", I64, I32, NONE, I32_LOAD8_U, PLAIN),
    ALIAS("i64.load16_u", I64, I32, NONE, I32_LOAD16_U, PLAIN),
    ALIAS("i64.load32_u", I64, I32, NONE, I32_LOAD, PLAIN),
    ALIAS("f32.load", F32, I32, NONE, I32_LOAD, PLAIN),
    ALIAS("f64.load", F64, I32, NONE, I64_LOAD, PLAIN),
    ALIAS("i64.store8", NONE, I32, I64, I32_STORE8, PLAIN),
    ALIAS("i64.store16", NONE, I32, I64, I32_STORE16, PLAIN),
    ALIAS("i64.store32", NONE, I32, I64, I32_STORE, PLAIN),
    ALIAS("f32.store", NONE, I32, F32, I32_STORE, PLAIN),
    ALIAS("f64.store", NONE, I32, F64, I64_STORE, PLAIN),
    ALIAS("memory.size", I32, NONE, NONE, MEMORY_GROW, AND_ZERO),
};

static bool is_spelt(const char *word, const char *text, size_t length) {
    return word && strncmp(word, text, length) == 0 && !word[length];
}

bool spelling_at(unsigned index, Spelling *spelling) {
    if (index < OP_COUNT) {
        const OpInfo *info = &op_table[index];
        *spelling = (Spelling){info->full_name, info->result, .op = index};
        memcpy(spelling->operands, info->operands, sizeof info->operands);
    } else if (index - OP_COUNT < G_N_ELEMENTS(aliases)) {
        *spelling = aliases[index - OP_COUNT];
    }
    return index < OP_COUNT + G_N_ELEMENTS(aliases);
}

bool spelling_find(const char *name, size_t length, Spelling *spelling) {
    for (unsigned i = 0; i < OP_COUNT; i++)
        if (is_spelt(op_table[i].full_name, name, length) ||
            (!op_table[i].symbol && is_spelt(op_table[i].short_name, name, length)))
            return spelling_at(i, spelling);
    for (unsigned i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (is_spelt(aliases[i].name, name, length))
            return spelling_at(OP_COUNT + i, spelling);
    return false;
}
