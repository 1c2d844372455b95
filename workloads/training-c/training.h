// What the training programs in C share. Each makes up its own data, and prints one checksum that
// is the same on every host: none depends on the size of a long or the last bits of a sine.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static uint32_t random_state = 20240229, checksum;

// Every program calls these, so they are kept out of its loops' code, where they would be mined.
#define SHARED __attribute__((noinline, unused)) static

SHARED int random_below(int bound) {
    random_state = random_state * 69069 + 1;
    return (int)((random_state >> 8) % (uint32_t)bound);
}

SHARED void note(int64_t value) {
    checksum = checksum * 31 + (uint32_t)value + (uint32_t)((uint64_t)value >> 32);
}

SHARED void note_text(const char *text) {
    note((int64_t)strlen(text) * 256 + (unsigned char)text[0]);
}

SHARED void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        abort();
    return memory;
}

// Fills `text` with lines of words, and ends it with a NUL.
SHARED void make_prose(char *text, int size) {
    static const char *const words[] = {
        "the",     "river", "of",    "Stone",  "and",     "a",    "bridge", "winter",
        "carries", "to",    "light", "Market", "between", "1987", "in",     "quietly",
        "harbour", "is",    "42",    "narrow", "streets", "with", "old,",   "morning."};
    char *end = text + size - 1;
    for (int count = 1; text < end; count++) {
        for (const char *word = words[random_below(COUNT_OF(words))]; *word && text < end;)
            *text++ = *word++;
        if (text < end)
            *text++ = count % 9 ? ' ' : '\n';
    }
    *end = '\0';
}

// It does without printf, which would be most of a small program's code.
SHARED int finish(void) {
    char digits[9] = {0};
    for (int i = 0; i < 8; i++)
        digits[i] = "0123456789abcdef"[checksum >> (28 - 4 * i) & 15];
    return puts(digits) < 0;
}
