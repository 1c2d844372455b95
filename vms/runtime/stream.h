// Connects a guest to the standard streams. A process has one pair of them, so one guest at a time.
#pragma once

#include "vms/runtime/guest.h"

#include <stdbool.h>
#include <stddef.h>

enum { STREAM_BUFFER_SIZE = 64 << 10 };

// These bracket a run, whose output buffer must be empty at the start. In between, the output is
// passed on within some hundredths of a second, and also before a signal ends the process. That
// takes over SIGVTALRM, and asks nothing of an engine but to store each byte before its pointer.
void stream_open(Guest *guest, uint8_t *input_buffer);
bool stream_close(void); // false if the output could not all be written

// For a Guest's callbacks.
Value stream_refill(Guest *guest);
void stream_flush(Guest *guest);

// Writes to the standard error, after all the output so far. Gives whether it could.
bool stream_write_error(Guest *guest, const uint8_t *bytes, size_t size);

// The errno behind the last run's TRAP_OUTPUT_FAILED or TRAP_INPUT_FAILED.
int stream_error(void);
