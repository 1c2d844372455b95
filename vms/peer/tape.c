#include "vms/peer/tape.h"

#include "support/error.h"

#include <string.h>

typedef struct {
    uint32_t address;
    GBytes *before;
} Touch;

typedef struct {
    Watcher watcher; // first, so that its functions can find the rest
    Tape *tape;
    const Guest *guest;
    const uint8_t *output; // the guest's, as the call began
    size_t call;
    GArray *touches; // by the call
    bool is_full;
} Recorder;

size_t tape_add_call(Tape *tape, TapeCall call) {
    g_byte_array_append(tape->calls, (const uint8_t *)&call, sizeof call);
    return tape->calls->len - sizeof call;
}

// Calls follow bytes, and so are not aligned.
static void set_field(Tape *tape, size_t offset, uint32_t value) {
    memcpy(tape->calls->data + offset, &value, sizeof value);
}

void tape_add_change(Tape *tape, size_t call, uint32_t address, const void *bytes, uint32_t size) {
    TapeCall head;
    memcpy(&head, tape->calls->data + call, sizeof head);
    set_field(tape, call + offsetof(TapeCall, changes), head.changes + 1);
    TapeChange change = {address, size};
    g_byte_array_append(tape->calls, (const uint8_t *)&change, sizeof change);
    g_byte_array_append(tape->calls, bytes, size);
}

static bool has_room(Recorder *recorder, size_t size) {
    recorder->is_full |= recorder->tape->calls->len + size > TAPE_LIMIT;
    return !recorder->is_full;
}

static void on_call(Watcher *watcher, uint32_t import) {
    Recorder *recorder = (Recorder *)watcher;
    recorder->output = recorder->guest->output;
    if (has_room(recorder, sizeof(TapeCall)))
        recorder->call = tape_add_call(recorder->tape, (TapeCall){.import = import});
}

static void on_touch(Watcher *watcher, const uint8_t *bytes, size_t size) {
    Recorder *recorder = (Recorder *)watcher;
    Touch touch = {bytes - recorder->guest->memory, g_bytes_new(bytes, size)};
    g_array_append_val(recorder->touches, touch);
}

// What the host only read stays off the tape, or playing it would mend a peer's wrong output.
static void keep_change(Recorder *recorder, const Touch *touch) {
    size_t start = 0, end = 0;
    const uint8_t *before = g_bytes_get_data(touch->before, &end);
    const uint8_t *after = recorder->guest->memory + touch->address;
    while (start < end && before[start] == after[start])
        start++;
    while (start < end && before[end - 1] == after[end - 1])
        end--;
    if (start < end && has_room(recorder, end - start))
        tape_add_change(recorder->tape, recorder->call, touch->address + start, after + start,
                        end - start);
}

static void on_return(Watcher *watcher, uint32_t result) {
    Recorder *recorder = (Recorder *)watcher;
    for (guint i = 0; i < recorder->touches->len; i++)
        keep_change(recorder, &g_array_index(recorder->touches, Touch, i));
    g_array_set_size(recorder->touches, 0);
    set_field(recorder->tape, recorder->call + offsetof(TapeCall, result), result);
    set_field(recorder->tape, recorder->call + offsetof(TapeCall, is_output),
              recorder->guest->output != recorder->output);
}

static void clear_touch(void *touch) {
    g_bytes_unref(((Touch *)touch)->before);
}

bool tape_record(Tape *tape, Sandbox *sandbox, bool (*execute)(void *context, GError **error),
                 void *context, GError **error) {
    g_autoptr(GArray) touches = g_array_new(false, false, sizeof(Touch));
    g_array_set_clear_func(touches, clear_touch);
    Recorder recorder = {
        {on_call, on_touch, on_return}, tape, sandbox_guest(sandbox), .touches = touches};
    sandbox_watch(sandbox, &recorder.watcher);
    bool has_ended = execute(context, error);
    sandbox_watch(sandbox, NULL);
    size_t output_size = 0;
    sandbox_output(sandbox, &output_size);
    tape->output_size = output_size;
    tape->memory_size = recorder.guest->memory_size;
    return has_ended &&
           (!recorder.is_full ||
            FAIL(error, "its input and its calls to the host take over %d MiB", TAPE_LIMIT >> 20));
}
