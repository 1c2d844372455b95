// Runs a module on one of our engines, and holds it to what Node did with it.
#pragma once

#include "vms/engine/engine.h"

// `answer` is a JSON file that prepare.mjs wrote. The error says what differs.
bool compare_with_node(const char *module, const char *answer, const Engine *engine,
                       GError **error);
