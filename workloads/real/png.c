// Decodes a PNG file with stb_image, and writes its pixels.
#pragma vmduel package "libstb-dev"
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#include <stb/stb_image.h>

#include "lib/driver.h"

int main(void) {
    Part file = read_part();
    int width = 0, height = 0;
    uint8_t *pixels = stbi_load_from_memory(file.bytes, file.size, &width, &height, NULL, 3);
    MUST(pixels);
    write_bytes(pixels, 3 * width * height);
}
