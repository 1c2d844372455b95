#include "vms/generate/models.h"

#define MODEL(name, rules) {name, "values=" name, rules}

const ValueModel value_models[VALUES_COUNT] = {
    [VALUES_PLAIN] = MODEL("plain", OWNERSHIP_NONE),
    [VALUES_TAGGED] = MODEL("tagged", OWNERSHIP_NONE),
    [VALUES_COUNTED] = MODEL("counted", OWNERSHIP_MOVES),
    [VALUES_BORROWED] = MODEL("borrowed", OWNERSHIP_LOANS),
};
