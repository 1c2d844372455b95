// Any operation, for an engine that learns which only as it runs.
#pragma once

#include "compiler/ops/op.h"
#include "vms/runtime/access.h"

VALUE_INLINE Value guest_operate(Guest *guest, Op op, Value a, Value b, Value c) {
    switch (op) {
#define OPERATION(NAME, ...)                                                                       \
    case OP_##NAME: return ordered_##NAME(guest, guest->memory, guest->memory_size, a, b, c);
#include "compiler/ops/table.h"
    default: __builtin_unreachable();
    }
}
