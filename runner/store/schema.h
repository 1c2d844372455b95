// The tables and views, which docs/database.md describes.
#pragma once

enum {
    SCHEMA_APPLICATION = 0x564d4455, // "VMDU"
    SCHEMA_VERSION = 1,
};

extern const char schema_tables[], schema_views[];

// The tables whose rows belong to one shard of one run, NULL-terminated.
extern const char *const schema_shard_tables[];
