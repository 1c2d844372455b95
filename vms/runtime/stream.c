#include "vms/runtime/stream.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 20000,
    GRACE_SECONDS = 2, // for a reader to take the rest, once the process has been told to stop
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

// Signal handlers share this. They never move the guest's pointer, which an engine may be holding.
static volatile struct {
    volatile Guest *guest;
    uint8_t *input, *output;
    const uint8_t *unsent;
    sig_atomic_t is_sending, stop_signal, input_error, output_error;
    bool has_input_ended;
} stream;

static struct sigaction previous_actions[G_N_ELEMENTS(stop_signals)];

// After a failed read or write: waits if the stream is non-blocking. Gives 0 to retry, else errno.
static int recover(int descriptor, short events) {
    if (errno != EAGAIN)
        return errno == EINTR ? 0 : errno;
    poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, -1);
    return 0;
}

static void stop_now(G_GNUC_UNUSED int number) {
    signal(stream.stop_signal, SIG_DFL);
    (void)raise(stream.stop_signal);
}

// A handler that interrupts this cannot know how much has been written, so it leaves the rest, and
// the stopping, to the call that is under way.
static void send_output(bool empties_buffer) {
    if (stream.is_sending)
        return;
    stream.is_sending = true;
    const uint8_t *end = stream.guest->output;
    while (stream.unsent < end && !stream.output_error) {
        ssize_t count = write(STDOUT_FILENO, stream.unsent, end - stream.unsent);
        if (count >= 0)
            stream.unsent += count;
        else
            stream.output_error = recover(STDOUT_FILENO, POLLOUT);
    }
    if (empties_buffer) {
        stream.unsent = stream.output;
        stream.guest->output = stream.output;
    }
    stream.is_sending = false;
    if (stream.stop_signal)
        stop_now(0);
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_NODEFER}, NULL);
}

static void on_signal(int number) {
    int interrupted_errno = errno;
    if (number != SIGVTALRM && !stream.stop_signal) {
        stream.stop_signal = number;
        handle(SIGALRM, stop_now);
        alarm(GRACE_SECONDS);
    }
    send_output(false);
    errno = interrupted_errno;
}

// The timer counts the guest's own time, so it is still while the guest waits for input.
static void set_tick(suseconds_t microseconds) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

void stream_open(Guest *guest, uint8_t *input_buffer) {
    stream.guest = guest;
    stream.input = input_buffer;
    stream.output = guest->output;
    stream.unsent = guest->output;
    stream.input_error = 0;
    stream.output_error = 0;
    stream.has_input_ended = false;
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &previous_actions[i]);
        if (previous_actions[i].sa_handler == SIG_DFL)
            handle(stop_signals[i], on_signal);
    }
    handle(SIGVTALRM, on_signal);
    set_tick(TICK_MICROSECONDS);
}

bool stream_close(void) {
    set_tick(0);
    send_output(true);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        sigaction(stop_signals[i], &previous_actions[i], NULL);
    return !stream.output_error;
}

void stream_flush(Guest *guest) {
    send_output(true);
    if (stream.output_error)
        guest->trap(guest, TRAP_OUTPUT_FAILED);
}

Value stream_refill(Guest *guest) {
    if (stream.has_input_ended)
        return GUEST_END_OF_INPUT;
    stream_flush(guest); // whoever feeds us may be waiting for an answer
    ssize_t count;
    while ((count = read(STDIN_FILENO, stream.input, STREAM_BUFFER_SIZE)) < 0)
        if ((stream.input_error = recover(STDIN_FILENO, POLLIN)))
            guest->trap(guest, TRAP_INPUT_FAILED);
    guest->input = stream.input;
    guest->input_end = guest->input + count;
    stream.has_input_ended = count == 0;
    return count == 0 ? GUEST_END_OF_INPUT : *guest->input++;
}

bool stream_write_error(Guest *guest, const uint8_t *bytes, size_t size) {
    stream_flush(guest);
    for (const uint8_t *end = bytes + size; bytes < end;) {
        ssize_t count = write(STDERR_FILENO, bytes, end - bytes);
        if (count >= 0)
            bytes += count;
        else if (recover(STDERR_FILENO, POLLOUT))
            return false;
    }
    return true;
}

int stream_error(void) {
    return stream.output_error ? stream.output_error : stream.input_error;
}
