// WASI has no setjmp. Duktape jumps only when JavaScript throws, and ours never does.
#pragma once

typedef int jmp_buf[1];

#define setjmp(buffer) 0
#define longjmp(buffer, value) __builtin_trap()
