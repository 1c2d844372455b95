// Files points in a quadtree, passes rectangles by value, and counts the points in ranges.
#include "training.h"

typedef struct {
    int left, top, right, bottom;
} Box;

typedef struct {
    short x, y;
} Point;

typedef struct Quad {
    Box box;
    int count;
    Point points[6];
    struct Quad *children;
} Quad;

static bool holds(Box box, Point point) {
    return point.x >= box.left && point.x < box.right && point.y >= box.top && point.y < box.bottom;
}

static void divide(Quad *quad) {
    Box box = quad->box;
    int x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2;
    quad->children = allocate(4 * sizeof(Quad));
    for (int i = 0; i < 4; i++)
        quad->children[i] = (Quad){.box = {i & 1 ? x : box.left, i & 2 ? y : box.top,
                                           i & 1 ? box.right : x, i & 2 ? box.bottom : y}};
}

static bool insert(Quad *quad, Point point) {
    if (!holds(quad->box, point))
        return false;
    if (quad->count < COUNT_OF(quad->points)) {
        quad->points[quad->count++] = point;
        return true;
    }
    if (!quad->children)
        divide(quad);
    for (int i = 0; i < 4; i++)
        if (insert(&quad->children[i], point))
            return true;
    return false;
}

static int count_in(const Quad *quad, Box range) {
    const Box *box = &quad->box;
    if (range.right <= box->left || range.left >= box->right || range.bottom <= box->top ||
        range.top >= box->bottom)
        return 0;
    int count = 0;
    for (int i = 0; i < quad->count; i++)
        count += holds(range, quad->points[i]);
    for (int i = 0; quad->children && i < 4; i++)
        count += count_in(&quad->children[i], range);
    return count;
}

int main(void) {
    static Quad root = {.box = {-512, -512, 512, 512}};
    for (int i = 0; i < 1200; i++) {
        int x = random_below(1024) - 512, y = random_below(1000) - 500;
        insert(&root, (Point){(short)x, (short)y});
        if (i % 4 == 0)
            note(count_in(&root, (Box){y - 70, x - 50, y + 70, x + 50}));
    }
    return finish();
}
