#include "rule/notation.h"

#include "rule/neighbourhood.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void notation_append(struct rule *rule, const char *format, ...)
{
    size_t length = strlen(rule->name);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(rule->name + length, sizeof rule->name - length, format, arguments);
    va_end(arguments);
}

static bool is_number(const char *text)
{
    return *text && text[strspn(text, NOTATION_DIGITS)] == '\0';
}

hl_status notation_parse_states(struct rule *rule, const char *text, struct failure *failure)
{
    text += *text && strchr("CcGg", *text);
    unsigned long states = is_number(text) ? strtoul(text, NULL, 10) : 0;
    if (states < 2 || states > RULE_MAX_STATES)
        return FAIL(failure, HL_ERR_ARGUMENT,
                    "a Generations rule ends with its number of states, from 2 to %d",
                    RULE_MAX_STATES);
    rule->family = RULE_GENERATIONS;
    rule->states = (unsigned)states;
    return HL_OK;
}

hl_status notation_parse_wolfram(struct rule *rule, const char *text, struct failure *failure)
{
    unsigned long number = strtoul(text, NULL, 10);
    if (!is_number(text) || number > 254 || number % 2)
        return FAIL(failure, HL_ERR_ARGUMENT,
                    "a Wolfram rule is W and an even number from 0 to 254");
    for (unsigned cells = 0; cells < RULE_NEIGHBOURHOODS; cells++)
        rule->table[cells] = (cells & CENTRE_BIT) || (number >> (cells >> CELL_NE) & 1);
    notation_append(rule, "W%lu", number);
    return HL_OK;
}

/* ---- MAP ------------------------------------------------------------------------------------ */

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static size_t map_characters(unsigned neighbours)
{
    return ((2U << cells_count(neighbours)) + 5) / 6;
}

/* The bits of `cells` that `mask` picks, closed up. */
static unsigned gather(unsigned cells, unsigned mask)
{
    unsigned packed = 0;
    for (unsigned cell = CELL_COUNT; cell-- > 0;)
        if (mask >> cell & 1)
            packed = packed << 1 | (cells >> cell & 1);
    return packed;
}

static unsigned sextet(char character)
{
    return (unsigned)(strchr(base64, character) - base64);
}

static void read_map(struct rule *rule, const char *data)
{
    for (unsigned cells = 0; cells < RULE_NEIGHBOURHOODS; cells++) {
        unsigned entry = gather(cells, rule->neighbours | CENTRE_BIT);
        rule->table[cells] = sextet(data[entry / 6]) >> (5 - entry % 6) & 1;
    }
    /* At every size, only the top two bits of the last character are entries. */
    size_t last = map_characters(rule->neighbours) - 1;
    notation_append(rule, "MAP%.*s%c", (int)last, data, base64[sextet(data[last]) & 060]);
}

/* Whether `text` can follow the data. A slash is a base64 character too, so this must be exact. */
static bool ends_map(const char *text)
{
    if (*text != '/')
        return *text == '\0';
    return strlen(text) <= strlen("/C256");
}

hl_status notation_parse_map(struct rule *rule, const char *text, struct failure *failure)
{
    static const unsigned shapes[] = {NEIGHBOURS_MOORE, NEIGHBOURS_HEXAGONAL,
                                      NEIGHBOURS_VON_NEUMANN};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        size_t length = map_characters(shapes[i]);
        if (strspn(text, base64) < length)
            continue;
        const char *rest = text + length + (strncmp(text + length, "==", 2) == 0 ? 2 : 0);
        if (!ends_map(rest))
            break;
        rule->neighbours = shapes[i];
        read_map(rule, text);
        if (*rest) {
            TRY(notation_parse_states(rule, rest + 1, failure));
            notation_append(rule, "/%u", rule->states);
        }
        return HL_OK;
    }
    return FAIL(failure, HL_ERR_ARGUMENT, "MAP must be followed by 86, 22 or 6 base64 characters");
}
