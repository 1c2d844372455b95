// What reading DWARF's line tables needs of the rest of DWARF: units, and values in their forms.
#pragma once

#include "compiler/wasm/binary.h"

// Takes the next unit of a section, and reads its version. A fault in it spoils no other unit.
Reader dwarf_read_unit(Reader *section, Refusal *refusal, unsigned *version);

// Text that ends in a NUL, and is no longer than a path; or "", which is then a fault.
const char *dwarf_read_text(Reader *reader);

typedef struct {
    uint64_t number;
    const char *text; // or NULL
} DwarfValue;

DwarfValue dwarf_read_value(const WasmModule *module, Reader *reader, uint64_t form);

// The compiler's working folder for each line table, by the table's offset. Before version 5, a
// table does not hold that itself.
GHashTable *dwarf_find_folders(const WasmModule *module);
