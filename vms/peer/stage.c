// Rewrites a module around the driver. The program's code changes only in the numbers of the
// functions that it calls, and in the instructions that would keep it from starting afresh.
#include "compiler/ops/host.h"
#include "compiler/wasm/instruction.h"
#include "vms/peer/driver.h"
#include "vms/peer/encode.h"

#include <string.h>

typedef enum {
    SECTION_TYPE = 1,
    SECTION_IMPORT,
    SECTION_FUNCTION,
    SECTION_TABLE,
    SECTION_MEMORY,
    SECTION_GLOBAL,
    SECTION_EXPORT,
    SECTION_ELEMENT = 9,
    SECTION_CODE,
    SECTION_DATA,
    SECTION_DATA_COUNT,
    SECTION_LIMIT
} SectionId;

enum { HEADER_SIZE = 8, MOST_PAGES = (1 << 16) - 1 };
enum { FUNCTION_TYPE = 0x60, MUTABLE = 1, HAS_MOST = 1, MEMORY_SIZE = 0x3f, MEMORY_GROW = 0x40 };

typedef struct {
    Stage stage;
    const WasmModule *program;
    const Tape *tape;
    Span items[SECTION_LIMIT]; // of each of the program's sections, after their count
    uint32_t counts[SECTION_LIMIT];
    Refusal refusal;
} Rewriter;

// Each writes the items of a section, and gives their count.
typedef uint32_t SectionWriter(Rewriter *rewriter, GByteArray *out);

static Reader read_items(Rewriter *rewriter, SectionId id) {
    return reader_of(rewriter->program->bytes, rewriter->items[id], &rewriter->refusal);
}

static void copy_span(const Rewriter *rewriter, Span span, GByteArray *out) {
    g_byte_array_append(out, rewriter->program->bytes + span.start, span.size);
}

static uint32_t copy_items(const Rewriter *rewriter, SectionId id, GByteArray *out) {
    copy_span(rewriter, rewriter->items[id], out);
    return rewriter->counts[id];
}

static void write_type(const char *parameters, size_t count, size_t results, GByteArray *out) {
    encode_byte(out, FUNCTION_TYPE);
    encode_sized(out, parameters, count);
    encode_sized(out, WASM_I32, results);
}

// Each of the new imports and functions gets a type of its own, in their order.
static uint32_t write_types(Rewriter *rewriter, GByteArray *out) {
    static const char words[] = WASM_I32 WASM_I32 WASM_I32 WASM_I32;
    uint32_t count = copy_items(rewriter, SECTION_TYPE, out);
    write_type(words, 4, 1, out);
    write_type(WASM_I32 WASM_I64 WASM_I32, 3, 1, out);
#define WRITE_TYPE(NAME, name, parameters, results, ...)                                           \
    write_type(words, parameters, results, out);
    DRIVER_FUNCTIONS(WRITE_TYPE)
    return count + IMPORT_COUNT + DRIVER_COUNT;
}

static uint32_t write_imports(Rewriter *rewriter, GByteArray *out) {
    static const char *const names[] = {
        [IMPORT_WRITE] = "fd_write", [IMPORT_CLOCK] = "clock_time_get"};
    for (uint32_t i = 0; i < IMPORT_COUNT; i++) {
        encode_name(out, "wasi_snapshot_preview1");
        encode_name(out, names[i]);
        encode_byte(out, EXTERN_FUNCTION);
        encode_number(out, rewriter->program->type_count + i);
    }
    return IMPORT_COUNT;
}

// A program imports nothing but functions.
static uint32_t write_functions(Rewriter *rewriter, GByteArray *out) {
    for (Reader imports = read_items(rewriter, SECTION_IMPORT); reader_has_more(&imports);) {
        read_sized(&imports);
        read_sized(&imports);
        read_byte(&imports);
        encode_number(out, read_u32(&imports));
    }
    copy_items(rewriter, SECTION_FUNCTION, out);
    for (uint32_t i = 0; i < DRIVER_COUNT; i++)
        encode_number(out, rewriter->program->type_count + IMPORT_COUNT + i);
    return rewriter->program->function_count + DRIVER_COUNT;
}

static uint32_t write_table(Rewriter *rewriter, GByteArray *out) {
    return copy_items(rewriter, SECTION_TABLE, out);
}

static uint32_t write_memory(Rewriter *rewriter, GByteArray *out) {
    encode_byte(out, HAS_MOST);
    encode_number(out, rewriter->stage.pages);
    encode_number(out, rewriter->stage.pages);
    return 1;
}

static uint32_t write_globals(Rewriter *rewriter, GByteArray *out) {
    uint32_t count = copy_items(rewriter, SECTION_GLOBAL, out);
    for (uint32_t i = 0; i < GLOBAL_COUNT; i++) {
        encode_byte(out, WASM_I32[0]);
        encode_byte(out, MUTABLE);
        ENCODE(out, WASM_CONST(0), WASM_END);
    }
    return count + GLOBAL_COUNT;
}

static uint32_t write_exports(Rewriter *rewriter, GByteArray *out) {
    encode_name(out, "memory");
    encode_byte(out, EXTERN_MEMORY);
    encode_number(out, 0);
    encode_name(out, "_start");
    encode_byte(out, EXTERN_FUNCTION);
    encode_number(out, stage_function(&rewriter->stage, DRIVER_START));
    return 2;
}

// The table as it starts, with a segment for each run of functions.
static uint32_t write_elements(Rewriter *rewriter, GByteArray *out) {
    const WasmModule *program = rewriter->program;
    const Environment *environment = &program->module.environment;
    g_autofree uint32_t *functions = g_new0(uint32_t, environment->callable_count + 1);
    for (uint32_t i = 0; i < program->function_count; i++)
        functions[program->functions[i].callable] = IMPORT_COUNT + i;
    const Value *table = environment->globals + environment->table_start;
    uint32_t count = 0;
    for (uint32_t start = 0, end = 0; start < environment->table_size; start = ++end) {
        while (end < environment->table_size && table[end])
            end++;
        if (end == start)
            continue;
        count++;
        encode_byte(out, 0);
        ENCODE(out, WASM_CONST(start), WASM_END);
        encode_number(out, end - start);
        for (uint32_t i = start; i < end; i++)
            encode_number(out, functions[table[i]]);
    }
    return count;
}

// Without its drops a program can only trap less often, and it did not trap on the tape.
static void rewrite_instruction(const Rewriter *rewriter, Reader *reader, GByteArray *out) {
    uint32_t start = reader->at;
    uint8_t first = reader_peek(reader);
    Instruction instruction = wasm_read_instruction(rewriter->program, reader);
    Opcode opcode = instruction.opcode;
    for (uint64_t i = 0; opcode == OPCODE_BR_TABLE && i <= instruction.index; i++)
        read_u32(reader);
    if (opcode == OPCODE_TABLE_INIT || opcode == OPCODE_TABLE_COPY)
        reader_refuse(reader, "it changes its table, which a peer cannot put back");
    else if (opcode == OPCODE_CALL)
        ENCODE(out, WASM_CALL(IMPORT_COUNT + instruction.index));
    else if (first == MEMORY_SIZE)
        ENCODE(out, WASM_GLOBAL_GET(stage_global(&rewriter->stage, GLOBAL_PAGES)));
    else if (first == MEMORY_GROW)
        ENCODE(out, WASM_CALL(stage_function(&rewriter->stage, DRIVER_GROW)));
    else if (opcode != OPCODE_DATA_DROP && opcode != OPCODE_ELEM_DROP)
        copy_span(rewriter, (Span){start, reader->at - start}, out);
}

static void rewrite_body(Rewriter *rewriter, const WasmFunction *function, GByteArray *out) {
    Reader reader = reader_of(rewriter->program->bytes, function->code, &rewriter->refusal);
    g_autoptr(GByteArray) locals = g_byte_array_new();
    wasm_read_locals(rewriter->program, &reader, function->type, locals);
    copy_span(rewriter, (Span){function->code.start, reader.at - function->code.start}, out);
    while (reader_has_more(&reader))
        rewrite_instruction(rewriter, &reader, out);
}

static uint32_t write_code(Rewriter *rewriter, GByteArray *out) {
    const WasmModule *program = rewriter->program;
    for (uint32_t i = 0; i < program->function_count + DRIVER_COUNT; i++) {
        g_autoptr(GByteArray) body = g_byte_array_new();
        if (i >= program->function_count)
            driver_write(&rewriter->stage, i - program->function_count, body);
        else if (wasm_is_import(program, &program->functions[i]))
            driver_write_stub(&rewriter->stage, i, body);
        else
            rewrite_body(rewriter, &program->functions[i], body);
        encode_sized(out, body->data, body->len);
    }
    return program->function_count + DRIVER_COUNT;
}

static uint32_t count_data(Rewriter *rewriter, G_GNUC_UNUSED GByteArray *out) {
    return rewriter->program->declares_data_count ? rewriter->program->data_count + 1 : 0;
}

static uint32_t write_data(Rewriter *rewriter, GByteArray *out) {
    const GByteArray *calls = rewriter->tape->calls;
    TapeCall last = {.import = UINT32_MAX};
    uint32_t count = copy_items(rewriter, SECTION_DATA, out);
    encode_byte(out, 0);
    ENCODE(out, WASM_CONST(rewriter->stage.tape), WASM_END);
    encode_number(out, calls->len + sizeof last);
    g_byte_array_append(out, calls->data, calls->len);
    g_byte_array_append(out, (const uint8_t *)&last, sizeof last);
    return count + 1;
}

// In their order. The driver calls the start function, so there is no section for that.
static const struct {
    SectionId id;
    SectionWriter *write;
} sections[] = {
    {SECTION_TYPE, write_types},         {SECTION_IMPORT, write_imports},
    {SECTION_FUNCTION, write_functions}, {SECTION_TABLE, write_table},
    {SECTION_MEMORY, write_memory},      {SECTION_GLOBAL, write_globals},
    {SECTION_EXPORT, write_exports},     {SECTION_ELEMENT, write_elements},
    {SECTION_DATA_COUNT, count_data},    {SECTION_CODE, write_code},
    {SECTION_DATA, write_data},
};

static void write_sections(Rewriter *rewriter, GByteArray *out) {
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(GByteArray) items = g_byte_array_new();
        g_autoptr(GByteArray) count = g_byte_array_new();
        uint32_t written = sections[i].write(rewriter, items);
        if (written == 0)
            continue;
        encode_number(count, written);
        encode_byte(out, sections[i].id);
        encode_number(out, count->len + items->len);
        g_byte_array_append(out, count->data, count->len);
        g_byte_array_append(out, items->data, items->len);
    }
}

static void find_sections(Rewriter *rewriter) {
    const WasmModule *program = rewriter->program;
    Span all = {HEADER_SIZE, sources_get(program->module.sources, 0)->size - HEADER_SIZE};
    Reader reader = reader_of(program->bytes, all, &rewriter->refusal);
    while (reader_has_more(&reader)) {
        uint8_t id = read_byte(&reader);
        Reader section = reader_of(program->bytes, read_sized(&reader), &rewriter->refusal);
        rewriter->counts[id] = read_u32(&section);
        rewriter->items[id] = (Span){section.at, section.end - section.at};
    }
}

// Each is a single constant.
static Span *find_initialisers(Rewriter *rewriter) {
    Span *spans = g_new(Span, rewriter->program->global_count);
    Reader reader = read_items(rewriter, SECTION_GLOBAL);
    for (uint32_t i = 0; i < rewriter->program->global_count; i++) {
        read_span(&reader, 2); // its type and mutability
        uint32_t start = reader.at;
        wasm_read_instruction(rewriter->program, &reader);
        spans[i] = (Span){start, reader.at - start};
        read_byte(&reader);
    }
    return spans;
}

static Span find_image(const WasmModule *program) {
    uint32_t start = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < program->data_count; i++) {
        const WasmSegment *segment = &program->data[i];
        if (segment->mode == SEGMENT_ACTIVE) {
            start = MIN(start, segment->destination);
            end = MAX(end, segment->destination + segment->size);
        }
    }
    return start < end ? (Span){start, end - start} : (Span){0};
}

static bool lay_out(Stage *stage, const Tape *tape, GError **error) {
    Span image = find_image(stage->program);
    uint64_t tape_start = tape->memory_size + sizeof(Desk) + stage_padding_size();
    uint64_t image_copy = tape_start + tape->calls->len + sizeof(TapeCall);
    uint64_t pages = (image_copy + image.size + tape->output_size) / MEMORY_PAGE_SIZE + 1;
    *stage = (Stage){stage->program,           .desk = tape->memory_size,
                     .tape = tape_start,       .tape_end = tape_start + tape->calls->len,
                     .image_copy = image_copy, .output = image_copy + image.size,
                     .image = image,           .pages = pages};
    return pages <= MOST_PAGES ||
           FAIL(error, "its memory, input and output together do not fit in 4 GiB");
}

GBytes *stage_wasm(const Module *program, const Tape *tape, GError **error) {
    const WasmModule *decoded = (const WasmModule *)program;
    Rewriter rewriter = {.stage.program = decoded, .program = decoded, .tape = tape};
    if (!lay_out(&rewriter.stage, tape, error))
        return NULL;
    find_sections(&rewriter);
    g_autofree Span *initialisers = find_initialisers(&rewriter);
    rewriter.stage.initialisers = initialisers;
    g_autoptr(GByteArray) out = g_byte_array_new();
    copy_span(&rewriter, (Span){0, HEADER_SIZE}, out);
    write_sections(&rewriter, out);
    if (!rewriter.refusal.is_set)
        return g_byte_array_free_to_bytes(g_steal_pointer(&out));
    (void)FAIL(error, "%s", rewriter.refusal.cause);
    return NULL;
}
