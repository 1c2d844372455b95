// Keeps the most recently used words of a text in a uthash table, each with a utarray of the places
// where it has come since it was last evicted. Then it sorts them, and writes each one's places.
#pragma vmduel package "uthash-dev"
#include <utarray.h>
#include <uthash.h>

#include "lib/driver.h"

typedef struct {
    UT_array *places;
    UT_hash_handle hh; // the name that the macros expect
} Entry;

static Entry *entries; // the least recently used is first

static Entry *take_or_make(const uint8_t *word, unsigned length) {
    Entry *entry = NULL;
    HASH_FIND(hh, entries, word, length, entry);
    if (entry) {
        HASH_DEL(entries, entry);
        return entry;
    }
    MUST(entry = malloc(sizeof *entry));
    utarray_new(entry->places, &ut_int_icd);
    return entry;
}

static void evict(Entry *entry) {
    HASH_DEL(entries, entry);
    utarray_free(entry->places);
    free(entry);
}

static int by_count(const Entry *a, const Entry *b) {
    int more = (int)utarray_len(b->places) - (int)utarray_len(a->places);
    return more ? more : *(int *)utarray_front(a->places) - *(int *)utarray_front(b->places);
}

int main(void) {
    unsigned capacity = read_number();
    Part words = read_part(); // each after a byte with its length
    int place = 0;
    for (const uint8_t *next = words.bytes; *next; next += 1 + *next, place++) {
        Entry *entry = take_or_make(next + 1, *next);
        utarray_push_back(entry->places, &place);
        HASH_ADD_KEYPTR(hh, entries, next + 1, *next, entry);
        if (HASH_COUNT(entries) > capacity)
            evict(entries);
    }
    HASH_SORT(entries, by_count);
    for (const Entry *entry = entries; entry; entry = entry->hh.next)
        write_bytes(utarray_front(entry->places), utarray_len(entry->places) * sizeof place);
}
