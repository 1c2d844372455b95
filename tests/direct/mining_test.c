// Mining patterns on a user's own training programs.
#include "compiler/wasm/wasm.h"
#include "tests/direct/text_module.h"
#include "tests/support/must.h"
#include "vms/direct/mine.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"

TestSuite(mining, .fini = cli_clean_up);

// It multiplies and then adds, and it subtracts after an exclusive or.
static const char program[] =
    "(func $main (local $i i32) (local $x i32)\n"
    "    (loop (i32.store (i32.const 0) (i32.add (i32.mul (local.get $x) (local.get $i))\n"
    "                                            (local.get $x)))\n"
    "          (i32.store (i32.const 4) (i32.sub (i32.xor (local.get $x) (local.get $i))\n"
    "                                            (local.get $x)))\n"
    "          (local.set $x (i32.load (i32.and (local.get $i) (i32.const 4))))\n"
    "          (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))\n"
    "                           (i32.const 100)))))";

static char *mine(void) {
    g_autoptr(Module) module = MUST(wasm_load, text_module(program));
    g_autoptr(GBytes) input = g_bytes_new_static("", 0);
    g_autoptr(GArray) programs = g_array_new(false, false, sizeof(TrainingProgram));
    for (unsigned i = 0; i < 8; i++)
        g_array_append_vals(programs, (&(TrainingProgram){module, input, 1 << 16}), 1);
    TrainingSet set = {.kind = TRAINING_NAMED, .named = programs};
    g_autoptr(Engine) engine = MUST(engine_new, "r32:nofuse", NULL);
    g_autoptr(Corpus) corpus = corpus_new();
    cr_assert(corpus_add(corpus, &(Training){&set, engine->options.vm.compiler},
                         interpreter_of(engine)->target, NULL));
    g_autoptr(GArray) patterns = patterns_mine(corpus);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        for (unsigned k = 0; k < pattern->length; k++)
            form_print(g_string_append_c(text, k ? ' ' : '\n'), pattern->forms[k]);
    }
    return g_string_free(text, false);
}

Test(mining, finds_the_programs_idioms_and_others_like_them_and_always_the_same) {
    g_autofree char *patterns = mine(), *again = mine();
    cr_expect(strstr(patterns, "xor:-bs sub:-as"), "the program's own pair is missing");
    cr_expect(strstr(patterns, "xor:-bs add:-ab"), "its operations are not joined anew");
    cr_expect_not(strstr(patterns, "f64."));
    cr_expect(g_str_equal(patterns, again));
}

Test(mining, train_gives_direct_other_handlers) {
    const char *path = text_module(program);
    const char *shipped = cli_expect(0, cli_run("isa", "emit", "r32:direct")).out;
    const char *own = cli_expect(0, cli_run("isa", "emit", "r32:direct", "--train", path)).out;
    cr_expect_lt(strlen(own), strlen(shipped) / 2);
    cli_expect_text(own, "I32_XOR(S(");
}
