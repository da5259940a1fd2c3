/* Seeded randomness for property tests: numbers, rules and grids. Start from {.state = seed}. */
#ifndef HL_TESTS_SUPPORT_RANDOM_H
#define HL_TESTS_SUPPORT_RANDOM_H

#include "rule/rule.h"

struct random {
    uint64_t state;
};

uint64_t random_bits(struct random *random);

/* From 0 to `limit` - 1. */
unsigned random_below(struct random *random, unsigned limit);

/* From `low` to `high`, both included. */
int64_t random_between(struct random *random, int64_t low, int64_t high);

bool random_chance(struct random *random, unsigned percent);

enum random_family {
    RANDOM_TOTALISTIC, /* Without B0, as are all that do not say otherwise. */
    RANDOM_HEXAGONAL,
    RANDOM_VON_NEUMANN,
    RANDOM_HENSEL,
    RANDOM_MAP,
    RANDOM_WOLFRAM,
    RANDOM_B0_ALTERNATING,
    RANDOM_B0_STEADY,
    RANDOM_GENERATIONS,
    RANDOM_HISTORY,
    RANDOM_SUPER,
    RANDOM_FAMILIES,
};

/* Write a rule, without a grid. Many explode, growing by a cell a generation on every side. */
void random_rule(struct random *random, enum random_family family, char text[RULE_TEXT_BYTES]);

enum random_grid {
    RANDOM_PLANE,
    RANDOM_TUBE,
    RANDOM_STRIP, /* Walled, with one side infinite. */
    RANDOM_WALLED,
    RANDOM_FIRST_FINITE = RANDOM_WALLED,
    RANDOM_TORUS,
    RANDOM_SHIFTED_TORUS,
    RANDOM_KLEIN,
    RANDOM_CROSS,
    RANDOM_SPHERE,
    RANDOM_GRIDS,
};

/* A side from 1 to `max_side`, often an awkward one: 1, 2, 3, or next to a power of two. */
int64_t random_side(struct random *random, int64_t max_side);

/* Add a suffix, with sides from random_side(), to the rule in `text`. */
void random_append_grid(struct random *random, enum random_grid kind, int64_t max_side,
                        char text[RULE_TEXT_BYTES]);

#endif
