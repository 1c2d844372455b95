// What this folder's files share: a way to write JSON from typed values, and some parts of
// documents. Every json_t is new.
#pragma once

#include "runner/export/export.h"

json_t *export_interval(Interval interval);
json_t *export_ratio(Ratio ratio); // null if it has a gap
json_t *export_texts(const GPtrArray *list);
json_t *export_truth(bool truth);
json_t *export_taken(json_t *value); // the value itself, or null for NULL

// The type of a value decides how it is written. NULL, NaN and ABSENT are null. A json_t is taken.
// There is no case for an int, which could be meant as a number or as a truth.
#define AS_JSON(value)                                                                             \
    _Generic((value),                                                                              \
        const char *: value_text,                                                                  \
        int64_t: value_integer,                                                                    \
        size_t: value_integer,                                                                     \
        unsigned: value_integer,                                                                   \
        double: value_number,                                                                      \
        bool: export_truth,                                                                        \
        Interval: export_interval,                                                                 \
        Ratio: export_ratio,                                                                       \
        GPtrArray *: export_texts,                                                                 \
        json_t *: export_taken)(value)

typedef struct {
    const char *key;
    json_t *value;
} Member;

// PUT(object, KEY("low", low), ...) sets members in that order, and gives the object. A key that it
// has already keeps its place. OBJECT does the same to a new one.
json_t *export_members(json_t *object, const Member *members);
#define KEY(key, value) ((Member){key, AS_JSON(value)})
#define PUT(object, ...) export_members(object, (Member[]){__VA_ARGS__, {0}})
#define OBJECT(...) PUT(json_object(), __VA_ARGS__)

// An array with the value of `element` for each `name` in a GPtrArray of `Type`.
#define ARRAY(Type, name, list, element)                                                           \
    ({                                                                                             \
        json_t *name##_array = json_array();                                                       \
        EACH (Type, name, list)                                                                    \
            json_array_append_new(name##_array, element);                                          \
        name##_array;                                                                              \
    })

json_t *export_cell_name(const StoredCell *cell);
json_t *export_result(const StoredRun *run, const StoredCell *cell, DocumentForm form);
json_t *export_curves(const StoredRun *run);
json_t *export_setup(const Comparison *comparison);
json_t *export_change_name(const CellChange *cell);

// Sets the document's "history" and "trend", and adds to `blobs`.
void export_history(json_t *document, json_t *blobs, Store *store, const StoredRun *run);
