// Encodes an image as QOI, decodes that, and writes the pixels.
#pragma vmduel package "libqoi-dev"
#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#include <qoi.h>

#include "lib/driver.h"

int main(void) {
    qoi_desc shape = {.channels = 3, .colorspace = QOI_SRGB};
    shape.width = read_number();
    shape.height = read_number();
    Part pixels = read_part();
    int size = 0;
    void *file = qoi_encode(pixels.bytes, &shape, &size);
    MUST(file && size < pixels.size);
    void *decoded = qoi_decode(file, size, &shape, 3);
    MUST(decoded);
    write_bytes(decoded, 3 * shape.width * shape.height);
}
