#include "vms/direct/load.h"

#include "vms/direct/image.h"
#include "vms/direct/layout.h"

static const void *resolve(ImageAddress address, const uint8_t *cells, const CellTable *table) {
    switch (address.kind) {
    case IMAGE_CELL: return cells + address.number;
    case IMAGE_HANDLER: return cell_handler(table, address.number);
    case IMAGE_HALT: return table->halt;
    default: return table->probe;
    }
}

GBytes *cells_link(GBytes *image, const CellTable *table) {
    size_t length;
    uint8_t *cells = g_bytes_unref_to_data(image, &length);
    const uint32_t *size = (const uint32_t *)(cells + length) - 1;
    for (const uint32_t *place = (const uint32_t *)(cells + *size); place < size; place++) {
        ImageAddress address;
        memcpy(&address, cells + *place, sizeof address);
        cell_write_address(cells + *place, resolve(address, cells, table));
    }
    return g_bytes_new_take(cells, *size);
}
