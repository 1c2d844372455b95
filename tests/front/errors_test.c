// Each mistake has its message, at its place.
#include "tests/front/parse.h"

#define IN_MAIN(body) "fn main() { " body " }"

Test(errors, numbers) {
    expect_error("const A = @4294967296;", "above 0xffffffff");
    expect_error("const A = @0x100000000;", "above 0xffffffff");
    expect_error("const A = @99999999999999999999999999;", "above 0xffffffff");
    expect_error("const A = @010;", "octal");
    expect_error("const A = @00;", "octal");
    expect_error("const A = @0x;", "has no digits");
    expect_error("const A = 0b1@2;", "'2' is not a digit in base 2");
    expect_error("const A = 12@ab;", "'a' is not a digit in base 10");
    expect_error("const A = 10@u;", "no suffix");
    expect_error("const A = @1.5;", "no fractions");
}

Test(errors, characters_strings_and_comments) {
    expect_error("const A = @'';", "one byte, but this is 0");
    expect_error("const A = @'ab';", "one byte, but this is 2");
    expect_error("const A = @'é';", "one byte, but this is 2");
    expect_error("const A = '@\\q';", "unknown escape");
    expect_error("u8 a[] = \"ab@\\x4\";", "unknown escape");
    expect_error("u8 a[] = \"@\\", "unknown escape");
    expect_error("u8 a[] = @\"ab\ncd\";", "string is not closed");
    expect_error("fn main() {}\n@/*/", "comment is never closed");
}

Test(errors, text_from_a_word_processor) {
    expect_error("u8 a[] = @“hi”;", "curly quote; use a straight one (\")");
    expect_error("const A = @‘a’;", "curly quote; use a straight one (')");
    expect_error("const A = 2 @– 1;", "typographic dash");
    expect_error("const@\u00a0A = 1;", "U+00A0, a special space");
    expect_error("/* é */ u32 caf@é;", "source is ASCII");
    expect_error("u32 caf@\xe9;", "unexpected byte 0xe9; source must be UTF-8");
    expect_error("@// old\rfn main() {}\r", "lines end in CR alone");
}

Test(errors, dotted_names) {
    expect_error(IN_MAIN("write(@i32.lt_U(1, 2));"),
                 "no operation 'i32.lt_U'; did you mean 'i32.lt_u'");
    expect_error(IN_MAIN("write(@i32.add(1));"), "'i32.add' takes 2 arguments, not 1");
    expect_error(IN_MAIN("write(@i32.add);"), "is a function, and can only be called");
    expect_error(IN_MAIN("@i32.add = 1;"), "cannot assign to 'i32.add', which is a function");
    expect_error(IN_MAIN("let @i32.add = 1;"), "expected a name, found 'i32.add'");
    expect_error("const A = @i32.add(1, 2);", "has no constant value");
    expect_error(IN_MAIN("write(@i32.gt_S(1, 2));"), "did you mean 'i32.gt_s'");
    expect_error(IN_MAIN("write(@i32.eqz(1, 2));"), "'i32.eqz' takes 1 argument, not 2");
    expect_error(IN_MAIN("write(@i64.add(1, 2));"), "'i64.add' is not for VMC");
    expect_error(IN_MAIN("write(@f64.gt(1, 2));"), "for other types, write the program in C");
    expect_error(IN_MAIN("write(@i32.wrap_i64(1));"), "is not for VMC");
    expect_error(IN_MAIN("write(@i32.reinterpret_f32(1));"), "is not for VMC");
    expect_error(IN_MAIN("write(@i32.add_sat_u(1, 2));"), "is not for VMC");
    expect_error(IN_MAIN("@memory.copy(1, 2, 3);"), "is not for VMC");
    expect_error(IN_MAIN("@trap(1);"), "'trap' is not declared");
    expect_error(IN_MAIN("let table = 0; write(table@.length);"), "there are no structures");
    expect_error(IN_MAIN("let i3 = 0; write(i3@.add);"), "there are no structures");
}

Test(errors, syntax) {
    expect_error("fn main() {\n    let a = 1@\n    write(a);\n}", "expected ';', found 'write'");
    expect_error(IN_MAIN("write(1 + @);"), "expected an expression, found ')'");
    expect_error(IN_MAIN("write((1)@;"), "expected ')', found ';'");
    expect_error(IN_MAIN("write(1,@);"), "expected an expression");
    expect_error(IN_MAIN("write(1 ? 2@);"), "expected ':'");
    expect_error(IN_MAIN("let a@;"), "expected '='");
    expect_error(IN_MAIN("let @while = 1;"), "expected a name, found 'while'");
    expect_error(IN_MAIN("let a = 1; a @+ 1;"), "expected an assignment or a call");
    expect_error(IN_MAIN("@1;"), "expected a statement");
    expect_error(IN_MAIN("@else {}"), "expected a statement, found 'else'");
    expect_error(IN_MAIN("if @1 {}"), "expected '('");
    expect_error(IN_MAIN("do {} @;"), "expected 'while'");
    expect_error("fn main() { if (1) {}@\n\n", "'}' to close 'main', found the end of the file");
    expect_error("fn f() { if (1) {\n}\n@fn main() {}", "'}' to close 'f', found 'fn'");
    expect_error("fn main() {} @}", "expected fn, gen, const, import, u8, u16 or u32");
    expect_error("u8 a[2] = {@};", "expected an expression");
    expect_error("import @lib;", "expected a string");
}

Test(errors, habits_from_c) {
    expect_error("@#include <stdio.h>", "no preprocessor: use import");
    expect_error("@int main() {}", "there are no types");
    expect_error("@static u32 a;", "there are no types");
    expect_error("u32 @f(x) {}", "a function starts with 'fn'");
    expect_error("fn f(int @x) {}", "there are no types");
    expect_error("fn f(x)@;", "no prototypes");
    expect_error("@let a = 1;", "a static is 'u32 x = 0;'");
    expect_error("@struct point {};", "no structures");
    expect_error("u32 a[2]@[2];", "one dimension");
    expect_error(IN_MAIN("@int x = 1;"), "there are no types: write 'let x = 0;'");
    expect_error(IN_MAIN("for (@int i = 0; i < 3; i++) ;"), "there are no types");
    expect_error(IN_MAIN("@u32 x = 1;"), "a local takes 'let'");
    expect_error(IN_MAIN("let a@[4];"), "stand at the top level");
    expect_error(IN_MAIN("@switch (1) { case 1: break; }"), "no switch");
    expect_error(IN_MAIN("@goto end;"), "no goto");
    expect_error(IN_MAIN("let x = 0; write(x@++);"), "statements of their own");
    expect_error(IN_MAIN("let x = 0; let y = @--x;"), "statements of their own");
    expect_error(IN_MAIN("let x = 0; @++x;"), "'x++;'");
    expect_error(IN_MAIN("let x = 0; if (x @= 1) ;"), "'==' compares");
    expect_error(IN_MAIN("let p = 0; @*p = 1;"), "no pointers");
    expect_error(IN_MAIN("let p = 0; write(@p[1]);"), "call load8()");
    expect_error(IN_MAIN("while (@true) ;"), "write 1 for true");
    expect_error(IN_MAIN("@printf(\"hi\");"), "write(byte)");
    expect_error(IN_MAIN("write(@sizeof(main));"), "lengthof");
    expect_error(IN_MAIN("write(@\"hi\");"), "only initialise a u8 array");
}

Test(errors, names) {
    expect_error(IN_MAIN("write(@x + y + z);"), "'x' is not declared");
    expect_error(IN_MAIN("let x = @x;"), "'x' is not declared");
    expect_error(IN_MAIN("{ let x = 1; } @x = 2;"), "'x' is not declared");
    expect_error(IN_MAIN("if (1) let x = 1; write(@x);"), "'x' is not declared");
    expect_error(IN_MAIN("for (let i = 0;;) ; write(@i);"), "'i' is not declared");
    expect_error(IN_MAIN("do { let x = 1; } while (@x);"), "'x' is not declared");
    expect_error(IN_MAIN("let x = 1; const @x = 2;"), "already declared, at t.vmc:1:17");
    expect_error("fn f(a, @a) {}", "already declared");
    expect_error("fn f(a) { let @a = 1; }", "already declared");
    expect_error("u32 f;\nfn @f() {}", "already declared, at t.vmc:1:5");
    expect_error("fn @write(x) {}", "'write' is built in");
    expect_error("fn f(@heap) {}", "'heap' is built in");
    expect_error(IN_MAIN("{ let @lengthof = 1; }"), "'lengthof' is built in");
}

Test(errors, misused_names) {
    expect_error("const A = 1;" IN_MAIN("@A = 2;"), "which is a constant");
    expect_error("u8 a[1];" IN_MAIN("@a++;"), "which is an array");
    expect_error(IN_MAIN("@main = 1;"), "which is a function");
    expect_error("u32 s;" IN_MAIN("@s[0] = 1;"), "not an array");
    expect_error("u32 s;" IN_MAIN("@s();"), "not a function");
    expect_error("u32 s;" IN_MAIN("write(@lengthof(s));"), "takes the name of an array");
    expect_error(IN_MAIN("write(@lengthof(1));"), "takes the name of an array");
    expect_error(IN_MAIN("write(@main);"), "can only be called");
    expect_error(IN_MAIN("@main(1);"), "'main' takes 0 arguments, not 1");
    expect_error(IN_MAIN("@write();"), "'write' takes 1 argument, not 0");
    expect_error(IN_MAIN("@rotl(1);"), "'rotl' takes 2 arguments, not 1");
    expect_error(IN_MAIN("@heap(1);"), "'heap' takes 0 arguments, not 1");
}

Test(errors, constants) {
    expect_error("const A = 1 @/ 0;", "division by zero");
    expect_error("u8 a[1 && 2 @% (1 - 1)];", "division by zero");
    expect_error(IN_MAIN("const A = 1 @/ 0;"), "division by zero");
    expect_error("const A = @B; const B = 1;", "not declared before this point");
    expect_error("u32 a[] = {@a};", "not declared before this point");
    expect_error("u32 s = 1; const A = @s;", "no constant value");
    expect_error("u8 a[1]; const A = 0 && @a[0];", "no constant value");
    expect_error("const A = @heap();", "no constant value");
    expect_error("fn f() {} const A = @f();", "no constant value");
    expect_error(IN_MAIN("let x = 1; const A = @x;"), "no constant value");
}

Test(errors, statics) {
    expect_error("u8 a[2] = {1, 2, @3};", "more initial values than the array's 2 elements");
    expect_error("u8 a[2] = @\"abc\";", "the string has 3 bytes, but the array only 2");
    expect_error("u16 a[] = @\"ab\";", "only initialise a u8 array");
    expect_error("u8 @a[];", "needs a length or initial values");
    expect_error("u8 @a;", "a scalar is u32");
    expect_error("u32 @a[0x40000000];", "do not fit in the largest memory");
    expect_error("u8 a[0x80000000]; u8 @b[0x80000000];", "do not fit in the largest memory");
}

Test(errors, control) {
    expect_error("@", "no 'fn main()'");
    expect_error("fn @main(a) {}", "no parameters");
    expect_error("gen @main() {}", "'fn main()'");
    expect_error("u32 @main;", "'fn main()'");
    expect_error(IN_MAIN("@break;"), "'break' is not in a loop");
    expect_error(IN_MAIN("while (1) ; if (1) @continue;"), "'continue' is not in a loop");
}

Test(errors, generators) {
    expect_error(IN_MAIN("@yield 1;"), "'yield' belongs in a generator");
    expect_error("gen g() { return @1; }", "takes no value");
    expect_error("gen g() { @break; }" IN_MAIN("for (let x in g()) ;"), "not in a loop");
    expect_error("gen g() {}" IN_MAIN("@g();"), "only 'for (let x in ...)' can call it");
    expect_error("gen g(a) {}" IN_MAIN("for (let x in g(@g(1))) ;"), "is a generator");
    expect_error("gen g(a) {}" IN_MAIN("for (let x in g(@x)) ;"), "'x' is not declared");
    expect_error("gen g(a) {}" IN_MAIN("for (let x in @g()) ;"), "takes 1 argument, not 0");
    expect_error("gen g() {}" IN_MAIN("for (let x in @g) ;"), "needs its arguments");
    expect_error(IN_MAIN("for (let x in @main()) ;"), "not a generator");
    expect_error("gen g() { for (let x in @g()) ; }" IN_MAIN(""), "'g' loops over itself");
    expect_error("gen a() { for (let x in b()) ; } gen b() { for (let x in @a()) ; }" IN_MAIN(""),
                 "'a' loops over itself, through other generators");
}
