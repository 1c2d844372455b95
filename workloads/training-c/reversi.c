// Searches Reversi with alpha-beta, on boards of 64 bits.
#include "training.h"

typedef struct {
    uint64_t mine, theirs;
} Board;

static uint64_t step(uint64_t stones, int direction) {
    static const int shifts[] = {1, 7, 8, 9};
    static const uint64_t masks[] = {0xfefefefefefefefe, 0x7f7f7f7f7f7f7f7f, UINT64_MAX,
                                     0xfefefefefefefefe};
    int line = direction / 2;
    return direction % 2 ? (stones & masks[line]) >> shifts[line]
                         : stones << shifts[line] & masks[line];
}

static uint64_t legal_moves(Board board) {
    uint64_t moves = 0;
    for (int direction = 0; direction < 8; direction++)
        for (uint64_t run = step(board.mine, direction) & board.theirs; run; run &= board.theirs) {
            run = step(run, direction);
            moves |= run;
        }
    return moves & ~(board.mine | board.theirs);
}

static Board play(Board board, uint64_t move) {
    uint64_t flipped = 0;
    for (int direction = 0; direction < 8; direction++) {
        uint64_t run = 0, at = step(move, direction);
        for (; at & board.theirs; at = step(at, direction))
            run |= at;
        if (at & board.mine)
            flipped |= run;
    }
    return (Board){board.theirs ^ flipped, board.mine | flipped | move};
}

static int search(Board board, int depth, int alpha, int beta) {
    uint64_t moves = legal_moves(board);
    if (depth == 0 || !moves)
        return __builtin_popcountll(board.mine) - __builtin_popcountll(board.theirs) +
               2 * __builtin_popcountll(moves);
    for (; moves && alpha < beta; moves &= moves - 1) {
        int score = -search(play(board, moves & -moves), depth - 1, -beta, -alpha);
        alpha = score > alpha ? score : alpha;
    }
    return alpha;
}

int main(void) {
    Board board = {0x0000000810000000, 0x0000001008000000};
    for (int turn = 0; turn < 14 && legal_moves(board); turn++) {
        note(search(board, 3, -1000, 1000));
        uint64_t moves = legal_moves(board);
        board = play(board, (uint64_t)1 << (turn % 2 ? __builtin_ctzll(moves)
                                                     : 63 - __builtin_clzll(moves)));
    }
    return finish();
}
