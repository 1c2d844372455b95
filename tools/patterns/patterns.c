// Prints the patterns for the handlers of direct dispatch. They are mined on the mixed training
// set, as it loads from one machine of each family.
#include "vms/direct/mine.h"
#include "vms/engine/defaults.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"

#include <stdio.h>

static bool add_family(Corpus *corpus, const char *family, GError **error) {
    g_autofree char *name = defaults_get(family);
    EngineSettings settings = engine_default_settings();
    settings.training.kind = TRAINING_MIXED;
    g_autoptr(Engine) engine = engine_new(name, &settings, error);
    return engine &&
           corpus_add(corpus, &(Training){&engine->settings.training, engine->options.vm.compiler},
                      interpreter_of(engine)->target, error);
}

int main(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Corpus) corpus = corpus_new();
    if (!add_family(corpus, "stack", &error) || !add_family(corpus, "register", &error)) {
        fprintf(stderr, "patterns: %s\n", error->message);
        return 1;
    }
    g_autoptr(GArray) patterns = patterns_mine(corpus);
    g_autofree char *text = patterns_print(patterns);
    printf("# Written by `make patterns`. docs/internals/direct.md explains the notation.\n%s",
           text);
    return 0;
}
