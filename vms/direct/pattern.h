// The forms that one handler runs, in order, and how a list of such patterns is written.
#pragma once

#include "vms/direct/form.h"

enum { PATTERN_LENGTH = 6 };

typedef struct {
    uint8_t length;
    Form forms[PATTERN_LENGTH];
} Pattern;

// As "load32:sa-k", which docs/internals/direct.md explains.
void form_print(GString *out, Form form);

// Here and below, the array is of Pattern. The text is the caller's to free.
char *patterns_print(const GArray *patterns);
GArray *patterns_parse(const char *text, GError **error);
