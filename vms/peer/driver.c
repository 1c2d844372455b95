#include "vms/peer/driver.h"

#include "compiler/ops/host.h"
#include "vms/peer/encode.h"
#include "vms/runtime/host.h"

#include <unistd.h>

enum { MONOTONIC_CLOCK = 1 };

#define CALL(NAME) WASM_CALL(stage_function(stage, DRIVER_##NAME))
#define GET(NAME) WASM_GLOBAL_GET(stage_global(stage, GLOBAL_##NAME))
#define SET(NAME) WASM_GLOBAL_SET(stage_global(stage, GLOBAL_##NAME))
#define DESK(field) WASM_CONST(stage->desk + offsetof(Desk, field))
#define STORE_AT(field, ...) DESK(field), __VA_ARGS__, WASM_STORE(0)
#define ADD_TO(local, ...) WASM_GET(local), __VA_ARGS__, WASM_ADD, WASM_SET(local)
#define TRAP_IF WASM_IF, WASM_UNREACHABLE, WASM_END
#define WHILE(local) WASM_LOOP, WASM_GET(local), WASM_IF
#define REPEAT WASM_BR(1), WASM_END, WASM_END
#define READ_CLOCK(field)                                                                          \
    WASM_CONST(MONOTONIC_CLOCK), WASM_I64_ZERO, DESK(report.field), WASM_CALL(IMPORT_CLOCK), TRAP_IF

static void write_send(const Stage *stage, GByteArray *code) {
    enum { ADDRESS, SIZE, SENT };
    ENCODE(code, WHILE(SIZE), STORE_AT(buffer, WASM_GET(ADDRESS)),
           STORE_AT(buffer_size, WASM_GET(SIZE)));
    ENCODE(code, WASM_CONST(STDOUT_FILENO), DESK(buffer), WASM_CONST(1), DESK(written),
           WASM_CALL(IMPORT_WRITE), TRAP_IF);
    ENCODE(code, DESK(written), WASM_LOAD(0), WASM_TEE(SENT), WASM_EQZ, TRAP_IF);
    ENCODE(code, ADD_TO(ADDRESS, WASM_GET(SENT)));
    ENCODE(code, WASM_GET(SIZE), WASM_GET(SENT), WASM_SUB, WASM_SET(SIZE), REPEAT);
}

// Sends the report, and pauses.
static void write_report(const Stage *stage, GByteArray *code) {
    ENCODE(code, DESK(report), WASM_CONST(sizeof(Report)), CALL(SEND));
    ENCODE(code, WASM_CONST(stage->desk + sizeof(Desk)), WASM_CONST(stage_padding_size()),
           CALL(SEND));
}

// Adds a list of buffers to the output.
static void write_gather(const Stage *stage, GByteArray *code) {
    enum { LIST, COUNT, SIZE };
    ENCODE(code, WHILE(COUNT), WASM_GET(LIST), WASM_LOAD(sizeof(uint32_t)), WASM_SET(SIZE));
    ENCODE(code, GET(OUTPUT), WASM_GET(LIST), WASM_LOAD(0), WASM_GET(SIZE), WASM_MEMORY_COPY);
    ENCODE(code, GET(OUTPUT), WASM_GET(SIZE), WASM_ADD, SET(OUTPUT));
    ENCODE(code, ADD_TO(LIST, WASM_CONST(2 * sizeof(uint32_t))), ADD_TO(COUNT, WASM_CONST(-1)),
           REPEAT);
}

// Plays the next call of the tape, and gives its result. If that is of another import, the
// execution ends. The tape ends with a call of none.
static void write_replay(const Stage *stage, GByteArray *code) {
    enum { IMPORT, AT, CHANGES, SIZE };
    ENCODE(code, GET(CURSOR), WASM_LOAD(offsetof(TapeCall, import)), WASM_GET(IMPORT), WASM_NE);
    ENCODE(code, WASM_IF, WASM_CONST(0), SET(CURSOR), CALL(FINISH), CALL(SERVE), WASM_END);
    ENCODE(code, GET(CURSOR), WASM_LOAD(offsetof(TapeCall, changes)), WASM_SET(CHANGES));
    ENCODE(code, GET(CURSOR), WASM_CONST(sizeof(TapeCall)), WASM_ADD, WASM_SET(AT));
    ENCODE(code, WHILE(CHANGES), WASM_GET(AT), WASM_LOAD(offsetof(TapeChange, size)),
           WASM_SET(SIZE), WASM_GET(AT), WASM_LOAD(offsetof(TapeChange, address)));
    ENCODE(code, WASM_GET(AT), WASM_CONST(sizeof(TapeChange)), WASM_ADD, WASM_TEE(AT),
           WASM_GET(SIZE), WASM_MEMORY_COPY);
    ENCODE(code, ADD_TO(AT, WASM_GET(SIZE)), ADD_TO(CHANGES, WASM_CONST(-1)), REPEAT);
    ENCODE(code, GET(CURSOR), WASM_LOAD(offsetof(TapeCall, result)), WASM_GET(AT), SET(CURSOR));
}

// Stands for memory.grow. Whatever failed on the tape asked for more than the program ever had.
static void write_grow(const Stage *stage, GByteArray *code) {
    enum { MORE };
    ENCODE(code, WASM_GET(MORE), WASM_CONST(stage->desk / MEMORY_PAGE_SIZE), GET(PAGES), WASM_SUB,
           WASM_GT_U, WASM_IF, WASM_CONST(-1), WASM_RETURN, WASM_END);
    ENCODE(code, GET(PAGES), GET(PAGES), WASM_GET(MORE), WASM_ADD, SET(PAGES));
}

// Ends an execution, and puts the program's memory back as it began.
static void write_finish(const Stage *stage, GByteArray *code) {
    ENCODE(code, READ_CLOCK(end_ns));
    ENCODE(code, STORE_AT(report.has_strayed, GET(CURSOR), WASM_CONST(stage->tape_end), WASM_NE));
    ENCODE(code, STORE_AT(report.output_size, GET(OUTPUT), WASM_CONST(stage->output), WASM_SUB));
    ENCODE(code, CALL(REPORT));
    ENCODE(code, WASM_CONST(stage->output), DESK(report.output_size), WASM_LOAD(0), CALL(SEND));
    ENCODE(code, WASM_CONST(0), WASM_CONST(0), WASM_CONST(stage->desk), WASM_MEMORY_FILL);
    ENCODE(code, WASM_CONST(stage->image.start), WASM_CONST(stage->image_copy),
           WASM_CONST(stage->image.size), WASM_MEMORY_COPY);
}

static void write_call(const Stage *stage, const WasmFunction *function, GByteArray *code) {
    if (!function)
        return;
    ENCODE(code, WASM_CALL(IMPORT_COUNT + (function - stage->program->functions)));
    for (uint32_t i = 0; i < function->type->results.count; i++)
        ENCODE(code, WASM_DROP);
}

// Never returns. Nothing can unwind the stack, so a program that exits calls this anew.
static void write_serve(const Stage *stage, GByteArray *code) {
    const WasmModule *program = stage->program;
    ENCODE(code, WASM_LOOP);
    for (uint32_t i = 0; i < program->global_count; i++) {
        if (!program->globals[i].is_mutable)
            continue;
        Span initialiser = stage->initialisers[i];
        g_byte_array_append(code, program->bytes + initialiser.start, initialiser.size);
        ENCODE(code, WASM_GLOBAL_SET(i));
    }
    ENCODE(code, WASM_CONST(program->module.environment.initial_pages), SET(PAGES));
    ENCODE(code, WASM_CONST(stage->tape), SET(CURSOR), WASM_CONST(stage->output), SET(OUTPUT));
    ENCODE(code, CALL(REPORT), READ_CLOCK(start_ns));
    write_call(stage, program->start, code);
    write_call(stage, program->entry, code);
    ENCODE(code, CALL(FINISH), WASM_BR(0), WASM_END);
}

static void write_start(const Stage *stage, GByteArray *code) {
    ENCODE(code, STORE_AT(report.magic, WASM_CONST(REPORT_MAGIC)));
    ENCODE(code, STORE_AT(report.ending, WASM_CONST(REPORT_ENDING)));
    ENCODE(code, WASM_CONST(stage->image_copy), WASM_CONST(stage->image.start),
           WASM_CONST(stage->image.size), WASM_MEMORY_COPY, CALL(SERVE));
}

void driver_write(const Stage *stage, DriverFunction function, GByteArray *code) {
#define WRITER(NAME, name, parameters, results, locals) {write_##name, locals},
    static const struct {
        void (*write)(const Stage *stage, GByteArray *code);
        uint8_t locals;
    } writers[] = {DRIVER_FUNCTIONS(WRITER)};
    uint8_t locals = writers[function].locals;
    encode_byte(code, locals > 0);
    if (locals > 0)
        g_byte_array_append(code, (const uint8_t[]){locals, WASM_I32[0]}, 2);
    writers[function].write(stage, code);
    ENCODE(code, WASM_END);
}

// An import that our host lacks is not on the tape, so the stub goes no further than to play it.
void driver_write_stub(const Stage *stage, uint32_t import, GByteArray *code) {
    const Import *named = &stage->program->module.environment.imports[import];
    bool is_known = host_has(named);
    bool is_mark = g_str_equal(named->module, STAGE_MARKS) && g_str_equal(named->type, ":");
    encode_byte(code, 0);
    if (is_mark && g_str_equal(named->name, "start")) {
        ENCODE(code, READ_CLOCK(start_ns));
    } else if (is_mark) {
        ENCODE(code, READ_CLOCK(stop_ns));
    } else {
        if (is_known && g_str_equal(named->name, "fd_write"))
            ENCODE(code, GET(CURSOR), WASM_LOAD(offsetof(TapeCall, is_output)), WASM_IF,
                   WASM_GET(1), WASM_GET(2), CALL(GATHER), WASM_END);
        ENCODE(code, WASM_CONST(import), CALL(REPLAY));
        if (is_known && g_str_equal(named->name, "proc_exit"))
            ENCODE(code, CALL(FINISH), CALL(SERVE));
        ENCODE(code, is_known ? (Step)WASM_RETURN : (Step)WASM_UNREACHABLE);
    }
    ENCODE(code, WASM_END);
}
