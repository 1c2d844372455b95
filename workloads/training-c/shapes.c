// Objects with tables of methods: moves shapes about, and tests points against them.
#include "training.h"

typedef struct Shape Shape;

typedef struct {
    float (*area)(const Shape *shape);
    bool (*contains)(const Shape *shape, float x, float y);
} Methods;

struct Shape {
    const Methods *methods;
    Shape *next, *inner;
    float x, y, width, height;
    unsigned hits : 12, is_hidden : 1;
};

static float box_area(const Shape *box) {
    return box->width * box->height;
}

static bool box_contains(const Shape *box, float x, float y) {
    return x >= box->x && y >= box->y && x < box->x + box->width && y < box->y + box->height;
}

static float disc_area(const Shape *disc) {
    return 3.14159F * disc->width * disc->width;
}

static bool disc_contains(const Shape *disc, float x, float y) {
    float dx = x - disc->x, dy = y - disc->y;
    return dx * dx + dy * dy <= disc->width * disc->width;
}

static float scaled_area(const Shape *scaled) {
    return 4 * scaled->inner->methods->area(scaled->inner);
}

static bool scaled_contains(const Shape *scaled, float x, float y) {
    return scaled->inner->methods->contains(scaled->inner, (x - scaled->x) / 2, y / 2);
}

int main(void) {
    static const Methods kinds[] = {
        {box_area, box_contains}, {disc_area, disc_contains}, {scaled_area, scaled_contains}};
    static Shape shapes[60];
    Shape *first = NULL;
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        Shape *shape = &shapes[i];
        *shape = (Shape){.methods = &kinds[i % 3], .next = first, .inner = first};
        shape->x = (float)random_below(100);
        shape->y = (float)random_below(100);
        shape->width = shape->height = (float)(5 + random_below(30));
        first = shape;
    }
    for (int click = 0; click < 500; click++) {
        float x = (float)random_below(120), y = (float)(click % 120), covered = 0;
        for (Shape *shape = first; shape; shape = shape->next)
            if (!shape->is_hidden && shape->methods->contains(shape, x, y)) {
                covered += shape->methods->area(shape);
                shape->x += 0.5F;
                shape->is_hidden = ++shape->hits > 90;
            }
        note((int)covered);
    }
    return finish();
}
