#include "compiler/wasm/binary.h"

void wasm_find_lines(const void *context, GArray *marks, GPtrArray *paths) {
    (void)context, (void)marks, (void)paths;
}
