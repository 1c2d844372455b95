// The ways in which a run can stop early.
#pragma once

#include "vms/runtime/guest.h"
