#include "runner/fields.h"

#include "support/text.h"

#include <math.h>

const char *field_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

int64_t field_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

double field_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool field_is(const json_t *object, const char *key, const char *text) {
    return g_strcmp0(field_text(object, key), text) == 0;
}

json_t *field_take(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return value ? json_incref(value) : json_null();
}

json_t *value_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = text_valid(text);
    return json_string_nocheck(valid);
}

json_t *value_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *value_rounded(double number) {
    return isfinite(number) ? json_integer(llround(number)) : json_null();
}

char *values_join(const json_t *array, const char *separator) {
    GString *text = g_string_new(NULL);
    FOR_EACH (value, array) {
        g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        g_string_append(text, value_index ? separator : "");
        g_string_append(text, json_is_string(value) ? json_string_value(value) : dumped);
    }
    return g_string_free(text, FALSE);
}
