#include "tests/support/differential.h"

#include "tests/support/engine_lists.h"
#include "tests/support/random_program.h"

struct Differential {
    Engine *reference;
    GPtrArray *rotating, *compiled; // of Engine
    unsigned compiled_share;
};

// Takes over `names`.
static bool add_engines(GPtrArray *engines, GPtrArray *names, GError **error) {
    g_autoptr(GPtrArray) owned = names;
    for (guint i = 0; i < owned->len; i++) {
        Engine *engine = engine_new(owned->pdata[i], NULL, error);
        if (!engine)
            return false;
        g_ptr_array_add(engines, engine);
    }
    return true;
}

static GPtrArray *split(const char *list) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char **parts = g_strsplit(list, ",", 0);
    for (char **part = parts; *part; part++)
        g_ptr_array_add(names, *part);
    return names;
}

Differential *differential_new(const char *engines, unsigned compiled_share, GError **error) {
    g_autoptr(Differential) differential = g_new(Differential, 1);
    *differential = (Differential){
        .reference = engine_new("tree", NULL, error),
        .rotating = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free),
        .compiled = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free),
        .compiled_share = compiled_share,
    };
    if (!differential->reference)
        return NULL;
    bool good = engines ? add_engines(differential->rotating, split(engines), error)
                        : add_engines(differential->rotating, engine_list_levels(), error) &&
                              add_engines(differential->rotating, engine_list_pairwise(), error) &&
                              add_engines(differential->compiled, engine_list_compiled(), error);
    return good ? g_steal_pointer(&differential) : NULL;
}

void differential_free(Differential *differential) {
    if (!differential)
        return;
    engine_free(differential->reference);
    g_ptr_array_unref(differential->rotating);
    g_ptr_array_unref(differential->compiled);
    g_free(differential);
}

const Engine *differential_engine(const Differential *differential, uint32_t seed, unsigned turn) {
    const GPtrArray *rotating = differential->rotating;
    const GPtrArray *compiled = differential->compiled;
    unsigned turns = MIN(rotating->len, DIFFERENTIAL_ENGINES_PER_SEED);
    // Neighbours in the list differ only in their level, so a seed's engines lie far apart.
    if (turn < turns)
        return rotating->pdata[((uint64_t)seed + turn * rotating->len / turns) % rotating->len];
    if (turn == turns && compiled->len > 0 && seed % differential->compiled_share == 0)
        return compiled->pdata[seed / differential->compiled_share % compiled->len];
    return NULL;
}

ConformanceCase *differential_case(const Differential *differential, const char *name,
                                   const char *text, GError **error) {
    g_autoptr(ConformanceCase) test = conformance_parse(name, text, error);
    if (!test || !conformance_record(test, differential->reference, error))
        return NULL;
    return g_steal_pointer(&test);
}

ConformanceCase *differential_seed(const Differential *differential, uint32_t seed,
                                   GError **error) {
    g_autofree char *name = g_strdup_printf("seed-%u", seed);
    g_autofree char *text = random_program(seed);
    return differential_case(differential, name, text, error);
}
