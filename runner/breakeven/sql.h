// A formula as an SQL expression with the same value.
#pragma once

#include "runner/breakeven/formula.h"

// What SQL has no operator for becomes a call such as vmc_xor(x, y), named after the operation.
#define SQL_FUNCTION_PREFIX "vmc_"

char *sql_expression(const Formula *formula);
