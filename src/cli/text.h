/* Text from users' files and file names, which may hold any bytes. Callers free() the results. */
#ifndef HL_CLI_TEXT_H
#define HL_CLI_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* One line for a terminal: U+FFFD replaces invalid UTF-8, and every control character but tab. */
char *text_printable(const char *text);

/* A JSON string, with its quotes. U+FFFD replaces invalid UTF-8. */
char *text_quoted(const char *text);

/* Write what the two above return. */
void put_printable(const char *text, FILE *stream);
void put_quoted(const char *text, FILE *stream);

/* A copy of the line at `*cursor`, without its end, moving past it. NULL when none is left. */
char *text_next_line(const char **cursor);

/* In any letter case. */
bool text_ends_with(const char *text, const char *suffix);

#endif
