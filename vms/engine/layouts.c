#include "vms/engine/layouts.h"

#include "support/shuffle.h"

// Enough for a default run and its control, where layouts are dear: those of a direct VM take
// megabytes each, and those of native code are linked anew for every program.
enum { FEWER_LAYOUTS = ENGINE_LAYOUTS / 2 };

unsigned layouts_count(const Engine *engine) {
    if (engine->kind == ENGINE_TREE) // it is part of this program
        return 1;
    return engine->kind == ENGINE_NATIVE || engine->dispatch == DISPATCH_DIRECT ? FEWER_LAYOUTS
                                                                                : ENGINE_LAYOUTS;
}

// Names do not decide: "r32" is also "r32:switch", and its description under any path.
static bool is_copy(const Engine *a, const Engine *b) {
    return a->kind == b->kind && a->dispatch == b->dispatch && a->fuse == b->fuse &&
           a->guard == b->guard && a->level == b->level && a->compiler == b->compiler &&
           (!a->isa || g_str_equal(a->isa->text, b->isa->text));
}

static unsigned copies_before(const GPtrArray *engines, const Engine *engine, unsigned end) {
    unsigned copies = 0;
    for (unsigned i = 0; i < end; i++)
        copies += is_copy(engine, engines->pdata[i]);
    return copies;
}

static unsigned first_copy(const GPtrArray *engines, const Engine *engine) {
    unsigned first = 0;
    while (!is_copy(engine, engines->pdata[first]))
        first++;
    return first;
}

// One for all engines, so that rounds which share a layout of one share those of the others.
static unsigned period(const GPtrArray *engines, unsigned rounds) {
    for (unsigned i = 0; i < engines->len; i++) {
        const Engine *engine = engines->pdata[i];
        unsigned share = layouts_count(engine) / MAX(1, copies_before(engines, engine, i + 1));
        if (layouts_count(engine) > 1)
            rounds = MIN(rounds, MAX(share, 1));
    }
    return rounds;
}

GArray *layouts_draw(const GPtrArray *engines, unsigned index, unsigned rounds, uint32_t seed) {
    const Engine *engine = engines->pdata[index];
    unsigned count = layouts_count(engine);
    unsigned length = MIN(period(engines, rounds), count);
    unsigned start = copies_before(engines, engine, index) * length;
    g_autofree unsigned *order = SHUFFLE_ORDER(count, seed, first_copy(engines, engine));
    GArray *drawn = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < length; i++)
        g_array_append_val(drawn, order[(start + i) % count]);
    return drawn;
}
