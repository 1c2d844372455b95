// Formats the lines of a ledger with snprintf.
#include "training.h"

int main(void) {
    static const char *const items[] = {"rope", "lantern oil", "nails", "canvas", "tar"};
    char line[128];
    long long total = 0;
    for (int i = 0; i < 110; i++) {
        int amount = random_below(20000) - 5000;
        total += amount * 100003LL;
        note(snprintf(line, sizeof line, "%4d %-12s %+7d %08x %lld", i, items[i % COUNT_OF(items)],
                      amount, (unsigned)amount, total));
        note(line[20]);
        note(snprintf(line, sizeof line, i % 3 ? "%.2f%%" : "%g", amount / 64.0));
        note(line[2]);
    }
    return finish();
}
