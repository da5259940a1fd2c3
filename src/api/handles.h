/* What lies behind the public header's opaque types. */
#ifndef HL_API_HANDLES_H
#define HL_API_HANDLES_H

#include "format/origin.h"
#include "step/stepper.h"

struct hl_engine {
    struct forest forest;
    struct control control;
    hl_pattern *stepping; /* The patterns that have a stepper, from the latest to be run. */
};

struct hl_pattern {
    hl_engine *engine;
    struct pattern pattern;
    struct stepper *stepper; /* Made by the first advance, and dropped by any other change. */
    struct origin origin;
    hl_pattern *next_stepping;
    bool running;
    char *measures; /* The strings of the latest hl_pattern_measure(). */
};

/* A handle whose pattern is as pattern_init() leaves it. Release it with hl_pattern_free(). */
hl_status handle_new(hl_engine *engine, hl_pattern **out);

/* Give `status`. If it is a failure, release `*out` and set it to NULL. */
hl_status handle_finish(hl_status status, hl_pattern **out);

/* What hl_pattern_measure() gives, from the numbers. */
hl_status handle_describe(hl_pattern *pattern, const mpz_t population, const struct box *box,
                          hl_measures *out);

/* Call before changing the pattern other than by advancing it. */
void handle_forget_future(hl_pattern *pattern);

static inline struct failure *handle_failure(const hl_pattern *pattern)
{
    return &pattern->engine->forest.failure;
}

#endif
