#include "rule/hensel.h"

#include "rule/neighbourhood.h"

#include <stdbool.h>
#include <stdint.h>

/* One arrangement of each letter, for 1 to 4 neighbours, or 0. Each octal digit is a row. */
static const uint16_t examples[HENSEL_LETTER_COUNT][4] = {
    {0, 0600, 0640, 0740},    /* a */
    {0400, 0500, 0504, 0505}, /* c */
    {0200, 0240, 0250, 0252}, /* e */
    {0, 0050, 0700, 0550},    /* i */
    {0, 0, 0340, 0254},       /* j */
    {0, 0410, 0214, 0614},    /* k */
    {0, 0104, 0540, 0704},    /* n */
    {0, 0, 0304, 0314},       /* q */
    {0, 0, 0450, 0650},       /* r */
    {0, 0, 0, 0454},          /* t */
    {0, 0, 0, 0344},          /* w */
    {0, 0, 0414, 0514},       /* y */
    {0, 0, 0, 0154},          /* z */
};

/* More than four neighbours are named after the cells that are dead. */
static unsigned example(unsigned letter, unsigned count)
{
    if (count <= 4)
        return examples[letter][count - 1];
    unsigned dead = examples[letter][7 - count];
    return dead ? dead ^ NEIGHBOURS_MOORE : 0;
}

static bool congruent(unsigned a, unsigned b)
{
    /* These two reflections, in turn, pass through all eight orientations. */
    for (unsigned turn = 0; turn < 8; turn++) {
        if (a == b)
            return true;
        a = turn % 2 ? cells_transpose(a) : cells_mirror_x(a);
    }
    return false;
}

unsigned hensel_all(unsigned count)
{
    if (count == 0 || count == 8)
        return HENSEL_UNLETTERED;
    unsigned letters = 0;
    for (unsigned letter = 0; letter < HENSEL_LETTER_COUNT; letter++)
        if (example(letter, count))
            letters |= 1U << letter;
    return letters;
}

unsigned hensel_classify(unsigned cells)
{
    cells &= NEIGHBOURS_MOORE;
    unsigned count = cells_count(cells);
    if (count == 0 || count == 8)
        return HENSEL_UNLETTERED;
    unsigned letter = 0;
    while (!congruent(cells, example(letter, count)))
        letter++;
    return 1U << letter;
}
