#include "random.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_bits(struct random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

unsigned random_below(struct random *random, unsigned limit)
{
    return (unsigned)(random_bits(random) % limit);
}

int64_t random_between(struct random *random, int64_t low, int64_t high)
{
    return low + (int64_t)(random_bits(random) % (uint64_t)(high - low + 1));
}

bool random_chance(struct random *random, unsigned percent)
{
    return random_below(random, 100) < percent;
}

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, RULE_TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

/* ---- Rules ---------------------------------------------------------------------------------- */

/* What is asked of the table's first and last entries: no neighbours, and all cells live. */
struct ends {
    bool first, last;
};

static void append_count(struct random *random, char *text, unsigned count, bool lettered)
{
    static const char *const letters[] = {"", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"};
    const char *choice = letters[count <= 4 ? count : 8 - count];
    append(text, "%u", count);
    if (!lettered || !*choice || random_chance(random, 25))
        return;
    append(text, "%s", random_chance(random, 50) ? "-" : "");
    unsigned sure = random_below(random, (unsigned)strlen(choice));
    for (unsigned i = 0; choice[i]; i++)
        if (i == sure || random_chance(random, 35))
            append(text, "%c", choice[i]);
}

static void append_counts(struct random *random, char *text, unsigned neighbours, bool lettered,
                          struct ends ends)
{
    append(text, "B%s", ends.first ? "0" : "");
    for (unsigned count = 1; count <= neighbours; count++)
        if (random_chance(random, count == 1 && neighbours > 4 ? 15 : 45))
            append_count(random, text, count, lettered);
    append(text, "/S");
    for (unsigned count = 0; count <= neighbours; count++)
        if (count == neighbours ? ends.last : random_chance(random, 45))
            append_count(random, text, count, lettered);
}

static void append_map(struct random *random, char *text, struct ends ends)
{
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static const unsigned lengths[] = {86, 86, 22, 6};
    unsigned length = lengths[random_below(random, 4)];
    append(text, "MAP%c", base64[32 * ends.first + random_below(random, 32)]);
    for (unsigned i = 2; i < length; i++)
        append(text, "%c", base64[random_below(random, 64)]);
    append(text, "%c", base64[32 * random_below(random, 2) + 16 * ends.last]);
}

/* A table in the notation of `family`, which is RANDOM_MAP or before. Gives the final letter. */
static const char *append_table(struct random *random, char *text, unsigned family,
                                struct ends ends)
{
    switch (family) {
    case RANDOM_HEXAGONAL:
        append_counts(random, text, 6, false, ends);
        return "H";
    case RANDOM_VON_NEUMANN:
        append_counts(random, text, 4, false, ends);
        return "V";
    case RANDOM_MAP:
        append_map(random, text, ends);
        return "";
    default:
        append_counts(random, text, 8, family == RANDOM_HENSEL, ends);
        return "";
    }
}

void random_rule(struct random *random, enum random_family family, char text[RULE_TEXT_BYTES])
{
    text[0] = '\0';
    if (family == RANDOM_WOLFRAM) {
        append(text, "W%u", 2 * random_below(random, 128));
        return;
    }
    struct ends ends = {.first = family == RANDOM_B0_ALTERNATING || family == RANDOM_B0_STEADY};
    ends.last = ends.first ? family == RANDOM_B0_STEADY : random_chance(random, 45);
    unsigned notation = family;
    if (family > RANDOM_MAP)
        notation =
            random_chance(random, 30) ? RANDOM_TOTALISTIC : random_below(random, RANDOM_MAP + 1);

    const char *shape = append_table(random, text, notation, ends);
    if (family == RANDOM_GENERATIONS)
        append(text, "/%u", 2 + random_below(random, random_chance(random, 70) ? 8 : 255));
    append(text, "%s", shape);
    if (family == RANDOM_HISTORY || family == RANDOM_SUPER)
        append(text, "%s", family == RANDOM_HISTORY ? "History" : "Super");
}

/* ---- Grids ---------------------------------------------------------------------------------- */

int64_t random_side(struct random *random, int64_t max_side)
{
    static const int64_t awkward[] = {1, 2, 3, 31, 32, 33, 63, 64, 65, 127, 128, 129};
    int64_t side = awkward[random_below(random, sizeof awkward / sizeof *awkward)];
    return side <= max_side && random_chance(random, 50) ? side
                                                         : random_between(random, 1, max_side);
}

void random_append_grid(struct random *random, enum random_grid kind, int64_t max_side,
                        char text[RULE_TEXT_BYTES])
{
    static const char letters[RANDOM_GRIDS + 1] = " TPPTTKCS";
    if (kind == RANDOM_PLANE)
        return;
    unsigned special_axis = random_below(random, 2);
    append(text, ":%c", letters[kind]);
    for (unsigned axis = 0; axis < (kind == RANDOM_SPHERE ? 1U : 2U); axis++) {
        bool special = axis == special_axis;
        bool infinite = special && kind < RANDOM_FIRST_FINITE;
        int64_t side = infinite ? 0 : random_side(random, max_side);
        append(text, "%s%" PRId64, axis ? "," : "", side);
        if (special && kind == RANDOM_SHIFTED_TORUS)
            append(text, "%+" PRId64, random_between(random, -side, side));
        if (special && kind == RANDOM_KLEIN)
            append(text, "*%s", random_chance(random, 50) ? "+1" : "");
    }
}
