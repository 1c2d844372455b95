#include "vms/runtime/assembly.h"

#include "support/shuffle.h"

#include <glib.h>
#include <stdbool.h>

// All that must be known of the processor. Only the assembler knows how long x86 code is, so
// INSTRUCTION_BYTES is more than any handler's instructions take on average.
#if defined(__x86_64__)
#define JUMP "jmp"
#define LAST_INSTRUCTIONS "jmp", "jmpq", "notrack\tjmpq", "notrack jmp", "ret", "retq"
enum { IS_KNOWN = true, INSTRUCTION_BYTES = 8 };
#else
#define JUMP "b"
#define LAST_INSTRUCTIONS "b", "br", "ret"
#ifdef __aarch64__
enum { IS_KNOWN = true, INSTRUCTION_BYTES = 4 };
#else
enum { IS_KNOWN = false, INSTRUCTION_BYTES = 4 };
#endif
#endif

#define SYMBOL_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_."

// Goes before each handler. Nothing falls through it, so the text may be cut there.
#define HANDLER_MARK "/* handler */\n\t.text\n"

// A block that this many jumps lead to is shared by the handlers, as a switch's dispatch is.
enum { SHARED_BLOCK_JUMPS = 8 };

typedef enum { SECTION_CODE, SECTION_DATA, SECTION_DEBUG } Section;

typedef struct {
    const char *start, *word; // `word` is past the indentation
    size_t length;            // with the newline
    Section section;
} Line;

static bool begins_with_word(const Line *line, const char *word) {
    size_t length = strlen(word);
    return strncmp(line->word, word, length) == 0 && g_ascii_isspace(line->word[length]);
}

static Line before_first_line(const char *text) {
    return (Line){.start = text, .section = SECTION_CODE};
}

static bool next_line(Line *line) {
    line->start += line->length;
    const char *end = strchrnul(line->start, '\n');
    line->length = end - line->start + (*end != '\0');
    line->word = line->start + strspn(line->start, " \t");
    if (begins_with_word(line, ".text"))
        line->section = SECTION_CODE;
    else if (begins_with_word(line, ".data") || begins_with_word(line, ".bss"))
        line->section = SECTION_DATA;
    else if (begins_with_word(line, ".section"))
        line->section = g_strstr_len(line->start, (gssize)line->length, ".debug_") ? SECTION_DEBUG
                                                                                   : SECTION_DATA;
    return line->length > 0;
}

static bool is_label(const Line *line) {
    return line->word[strspn(line->word, SYMBOL_CHARACTERS)] == ':';
}

static bool is_instruction(const Line *line) {
    return line->section == SECTION_CODE && g_ascii_isalpha(*line->word) && !is_label(line);
}

static bool never_falls_through(const Line *line) {
    static const char *const names[] = {LAST_INSTRUCTIONS};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (begins_with_word(line, names[i]))
            return true;
    return false;
}

static char *symbol_at(const char *text) {
    return g_strndup(text, strspn(text, SYMBOL_CHARACTERS));
}

static char *first_operand(const Line *line) {
    const char *after = line->word + strcspn(line->word, " \t\n");
    return symbol_at(after + strspn(after, " \t"));
}

static char *last_operand(const Line *line) {
    const char *at = line->start + line->length - 1;
    while (at > line->word && !g_ascii_isspace(at[-1]))
        at--;
    return symbol_at(at);
}

typedef struct {
    GHashTable *in_tables; // a set of symbols
    GHashTable *jumps;     // how many lead to each symbol
} References;

static References find_references(const char *assembly) {
    References found = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (Line line = before_first_line(assembly); next_line(&line);) {
        if (line.section == SECTION_DATA) {
            g_hash_table_add(found.in_tables, first_operand(&line));
        } else if (is_instruction(&line)) {
            char *target = last_operand(&line);
            unsigned jumps = GPOINTER_TO_UINT(g_hash_table_lookup(found.jumps, target));
            g_hash_table_insert(found.jumps, target, GUINT_TO_POINTER(jumps + 1));
        }
    }
    return found;
}

// The code from one label that something leads to until the next.
typedef struct {
    const char *label; // in the text
    bool is_handler;
    bool is_fallen_into;
    unsigned jumps;        // that lead to it
    unsigned instructions; // in the end, with those of the blocks that run on from it
} Block;

// A handler must be free to move. The shared dispatch is entered by jumps alone too, or one handler
// would execute its padding.
static bool starts_run(const Block *block) {
    return !block->is_fallen_into || block->is_handler || block->jumps >= SHARED_BLOCK_JUMPS;
}

static void add_label(GArray *blocks, const Line *line, const References *references,
                      bool is_fallen_into) {
    g_autofree char *label = symbol_at(line->word);
    bool is_handler = g_hash_table_contains(references->in_tables, label);
    unsigned jumps = GPOINTER_TO_UINT(g_hash_table_lookup(references->jumps, label));
    if (!is_handler && !jumps)
        return;
    if (blocks->len == 0 || g_array_index(blocks, Block, blocks->len - 1).instructions > 0) {
        Block added = {.label = line->start, .is_fallen_into = is_fallen_into};
        g_array_append_val(blocks, added);
    }
    Block *block = &g_array_index(blocks, Block, blocks->len - 1);
    block->is_handler |= is_handler;
    block->jumps += jumps;
}

static GArray *find_blocks(const char *assembly) {
    References references = find_references(assembly);
    GArray *blocks = g_array_new(false, false, sizeof(Block));
    bool falls_through = false;
    for (Line line = before_first_line(assembly); next_line(&line);) {
        if (is_instruction(&line)) {
            falls_through = !never_falls_through(&line);
            if (blocks->len > 0)
                g_array_index(blocks, Block, blocks->len - 1).instructions++;
        } else if (line.section == SECTION_CODE && is_label(&line)) {
            add_label(blocks, &line, &references, falls_through);
        }
    }
    for (unsigned i = blocks->len; i-- > 1;) {
        Block *block = &g_array_index(blocks, Block, i);
        block[-1].instructions += starts_run(block) ? block->is_fallen_into : block->instructions;
    }
    g_hash_table_unref(references.in_tables);
    g_hash_table_unref(references.jumps);
    return blocks;
}

// The run moves to the next line unless it surely fits in what is left of this one.
static void print_alignment(GString *out, const Block *block) {
    g_autofree char *label = symbol_at(block->label);
    if (block->is_fallen_into)
        g_string_append_printf(out, "\t" JUMP "\t%s\n", label);
    if (block->is_handler)
        g_string_append(out, HANDLER_MARK);
    g_string_append_printf(out, "\t.balign\t%d,,%u\n", CACHE_LINE,
                           CLAMP(block->instructions * INSTRUCTION_BYTES, 2, CACHE_LINE) - 1);
}

char *assembly_align(const char *assembly) {
    if (!IS_KNOWN)
        return g_strdup(assembly);
    g_autoptr(GArray) blocks = find_blocks(assembly);
    GString *out = g_string_new(NULL);
    unsigned next = 0;
    for (Line line = before_first_line(assembly); next_line(&line);) {
        const Block *block = next < blocks->len ? &g_array_index(blocks, Block, next) : NULL;
        if (block && block->label == line.start) {
            next++;
            if (starts_run(block))
                print_alignment(out, block);
        }
        if (line.section != SECTION_CODE || !begins_with_word(&line, ".p2align"))
            g_string_append_len(out, line.start, (gssize)line.length);
    }
    return g_string_free(out, false);
}

static bool describes_order(const Line *line) {
    return line->section == SECTION_DEBUG || begins_with_word(line, ".loc") ||
           begins_with_word(line, ".file") || begins_with_word(line, ".size") ||
           strncmp(line->word, ".cfi_", strlen(".cfi_")) == 0;
}

char *assembly_shuffle(const char *aligned, unsigned seed) {
    g_autoptr(GString) bare = g_string_new(NULL);
    for (Line line = before_first_line(aligned); next_line(&line);)
        if (!describes_order(&line))
            g_string_append_len(bare, line.start, (gssize)line.length);
    g_auto(GStrv) parts = g_strsplit(bare->str, HANDLER_MARK, -1);
    if (!parts[0])
        return g_strdup("");
    unsigned count = g_strv_length(parts + 1);
    g_autofree unsigned *order = SHUFFLE_ORDER(count, seed);
    GString *out = g_string_new(parts[0]);
    for (unsigned i = 0; i < count; i++)
        g_string_append(g_string_append(out, HANDLER_MARK), parts[1 + order[i]]);
    return g_string_free(out, false);
}
