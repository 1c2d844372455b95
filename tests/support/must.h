// Calls library functions whose last parameter is a GError.
#pragma once

#include <criterion/criterion.h>
#include <glib.h>

// MUST(isa_load, "r32") gives the result, or fails the test with the error's message.
#define MUST(function, ...)                                                                        \
    ({                                                                                             \
        GError *must_error = NULL;                                                                 \
        __auto_type must_result = function(__VA_ARGS__ __VA_OPT__(, ) & must_error);               \
        cr_assert(must_result, "%s", must_error ? must_error->message : #function);                \
        must_result;                                                                               \
    })
