// An operation as C, for every generated handler.
#pragma once

#include "compiler/ops/op.h"

#include <glib.h>

// The operands are C expressions. The text needs vms/runtime/access.h, or a stand-in for it.
void operation_print(GString *out, Op op, const char *a, const char *b);
