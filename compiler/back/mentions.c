#include "compiler/back/mentions.h"

static inline Mention *note(Mention *next, const uint32_t *places, unsigned count, Mention mention,
                            const bool *wanted) {
    for (unsigned k = 0; k < count; k++) {
        mention.place = places[k];
        *next = mention;
        next += !wanted || wanted[places[k]];
    }
    return next;
}

Mentions mentions_find(const Routine *routine, const bool *wanted, Arena *arena) {
    enum { MOST_IN_ONE = 2 * ACCESS_LIMIT, USUAL_PER_PLACE = 3 };
    uint32_t limit = routine->place_count, places[ACCESS_LIMIT], count = 0, point = 0;
    size_t room = MOST_IN_ONE + (size_t)USUAL_PER_PLACE * limit;
    Mentions mentions = {g_new(Mention, room), ARENA_NEW(arena, uint32_t, routine->block_count + 1),
                         ARENA_NEW(arena, uint32_t, routine->block_count + 1)};
    EACH_BLOCK (block, routine) {
        EACH_INSTRUCTION (instruction, block) {
            if (count + MOST_IN_ONE > room)
                mentions.items = g_renew(Mention, mentions.items, room *= 2);
            point += 2;
            Mention *next = mentions.items + count;
            next = note(next, places, instruction_reads(instruction, limit, places),
                        (Mention){0, point, block->id}, wanted);
            next = note(next, places, instruction_writes(instruction, limit, places),
                        (Mention){0, point + 1, block->id}, wanted);
            count = (uint32_t)(next - mentions.items);
        }
        mentions.starts[block->id + 1] = count;
        mentions.points[block->id + 1] = point += 2;
    }
    return mentions;
}
