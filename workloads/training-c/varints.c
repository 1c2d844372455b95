// Packs a series of 64-bit readings as zigzag differences in seven-bit groups, and unpacks it.
#include "training.h"

typedef struct {
    uint8_t *at, *end;
} Cursor;

static void put(Cursor *cursor, int64_t value) {
    uint64_t bits = (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
    for (; bits >= 0x80; bits >>= 7)
        *cursor->at++ = (uint8_t)(bits | 0x80);
    *cursor->at++ = (uint8_t)bits;
}

static bool get(Cursor *cursor, int64_t *value) {
    uint64_t bits = 0;
    for (int shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
        uint8_t byte = *cursor->at++;
        bits |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *value = (int64_t)(bits >> 1) ^ -(int64_t)(bits & 1);
            return true;
        }
    }
    return false;
}

static int64_t readings[1000];
static uint8_t packed[10 * COUNT_OF(readings)];

int main(void) {
    for (int i = 0; i < COUNT_OF(readings); i++)
        readings[i] = 1700000000000 + (int64_t)(random_below(2001) - 1000) * (1 << i % 23);
    for (int stride = 1; stride <= 10; stride++) {
        Cursor writer = {packed, packed + sizeof packed};
        for (int i = 0; i < COUNT_OF(readings); i++)
            put(&writer, readings[i] - (i >= stride ? readings[i - stride] : 0));
        Cursor reader = {packed, writer.at};
        int64_t difference, sum = 0, least = INT64_MAX;
        while (get(&reader, &difference)) {
            sum += difference;
            least = difference < least ? difference : least;
        }
        note(sum + least + (writer.at - packed));
    }
    return finish();
}
