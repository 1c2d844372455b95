// Programs in WebAssembly's text format, with a shorthand. 7 is a constant of i32, and 7L one of
// i64. The locals x, y and i are of i32, X, Y and I of i64, and F and G of f64. A number that the
// format itself wants is written after a backslash. A suite that uses these needs cli_clean_up.
#pragma once

#include "tests/opt/census.h"

// Every function that uses the locals ends its head with these.
#define LOCALS                                                                                     \
    "(local $x i32) (local $y i32) (local $i i32) (local $X i64) (local $Y i64) (local $I i64)"    \
    "(local $F f64) (local $G f64)"

// The statements find in X, Y, x, y, F and G what the first 40 bytes of memory hold. They have the
// global $g of i32 and $H of i64. All of memory is looked at afterwards.
Module *shorthand_module(const char *fields, const char *statements);

// Has the module's IR keep its state, as that of a specification test does.
void shorthand_keep_state(Module *module);

// As optimise_checked() does, on a few contents of memory.
IrProgram *shorthand_optimise(Module *module, OptOptions options);

Census shorthand_census_with(const char *fields, const char *statements, OptOptions options);
Census shorthand_census(const char *statements); // at O2

// A random program that invites each rule on each type.
Module *shorthand_random(uint32_t seed);
