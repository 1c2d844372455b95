// The passes. Each gets tidy IR, and says whether it changed anything; the table then tidies.
#pragma once

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"
