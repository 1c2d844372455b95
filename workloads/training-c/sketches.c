// Counts distinct keys with HyperLogLog and frequent ones with a count-min sketch, over SipHash's
// round.
#include "training.h"

static uint64_t rotate(uint64_t bits, int count) {
    return bits << count | bits >> (64 - count);
}

static uint64_t scramble(uint64_t key, int rounds) {
    uint64_t a = 0x736f6d6570736575, b = 0x646f72616e646f6d, c = ~a, d = b ^ key;
    for (int i = 0; i < rounds; i++) {
        a += b, b = rotate(b, 13) ^ a, a = rotate(a, 32);
        c += d, d = rotate(d, 16) ^ c;
        a += d, d = rotate(d, 21) ^ a;
        c += b, b = rotate(b, 17) ^ c, c = rotate(c, 32);
    }
    return a ^ b ^ c ^ d;
}

static uint8_t ranks[256];
static uint16_t counters[4][512];

static int count(uint64_t hash) {
    int least = UINT16_MAX;
    for (int row = 0; row < COUNT_OF(counters); row++) {
        hash = hash * 6364136223846793005 + 1;
        int seen = ++counters[row][hash >> 55];
        least = seen < least ? seen : least;
    }
    return least;
}

int main(void) {
    int frequent = 0;
    for (int i = 0; i < 6000; i++) {
        uint64_t hash = scramble((uint64_t)random_below(1 + i), 3 + i % 2);
        int rank = __builtin_clzll(hash | 0xff) + 1;
        if (rank > ranks[hash & 0xff])
            ranks[hash & 0xff] = (uint8_t)rank;
        frequent += count(hash) > 8;
    }
    double harmonic = 0;
    for (int i = 0; i < COUNT_OF(ranks); i++)
        harmonic += 1.0 / (double)((uint64_t)1 << ranks[i]);
    note((int64_t)(0.7183 * 256 * 256 / harmonic));
    note(frequent);
    return finish();
}
