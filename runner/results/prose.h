// Lists of phrases, and groups of things that share one, from which sentences are made.
// A list is a GPtrArray of interned text, as record_format gives, and so is every result here.
#pragma once

#include "runner/records/record.h"

#define PROSE_ADD(list, ...) g_ptr_array_add(list, (char *)record_format(__VA_ARGS__))
#define PLURAL(count) ((count) == 1 ? "" : "s")

// A structure on the heap, from its initialisers.
#define NEW(Type, ...) ((Type *)g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type)))

// Adds `text`, unless it is NULL or the list has it.
void prose_add_once(GPtrArray *list, const char *text);

const char *prose_join(const GPtrArray *list, const char *separator);

// As a sentence lists them: "a, b and c", or past `most` of them "a, b and 7 more".
const char *prose_list(const GPtrArray *list, size_t most);

// With as many digits as the report's charts give a ratio.
const char *prose_ratio(double value);

typedef struct {
    const char *name;
    GPtrArray *members;
} Group;

// An array of Group, in the order in which their names first came.
GPtrArray *groups_new(void);
void groups_add(GPtrArray *groups, const char *name, const void *member); // unless `name` is NULL

// Both texts are interned. A structure that begins with a CellName can stand for one.
typedef struct {
    const char *case_label, *engine;
} CellName;

const char *prose_cell(const CellName *cell); // "maze/large on r32"

// Names `some` of `all` the cells in few words: a case or an engine stands for all of its cells.
const char *prose_cells(const GPtrArray *all, const GPtrArray *some);
