// Turns bytes that need not be UTF-8, such as a file's name, into text that is. Each result is the
// caller's to free.
#pragma once

// For showing: each byte that is not UTF-8 becomes an escape such as \xE9.
char *text_valid(const char *bytes);

// The same in at most `most` characters, of which the last three are dots if it was cut short.
char *text_clip(const char *bytes, unsigned most);

// For keeping: a backslash before an x is escaped too, so that text_unescape gives the bytes back.
char *text_escape(const char *bytes);
char *text_unescape(const char *text);
