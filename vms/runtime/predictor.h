// Models of branch predictors, fed with a VM's dispatches and the guest's conditional branches.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { MODEL_BTB, MODEL_ITTAGE, MODEL_COUNT } Model;

typedef struct Predictors Predictors;

Predictors *predictors_new(void);
void predictors_free(Predictors *predictors);

// An indirect jump at `site` went to `target`; both are small numbers. Gives a bit for each model
// that missed: 1 << Model.
unsigned predictors_dispatch(Predictors *predictors, uint32_t site, uint32_t target);

// The conditional branch in handler `site` was taken or not. Gives the same bits. Each model has
// a conditional predictor of its own era.
unsigned predictors_branch(Predictors *predictors, uint32_t site, bool taken);
