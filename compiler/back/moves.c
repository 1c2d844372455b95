#include "compiler/back/moves.h"

#include "compiler/back/naive.h"

#include <string.h>

static bool reads(const Move *move, uint32_t place) {
    return !move->from.constant && move->from.value == place;
}

static bool is_read(const Move *moves, unsigned count, uint32_t place) {
    for (unsigned i = 0; i < count; i++)
        if (reads(&moves[i], place))
            return true;
    return false;
}

// A move can go once nothing still needs what it overwrites. If none can, they form cycles, and
// one is opened by saving a value in the spare slot.
static unsigned order_moves(Move *pending, unsigned count, uint32_t spare, Move *ordered) {
    unsigned length = 0;
    while (count > 0) {
        unsigned next = 0;
        while (next < count && is_read(pending, count, pending[next].to))
            next++;
        if (next == count) {
            uint32_t saved = pending[next = 0].to;
            ordered[length++] = (Move){spare, operand_place(saved)};
            for (unsigned i = 0; i < count; i++)
                if (reads(&pending[i], saved))
                    pending[i].from = operand_place(spare);
        }
        ordered[length++] = pending[next];
        memmove(&pending[next], &pending[next + 1], (--count - next) * sizeof(Move));
    }
    return length;
}

static uint64_t bit_of(uint32_t place) {
    return place < 64 ? (uint64_t)1 << place : 0;
}

// Gives whether it had to borrow a register, saving it in the second spare slot.
static bool emit_move(Block *block, const Move *move, uint64_t busy, const MoveSetting *setting) {
    uint32_t position = setting->position, registers = setting->registers;
    if (move->to < registers || (!move->from.constant && move->from.value < registers)) {
        naive_append_move(block, move->to, move->from, position);
        return false;
    }
    uint32_t via = ~busy ? (uint32_t)__builtin_ctzll(~busy) : 64;
    bool borrows = via >= MIN(registers, 64);
    if (borrows)
        naive_append_move(block, setting->spare + 1, operand_place(via = setting->lender),
                          position);
    naive_append_move(block, via, move->from, position);
    naive_append_move(block, move->to, operand_place(via), position);
    if (borrows)
        naive_append_move(block, via, operand_place(setting->spare + 1), position);
    return borrows;
}

unsigned moves_emit(Block *block, const Move *moves, unsigned count, const MoveSetting *setting) {
    Move pending[ACCESS_LIMIT], ordered[2 * ACCESS_LIMIT];
    uint64_t busy_after[2 * ACCESS_LIMIT], busy = setting->kept;
    unsigned pending_count = 0;
    for (unsigned i = 0; i < count; i++) {
        busy |= bit_of(moves[i].to);
        if (!reads(&moves[i], moves[i].to))
            pending[pending_count++] = moves[i];
    }
    unsigned length = order_moves(pending, pending_count, setting->spare, ordered);
    for (unsigned i = length; i-- > 0;) {
        busy_after[i] = busy;
        busy &= ~bit_of(ordered[i].to);
        busy |= ordered[i].from.constant ? 0 : bit_of(ordered[i].from.value);
    }
    unsigned spares_used = length > pending_count;
    for (unsigned i = 0; i < length; i++)
        if (emit_move(block, &ordered[i], busy_after[i], setting))
            spares_used = 2;
    return spares_used;
}
