// Clips polygons in fixed point, and fills them by scan lines.
#include "training.h"

enum { ONE = 1 << 16, SIZE = 64, MOST = 24 };

typedef int32_t Fixed;

typedef struct {
    Fixed x, y;
} Point;

typedef struct {
    Point points[MOST];
    int count;
} Polygon;

static Fixed scale(Fixed value, Fixed numerator, Fixed denominator) {
    return (Fixed)((int64_t)value * numerator / denominator);
}

static Fixed times(Fixed a, Fixed b) {
    return (Fixed)((int64_t)a * b >> 16);
}

static Fixed crossing(Point from, Point to, Fixed y) {
    return from.x + scale(to.x - from.x, y - from.y, to.y - from.y);
}

// Keeps what lies below the top of the canvas, and then turns the canvas by a quarter.
static Polygon clip_and_turn(const Polygon *polygon) {
    Polygon kept = {0};
    for (int i = 0; i < polygon->count; i++) {
        Point from = polygon->points[i], to = polygon->points[(i + 1) % polygon->count];
        if (from.y >= 0)
            kept.points[kept.count++] = (Point){SIZE * ONE - from.y, from.x};
        if ((from.y < 0) != (to.y < 0))
            kept.points[kept.count++] = (Point){SIZE * ONE, crossing(from, to, 0)};
    }
    return kept;
}

static uint8_t canvas[SIZE][SIZE + 1];

static void fill_line(const Polygon *polygon, int row, int ink) {
    Fixed edges[MOST], y = row * ONE + ONE / 2;
    int count = 0;
    for (int i = 0, last = polygon->count - 1; i < polygon->count; last = i++) {
        if ((polygon->points[i].y < y) == (polygon->points[last].y < y))
            continue;
        Fixed x = crossing(polygon->points[last], polygon->points[i], y);
        int at = count++;
        for (; at > 0 && edges[at - 1] > x; at--)
            edges[at] = edges[at - 1];
        edges[at] = x;
    }
    for (int i = 0; i + 1 < count; i += 2)
        for (int x = edges[i] / ONE; x < edges[i + 1] / ONE; x++)
            canvas[row][x] = (uint8_t)((canvas[row][x] * 3 + ink) / 4);
}

int main(void) {
    for (int star = 0; star < 50; star++) {
        Polygon polygon = {.count = 5};
        Point arm = {(10 + random_below(25)) * ONE, star * 9000};
        Point centre = {random_below(SIZE) * ONE, star * 37 % SIZE * ONE};
        for (int i = 0; i < polygon.count; i++) {
            polygon.points[i] = (Point){centre.x + arm.x, centre.y + arm.y};
            arm = (Point){times(arm.x, -53020) - times(arm.y, 38521),
                          times(arm.x, 38521) + times(arm.y, -53020)};
        }
        for (int side = 0; side < 4; side++)
            polygon = clip_and_turn(&polygon);
        for (int row = 0; row < SIZE; row++)
            fill_line(&polygon, row, star * 5);
    }
    for (int i = 0; i < SIZE; i++)
        note(canvas[i][i] + canvas[i][SIZE - 1 - i]);
    return finish();
}
