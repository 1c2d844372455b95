// The options of a command that has SHARED_ENGINES.
#pragma once

#include "vms/engine/engine.h"

extern const GOptionEntry engine_options[];

// What the options ask for. The first call loads the programs that --train names; the result
// lives until the process ends.
const EngineSettings *engine_options_settings(GError **error);

// engine_new with those settings, for programs in these languages.
Engine *engine_options_open(const char *name, Languages languages, GError **error);

// The workloads and programs given to --train, or NULL.
const char *const *engine_options_training(void);
