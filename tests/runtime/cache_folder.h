// A cache of the test's own.
#pragma once

// A suite's .init and .fini.
void cache_folder_make(void);
void cache_folder_remove(void);

// The path of a file in it, for the caller to free.
char *cache_folder_path(const char *name);

// How many of its files have names that match.
unsigned cache_folder_count(const char *pattern);
