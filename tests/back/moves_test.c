// Every parallel move among a few places, run on a model of a register machine.
#include "compiler/back/moves.h"
#include "compiler/back/naive.h"

#include <criterion/criterion.h>

// Each place gets another's value, its own, a constant, or no move.
enum { PLACES = 5, CONSTANT = PLACES, UNMOVED, CHOICES, CONSTANT_BASE = 100 };

// Each place starts out holding its own number. Gives what is wrong, or NULL.
static const char *run(const Block *block, uint32_t registers, unsigned spares, uint32_t *values) {
    for (uint32_t place = 0; place < PLACES + 2; place++)
        values[place] = place;
    for (const Instruction *move = block->code; move < block->code + block->count; move++) {
        uint32_t to = move->operands[NAIVE_RESULT];
        Operand from = naive_operand(move, NAIVE_FIRST);
        if (to >= PLACES + spares)
            return "it uses a spare slot that it does not own up to";
        if (to >= registers && (from.constant || from.value >= registers))
            return "a move has no register at either end";
        values[to] = from.constant ? from.value : values[from.value];
    }
    return NULL;
}

// One move for each place that changes, and one more to open each cycle.
static unsigned fewest_moves(const unsigned *sources) {
    unsigned count = 0;
    for (unsigned place = 0; place < PLACES; place++) {
        if (sources[place] == place || sources[place] == UNMOVED)
            continue;
        unsigned at = sources[place];
        for (unsigned step = 0; step < PLACES && at > place && at < PLACES; step++)
            at = sources[at];
        count += 1 + (at == place);
    }
    return count;
}

static const char *try(const unsigned *sources, const MoveSetting *setting) {
    Move moves[PLACES];
    unsigned count = 0;
    for (unsigned to = 0; to < PLACES; to++)
        if (sources[to] != UNMOVED)
            moves[count++] =
                (Move){to, sources[to] == CONSTANT ? operand_constant(CONSTANT_BASE + to)
                                                   : operand_place(sources[to])};
    Block block = {0};
    uint32_t values[PLACES + 2];
    unsigned spares = moves_emit(&block, moves, count, setting);
    const char *fault = run(&block, setting->registers, spares, values);
    g_free(block.code);
    for (unsigned place = 0; place < PLACES && !fault; place++) {
        bool must_stay = place >= setting->registers || setting->kept >> place & 1;
        if (sources[place] == UNMOVED)
            fault = must_stay && values[place] != place ? "a kept value is lost" : NULL;
        else if (values[place] !=
                 (sources[place] == CONSTANT ? CONSTANT_BASE + place : sources[place]))
            fault = "a place has the wrong value";
    }
    if (!fault && setting->registers >= PLACES && block.count != fewest_moves(sources))
        fault = "there is a needless move";
    return fault;
}

Test(moves, every_assignment_of_five_places) {
    unsigned tried = 0;
    for (unsigned code = 0; code < CHOICES * CHOICES * CHOICES * CHOICES * CHOICES; code++) {
        unsigned sources[PLACES];
        for (unsigned i = 0, rest = code; i < PLACES; i++, rest /= CHOICES)
            sources[i] = rest % CHOICES;
        for (uint32_t registers = 1; registers <= PLACES; registers++)
            for (uint64_t kept = 0; kept < 1U << registers; kept++, tried++) {
                const char *fault = try(sources, &(MoveSetting){registers, kept, 0, PLACES, 0});
                if (fault)
                    cr_assert_fail("%s: sources %u %u %u %u %u, %u registers, kept %#x", fault,
                                   sources[0], sources[1], sources[2], sources[3], sources[4],
                                   registers, (unsigned)kept);
            }
    }
    cr_expect_eq(tried, 16807 * 62);
}
