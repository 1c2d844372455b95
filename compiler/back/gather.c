#include "compiler/back/combine.h"
#include "compiler/back/passes.h"

#include <string.h>

enum { FURTHEST = 6 };

typedef struct {
    const Routine *routine;
    Block *block;
    const Lifetime *lifetimes;
} Gathering;

// Places beyond the first share bits, which only makes more of them seem to clash.
typedef struct {
    uint64_t reads, writes;
    Ordering ordering;
} Footprint;

static Footprint footprint_of(const Instruction *instruction) {
    const Row *row = instruction->row;
    Footprint footprint = {.ordering = instruction_ordering(instruction)};
    for (unsigned i = 0; i < row->field_count; i++) {
        uint64_t bit = (uint64_t)1 << instruction->operands[i] % 64;
        footprint.reads |= row->fields[i].read ? bit : 0;
        footprint.writes |= row->fields[i].written ? bit : 0;
    }
    return footprint;
}

static bool can_pass(Footprint a, Footprint b) {
    return !(a.writes & (b.reads | b.writes)) && !(b.writes & a.reads) &&
           (MIN(a.ordering, b.ordering) == ORDERING_NONE ||
            MAX(a.ordering, b.ordering) == ORDERING_LOAD);
}

static Footprint join(Footprint a, Footprint b) {
    return (Footprint){a.reads | b.reads, a.writes | b.writes, MAX(a.ordering, b.ordering)};
}

// The fused instruction takes the place of one of the two, and the other leaves a gap with no row.
static bool fuse_pair(const Gathering *gathering, uint32_t first, uint32_t second,
                      Footprint between, uint32_t at) {
    Block *block = gathering->block;
    const Lifetime *lifetimes = gathering->lifetimes;
    Instruction pair[2] = {block->code[first], block->code[second]};
    Lifetime early = lifetimes[first];
    if (footprint_of(&pair[0]).writes & between.reads)
        memset(early.until, 0xff, sizeof early.until);
    Composer composer;
    Instruction fused;
    composer_start(&composer, 0, PLACE_NONE);
    if (!composer_add(&composer, &pair[0], &early) ||
        !composer_add(&composer, &pair[1], &lifetimes[second]) ||
        !combine_fused(gathering->routine->target, &composer, pair, 2, second, &fused) ||
        fused.steps >= pair[0].steps + pair[1].steps)
        return false;
    instruction_set_origins(&fused, pair, 2, gathering->routine->arena);
    block->code[first].row = block->code[second].row = NULL;
    block->code[at] = fused;
    return true;
}

static bool is_single(const Instruction *instruction) {
    return instruction->row && !instruction->row->replaces;
}

// Gives the last index that it disturbed.
static uint32_t find_partner(const Gathering *gathering, uint32_t first) {
    const Block *block = gathering->block;
    Footprint own = footprint_of(&block->code[first]), between = {0};
    for (uint32_t second = first + 1; second < MIN(block->count, first + FURTHEST); second++) {
        const Instruction *partner = &block->code[second];
        Footprint other = footprint_of(partner);
        bool sinks = can_pass(own, between),
             rises = !instruction_is_control(partner) && can_pass(other, between);
        if (second > first + 1 && is_single(partner) && (sinks || rises) &&
            fuse_pair(gathering, first, second, between, rises ? first : second))
            return second;
        if (instruction_is_control(partner))
            break;
        between = join(between, other);
    }
    return first;
}

static bool gather_block(Liveness *liveness, Block *block) {
    g_autofree Lifetime *lifetimes = liveness_scan(liveness, block);
    Gathering gathering = {liveness->routine, block, lifetimes};
    for (uint32_t i = 0; i < block->count; i++)
        if (is_single(&block->code[i]) && !instruction_is_control(&block->code[i]))
            i = find_partner(&gathering, i);
    uint32_t kept = 0, count = block->count;
    for (uint32_t i = 0; i < count; i++)
        if (block->code[i].row)
            block->code[kept++] = block->code[i];
    block->count = kept;
    return kept < count;
}

// Only loops are worth the search.
void gather(Routine *routine) {
    if (routine->loop_count == 0)
        return;
    g_autoptr(Liveness) liveness = liveness_new(routine);
    EACH_BLOCK (block, routine)
        while (block->loop && block->count > 2 && gather_block(liveness, block))
            continue;
}
