#include "vms/jit/auto.h"

#include "compiler/ir/batches.h"
#include "vms/interpreter/interpreter.h"
#include "vms/kind/kept.h"

#include <string.h>

// A smaller program is estimated in about a hundredth of a second.
enum { LEAST_KEPT_VALUES = 20000 };

typedef struct {
    double cost;
    uint64_t size;
} Estimate;

static bool is_above(double cost, double threshold) {
    return threshold >= 0 && cost > threshold;
}

static Estimate find_or_estimate(const Engine *engine, const Module *module,
                                 const CompileOptions *options) {
    uint64_t input_size = !module->reads_input       ? 0
                          : options->input_size >= 0 ? (uint64_t)options->input_size
                                                     : AUTO_ASSUMED_INPUT_SIZE;
    g_autofree char *recipe = g_strdup_printf("%" G_GUINT64_FORMAT, input_size);
    g_autofree char *name = kept_name("estimate", engine, module, options, recipe);
    g_autoptr(GBytes) kept = kept_read(name);
    Estimate estimate = {0};
    if (kept && g_bytes_get_size(kept) == sizeof estimate) {
        memcpy(&estimate, g_bytes_get_data(kept, NULL), sizeof estimate);
        return estimate;
    }
    // If this fails, so will the compilation that follows, and it will say why.
    g_autoptr(IrProgram) ir = ir_compile(module, &(OptOptions){.level = OPT_O0}, NULL);
    if (ir)
        estimate = (Estimate){estimate_cost(module, ir, input_size), ir_program_size(ir)};
    g_autoptr(GBytes) product = g_bytes_new(&estimate, sizeof estimate);
    if (estimate.size >= LEAST_KEPT_VALUES)
        kept_write(name, product);
    return estimate;
}

AutoDecision auto_decide(const Engine *engine, const Module *module,
                         const CompileOptions *options) {
    const EngineSettings *settings = &engine->settings;
    Estimate estimate = find_or_estimate(engine, module, options);
    AutoDecision decision = {.cost = estimate.cost,
                             .size = estimate.size,
                             .compile_cost = estimate.cost,
                             .optimize_cost = estimate.cost};
    if (estimate.size > AUTO_SMALL_SIZE) {
        double share = AUTO_SMALL_SIZE / (double)estimate.size;
        decision.compile_cost = estimate.cost * share;
        decision.optimize_cost = MIN(estimate.cost, AUTO_MOST_BELIEVED) * share;
    }
    decision.compiles = is_above(decision.compile_cost, settings->jit_above_cost);
    if (decision.compiles)
        decision.options =
            (JitOptions){is_above(decision.optimize_cost, settings->jit_inline_above_cost),
                         is_above(decision.optimize_cost, settings->jit_optimize_above_cost)};
    return decision;
}

bool auto_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    phases_start(&executable->phases);
    AutoDecision decision = auto_decide(executable->engine, executable->module, options);
    phases_mark(&executable->phases, "estimate");
    return decision.compiles ? jit_prepare_with(executable, options, decision.options, error)
                             : interpreter_prepare(executable, options, error);
}
