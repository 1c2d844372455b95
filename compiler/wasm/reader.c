#include "compiler/wasm/reader.h"

#include <inttypes.h>
#include <string.h>

bool reader_refuse(Reader *reader, const char *format, ...) {
    Refusal *refusal = reader->refusal;
    if (refusal->is_set)
        return false;
    *refusal = (Refusal){.is_set = true, .offset = reader->item};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(refusal->cause, sizeof refusal->cause, format, arguments);
    va_end(arguments);
    return false;
}

bool reader_lack(Reader *reader, WasmFeature feature) {
    if (reader_is_good(reader)) {
        reader_refuse(reader, "unsupported feature: %s", wasm_feature_name(feature));
        reader->refusal->feature = feature;
    }
    return false;
}

bool reader_check_limit(Reader *reader, uint64_t count, uint32_t limit, const char *what) {
    if (count > limit)
        reader_refuse(reader, "too many %s: the limit is %" PRIu32, what, limit);
    return reader_is_good(reader);
}

bool reader_check_index(Reader *reader, uint32_t index, uint32_t count, const char *what) {
    if (index >= count)
        reader_refuse(reader, "unknown %s %" PRIu32, what, index);
    return reader_is_good(reader);
}

uint8_t reader_peek(const Reader *reader) {
    return reader_has_more(reader) ? reader->bytes[reader->at] : 0;
}

Span read_span(Reader *reader, uint64_t size) {
    if (size > reader->end - reader->at)
        reader_refuse(reader, "unexpected end: this needs bytes past 0x%" PRIx32, reader->end);
    Span span = {reader->at, reader_is_good(reader) ? (uint32_t)size : 0};
    reader->at += span.size;
    return span;
}

uint64_t read_fixed(Reader *reader, unsigned size) {
    Span span = read_span(reader, size);
    uint64_t number = 0;
    for (uint32_t i = span.size; i-- > 0;)
        number = number << 8 | reader->bytes[span.start + i];
    return number;
}

// LEB128. It may be padded up to its longest form, whose spare bits must only extend the number.
static uint64_t read_variable(Reader *reader, unsigned bits, bool is_signed) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < bits; shift += 7) {
        uint8_t byte = read_byte(reader);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte & 0x80)
            continue;
        bool is_negative = is_signed && byte & 0x40;
        unsigned used = MIN(bits - shift - is_signed, 7);
        if (byte >> used != (is_negative ? 0x7f >> used : 0))
            return reader_refuse(reader, "integer too large");
        return is_negative && shift + 7 < 64 ? number | UINT64_MAX << (shift + 7) : number;
    }
    return reader_refuse(reader, "integer representation too long");
}

uint64_t read_unsigned(Reader *reader, unsigned bits) {
    return read_variable(reader, bits, false);
}

int64_t read_signed(Reader *reader, unsigned bits) {
    return (int64_t)read_variable(reader, bits, true);
}

Span read_name(Reader *reader) {
    Span name = read_sized(reader);
    const char *text = (const char *)reader->bytes + name.start, *end = text + name.size;
    // GLib stops at a NUL, which a name may hold.
    for (const char *stop; !g_utf8_validate_len(text, end - text, &stop); text = stop + 1) {
        if (*stop) {
            reader_refuse(reader, "malformed UTF-8 encoding in a name");
            return (Span){0};
        }
    }
    return name;
}

uint32_t read_count(Reader *reader, uint32_t limit, const char *what) {
    uint32_t count = read_u32(reader);
    if (reader_check_limit(reader, count, limit, what) && count > reader->end - reader->at)
        reader_refuse(reader, "unexpected end: there is no room for %" PRIu32 " %s", count, what);
    return reader_is_good(reader) ? count : 0;
}

bool reader_span_is(const Reader *reader, Span span, const char *text) {
    return span.size == strlen(text) && memcmp(reader->bytes + span.start, text, span.size) == 0;
}
