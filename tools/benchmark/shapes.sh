#!/bin/sh
# shapes.sh SHAPE N: prints a VMC program of N parts, none of which can be folded away.
exec awk -v shape="$1" -v n="$2" '
function constant() { return 1 + int(rand() * 9999) }

# Ten lines of ordinary code to a function, and each function calls two others.
function functions(i) {
    print "u32 table[256];"
    for (i = 1; i <= n; i++) {
        printf "fn f%d(a, b) {\n    let sum = a ^ %d;\n", i, constant()
        printf "    for (let i = 0; i < b %% 3; i++) {\n"
        printf "        if (table[sum & 255] < a) sum += i * %d;\n", constant()
        printf "        else table[i] = sum >> %d;\n    }\n", 1 + i % 31
        printf "    if (sum %% 7 == 1) sum += %s(b, sum);\n", 2 * i <= n ? "f" 2 * i : "rotl"
        printf "    if (sum %% 7 == 2) sum ^= %s(sum, a);\n", 2 * i < n ? "f" 2 * i + 1 : "rotr"
        print "    return sum - b;\n}"
    }
    print "fn main() { write(f1(read(), read())); }"
}

function in_main(i) {
    print "fn main() {\n    let a = read();\n    let b = read();"
    for (i = 1; i <= n; i++) {
        if (shape == "one-function")
            printf "    if (a & %d) b += a * %d; else a ^= b >> 3;\n", constant(), constant()
        else if (shape == "expression")
            printf "    %s (a ^ %d)%s\n", i == 1 ? "b =" : "+", i, i == n ? ";" : ""
        else
            printf "    %sif (a == %d) b += %d;\n", i == 1 ? "" : "else ", i, constant()
    }
    print "    write(a + b);\n}"
}

BEGIN {
    srand(1)
    if (shape == "functions") functions()
    else in_main()
}'
