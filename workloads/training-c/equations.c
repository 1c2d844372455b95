// Numerical methods on functions of doubles: Runge-Kutta steps, adaptive quadrature and bisection.
#include "training.h"

#include <math.h>

enum { DIMENSIONS = 3 };

typedef void System(const double *state, double *slopes);
typedef double Function(double x);

static void epidemic(const double *state, double *slopes) {
    slopes[0] = -0.9 * state[0] * state[1];
    slopes[2] = 0.2 * state[1];
    slopes[1] = -slopes[0] - slopes[2];
}

static void oscillator(const double *state, double *slopes) {
    slopes[0] = state[1];
    slopes[1] = 1.5 * (1 - state[0] * state[0]) * state[1] - state[0];
    slopes[2] = fabs(state[1]);
}

static void advance(System *system, double *state, double step) {
    static const double reach[] = {0.5, 0.5, 1, 0}, weights[] = {1, 2, 2, 1};
    double trial[DIMENSIONS], slopes[DIMENSIONS], sums[DIMENSIONS] = {0};
    memcpy(trial, state, sizeof trial);
    for (int stage = 0; stage < 4; stage++) {
        system(trial, slopes);
        for (int i = 0; i < DIMENSIONS; i++) {
            sums[i] += weights[stage] * slopes[i];
            trial[i] = state[i] + reach[stage] * step * slopes[i];
        }
    }
    for (int i = 0; i < DIMENSIONS; i++)
        state[i] += step * sums[i] / 6;
}

static double bell(double x) {
    return 1 / (1 + 25 * x * x);
}

static double arc(double x) {
    return sqrt(1 + x * x * x);
}

static double simpson(Function *f, double from, double to) {
    return (to - from) / 6 * (f(from) + 4 * f((from + to) / 2) + f(to));
}

static double integrate(Function *f, double from, double to, double whole) {
    double middle = (from + to) / 2, left = simpson(f, from, middle),
           right = simpson(f, middle, to);
    if (fabs(left + right - whole) < 1e-8)
        return left + right;
    return integrate(f, from, middle, left) + integrate(f, middle, to, right);
}

int main(void) {
    for (int which = 0; which < 2; which++) {
        double state[DIMENSIONS] = {0.99, 0.01 * (1 + random_below(3)), 0}, low = 0, high = 3;
        for (int i = 0; i < 900; i++)
            advance(which ? epidemic : oscillator, state, 0.02);
        note((int64_t)(state[2] * 1e6));
        Function *f = which ? bell : arc;
        while (high - low > 1e-12) {
            double middle = (low + high) / 2;
            *(integrate(f, 0, middle, simpson(f, 0, middle)) < 0.3 ? &low : &high) = middle;
        }
        note((int64_t)(low * 1e9));
    }
    return finish();
}
