// A program that is large enough for threads, for the cache and for `auto` to heed its size.
#pragma once

// VMC with so many functions of about 60 values each, for the caller to free. It mixes each byte of
// its input through all of them, and writes four letters that depend on that and on `seed`.
char *large_program(unsigned functions, unsigned seed);
