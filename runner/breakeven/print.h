// Prints what was measured on one expression.
#pragma once

#include "runner/breakeven/curves.h"

void breakeven_print(const Curve curves[EVALUATOR_COUNT], const Formula *formula);
