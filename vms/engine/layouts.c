#include "vms/engine/layouts.h"

#include "support/shuffle.h"

unsigned layouts_count(const Engine *engine) {
    return MIN(engine->kind->layouts, dispatch_styles[engine->options.vm.dispatch].layouts);
}

// Names do not decide: "NAME" is also "NAME:switch", and its description under any path. So too a
// compiler is the same whether it was named or not.
static bool is_copy(const Engine *a, const Engine *b) {
    for (Choice choice = 0; choice < CHOICE_COUNT; choice++)
        if (choice != CHOICE_COMPILER && engine_choice(a, choice) != engine_choice(b, choice))
            return false;
    return a->kind == b->kind && a->options.vm.compiler == b->options.vm.compiler &&
           (!engine_isa(a) || g_str_equal(engine_isa(a)->text, engine_isa(b)->text));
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
