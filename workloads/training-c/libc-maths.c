// Great-circle distances, compound growth and a loudness scale, with <math.h>.
#include "training.h"

#include <math.h>

static double haversine(double latitude, double other_latitude, double longitude) {
    double across = sin((other_latitude - latitude) / 2), along = sin(longitude / 2);
    double chord = across * across + cos(latitude) * cos(other_latitude) * along * along;
    return 2 * 6371 * atan2(sqrt(chord), sqrt(1 - chord));
}

int main(void) {
    double distance = 0, growth = 0, loudness = 0;
    for (int i = 1; i <= 800; i++) {
        double x = random_below(3000) / 1000.0 - 1.5;
        distance += haversine(x, i / 700.0, i * 0.007);
        growth += pow(1.05, x * 10) + exp(-x * x) + log(i + x + 1) + fmod(i * 1.7, 2.3);
        loudness += 20 * log10f((float)i) + sinf((float)x) * expf((float)x) + tanh(x);
    }
    note(lround(distance / 100));
    note(lround(growth));
    note(lround(loudness / 10));
    return finish();
}
