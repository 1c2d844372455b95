// Bulky JSON, such as listings and sources: compressed, and stored once under its hash.
#pragma once

#include "runner/store/store.h"

// Both work in the caller's transaction, and give the hash.
const char *blobs_put(Store *store, GBytes *json_text);
const char *blobs_put_value(Store *store, const json_t *value);

// The gzip file in base64, or NULL.
json_t *blobs_get(Store *store, const char *hash);

// Puts a blob straight into an object of such texts, without storing it, and gives its hash.
json_t *blobs_embed(json_t *blobs, GBytes *json_text);

void blobs_copy(Store *to, Store *from, const char *hash);
