// A lossless audio codec: a predictor that adapts, and Rice codes in a stream of bits.
#include "training.h"

enum { SAMPLES = 2500, ORDER = 4 };

typedef struct {
    uint8_t *bytes;
    size_t position;
    uint32_t held;
    int count;
} Bits;

typedef struct {
    int weights[ORDER], history[ORDER];
} Predictor;

static void put_bits(Bits *bits, uint32_t value, int count) {
    bits->held = bits->held << count | value;
    for (bits->count += count; bits->count >= 8; bits->count -= 8)
        bits->bytes[bits->position++] = (uint8_t)(bits->held >> (bits->count - 8));
}

static int get_bits(Bits *bits, int count) {
    for (; bits->count < count; bits->count += 8)
        bits->held = bits->held << 8 | bits->bytes[bits->position++];
    bits->count -= count;
    return (int)(bits->held >> bits->count & ((1U << count) - 1));
}

static int predict(const Predictor *predictor) {
    int sum = 0;
    for (int i = 0; i < ORDER; i++)
        sum += predictor->weights[i] * predictor->history[i];
    sum >>= 8;
    return sum < INT16_MIN ? INT16_MIN : sum > INT16_MAX ? INT16_MAX : sum;
}

static void learn(Predictor *predictor, int sample, int miss) {
    for (int i = ORDER - 1; i >= 0; i--) {
        predictor->weights[i] += (miss ^ predictor->history[i]) < 0 ? -1 : 1;
        predictor->history[i] = i ? predictor->history[i - 1] : sample;
    }
}

static int16_t samples[SAMPLES];
static uint8_t stream[16 * SAMPLES];

int main(void) {
    for (int i = 0, level = 0, slope = 300; i < SAMPLES; i++) {
        slope -= level / 64;
        level += slope;
        samples[i] = (int16_t)(level + random_below(32));
    }
    Bits bits = {.bytes = stream};
    Predictor predictor = {.weights = {256}};
    for (int i = 0; i < SAMPLES; i++) {
        int miss = samples[i] - predict(&predictor), folded = miss < 0 ? -2 * miss - 1 : 2 * miss;
        for (int high = folded >> 6; high > 0; high--)
            put_bits(&bits, 1, 1);
        put_bits(&bits, folded & 63, 7);
        learn(&predictor, samples[i], miss);
    }
    put_bits(&bits, 0, 7);
    note((int64_t)bits.position);

    bits = (Bits){.bytes = stream};
    predictor = (Predictor){.weights = {256}};
    for (int i = 0; i < SAMPLES; i++) {
        int folded = 0;
        while (get_bits(&bits, 1))
            folded += 64;
        folded += get_bits(&bits, 6);
        int miss = folded % 2 ? -(folded + 1) / 2 : folded / 2, sample = predict(&predictor) + miss;
        if (sample != samples[i])
            return 1;
        learn(&predictor, sample, miss);
    }
    return finish();
}
