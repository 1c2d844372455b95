// "Did you mean" for a mistyped name.
#pragma once

// Gives "; did you mean 'NAME'?" for the nearest of the NULL-terminated `names`, or "" if none is
// near, to be put at the end of a message. The result is the caller's to free.
char *suggest_hint(const char *typed, const char *const *names);
