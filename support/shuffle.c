#include "support/shuffle.h"

#include <glib.h>

unsigned *shuffle_order(unsigned count, const uint32_t *seeds, size_t seed_count) {
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, seed_count);
    unsigned *order = g_new0(unsigned, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned other = g_rand_int_range(random, 0, (gint32)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}
