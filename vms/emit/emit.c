#include "vms/emit/emit.h"

#include "vms/emit/amalgam.h"
#include "vms/emit/c_text.h"
#include "vms/emit/code.h"
#include "vms/emit/data.h"
#include "vms/interpreter/interpreter.h"
#include "vms/runtime/guest_start.h"

#include <inttypes.h>

#define PART(name) "#include \"vms/emit/parts/" name ".h\"\n"

bool emit_check_engine(const Engine *engine, GError **error) {
    const VmOptions *vm = &engine->options.vm;
    if (!engine_isa(engine))
        return FAIL_USAGE(error,
                          "cannot emit %s: only a machine's VM can be emitted; 'vmduel isa list' "
                          "names the machines",
                          engine->name);
    if (dispatch_styles[vm->dispatch].form != FORM_BYTECODE)
        return FAIL_USAGE(error,
                          "cannot emit '%s' dispatch: it runs cells that vmduel makes as it loads "
                          "a program, and not the bytecode",
                          dispatch_styles[vm->dispatch].name);
    if (slots_rules(vm->slots))
        return FAIL_USAGE(
            error, "cannot emit '%s': it needs tables that vmduel makes as it loads a program",
            value_models[vm->slots.values].option);
    return !vm->guard || FAIL_USAGE(error, "cannot emit 'guard': it needs 8 GiB of address space "
                                           "and a signal handler; 'check' needs neither");
}

static void print_section(GString *out, const char *title) {
    static const char rule[] =
        "================================================================================";
    g_string_append_printf(out, "\n// %s\n// %s\n// %s\n\n", rule, title, rule);
}

static void print_wrapped(GString *out, const char *const *words) {
    enum { WIDTH = 96 };
    g_autoptr(GString) line = g_string_new(NULL);
    for (; *words; words++) {
        if (line->len > 0 && line->len + strlen(*words) >= WIDTH - 4) {
            c_text_comment(out, "   %s", line->str);
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, " %s", *words);
    }
    c_text_comment(out, "   %s", line->str);
}

static void print_flags(GString *out, const Engine *engine) {
    c_text_comment(out, "Compilers merge and copy indirect jumps. To keep the dispatch as it is "
                        "written,");
    c_text_comment(out, "vmduel gives %s these flags:", engine->options.vm.compiler->name);
    g_auto(GStrv) flags = interpreter_flags(engine);
    print_wrapped(out, (const char *const *)flags);
}

static void print_preface(GString *out, const Engine *engine, const Module *module) {
    g_string_append(out, EMIT_FIRST_WORDS ": a program, and the VM that runs it.\n//\n");
    c_text_comment(out, "    program  %s", sources_get(module->sources, 0)->name);
    c_text_comment(out, "    engine   %s", engine->name);
    g_string_append(out, "//\n// Build it with gcc or clang:  cc -O2 FILE.c -lm\n//\n"
                         "//     -DVM_NO_MAIN         leaves out main\n"
                         "//     -DVM_INTERFACE_ONLY  leaves only part 1, so that this file can be "
                         "its own header\n//\n");
    print_flags(out, engine);
}

static void print_setting(GString *out, const char *name, uint64_t value) {
    g_string_append_printf(out, "#ifndef %s\n#define %s %" PRIu64 "ULL\n#endif\n", name, name,
                           value);
}

// The statics of VMC that start as zeros are no part of the image, so the front end is asked.
static uint64_t least_memory(const Module *module, uint64_t enough) {
    if (module->environment.is_paged)
        return (uint64_t)module->environment.initial_pages * MEMORY_PAGE_SIZE;
    uint64_t least = module->image_size;
    while (least < enough) {
        uint64_t middle = least + (enough - least) / 2;
        if (module_check_memory(module, middle, NULL))
            enough = middle;
        else
            least = middle + 1;
    }
    return least;
}

static void print_runtime(GString *out, const Module *module, uint64_t memory_size) {
    g_string_append(out, module->invocation.binary ? PART("run_wasi") : PART("run_vmc"));
    g_string_append_printf(
        out,
        "const size_t vm_least_memory = %" PRIu64 ";\n"
        "// Main's frame, with its return record and what aligning may cost.\n"
        "const size_t vm_least_stack = VM_FRAME_ROOM + sizeof(VmReturn) + 2 * sizeof(Value);\n\n"
        "VmOutcome vm_execute(const VmBoard *board) {\n"
        "    return run_program(" VM_ENTRY_NAME ", &emitted_program, board);\n}\n",
        least_memory(module, memory_size));
}

static void print_main(GString *out, const Module *module, uint64_t memory_size) {
    g_string_append(out, "#ifndef VM_NO_MAIN\n\n// What main asks the C library for.\n");
    print_setting(out, "VM_MEMORY_SIZE", memory_size);
    print_setting(out, "VM_STACK_SIZE", GUEST_STACK_SIZE);
    g_string_append_printf(out,
                           "#define VM_MEMORY_GROWS %d\n" PART("main") "#endif // VM_NO_MAIN\n",
                           module->environment.is_paged);
}

char *emit_program(const Engine *engine, const Module *module, uint64_t memory_size,
                   GError **error) {
    if (!module_check_memory(module, memory_size, error))
        return NULL;
    g_autoptr(Bytecode) bytecode = interpreter_compile(engine, module, error);
    if (!bytecode)
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    print_preface(out, engine, module);

    print_section(out, "1. The interface");
    g_string_append(out, PART("interface") "#ifndef VM_INTERFACE_ONLY\n");

    print_section(out, "2. The VM");
    g_autofree char *vm = vm_source(bytecode->isa, &engine->options.vm);
    g_string_append_printf(out, PART("portable") "#define VM_FRAME_SLOTS %u\n\n%s",
                           code_frame_slots(bytecode), vm);

    print_section(out, "3. The program");
    g_string_append_printf(out, PART("program") "#define VM_IMPORT_COUNT %u\n\n",
                           module->environment.import_count);
    code_print_as_c(out, bytecode, module->sources);
    data_print_as_c(out, module, bytecode_start(bytecode) - bytecode->bytes);

    print_section(out, "4. The runtime");
    print_runtime(out, module, memory_size);

    print_section(out, "5. A main");
    print_main(out, module, memory_size);
    g_string_append(out, "#endif // VM_INTERFACE_ONLY\n");
    return amalgam_of(out->str, error);
}

char *emit_vm(const Engine *engine, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    c_text_comment(out, "The VM of %s. 'vmduel emit' adds a program, and what it needs to run.",
                   engine->name);
    print_flags(out, engine);
    g_autofree char *vm = interpreter_source(engine);
    g_string_append_printf(out, PART("portable") "%s", vm);
    return amalgam_of(out->str, error);
}
