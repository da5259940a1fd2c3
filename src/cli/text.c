#include "cli/text.h"

#include "cli/allocator.h"

#include <json.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

/* The length of the UTF-8 character at `text`, or 0 if there is no valid one. */
static size_t decode(const char *text, uint32_t *code)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xC0 || *code > 0xF7)
        return 0;

    size_t length = *code < 0xE0 ? 2 : *code < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least_code[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
    bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return (code < 0x20 && code != '\t') || (code >= 0x7F && code <= 0x9F) || reorders_text;
}

static char *repair(const char *text, bool keep_controls)
{
    char *repaired = allocated(malloc(strlen(text) * strlen(REPLACEMENT) + 1));
    char *end = repaired;
    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (length > 0 && (keep_controls || !is_control(code)))
            end = mempcpy(end, text, length);
        else
            end = stpcpy(end, REPLACEMENT);
        text += length > 0 ? length : 1;
    }
    *end = '\0';
    return repaired;
}

char *text_printable(const char *text)
{
    return repair(text, false);
}

char *text_quoted(const char *text)
{
    char *valid = repair(text, true);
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
