// Reads the binary format's numbers, names and vectors.
//
// The first fault is remembered, and from then on every read gives 0 and nothing is left to read.
// So a caller need only check before it uses what it read as an index.
#pragma once

#include "compiler/wasm/feature.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_set;
    uint32_t offset;
    WasmFeature feature; // if the module is only unsupported
    char cause[400];
} Refusal;

typedef struct {
    uint32_t start, size;
} Span;

typedef struct {
    const uint8_t *bytes; // the whole file
    uint32_t at, end;
    uint32_t item; // where the thing being read starts; a refusal points there
    Refusal *refusal;
} Reader;

static inline Reader reader_of(const uint8_t *bytes, Span span, Refusal *refusal) {
    return (Reader){bytes, span.start, span.start + span.size, span.start, refusal};
}

static inline bool reader_is_good(const Reader *reader) {
    return !reader->refusal->is_set;
}

static inline bool reader_has_more(const Reader *reader) {
    return reader_is_good(reader) && reader->at < reader->end;
}

// Marks the start of an item, and tells whether reading may go on.
static inline bool reader_begin(Reader *reader) {
    reader->item = reader->at;
    return reader_is_good(reader);
}

// All three give false. The last says so only if `count` of `what` is too many.
bool reader_refuse(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool reader_lack(Reader *reader, WasmFeature feature);
bool reader_check_limit(Reader *reader, uint64_t count, uint32_t limit, const char *what);

// Whether there is a `what` of that index.
bool reader_check_index(Reader *reader, uint32_t index, uint32_t count, const char *what);

uint8_t reader_peek(const Reader *reader);
uint64_t read_fixed(Reader *reader, unsigned size); // little-endian
uint64_t read_unsigned(Reader *reader, unsigned bits);
int64_t read_signed(Reader *reader, unsigned bits);
Span read_span(Reader *reader, uint64_t size);

static inline uint8_t read_byte(Reader *reader) {
    return (uint8_t)read_fixed(reader, 1);
}

static inline uint32_t read_u32(Reader *reader) {
    return (uint32_t)read_unsigned(reader, 32);
}

// Bytes that follow their count.
static inline Span read_sized(Reader *reader) {
    return read_span(reader, read_u32(reader));
}

// The same, which must be UTF-8.
Span read_name(Reader *reader);

// The length of a vector of `what`. It is never more than the bytes that are left.
uint32_t read_count(Reader *reader, uint32_t limit, const char *what);

bool reader_span_is(const Reader *reader, Span span, const char *text);
