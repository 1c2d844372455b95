// Traces rays among mirrored spheres, with vectors of floats.
#include "training.h"

#include <math.h>

typedef struct {
    float x, y, z;
} Vector;

typedef struct {
    Vector centre;
    float radius, shine;
} Sphere;

static Sphere spheres[7];

static float dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector along(Vector from, Vector direction, float distance) {
    return (Vector){from.x + direction.x * distance, from.y + direction.y * distance,
                    from.z + direction.z * distance};
}

static Vector unit(Vector vector) {
    float length = sqrtf(dot(vector, vector));
    return (Vector){vector.x / length, vector.y / length, vector.z / length};
}

static const Sphere *first_hit(Vector origin, Vector direction, float *distance) {
    const Sphere *hit = NULL;
    *distance = INFINITY;
    for (const Sphere *sphere = spheres; sphere < spheres + COUNT_OF(spheres); sphere++) {
        Vector to = along(sphere->centre, origin, -1);
        float middle = dot(to, direction);
        float square = middle * middle - dot(to, to) + sphere->radius * sphere->radius;
        float near = square < 0 ? -1 : middle - sqrtf(square);
        if (near > 0.01F && near < *distance)
            *distance = near, hit = sphere;
    }
    return hit;
}

static float trace(Vector origin, Vector direction, int bounces) {
    static const Vector sun = {0.6F, 0.64F, -0.48F};
    float distance;
    const Sphere *sphere = first_hit(origin, direction, &distance);
    if (!sphere)
        return 0.2F + 0.2F * fabsf(direction.y);
    Vector point = along(origin, direction, distance);
    Vector normal = unit(along(point, sphere->centre, -1));
    float light = dot(normal, sun) < 0 || first_hit(point, sun, &distance) ? 0 : dot(normal, sun);
    Vector mirrored = along(direction, normal, -2 * dot(direction, normal));
    return bounces ? light + sphere->shine * trace(point, mirrored, bounces - 1) : light;
}

int main(void) {
    for (int i = 0; i < COUNT_OF(spheres); i++)
        spheres[i] =
            (Sphere){{(float)(i - 3) * 1.4F, (float)(random_below(5) - 2), (float)(6 + i % 3)},
                     1.2F,
                     (float)i / 8};
    for (int y = -18; y < 18; y++)
        for (int x = -24; x < 24; x++)
            note((int)(255 * trace((Vector){0, 0, 0}, unit((Vector){(float)x, (float)y, 36}), 2)));
    return finish();
}
