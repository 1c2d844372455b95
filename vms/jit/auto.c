#include "vms/jit/auto.h"

#include "vms/interpreter/interpreter.h"

static bool is_above(double cost, double threshold) {
    return threshold >= 0 && cost > threshold;
}

AutoDecision auto_decide(const Engine *engine, const Module *module,
                         const CompileOptions *options) {
    const EngineSettings *settings = &engine->settings;
    uint64_t input_size =
        options->input_size >= 0 ? (uint64_t)options->input_size : AUTO_ASSUMED_INPUT_SIZE;
    // If this fails, so will the compilation that follows, and it will say why.
    g_autoptr(IrProgram) ir = ir_compile(module, &(OptOptions){.level = OPT_O0}, NULL);
    AutoDecision decision = {
        .cost = ir ? estimate_cost(module, ir, module->reads_input ? input_size : 0) : 0};
    decision.compiles = is_above(decision.cost, settings->jit_above_cost);
    if (decision.compiles) {
        decision.options.inlining = is_above(decision.cost, settings->jit_inline_above_cost);
        decision.options.optimization = is_above(decision.cost, settings->jit_optimize_above_cost);
    }
    return decision;
}

bool auto_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    phases_start(&executable->phases);
    AutoDecision decision = auto_decide(executable->engine, executable->module, options);
    phases_mark(&executable->phases, "estimate");
    return decision.compiles ? jit_prepare_with(executable, options, decision.options, error)
                             : interpreter_prepare(executable, options, error);
}
