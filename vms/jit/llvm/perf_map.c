#include "vms/jit/llvm/perf_map.h"

#include "vms/jit/llvm/translate.h"

#include <inttypes.h>
#include <llvm-c/Object.h>

static uint64_t symbol_offset(LLVMBinaryRef binary, const char *name) {
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    while (!g_str_equal(LLVMGetSymbolName(symbol), name))
        LLVMMoveToNextSymbol(symbol);
    uint64_t offset = LLVMGetSymbolAddress(symbol);
    LLVMDisposeSymbolIterator(symbol);
    return offset;
}

void perf_map_write(FILE *map, LLVMMemoryBufferRef object, const char *entry_name, uint64_t entry) {
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, &message);
    g_assert(binary); // it has just been linked
    uint64_t section = entry - symbol_offset(binary, entry_name);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol))
        if (g_str_has_prefix(LLVMGetSymbolName(symbol), TRANSLATE_PREFIX))
            (void)fprintf(map, "%" PRIx64 " %" PRIx64 " %s\n",
                          section + LLVMGetSymbolAddress(symbol), LLVMGetSymbolSize(symbol),
                          LLVMGetSymbolName(symbol));
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeBinary(binary);
}
