// The tables and views, which docs/database.md describes.
#pragma once

#include "runner/records/types.h"

enum {
    SCHEMA_APPLICATION = 0x564d4455, // "VMDU"
    SCHEMA_VERSION = 1,
};

// The declared type of a JSON column. It has text affinity, and tells the reader to parse it.
#define SCHEMA_JSON "JSON TEXT"

// The records that belong to one shard of one run. The last is NULL.
extern RecordTypeGetter *const schema_shard_types[];

char *schema_script(void);                             // the SQL that makes a blank database ours
const char *schema_column(const RecordColumn *column); // as CREATE TABLE defines it
