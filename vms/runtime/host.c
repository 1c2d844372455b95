#include "vms/runtime/host.h"

#include "vms/runtime/access.h"

void host_reset(Host *host, const Environment *environment) {
    host->environment = environment;
}

static void copy_data(const Environment *environment, Guest *guest, Value to, uint32_t from,
                      uint32_t count) {
    uint8_t *destination = guest_span(guest, to, count);
    if ((uint64_t)from + count > environment->passive_size)
        guest->trap(guest, TRAP_MEMORY);
    if (count > 0)
        memcpy(destination, environment->passive_data + from, count);
}

Value host_call(Host *host, Guest *guest, uint32_t call) {
    Value a = guest->globals[0], b = guest->globals[1], c = guest->globals[2];
    switch (call) {
    case HOST_COPY: return guest_operate(guest, OP_MEMORY_COPY, a, b, c);
    case HOST_FILL: return guest_operate(guest, OP_MEMORY_FILL, a, b, c);
    case HOST_COPY_DATA:
        copy_data(host->environment, guest, a, VALUE_AS_I32(b), VALUE_AS_I32(c));
        return 0;
    default: guest->trap(guest, TRAP_IMPORT);
    }
}
