// Blends a sprite over a picture, and dithers that to a palette by diffusing the errors.
#include "training.h"

enum { WIDTH = 56, HEIGHT = 40 };

typedef struct {
    uint8_t red, green, blue, alpha;
} Pixel;

typedef struct {
    Pixel *pixels;
    int width, height;
} Picture;

static uint8_t clamp(int value) {
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

static void blend(const Picture *picture, const Picture *sprite, int left, int top) {
    for (int y = 0; y < sprite->height && top + y < picture->height; y++)
        for (int x = 0; x < sprite->width && left + x < picture->width; x++) {
            const Pixel *over = &sprite->pixels[y * sprite->width + x];
            Pixel *under = &picture->pixels[(top + y) * picture->width + left + x];
            under->red += (over->red - under->red) * over->alpha / 255;
            under->green += (over->green - under->green) * over->alpha / 255;
            under->blue += (over->blue - under->blue) * over->alpha / 255;
        }
}

static const Pixel *nearest(const Pixel *pixel, const Pixel *palette, int count) {
    const Pixel *best = palette;
    for (int least = INT32_MAX; count--; palette++) {
        int distance = 2 * abs(pixel->red - palette->red) + 4 * abs(pixel->green - palette->green) +
                       abs(pixel->blue - palette->blue);
        if (distance < least)
            least = distance, best = palette;
    }
    return best;
}

static void spread(Pixel *to, const Pixel *wanted, const Pixel *got, int sixteenths) {
    to->red = clamp(to->red + ((wanted->red - got->red) * sixteenths >> 4));
    to->green = clamp(to->green + ((wanted->green - got->green) * sixteenths >> 4));
    to->blue = clamp(to->blue + ((wanted->blue - got->blue) * sixteenths >> 4));
}

int main(void) {
    static Pixel pixels[WIDTH * HEIGHT], stamp[16 * 16], palette[8];
    for (int i = 0; i < COUNT_OF(stamp); i++)
        stamp[i] = (Pixel){(uint8_t)i, (uint8_t)(i * 16), 200, (uint8_t)random_below(256)};
    for (int i = 0; i < COUNT_OF(palette); i++)
        palette[i] = stamp[random_below(COUNT_OF(stamp))];
    for (int i = 0; i < 24; i++)
        blend(&(Picture){pixels, WIDTH, HEIGHT}, &(Picture){stamp, 16, 16}, random_below(WIDTH),
              i * 7 % HEIGHT);
    for (int y = 0; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++) {
            Pixel *pixel = &pixels[y * WIDTH + x];
            const Pixel *chosen = nearest(pixel, palette, COUNT_OF(palette));
            spread(pixel + 1, pixel, chosen, 7);
            spread(pixel + WIDTH - 1, pixel, chosen, 4);
            spread(pixel + WIDTH, pixel, chosen, 5);
            note(chosen - palette);
        }
    return finish();
}
