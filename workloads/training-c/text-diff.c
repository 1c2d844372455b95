// The shortest edit script between two lists of lines, by Myers's method, into a growing buffer.
#include "training.h"

enum { LINES = 150 };

typedef struct {
    char *data;
    size_t length, capacity;
} Buffer;

static void append(Buffer *buffer, char c) {
    if (buffer->length == buffer->capacity) {
        buffer->capacity = buffer->capacity ? 2 * buffer->capacity : 8;
        char *grown = realloc(buffer->data, buffer->capacity);
        if (!grown)
            abort();
        buffer->data = grown;
    }
    buffer->data[buffer->length++] = c;
}

static short furthest[2 * LINES + 2][4 * LINES + 3];

static bool comes_from_above(const short *row, int diagonal, int edits) {
    return diagonal == -edits || (diagonal != edits && row[diagonal - 1] < row[diagonal + 1]);
}

static int count_edits(const int *before, const int *after) {
    for (int edits = 0;; edits++) {
        const short *last = &furthest[edits][2 * LINES + 1];
        short *row = &furthest[edits + 1][2 * LINES + 1];
        for (int k = -edits; k <= edits; k += 2) {
            int x = comes_from_above(last, k, edits) ? last[k + 1] : last[k - 1] + 1, y = x - k;
            while (x < LINES && y < LINES && before[x] == after[y])
                x++, y++;
            row[k] = (short)x;
            if (x >= LINES && y >= LINES)
                return edits;
        }
    }
}

int main(void) {
    int before[LINES], after[LINES];
    Buffer script = {0};
    for (int i = 0; i < LINES; i++)
        before[i] = after[i] = random_below(12);
    for (int version = 0; version < 12; version++) {
        for (int i = 0; i < 6; i++)
            after[random_below(LINES)] = version;
        for (int edits = count_edits(before, after), k = 0; edits > 0; edits--) {
            bool inserts = comes_from_above(&furthest[edits][2 * LINES + 1], k, edits);
            append(&script, inserts ? '+' : '-');
            k += inserts ? 1 : -1;
        }
    }
    for (size_t i = 0; i < script.length; i++)
        note(script.data[i]);
    free(script.data);
    return finish();
}
