// The program's busiest scalar statics and globals, and what each instruction and function does to
// them.
#pragma once

#include "compiler/opt/calls.h"
#include "compiler/opt/memory.h"

enum { WORD_LIMIT = 64 };

typedef uint64_t WordSet;

typedef struct {
    WordSet loads, stores; // exactly that word, by its constant address
    WordSet reads, writes; // possibly, in some other way
} WordEffect;

// A global, or 4 or 8 bytes of memory that are aligned.
typedef struct {
    Extent extent;
    bool is_wide; // else nothing loads more than 32 bits of it
    uint64_t weight;
} Word;

typedef struct {
    Word items[WORD_LIMIT]; // ascending, and apart from each other
    uint32_t count;
    bool main_is_called;
    CallGraph *graph;
    WordEffect calls[]; // by the node that a call leads to
} Words;

Words *words_find(const IrProgram *program);
void words_free(Words *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, words_free)

// Inserts a load of the word, and then, if asked, a store of what that gave.
void words_insert_access(IrFunction *function, IrValue *before, const Word *word, bool store_too);

WordEffect words_effect(const Words *words, const IrValue *value);
void words_add_effect(WordEffect *sum, WordEffect effect);
