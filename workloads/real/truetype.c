// Rasterises characters with stb_truetype, and checks how much ink each has.
#pragma vmduel package "libstb-dev"
#pragma vmduel package "fonts-dejavu-core"
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include "lib/driver.h"

typedef struct {
    int32_t character, pixels_per_em;
    int32_t least_ink, most_ink; // a black pixel has 255
} Request;

static int ink_of(const stbtt_fontinfo *font, const Request *request) {
    float scale = stbtt_ScaleForMappingEmToPixels(font, (float)request->pixels_per_em);
    int width = 0, height = 0, ink = 0;
    uint8_t *bitmap = stbtt_GetCodepointBitmap(font, scale, scale, request->character, &width,
                                               &height, NULL, NULL);
    for (int i = 0; i < width * height; i++)
        ink += bitmap[i];
    stbtt_FreeBitmap(bitmap, NULL);
    return ink;
}

int main(void) {
    Part file = read_part(), list = read_part();
    stbtt_fontinfo font = {0};
    MUST(stbtt_InitFont(&font, file.bytes, 0));
    const Request *requests = (const Request *)list.bytes;
    int count = list.size / (int)sizeof *requests, wrong = 0;
    for (int i = 0; i < count; i++) {
        int ink = ink_of(&font, &requests[i]);
        wrong += ink < requests[i].least_ink || ink > requests[i].most_ink;
    }
    printf("%d glyphs, %d wrong\n", count, wrong);
}
