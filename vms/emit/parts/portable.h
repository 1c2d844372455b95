// What a VM must ask for itself when it is compiled without vmduel's flags.
#pragma once

// A fused row may multiply and then add, and must round after each.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

// Every machine is given the same state, and uses what it needs.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#if !defined(__clang__) || __clang_major__ >= 13
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#endif
#ifdef __clang__
#pragma clang diagnostic ignored "-Wself-assign"
#endif
