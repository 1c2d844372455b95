// Short ways to read and make the JSON values at the runner's edges: exports, and JSON columns.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// Runs the statement that follows with `name` bound to each element of `array` in turn.
#define FOR_EACH(name, array)                                                                      \
    for (size_t name##_index = 0; name##_index < json_array_size(array); name##_index++)           \
        for (json_t *name = json_array_get(array, name##_index); name; name = NULL)

// The same for a GPtrArray of `Type`. In neither does `break` leave the loop.
#define EACH(Type, name, array)                                                                    \
    for (unsigned name##_index = 0; name##_index < (array)->len; name##_index++)                   \
        for (__typeof__(Type) *name = (array)->pdata[name##_index]; name; name = NULL)

// An absent or null field gives NULL, 0 or NaN.
const char *field_text(const json_t *object, const char *key);
int64_t field_integer(const json_t *object, const char *key);
double field_number(const json_t *object, const char *key);
bool field_is(const json_t *object, const char *key, const char *text);

// A new reference to the field, or null.
json_t *field_take(const json_t *object, const char *key);

// Null for NULL, and for a number that is not finite. Bytes that are not UTF-8 are escaped.
json_t *value_text(const char *text);
json_t *value_number(double number);
json_t *value_rounded(double number);

// An array's elements as text, with `separator` between them. The caller frees it.
char *values_join(const json_t *array, const char *separator);
