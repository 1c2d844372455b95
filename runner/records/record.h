// A record is a C structure that is declared by a list of columns. The one list gives the members
// of the structure, and a table of columns with which the store and the functions below can handle
// any record. types.h has the lists.
//
// A record never owns its text. That is a literal, or interned by record_text, as all that is read
// is, or else it outlives the record. A record does hold a reference to each of its JSON values.
#pragma once

#include "runner/fields.h"

// A null is ABSENT in an integer, NaN in a real, and NULL in text or JSON.
typedef enum { COLUMN_INTEGER, COLUMN_REAL, COLUMN_TEXT, COLUMN_JSON } ColumnType;
enum { ABSENT = -1 };

typedef struct {
    const char *name;
    ColumnType type;
    enum { INTERNAL, EXPORTED } visibility;
    const char *constraint; // in SQL
    size_t offset;
} RecordColumn;

typedef struct {
    const char *table;
    const char *ending; // of its CREATE TABLE, after the columns
    size_t size;
    const RecordColumn *columns; // the last has no name
} RecordType;
typedef const RecordType *RecordTypeGetter(void);

// A list of columns is a macro that calls X(name, type, visibility, constraint) for each.
// Every record begins with a pointer to its type, which `function` returns.
#define DECLARE_RECORD(Name, function, COLUMNS)                                                    \
    typedef struct {                                                                               \
        const RecordType *type;                                                                    \
        COLUMNS(RECORD_MEMBER)                                                                     \
    } Name;                                                                                        \
    const RecordType *function(void);                                                              \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Name, record_free)

#define DEFINE_RECORD(Name, function, COLUMNS, table, ending)                                      \
    const RecordType *function(void) {                                                             \
        typedef Name This;                                                                         \
        static const RecordColumn columns[] = {COLUMNS(RECORD_COLUMN){0}};                         \
        static const RecordType type = {table, ending, sizeof(This), columns};                     \
        return &type;                                                                              \
    }

#define MEMBER_INTEGER int64_t
#define MEMBER_REAL double
#define MEMBER_TEXT const char *
#define MEMBER_JSON json_t *
#define RECORD_MEMBER(name, type, ...) MEMBER_##type name;
#define RECORD_COLUMN(name, type, visibility, constraint)                                          \
    {#name, COLUMN_##type, visibility, constraint, offsetof(This, name)},

#define RECORD_TYPE(record) (*(const RecordType *const *)(record))
#define RECORD_AT(record, column, type) (*(MEMBER_##type *)((char *)(record) + (column)->offset))

#define EACH_COLUMN(column, type)                                                                  \
    for (const RecordColumn *column = (type)->columns; column->name; column++)

void *record_new(const RecordType *type); // with every column null
void record_free(void *record);           // accepts NULL

// A lasting copy, in which the bytes that are not UTF-8 are escaped. NULL stays NULL.
const char *record_text(const char *text);
const char *record_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

void record_set_json(json_t **member, json_t *value);                 // takes `value`
json_t *record_value(const void *record, const RecordColumn *column); // a new reference
// A value of another type than the column's makes it null.
void record_set_value(void *record, const RecordColumn *column, json_t *value);

// Adds the EXPORTED columns to `object`, in their order, and gives it back.
json_t *record_export(json_t *object, const void *record);

json_t *value_integer(int64_t integer);    // null for ABSENT
double integer_to_number(int64_t integer); // NaN for ABSENT
