// Loads, stores and statics. Any index may reach any other array or scalar.
#include "tests/opt/census.h"

#include <criterion/criterion.h>

Test(memory, a_load_is_reused_and_a_store_forwarded) {
    Census result =
        census("u32 a[300]; u8 b[300]; fn main() { let i = read(); write(a[i]); a[i + 1] = i;"
               "write(a[i] + a[i + 1]); b[i] = i * 9; write(b[i] > 200); }");
    cr_expect_eq(result.all.ops[OP_I32_LOAD], 1);
    cr_expect_eq(result.all.ops[OP_I32_LOAD8_U], 0);
}

Test(memory, arrays_may_alias) {
    Census result = census("u32 a[4]; u32 b[4]; fn main() { let i = read(); let j = read();"
                           "write(b[i]); a[j] = 77; write(b[i]); }");
    cr_expect_eq(result.all.ops[OP_I32_LOAD], 2);
}

Test(memory, masked_indices_keep_arrays_apart) {
    Census result = census("u32 a[4]; u32 b[4]; fn main() { let i = read() & 3;"
                           "write(b[i]); a[read() & 3] = 77; write(b[i]); }");
    cr_expect_eq(result.all.ops[OP_I32_LOAD], 1);
}

Test(memory, a_narrow_store_spoils_a_word) {
    Census result =
        census("u32 g; fn main() { g = read(); store8(1, 5); write(g >> 8);"
               "let p = read(); store32(p, 1); store8(p + 3, 9); write(load32(p) >> 24); }");
    cr_expect_eq(result.all.ops[OP_I32_LOAD], 2);
}

// Recursion keeps `work` a function, so that its caller could look at the statics.
#define CALLED(statements)                                                                         \
    "u32 g; u32 a[300]; fn work(n) { if (n == 999) work(n - 1);" statements "}"                    \
    "fn main() { work(read()); write(g); work(read()); write(g); write(g >> 8); }"

Test(statics, stay_out_of_memory_across_a_loop) {
    Census result =
        census(CALLED("for (let i = 0; i < n; i++) { g = g * 3 + i; if (g & 64) return; }"));
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD], 0);
    cr_expect_eq(result.in_loops.ops[OP_I32_STORE], 0);
}

Test(statics, are_written_through_where_an_index_may_read_them) {
    Census result = census(CALLED("for (let i = 0; i < n; i++) { g += 5; write(a[i - 1]); }"));
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD], 1);
    cr_expect_eq(result.in_loops.ops[OP_I32_STORE], 1);
}

Test(statics, are_read_again_where_an_index_may_write_them) {
    Census result = census(CALLED("for (let i = 0; i < n; i++) { a[i - 1] = 9; g += 5; }"));
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD], 1);
}

Test(statics, are_safe_from_a_bounded_counter) {
    Census result = census(CALLED("for (let i = 0; i < 293; i++) { a[i] = g; g += n; }"));
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD], 0);
    cr_expect_eq(result.in_loops.ops[OP_I32_STORE], 1);
}

Test(statics, are_shared_only_with_the_calls_that_touch_them) {
    Census result =
        census("u32 g; u32 h; fn bump(n) { h += n; if (n) bump(n - 1); }"
               "fn main() { for (let i = read(); i; i--) { g++; h++; bump(2); write(g + h); } }");
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD], 1);
    cr_expect_eq(result.in_loops.ops[OP_I32_STORE], 1);
}

Test(statics, outlive_a_main_that_is_called) {
    Census result = census("u32 g; fn main() { if (read() == 3) { main(); write(g); } g = 7; }");
    cr_expect_eq(result.all.ops[OP_I32_STORE], 1);
}
