// Factors numbers by Pollard's rho, with modular arithmetic in 64 bits.
#include "training.h"

static uint32_t multiply(uint32_t a, uint32_t b, uint32_t modulus) {
    return (uint32_t)((uint64_t)a * b % modulus);
}

static uint32_t power(uint32_t base, uint32_t exponent, uint32_t modulus) {
    uint32_t result = 1;
    for (; exponent; exponent /= 2, base = multiply(base, base, modulus))
        if (exponent & 1)
            result = multiply(result, base, modulus);
    return result;
}

// Also gives x, such that a times x leaves the divisor modulo b.
static int64_t common_divisor(int64_t a, int64_t b, int64_t *x) {
    int64_t next = 0;
    for (*x = 1; b != 0;) {
        int64_t quotient = a / b, remainder = a - quotient * b, later = *x - quotient * next;
        a = b, b = remainder;
        *x = next, next = later;
    }
    return a;
}

static int64_t find_factor(uint32_t number) {
    int64_t slow = 2, fast = 2, divisor = 1, inverse = 0;
    while (divisor == 1) {
        int64_t product = 1;
        for (int i = 0; i < 4; i++) {
            slow = (slow * slow + 1) % number;
            fast = (fast * fast + 1) % number;
            fast = (fast * fast + 1) % number;
            product = product * llabs(slow - fast) % number;
        }
        divisor = common_divisor(product, number, &inverse);
    }
    return divisor + inverse;
}

int main(void) {
    for (int i = 0; i < 900; i++) {
        uint32_t number = 1000000001 + 2 * (uint32_t)random_below(1 << 23);
        note(power(2, number - 1, number) == 1 ? number : find_factor(number));
    }
    return finish();
}
