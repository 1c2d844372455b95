// Where a micro's operands lie in a cell. The loader writes cells by this, the handlers' C reads
// them by it, and nothing else knows it.
//
//     | handler | result | first | second | third | adjustment | target | frame | result | ...
//                 the first micro's operands                                      the second's
//
// The handler and the target are addresses, and a wide constant takes 8 bytes. The rest take 4, and
// one is there only if its micro needs it: an operand in a host register is not. `frame` is how far
// a call moves the frame. The target of a call through the table is an array of the callables'
// entries. After a switch come the addresses of its cases.
#pragma once

#include "vms/direct/form.h"

enum {
    CELL_HEAD = sizeof(void *),
    LARGEST_OPERANDS = MICRO_OPERANDS * sizeof(Value) + sizeof(void *) + 4,
};

static inline unsigned cell_operand_size(Where where) {
    return where == WHERE_WIDE                              ? sizeof(Value)
           : where == WHERE_SLOT || where == WHERE_CONSTANT ? 4
                                                            : 0;
}

// Offsets from the cell's start, or 0 for what is absent.
typedef struct {
    unsigned operands[MICRO_OPERANDS], target, frame, end;
} CellLayout;

// `start` is the end of the micro before, or CELL_HEAD.
static inline CellLayout cell_layout(Form form, unsigned start) {
    CellLayout layout = {.end = start};
    for (unsigned k = 0; k < MICRO_OPERANDS; k++) {
        layout.operands[k] = cell_operand_size(form.where[k]) ? layout.end : 0;
        layout.end += cell_operand_size(form.where[k]);
    }
    if (form_is(form, ACTIONS_WITH_TARGET))
        layout.target = (layout.end += sizeof(void *)) - sizeof(void *);
    if (form_is(form, ACTIONS_CALLING))
        layout.frame = (layout.end += 4) - 4;
    return layout;
}

// Writes all but the target, which is seldom known yet.
static inline void cell_write(uint8_t *cell, Form form, CellLayout layout, const Value *operands,
                              uint32_t frame) {
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        if (form.where[k] == WHERE_WIDE)
            memcpy(cell + layout.operands[k], &operands[k], sizeof(Value));
        else if (layout.operands[k])
            memcpy(cell + layout.operands[k], &operands[k], 4);
    if (layout.frame)
        memcpy(cell + layout.frame, &frame, 4);
}

static inline void cell_write_address(uint8_t *at, const void *address) {
    memcpy(at, (const void *)&address, sizeof address);
}

static inline const void *cell_handler(const CellTable *table, uint32_t handler) {
    return table->chunks[handler / table->chunk_size][handler % table->chunk_size];
}
