// conformance ENGINE...: runs the conformance programs on each engine. It stands in for the
// Criterion suite under qemu-user, where a program cannot start itself again.
#include "vms/conformance/conformance.h"

#include "vms/interpreter/interpreter.h"

#include <stdio.h>

// The programs run in layout 0. Reordering handlers takes knowledge of the processor's assembly.
static bool check_reordered(const Engine *engine, GError **error) {
    if (!engine_isa(engine) || dispatch_styles[engine->options.vm.dispatch].form != FORM_BYTECODE)
        return true;
    g_autofree char *verdict = interpreter_check(engine, 1, error);
    return verdict != NULL;
}

static unsigned count_passes(const char *name, const GPtrArray *cases) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Engine) engine = engine_new(name, NULL, &error);
    unsigned passes = 0;
    bool is_sound = engine && check_reordered(engine, &error);
    while (is_sound && passes < cases->len &&
           conformance_check(cases->pdata[passes], engine, &error))
        passes++;
    printf("%s: %u of %u programs pass\n", name, passes, cases->len);
    if (error)
        puts(error->message);
    return passes;
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) cases = conformance_cases(&error);
    if (!cases) {
        puts(error->message);
        return 1;
    }
    bool failed = false;
    for (int i = 1; i < count; i++)
        failed |= count_passes(arguments[i], cases) < cases->len;
    return failed;
}
