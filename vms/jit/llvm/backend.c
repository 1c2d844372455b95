// Takes a translated program through LLVM's passes, and has ORC compile and link it.
#include "vms/jit/backend.h"

#include "support/error.h"
#include "vms/jit/llvm/translate.h"

#include <inttypes.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Object.h>
#include <llvm-c/Transforms/PassBuilder.h>

struct JitUnit {
    LLVMOrcLLJITRef jit;
    LLVMOrcThreadSafeContextRef context;
    LLVMModuleRef module; // until it is emitted
    LLVMOrcResourceTrackerRef code;
    char *entry_name;
    unsigned padding;
    bool is_kept;
    LLVMMemoryBufferRef object; // a copy of its code, if that was wanted
};

// ORC fixes the code generator's effort when it is made, so there is one for each level.
static struct {
    LLVMOrcLLJITRef quick, optimizing;
    LLVMTargetMachineRef machine; // tells the passes what instructions cost
    JitUnit *wants_object;        // the unit that is being linked, if it does
    unsigned unit_count;
} llvm;

static bool succeeded(LLVMErrorRef outcome, GError **error) {
    if (!outcome)
        return true;
    char *message = LLVMGetErrorMessage(outcome);
    (void)FAIL(error, "LLVM: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static LLVMTargetMachineRef host_machine(LLVMCodeGenOptLevel level) {
    char *triple = LLVMGetDefaultTargetTriple();
    char *processor = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    LLVMTargetRef target = NULL;
    bool unknown = LLVMGetTargetFromTriple(triple, &target, NULL);
    g_assert(!unknown); // the native target has been initialised
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(target, triple, processor, features,
                                                           level, LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMDisposeMessage(triple);
    LLVMDisposeMessage(processor);
    LLVMDisposeMessage(features);
    return machine;
}

static LLVMErrorRef copy_object(G_GNUC_UNUSED void *context, LLVMMemoryBufferRef *object) {
    if (llvm.wants_object)
        llvm.wants_object->object = LLVMCreateMemoryBufferWithMemoryRangeCopy(
            LLVMGetBufferStart(*object), LLVMGetBufferSize(*object), "");
    return NULL;
}

// LLVM may work out a loop's trips in 128 bits, and then calls the compiler's runtime library,
// which is not among the process's global symbols.
static void offer_runtime_library(LLVMOrcLLJITRef jit) {
    LLVMOrcDefinitionGeneratorRef symbols = NULL;
    LLVMErrorRef outcome = LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(
        &symbols, "libgcc_s.so.1", LLVMOrcLLJITGetGlobalPrefix(jit), NULL, NULL);
    if (succeeded(outcome, NULL))
        LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit), symbols);
}

static bool create_jit(LLVMOrcLLJITRef *jit, LLVMCodeGenOptLevel level, GError **error) {
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
        builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(host_machine(level)));
    if (!succeeded(LLVMOrcCreateLLJIT(jit, builder), error))
        return false;
    LLVMOrcObjectTransformLayerSetTransform(LLVMOrcLLJITGetObjTransformLayer(*jit), copy_object,
                                            NULL);
    offer_runtime_library(*jit);
    return true;
}

static bool start(GError **error) {
    if (LLVMInitializeNativeTarget() || LLVMInitializeNativeAsmPrinter())
        return FAIL(error, "this LLVM cannot generate code for this processor");
    llvm.machine = host_machine(LLVMCodeGenLevelDefault);
    return create_jit(&llvm.quick, LLVMCodeGenLevelNone, error) &&
           create_jit(&llvm.optimizing, LLVMCodeGenLevelDefault, error);
}

static JitUnit *generate(const IrProgram *program, const Types *types, const JitTarget *target) {
    JitUnit *unit = g_new0(JitUnit, 1);
    unit->jit = target->optimization ? llvm.optimizing : llvm.quick;
    unit->padding = target->padding;
    unit->context = LLVMOrcCreateNewThreadSafeContext();
    unit->is_kept = target->is_kept;
    // Entries share one table of symbols, where one that is restored must not meet its name.
    unit->entry_name = g_strdup_printf(TRANSLATE_PREFIX "start.%u",
                                       target->is_kept ? g_random_int() : llvm.unit_count++);
    unit->module = LLVMModuleCreateWithNameInContext(
        "vmduel", LLVMOrcThreadSafeContextGetContext(unit->context));
    LLVMSetTarget(unit->module, LLVMOrcLLJITGetTripleString(unit->jit));
    LLVMSetDataLayout(unit->module, LLVMOrcLLJITGetDataLayoutStr(unit->jit));
    translate_program(unit->module, program, types, target, unit->entry_name);
    return unit;
}

static bool run_passes(JitUnit *unit, const char *passes, GError **error) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true); // as clang -O2 does
    LLVMErrorRef outcome = LLVMRunPasses(unit->module, passes, llvm.machine, options);
    LLVMDisposePassBuilderOptions(options);
    return succeeded(outcome, error);
}

static bool inline_calls(JitUnit *unit, GError **error) {
    return run_passes(unit, "cgscc(inline),globaldce", error);
}

static bool optimize(JitUnit *unit, GError **error) {
    return run_passes(unit, "default<O2>", error);
}

static char *print(const JitUnit *unit) {
    char *message = LLVMPrintModuleToString(unit->module);
    char *text = g_strdup(message);
    LLVMDisposeMessage(message);
    return text;
}

// Each unit's code starts a page, so data before its first function moves all of it.
static void pad(const JitUnit *unit) {
    LLVMValueRef first = LLVMGetFirstFunction(unit->module);
    while (LLVMIsDeclaration(first))
        first = LLVMGetNextFunction(first);
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(unit->module));
    LLVMSetPrefixData(first, LLVMConstNull(LLVMArrayType2(byte, unit->padding)));
}

static uint64_t symbol_offset(LLVMBinaryRef binary, const char *name) {
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    while (!g_str_equal(LLVMGetSymbolName(symbol), name))
        LLVMMoveToNextSymbol(symbol);
    uint64_t offset = LLVMGetSymbolAddress(symbol);
    LLVMDisposeSymbolIterator(symbol);
    return offset;
}

// Names for perf each function of `object`, which was loaded with `entry_name` at `entry`.
static void perf_map_write(FILE *map, LLVMMemoryBufferRef object, const char *entry_name,
                           uint64_t entry) {
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, &message);
    g_assert(binary); // it has just been linked
    uint64_t section = entry - symbol_offset(binary, entry_name);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol))
        if (g_str_has_prefix(LLVMGetSymbolName(symbol), TRANSLATE_PREFIX))
            (void)fprintf(map, "%" PRIx64 " %" PRIx64 " %s\n",
                          section + LLVMGetSymbolAddress(symbol), LLVMGetSymbolSize(symbol),
                          LLVMGetSymbolName(symbol));
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeBinary(binary);
}

// ORC compiles and links at the first look-up.
static JitEntry link_unit(JitUnit *unit, FILE *perf_map, GError **error) {
    LLVMOrcExecutorAddress entry = 0;
    llvm.wants_object = perf_map || unit->is_kept ? unit : NULL;
    bool linked = succeeded(LLVMOrcLLJITLookup(unit->jit, &entry, unit->entry_name), error);
    llvm.wants_object = NULL;
    if (linked && perf_map)
        perf_map_write(perf_map, unit->object, unit->entry_name, entry);
    return linked ? (JitEntry)(uintptr_t)entry : NULL;
}

static LLVMOrcResourceTrackerRef track(JitUnit *unit) {
    return unit->code =
               LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(unit->jit));
}

static JitEntry emit(JitUnit *unit, FILE *perf_map, GError **error) {
    if (unit->padding)
        pad(unit);
    LLVMOrcThreadSafeModuleRef module =
        LLVMOrcCreateNewThreadSafeModule(g_steal_pointer(&unit->module), unit->context);
    return succeeded(LLVMOrcLLJITAddLLVMIRModuleWithRT(unit->jit, track(unit), module), error)
               ? link_unit(unit, perf_map, error)
               : NULL;
}

static void free_unit(JitUnit *unit) {
    if (unit->code) {
        LLVMConsumeError(LLVMOrcResourceTrackerRemove(unit->code));
        LLVMOrcReleaseResourceTracker(unit->code);
    }
    g_clear_pointer(&unit->module, LLVMDisposeModule);
    g_clear_pointer(&unit->object, LLVMDisposeMemoryBuffer);
    g_clear_pointer(&unit->context, LLVMOrcDisposeThreadSafeContext);
    g_free(unit->entry_name);
    g_free(unit);
}

static char *describe_host(void) {
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    char *processor = LLVMGetTargetMachineCPU(llvm.machine);
    char *features = LLVMGetTargetMachineFeatureString(llvm.machine);
    char *text = g_strdup_printf("%u.%u.%u %s %s %s", major, minor, patch,
                                 LLVMOrcLLJITGetTripleString(llvm.quick), processor, features);
    LLVMDisposeMessage(processor);
    LLVMDisposeMessage(features);
    return text;
}

// The entry's name, a zero, and the object file.
static GBytes *save(const JitUnit *unit) {
    GString *saved = g_string_append_c(g_string_new(unit->entry_name), '\0');
    g_string_append_len(saved, LLVMGetBufferStart(unit->object),
                        (gssize)LLVMGetBufferSize(unit->object));
    return g_string_free_to_bytes(saved);
}

static JitUnit *restore(GBytes *saved, FILE *perf_map, JitEntry *entry) {
    size_t size = 0;
    const char *name = g_bytes_get_data(saved, &size),
               *end = size ? memchr(name, '\0', size) : NULL;
    if (!end)
        return NULL;
    JitUnit *unit = g_new(JitUnit, 1);
    *unit = (JitUnit){.jit = llvm.quick, .entry_name = g_strdup(name)};
    LLVMMemoryBufferRef object =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(end + 1, name + size - (end + 1), "");
    *entry = succeeded(LLVMOrcLLJITAddObjectFileWithRT(unit->jit, track(unit), object), NULL)
                 ? link_unit(unit, perf_map, NULL)
                 : NULL;
    if (!*entry)
        g_clear_pointer(&unit, free_unit);
    return unit;
}

__attribute__((visibility("default"))) const JitBackend jit_backend = {
    start, generate, inline_calls, optimize, print, emit, free_unit, describe_host, save, restore};
