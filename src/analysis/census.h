/*
 * The populations of many generations at once, on the infinite plane. It is HashLife's recursion,
 * with each square remembering how many cells it held along the way, so it costs what a jump costs
 * and not what single steps would. Every function that returns a status may collect.
 */
#ifndef HL_ANALYSIS_CENSUS_H
#define HL_ANALYSIS_CENSUS_H

#include "analysis/timeline.h"

struct census;

/* `timeline` must outlive it, and is moved by the functions below. */
hl_status census_new(struct timeline *timeline, struct census **out);
void census_free(struct census *census);

/* Add to `total` the populations of `count` generations from `time`. */
hl_status census_total(struct census *census, int64_t time, int64_t count, mpz_t total);

/* List the populations of `count` generations from `time`. */
hl_status census_series(struct census *census, int64_t time, size_t count, uint64_t *populations);

#endif
