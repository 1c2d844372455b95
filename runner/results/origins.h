// Where a stored run's engines and workloads came from, which only its arguments tell.
#pragma once

#include "runner/results/stored_run.h"

// Gives each row of the run's engines and cases these fields:
//   given          the engine or the workload as it was typed
//   path           its file, from the root; or its name, if it is a shipped one
//   relative_path  its file as it was typed, but in one spelling; null if that was absolute
void origins_recall(StoredRun *run);
