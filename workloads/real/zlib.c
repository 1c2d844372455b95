// Compresses a text with stb_image_write, inflates it with stb_image, and writes the outcome.
#pragma vmduel package "libstb-dev"
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

#include "lib/driver.h"

int main(void) {
    Part text = read_part();
    int packed_size = 0, size = 0;
    uint8_t *packed =
        stbi_zlib_compress(text.bytes, text.size, &packed_size, stbi_write_png_compression_level);
    MUST(packed && packed_size < text.size / 4 * 3);
    char *unpacked = stbi_zlib_decode_malloc((const char *)packed, packed_size, &size);
    MUST(unpacked);
    write_bytes(unpacked, size);
}
