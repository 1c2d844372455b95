// Decides where a VM's handlers lie, by editing the assembly that the C compiler wrote for them. A
// handler is code whose address is in a table, so this serves every dispatch style and compiler.
// On processors other than x86-64 and AArch64 it changes nothing.
#pragma once

enum { CACHE_LINE = 64 };

// Keeps each straight run of code, from where a jump enters it to the jump that ends it, within one
// cache line, or starts it on one if it is longer. Padding is never executed. The caller frees the
// result.
char *assembly_align(const char *assembly);

// Puts the handlers of aligned assembly in the order that `seed` picks. Debugging information would
// no longer be true, and is left out. The caller frees the result.
char *assembly_shuffle(const char *aligned, unsigned seed);
