/* What an engine's owner can ask of the steppers, and what they report back. */
#ifndef HL_STEP_CONTROL_H
#define HL_STEP_CONTROL_H

#include "base/failure.h"

#include <stdatomic.h>

struct control {
    hl_method method;
    atomic_bool cancelled;
    /* On the clock of clock_seconds(), or 0. Past it, an advance fails with HL_ERR_CANCELLED. */
    double deadline;
    hl_progress_fn *on_progress;
    void *progress_context;
    hl_stats stats;
};

#endif
