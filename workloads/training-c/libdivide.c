// Writes numbers in many bases with libdivide, which divides by multiplying and shifting.
#pragma vmduel package "libdivide-dev"
#include "training.h"

#include <libdivide.h>

int main(void) {
    for (int base = 3; base < 400; base++) {
        struct libdivide_s32_t narrow = libdivide_s32_gen(-base);
        struct libdivide_u64_t wide = libdivide_u64_gen((uint64_t)base);
        int seed = random_below(1 << 23), digits = 0;
        for (int i = 1; i <= 8; i++)
            for (int32_t rest = seed * i * 31, next; rest; rest = next) {
                next = libdivide_s32_do(rest, &narrow);
                digits += abs(rest + next * base);
            }
        for (int i = 1; i <= 3; i++)
            for (uint64_t rest = (uint64_t)seed * i * 200000000041, next; rest; rest = next) {
                next = libdivide_u64_do(rest, &wide);
                digits += (int)(rest - next * base);
            }
        note(digits);
    }
    return finish();
}
