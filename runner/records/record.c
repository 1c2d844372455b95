#include "runner/records/record.h"

#include "support/text.h"

#include <math.h>

void *record_new(const RecordType *type) {
    const RecordType **record = g_malloc0(type->size);
    *record = type;
    EACH_COLUMN (column, type)
        record_set_value(record, column, NULL);
    return record;
}

void record_free(void *record) {
    if (!record)
        return;
    EACH_COLUMN (column, RECORD_TYPE(record))
        record_set_value(record, column, NULL);
    g_free(record);
}

const char *record_text(const char *text) {
    g_autofree char *valid = text ? text_valid(text) : NULL;
    return g_intern_string(valid);
}

const char *record_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return record_text(text);
}

void record_set_json(json_t **member, json_t *value) {
    json_decref(*member);
    *member = value;
}

json_t *record_value(const void *record, const RecordColumn *column) {
    switch (column->type) {
    case COLUMN_INTEGER: return value_integer(RECORD_AT(record, column, INTEGER));
    case COLUMN_REAL: return value_number(RECORD_AT(record, column, REAL));
    case COLUMN_TEXT: return value_text(RECORD_AT(record, column, TEXT));
    case COLUMN_JSON: break;
    }
    json_t *value = RECORD_AT(record, column, JSON);
    return value ? json_incref(value) : json_null();
}

void record_set_value(void *record, const RecordColumn *column, json_t *value) {
    switch (column->type) {
    case COLUMN_INTEGER:
        RECORD_AT(record, column, INTEGER) =
            json_is_integer(value) ? json_integer_value(value) : ABSENT;
        break;
    case COLUMN_REAL:
        RECORD_AT(record, column, REAL) = json_is_number(value) ? json_number_value(value) : NAN;
        break;
    case COLUMN_TEXT:
        RECORD_AT(record, column, TEXT) = g_intern_string(json_string_value(value));
        break;
    case COLUMN_JSON:
        record_set_json(&RECORD_AT(record, column, JSON),
                        json_is_null(value) ? NULL : json_incref(value));
    }
}

json_t *record_export(json_t *object, const void *record) {
    EACH_COLUMN (column, RECORD_TYPE(record))
        if (column->visibility == EXPORTED)
            json_object_set_new(object, column->name, record_value(record, column));
    return object;
}

json_t *value_integer(int64_t integer) {
    return integer == ABSENT ? json_null() : json_integer(integer);
}

double integer_to_number(int64_t integer) {
    return integer == ABSENT ? NAN : (double)integer;
}
