// Makes a landscape of doubles from gradient noise, and takes its statistics and its contours.
#include "training.h"

#include <math.h>

enum { SIZE = 44 };

static uint8_t shuffled[512];
static double heights[SIZE][SIZE];

static double gradient(int hash, double x, double y) {
    return (hash & 1 ? x : -x) + (hash & 2 ? y : -y);
}

static double between(double from, double to, double t) {
    return from + t * t * t * (t * (t * 6 - 15) + 10) * (to - from);
}

static double noise(double x, double y) {
    int column = (int)floor(x) & 255, row = (int)floor(y) & 255;
    x -= floor(x);
    y -= floor(y);
    const uint8_t *left = &shuffled[shuffled[column] + row];
    const uint8_t *right = &shuffled[shuffled[column + 1] + row];
    return between(between(gradient(left[0], x, y), gradient(right[0], x - 1, y), x),
                   between(gradient(left[1], x, y - 1), gradient(right[1], x - 1, y - 1), x), y);
}

int main(void) {
    for (int i = 0; i < 256; i++)
        shuffled[i] = shuffled[256 + i] = (uint8_t)random_below(256);
    double mean = 0, spread = 0, steepest = 0;
    for (int y = 0, count = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            for (int octave = 1; octave <= 4; octave *= 2)
                heights[y][x] += noise(x * octave / 9.0, y * octave / 9.0) / octave;
            double change = heights[y][x] - mean;
            mean += change / ++count;
            spread += change * (heights[y][x] - mean);
        }
    for (int level = -2; level <= 2; level++) {
        double height = mean + level * sqrt(spread) / SIZE, length = 0;
        for (int y = 1; y < SIZE; y++)
            for (int x = 1; x < SIZE; x++) {
                double here = heights[y][x];
                double east = here - heights[y][x - 1], south = here - heights[y - 1][x];
                if ((here < height) != (heights[y][x - 1] < height))
                    length += (here - height) / east;
                if (east * east + south * south > steepest)
                    steepest = east * east + south * south;
            }
        note((int64_t)((length + steepest) * 1000));
    }
    return finish();
}
