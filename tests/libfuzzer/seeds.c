// Writes a first corpus for each target, into a folder of the target's name.
#include "compiler/front/front.h"
#include "compiler/isa/catalog.h"
#include "tests/libfuzzer/harness.h"
#include "tests/support/random_program.h"

#include <string.h>

enum { RANDOM_PROGRAMS = 100 };

// Mutation keeps short code valid far more often than long.
static const char *const short_programs[] = {
    "fn main() { write(read() * 1000 + load16(read())); }",
    "fn f(n, m) { return n ? f(n - 1, m) + m : 1; } fn main() { store8(1, f(read() & 3, 2)); }",
    "const N = 'a' ? 0b11 : 0x2; u8 s[] = \"a\\x01\\n\"; u16 t[N] = {1, lengthof(s),}; /* c */\n"
    "fn main() { let i = 0; do { t[i] += s[i] / heap(); i++; } while (i < N && read()); }",
    "gen g(n) { yield n; write(1); yield read(); write(2); yield 3; }\n"
    "fn main() { for (let x in g(1)) { if (x == 9) break; write(x % 7); write(x * x); } }",
};

static void save(const char *folder, const char *target, const void *bytes, size_t size) {
    g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes, size);
    g_autofree char *path = g_build_filename(folder, target, name, NULL);
    GError *error = NULL;
    g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666, &error);
    g_assert_no_error(error);
}

static void save_bytecode(const char *folder, const char *text, unsigned engine, OptLevel level) {
    g_autoptr(Module) module = vmc_parse("seed.vmc", text, strlen(text), NULL);
    g_autoptr(Bytecode) bytecode =
        harness_compile(module, interpreter_of(harness_engine(engine))->target, level);
    g_autoptr(GByteArray) image = g_byte_array_new();
    g_byte_array_append(image, (uint8_t[]){engine, bytecode->function_count, bytecode->main},
                        IMAGE_ENTRIES);
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        uint32_t entry = bytecode->functions[i].entry;
        g_byte_array_append(image, (uint8_t[]){entry, entry >> 8}, 2);
    }
    g_byte_array_append(image, bytecode->bytes, bytecode->size);
    save(folder, "verifier", image->data, image->len);
}

static void save_descriptions(const char *folder) {
    g_auto(GStrv) names = catalog_names();
    for (char **name = names; *name; name++) {
        g_autoptr(Isa) isa = isa_load(*name, NULL);
        save(folder, "isa", isa->text, strlen(isa->text));
        g_autofree char *path = catalog_path(*name);
        g_autofree char *written = NULL;
        if (g_file_get_contents(path, &written, NULL, NULL))
            save(folder, "isa", written, strlen(written));
    }
}

int main(int argc, char **argv) {
    g_assert(argc == 2);
    const char *folder = argv[1];
    for (size_t i = 0; i < G_N_ELEMENTS(short_programs); i++) {
        save(folder, "vmc", short_programs[i], strlen(short_programs[i]));
        for (unsigned engine = 0; engine < harness_engine_count(); engine++) {
            save_bytecode(folder, short_programs[i], engine, OPT_O0);
            save_bytecode(folder, short_programs[i], engine, OPT_O2);
        }
    }
    for (uint32_t seed = 0; seed < RANDOM_PROGRAMS; seed++) {
        g_autofree char *text = random_program(seed);
        save(folder, "vmc", text, strlen(text));
    }
    save_descriptions(folder);
    // Built now, they are in the cache before the targets' time starts.
    for (unsigned engine = 0; engine < harness_engine_count(); engine++)
        interpreter_probe(harness_engine(engine), NULL);
    return 0;
}
