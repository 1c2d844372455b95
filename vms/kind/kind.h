// What a kind of engine is given, and what it fills in.
#pragma once

#include "vms/engine/engine.h"
