/* Between naive boards and the public API. These fail the Criterion test that calls them. */
#ifndef HL_TESTS_SUPPORT_COMPARE_H
#define HL_TESTS_SUPPORT_COMPARE_H

#include "naive.h"

struct decimal {
    char text[24];
};

struct decimal decimal(int64_t number);

/* A pattern with the board's rule, grid, generation and cells. The caller frees it. */
hl_pattern *pattern_from_naive(hl_engine *engine, const struct naive *board);

/* Assert the same generation, population, box and cells. A failure names the rule and a cell. */
void assert_pattern_equals_naive(hl_pattern *pattern, const struct naive *board);

/* Advance both by `generations`, and assert that they are equal. */
void assert_advances_like_naive(hl_engine *engine, hl_pattern *pattern, struct naive *board,
                                uint64_t generations);

#endif
