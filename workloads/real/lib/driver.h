// What the drivers share. An input is a series of parts, each after its size in four bytes, so that
// reading it takes no copying and next to no steps.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(condition)                                                                            \
    ((condition) ? (void)0 : (fputs("failed: " #condition "\n", stderr), exit(1)))

typedef struct {
    uint8_t *bytes; // and then a zero
    int size;
} Part;

static inline int read_number(void) {
    int32_t number = 0;
    MUST(fread(&number, sizeof number, 1, stdin) == 1);
    return number;
}

static inline Part read_part(void) {
    int size = read_number();
    Part part = {malloc(size + 1), size};
    MUST(part.bytes && fread(part.bytes, 1, size, stdin) == (size_t)size);
    part.bytes[size] = 0;
    return part;
}

static inline void write_bytes(const void *bytes, size_t size) {
    MUST(fwrite(bytes, 1, size, stdout) == size);
}

// For an RGB image that may rightly differ between versions of a library. The next parts of the
// input are a tolerance, and some pixels as the script has worked them out.
static inline void check_samples(const uint8_t *pixels, int width, int height) {
    typedef struct {
        uint16_t x, y, colour[3];
    } Sample;
    int tolerance = read_number(), wrong = 0;
    Part part = read_part();
    const Sample *samples = (const Sample *)part.bytes;
    int count = part.size / (int)sizeof *samples;
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        MUST(sample->x < width && sample->y < height);
        const uint8_t *pixel = pixels + 3 * (sample->y * width + sample->x);
        for (int channel = 0; channel < 3; channel++)
            wrong += abs(pixel[channel] - sample->colour[channel]) > tolerance;
    }
    printf("%d x %d, %d wrong\n", width, height, wrong);
}
