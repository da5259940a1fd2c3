#include "cli/text.h"

#include "cli/allocator.h"

#include <hashlife.h>
#include <json.h>
#include <stdlib.h>
#include <string.h>

char *text_printable(const char *text)
{
    return allocated(hl_text_repair(text, false));
}

char *text_quoted(const char *text)
{
    char *valid = allocated(hl_text_repair(text, true));
    json_object *string = allocated(json_object_new_string(valid));
    const char *json = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
    char *quoted = allocated(json ? strdup(json) : NULL);
    json_object_put(string);
    free(valid);
    return quoted;
}

void put_printable(const char *text, FILE *stream)
{
    char *printable = text_printable(text);
    fputs(printable, stream);
    free(printable);
}

void put_quoted(const char *text, FILE *stream)
{
    char *quoted = text_quoted(text);
    fputs(quoted, stream);
    free(quoted);
}

char *text_next_line(const char **cursor)
{
    if (**cursor == '\0')
        return NULL;
    size_t length = strcspn(*cursor, "\n");
    char *line = allocated(strndup(*cursor, length));
    *cursor += length + ((*cursor)[length] == '\n');
    return line;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}
