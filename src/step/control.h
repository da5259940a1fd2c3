/* What an engine's owner can ask of the steppers, and what they report back. */
#ifndef HL_STEP_CONTROL_H
#define HL_STEP_CONTROL_H

#include "base/failure.h"
#include "kernel/kernel.h"

#include <gmp.h>
#include <stdatomic.h>

/* The run that progress is reported for. */
struct course {
    mpz_srcptr start, end, generation;
    double next_report;
};

struct control {
    hl_method method;
    const struct kernel *kernel;
    atomic_bool cancelled;
    /* On the clock of clock_seconds(), or 0. Past it, an advance fails with HL_ERR_CANCELLED. */
    double deadline;
    /* A second deadline, or 0, which is later by `allowance` times the share of the step done. */
    double pace_deadline, allowance;
    bool favour_plain;  /* For tests: let the plain stepper win every race. */
    bool asked_to_stop; /* The latest poll failed at the owner's wish, not at the deadline. */
    hl_progress_fn *on_progress;
    void *progress_context;
    struct course *course; /* Or NULL. */
    hl_stats stats;
};

struct forest;

/*
 * Report progress if that is due, and give HL_ERR_CANCELLED if the work should stop. The step under
 * way is of `step` generations, and `share` of it is done.
 */
hl_status control_poll(struct control *control, struct forest *forest, const mpz_t step,
                       double share);

/* Bring the deadline forward to `seconds` from now. Gives the old one, for the caller to restore.
 */
double control_shorten_deadline(struct control *control, double seconds);

/* Whether `status` tells of a deadline that has since been lifted: one set for a single step. */
bool control_was_too_slow(const struct control *control, hl_status status);

#endif
