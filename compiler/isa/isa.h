// An instruction set, as read from its description. docs/isa-format.md defines the format.
#pragma once

#include "compiler/isa/effect.h"
#include "compiler/isa/field.h"
#include "support/arena.h"

#include <glib.h>

enum { ROW_FIELDS = 12, ROW_BYTES = 64 };

#define REGISTERS_UNLIMITED UINT32_MAX

typedef enum { FAMILY_STACK, FAMILY_REGISTER } Family;

// What a step is spent on.
typedef enum { ROLE_WORK, ROLE_MOVEMENT, ROLE_CONTROL, ROLE_COUNT } Role;

// A row may stand for several **members**: ordinary rows that share its name, index and opcodes,
// and that are what the compiler chooses and the decoder gives. An escape row has one for each
// operation that fits, and its own effect is that of the first. A row whose fields can widen, or be
// constants, has one for each of its **forms**, and is itself laid out as the shortest. A row that
// is both has all the forms of its first operation, then those of the second, and so on.
typedef struct Row Row;
struct Row {
    const char *name;
    const char *text;          // its whole line, without any comment
    const char *operands_text; // "d:reg a:reg k:s8"
    const char *effect_text;   // "d = a + k"
    unsigned index;
    unsigned opcode, opcode_count;
    unsigned units;
    unsigned replaces; // the instructions that a `fused` row stands for; 0 for a base row
    bool is_mined, is_optional;
    const Field *popped; // its popped field, or NULL
    uint32_t position;   // in the description
    Role role;
    unsigned field_count;
    Field fields[ROW_FIELDS];
    Effect effect;
    uint8_t uses[EFFECT_NODES]; // of each of its nodes, as effect_count_uses gives them
    uint64_t offsets;           // a bit for each node that is `address + immediate`

    // The bits that neither an opcode nor a field gives, and their values; NULL if there are none.
    const uint8_t *mask, *pattern;
    uint8_t pool_units; // what the constants that it takes from the pool add to the code

    // A prefix row has one of these, and no effect.
    uint8_t multiplier; // of the widths of the next instruction's fields
    uint8_t high_bits;  // that it adds to one of them, each time that it is repeated
    const Row *prefix;  // of a form that has one
    uint8_t prefix_count;

    Row *members;
    unsigned member_count, form_count;

    const Field *selector; // of an escape row and its members; else NULL
    uint8_t selected;      // the node whose operation that picks; EFFECT_NONE for a sub-opcode
    bool has_sub_opcode;   // the description gives the selector's one value
    uint32_t selection;    // a member's value of the selector, or an escape row's first
    const Row *escape;     // of a member that a selector picks
    // Escape rows may share an opcode, and number their members on from each other.
    Row *sharer;      // the next that does
    const Row *owner; // the first, unless it is this one
};

static inline bool row_is_prefix(const Row *row) {
    return row->multiplier || row->high_bits;
}

// A row points at some of its own fields. This makes a copy of it point at the copy's.
static inline void row_point_as(Row *copy, const Row *row) {
    copy->popped = row->popped ? copy->fields + (row->popped - row->fields) : NULL;
    copy->selector = row->selector ? copy->fields + (row->selector - row->fields) : NULL;
}

static inline void row_copy(Row *copy, const Row *row) {
    *copy = *row;
    row_point_as(copy, row);
}

static inline unsigned row_choice_count(const Row *row) {
    return row->members ? row->member_count : !row_is_prefix(row);
}

// The rows that the compiler can choose for this one: its members, or else itself.
#define ROW_EACH_CHOICE(choice, row)                                                               \
    for (const Row *choice = (row)->members ?: (row),                                              \
                   *choice##_end = choice + row_choice_count(row);                                 \
         choice < choice##_end; choice++)

// How many values of its selector an escape row takes.
static inline unsigned row_selection_count(const Row *row) {
    return row->selector ? row->member_count / row->form_count : 0;
}

// Its first form. It is of the escape row or of one that shares its opcode; NULL if there is none.
static inline const Row *row_member(const Row *row, Value selection) {
    for (row = row->owner ?: row; row; row = row->sharer)
        if (selection - row->selection < row_selection_count(row))
            return &row->members[(selection - row->selection) * row->form_count];
    return NULL;
}

// The opcodes that it adds to those in use.
static inline unsigned row_own_opcodes(const Row *row) {
    return row->owner ? 0 : row->opcode_count;
}

// The operation that a member's selector names; NULL for a sub-opcode, and for any other row.
static inline const OpInfo *row_selected_op(const Row *row) {
    bool has_one = row->escape && row->selected != EFFECT_NONE;
    return has_one ? &op_table[row->effect.nodes[row->selected].op] : NULL;
}

// A selector takes a dispatch of its own, and so does each prefix.
static inline unsigned row_steps(const Row *row) {
    return 1U + (row->escape != NULL) + row->prefix_count;
}

typedef enum { POOL_NONE, POOL_FUNCTION, POOL_PROGRAM } PoolScope;

typedef struct IsaIndex IsaIndex;

typedef struct {
    Arena *arena;
    const char *name;
    const char *about;
    const char *text;       // a complete, standalone description, without the mined rows
    const char *mined_text; // empty if there are none
    Family family;
    unsigned unit_bits, opcode_bits;
    unsigned registers;
    bool has_accumulator;
    bool has_zero; // register number `registers` reads as 0
    PoolScope pool_scope;
    unsigned pool_entry_bytes;
    unsigned longest_mined; // in units; 0 if it takes no mined rows
    Op offset_op; // what `address + immediate` means in its rows: i32.add, or i32.add_sat_u
    unsigned opcodes_used;
    unsigned row_count;
    Row **rows;
    const Row **by_opcode;
    IsaIndex *index; // finds rows by their effect
} Isa;

// The width of a field that can name any register.
static inline unsigned isa_register_bits(const Isa *isa) {
    return g_bit_storage(isa->registers - 1 + isa->has_zero);
}

// How many of the pool's entries lie behind a field of this kind.
static inline unsigned isa_pool_entries(const Isa *isa, FieldKind kind) {
    return kind == FIELD_POOL64 && isa->pool_entry_bytes < sizeof(Value) ? 2 : 1;
}

// Reads a shipped ISA by its name, or a description by its path.
Isa *isa_load(const char *name, GError **error);
// `path` names the text in messages, and is where a relative `from` starts.
Isa *isa_parse(const char *path, const char *text, size_t size, GError **error);
// Adds the rows that the miner chose for its free opcodes, and numbers all the opcodes anew.
bool isa_add_mined(Isa *isa, const char *rows, GError **error);

// The same machine, with its mined rows, for programs whose offsets do not wrap. Where a row's
// address is something `+` an immediate, that is i32.add_sat_u here; `i32.add` by name still wraps.
// The original must outlive it.
Isa *isa_with_offsets(const Isa *isa);

void isa_free(Isa *isa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Isa, isa_free)

const Row *isa_find_row(const Isa *isa, const char *name);

// The row's bits, unit by unit and highest first: "opcode:7 d:3 a:3 b:3 | k:16".
char *row_describe_encoding(const Isa *isa, const Row *row);
