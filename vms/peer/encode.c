#include "vms/peer/encode.h"

#include <string.h>

enum { DIGIT_BITS = 7, DIGIT = 0x7f, SIGN = 0x40, MORE = 0x80 };

void encode_byte(GByteArray *bytes, uint8_t byte) {
    g_byte_array_append(bytes, &byte, 1);
}

void encode_number(GByteArray *bytes, uint64_t number) {
    for (; number > DIGIT; number >>= DIGIT_BITS)
        encode_byte(bytes, (number & DIGIT) | MORE);
    encode_byte(bytes, number);
}

static void encode_signed(GByteArray *bytes, int32_t number) {
    for (; number < -SIGN || number >= SIGN; number >>= DIGIT_BITS)
        encode_byte(bytes, (number & DIGIT) | MORE);
    encode_byte(bytes, number & DIGIT);
}

void encode_sized(GByteArray *bytes, const void *data, size_t size) {
    encode_number(bytes, size);
    g_byte_array_append(bytes, data, size);
}

void encode_name(GByteArray *bytes, const char *name) {
    encode_sized(bytes, name, strlen(name));
}

void encode_steps(GByteArray *bytes, const Step *steps, size_t count) {
    for (const Step *step = steps; step < steps + count; step++) {
        g_byte_array_append(bytes, (const uint8_t *)step->opcode, step->opcode_size);
        if (step->form == OPERAND_UNSIGNED)
            encode_number(bytes, step->operand);
        else if (step->form == OPERAND_SIGNED)
            encode_signed(bytes, (int32_t)step->operand);
    }
}
