// The program's busiest scalar statics, and what each instruction and function does to them.
#pragma once

#include "compiler/ir/ir.h"

enum { WORD_LIMIT = 64 };

typedef uint64_t WordSet;

typedef struct {
    WordSet loads, stores; // exactly that word, by its constant address
    WordSet reads, writes; // possibly, in some other way
} WordEffect;

typedef struct {
    uint32_t addresses[WORD_LIMIT]; // ascending, and multiples of 4
    uint32_t count;
    bool main_is_called;
    WordEffect functions[]; // of a call, by the callee's id
} Words;

Words *words_find(const IrProgram *program); // for the caller to free

WordEffect words_effect(const Words *words, const IrValue *value);
void words_add_effect(WordEffect *sum, WordEffect effect);
