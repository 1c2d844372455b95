// The options in an engine's name.
#pragma once

#include "vms/kind/kind.h"

// Sets the options of an engine that has its name and kind, from text such as ":goto:nofuse".
bool engine_read_options(Engine *engine, const char *text, GError **error);
