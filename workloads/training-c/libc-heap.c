// Allocates, grows and frees blocks of many sizes.
#include "training.h"

typedef struct {
    unsigned char *data;
    int size;
} Block;

static Block blocks[200];

static void resize(Block *block, int size) {
    unsigned char *data = realloc(block->data, size);
    if (!data)
        abort();
    data[size - 1] = (unsigned char)size;
    *block = (Block){data, size};
}

int main(void) {
    for (int step = 0; step < 5000; step++) {
        Block *block = &blocks[random_below(COUNT_OF(blocks))];
        if (!block->data) {
            resize(block, 1 + random_below(step % 8 ? 96 : 2000));
        } else if (step % 5 == 0) {
            resize(block, block->size + block->size / 2 + 1);
        } else {
            note(block->data[block->size - 1]);
            free(block->data);
            block->data = NULL;
        }
    }
    return finish();
}
