// Shrinks an image with stb_image_resize, and checks the pixels.
#pragma vmduel package "libstb-dev"
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>

#include "lib/driver.h"

int main(void) {
    int width = read_number(), height = read_number();
    int new_width = read_number(), new_height = read_number();
    Part pixels = read_part();
    uint8_t *resized = malloc(3 * new_width * new_height);
    MUST(resized &&
         stbir_resize_uint8_generic(pixels.bytes, width, height, 0, resized, new_width, new_height,
                                    0, 3, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                    STBIR_FILTER_MITCHELL, STBIR_COLORSPACE_LINEAR, NULL));
    check_samples(resized, new_width, new_height);
}
