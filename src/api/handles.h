/* What lies behind the public header's opaque types. */
#ifndef HL_API_HANDLES_H
#define HL_API_HANDLES_H

#include "step/stepper.h"

struct hl_engine {
    struct forest forest;
    struct control control;
};

struct hl_pattern {
    hl_engine *engine;
    struct pattern pattern;
    struct stepper *stepper; /* Made by the first advance, and dropped by any other change. */
    const char *format;      /* The static name of the format that it was read from, or NULL. */
    char *measures;          /* The strings of the latest hl_pattern_measure(). */
};

/* A handle whose pattern is as pattern_init() leaves it. Release it with hl_pattern_free(). */
hl_status handle_new(hl_engine *engine, hl_pattern **out);

#endif
