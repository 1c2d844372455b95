// Dynamic programming, from the last micro back. The trie of patterns says how far a cell can
// reach.
#include "vms/direct/tile.h"

#include <math.h>

float form_cost(Form form) {
    static const float ACCESS = 0.2F;
    unsigned accesses = 0;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        accesses += form.where[k] == WHERE_SLOT
                        ? 2
                        : form.where[k] >= WHERE_FIRST && form.where[k] <= WHERE_WIDE;
    return ACCESS * (float)accesses;
}

// The ways of doing one micro, none twice.
typedef struct {
    unsigned count;
    struct {
        Form form;
        float cost;
        Variant variant;
    } of[VARIANT_COUNT];
    float onward; // a guess at the chance that the next micro runs, or 0 if it must start a cell
} Choices;

static Choices list_choices(const Micro *micro, bool is_last) {
    Form form = micro->form;
    Choices choices = {.onward = is_last || form_is(form, ACTIONS_LEAVING) ? 0
                                 : form.action != ACTION_BRANCH            ? 1
                                 : form.loops                              ? 0.125F
                                                                           : 0.625F};
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        form = micro_variant(micro, variant).form;
        if (variant == VARIANT_PLAIN || form_key(form) != form_key(micro->form))
            choices.of[choices.count++] = (typeof(choices.of[0])){form, form_cost(form), variant};
    }
    return choices;
}

typedef struct {
    const Handlers *handlers;
    const Choices *choices; // from the start of the cell on
    Tile *tiles;            // likewise
    Tile tile;              // the one in hand
} Search;

// The cell so far has `length` micros and this cost, and `chance` is that of reaching the next.
static void extend(Search *search, uint32_t node, unsigned length, float cost, float chance) {
    const Choices *choices = &search->choices[length];
    float onward = chance * choices->onward;
    for (unsigned i = 0; i < choices->count; i++) {
        uint32_t child = handlers_step(search->handlers, node, choices->of[i].form);
        if (!child)
            continue;
        float so_far = cost + chance * choices->of[i].cost;
        Tile *tile = &search->tile;
        tile->variants[length] = choices->of[i].variant;
        tile->length = length + 1;
        tile->cost = so_far + onward * search->tiles[length + 1].cost;
        tile->handler = handlers_at(search->handlers, child);
        if (tile->handler != HANDLER_NONE && tile->cost < search->tiles->cost)
            *search->tiles = *tile;
        if (onward > 0 && length + 1 < PATTERN_LENGTH)
            extend(search, child, length + 1, so_far, onward);
    }
}

Tile *tiles_choose(const MicroCode *code, const Handlers *handlers) {
    const Micro *micros = micro_begin(code);
    uint32_t count = code->micros->len;
    g_autofree Choices *choices = g_new(Choices, count);
    Tile *tiles = g_new0(Tile, count + 1);
    for (uint32_t i = count; i-- > 0;) {
        choices[i] = list_choices(&micros[i], i + 1 == count || micros[i + 1].starts_cell);
        tiles[i].cost = INFINITY;
        extend(&(Search){handlers, &choices[i], .tiles = &tiles[i]}, 0, 0, 1, 1);
        g_assert(tiles[i].length > 0);
    }
    return tiles;
}
