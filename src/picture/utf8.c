#include "picture/utf8.h"

#include <string.h>

/* The length of the character at `text`, or 0 if there is no valid one. */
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
    bool breaks_xml = code == 0xFFFE || code == 0xFFFF;
    return (code < 0x20 && code != '\t') || (code >= 0x7F && code <= 0x9F) || reorders_text ||
           breaks_xml;
}

struct character utf8_take(const char **text)
{
    struct character character = {0};
    size_t length = decode(*text, &character.code);
    if (length == 0) {
        ++*text;
        return (struct character){0xFFFD, UTF8_REPLACEMENT, false};
    }
    memcpy(character.bytes, *text, length);
    character.is_control = is_control(character.code);
    *text += length;
    return character;
}
