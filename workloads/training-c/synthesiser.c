// Plays a wavetable through envelopes, filters and an echo, from floats to 16-bit samples.
#include "training.h"

#include <math.h>

enum { TABLE = 64, BLOCK = 128, ECHO = 331 };

typedef struct {
    float phase, pitch, level, decay;
} Voice;

typedef struct {
    float feed[3], back[2], state[2];
} Filter;

static float wave[TABLE + 1], echo[ECHO];

static void play(Voice *voice, float *out, int count) {
    while (count--) {
        int index = (int)voice->phase;
        float between = voice->phase - floorf(voice->phase);
        *out++ += voice->level * (wave[index] + between * (wave[index + 1] - wave[index]));
        voice->level *= voice->decay;
        if ((voice->phase += voice->pitch) >= TABLE)
            voice->phase -= TABLE;
    }
}

static float smooth(Filter *filter, float in) {
    float out = filter->feed[0] * in + filter->state[0];
    filter->state[0] = filter->feed[1] * in - filter->back[0] * out + filter->state[1];
    filter->state[1] = filter->feed[2] * in - filter->back[1] * out;
    return out;
}

int main(void) {
    static Voice voices[3];
    static Filter filter = {{0.0675F, 0.135F, 0.0675F}, {-1.143F, 0.413F}, {0}};
    static int16_t samples[BLOCK];
    for (int i = 0; i < TABLE; i++)
        wave[i] = (float)(i * (TABLE - i) * (TABLE - 2 * i)) / 25000;
    for (int block = 0, tap = 0; block < 48; block++) {
        float mix[BLOCK] = {0};
        voices[block % 3] = (Voice){0, 0.5F + (float)random_below(24) / 7, 0.6F, 0.998F};
        for (int i = 0; i < COUNT_OF(voices); i++)
            play(&voices[i], mix, BLOCK);
        for (int i = 0; i < BLOCK; i++, tap = (tap + 1) % ECHO) {
            float value = echo[tap] = smooth(&filter, mix[i]) + 0.4F * echo[tap];
            samples[i] = (int16_t)(32767 * (value > 1 ? 1 : value < -1 ? -1 : value));
        }
        note(samples[block] + samples[BLOCK - 1]);
    }
    return finish();
}
