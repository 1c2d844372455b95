// Decodes a JPEG file with stb_image, and checks the pixels.
#pragma vmduel package "libstb-dev"
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#include <stb/stb_image.h>

#include "lib/driver.h"

int main(void) {
    Part file = read_part();
    int width = 0, height = 0;
    uint8_t *pixels = stbi_load_from_memory(file.bytes, file.size, &width, &height, NULL, 3);
    MUST(pixels);
    check_samples(pixels, width, height);
}
