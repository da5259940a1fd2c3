/*
 * The driver. A run is a pattern that moves forward, with all that has been learnt about how best
 * to move it. Everything that advances a pattern does it here.
 *
 * Between calls the state may stay in an engine, and then `pattern.cells` are older than
 * `pattern.generation`. Call run_store() before using them.
 *
 * Every function here that returns a status may collect. A run must not be moved.
 */
#ifndef HL_RUN_RUN_H
#define HL_RUN_RUN_H

#include "run/choice.h"
#include "run/stride.h"

struct run {
    struct pattern pattern;
    struct control *control;
    hl_method method; /* At first the control's. It may be set between calls. */
    bool revisits; /* Generations will be wanted again, so only engines that memoise are chosen. */

    /* What progress is reported as a share of. */
    mpz_t start, end;
    double next_report;

    struct engine *engine; /* Or NULL. */
    hl_method engine_method;
    mpz_t stored_at; /* The generation of `pattern.cells`, while there is an engine. */
    mpz_t origin;    /* That steps are aligned to. */
    struct step step;
    double step_start;     /* On the work clock. */
    double step_share;     /* That was done when last looked at. */
    bool leap_was_stopped; /* Since run_rest(). */
    struct choice choice;
    uint64_t earlier_results; /* HashLife's, when the choice began. */
    struct stride strides[METHODS];
    size_t squares_kept; /* By the last collection of old states. */
    uint64_t short_steps;
};

/* Start with a pattern as pattern_init() leaves it. */
void run_init(struct run *run, struct forest *forest, struct control *control);

/*
 * Start with a copy of `pattern`, and expect to advance it by `length`, unless that is NULL.
 * Destroy it even after a failure.
 */
hl_status run_init_copy(struct run *run, const struct pattern *pattern, struct control *control,
                        const mpz_t length);

void run_destroy(struct run *run);

/* Report progress from now on as a share of the way from `start` to `end`. */
void run_expect(struct run *run, const mpz_t start, const mpz_t end);

/* An `is_due` for a run: its owner has cancelled it, or says to stop on being told its progress. */
bool run_is_asked_to_stop(void *context);

/* HL_ERR_UNSUPPORTED if the rule cannot be run, or the method does not suit the pattern. */
hl_status run_check(struct run *run);

/*
 * Advance to `generation`, which is not in the past, or to the end of the first step after the time
 * `pause_at`. Even with no way to go, it notices a request to stop. After a failure the pattern is
 * exact at some generation on the way.
 */
hl_status run_advance_to(struct run *run, const mpz_t generation, double pause_at);

/* The same by a count, and then run_store(). */
hl_status run_advance(struct run *run, const mpz_t generations);

hl_status run_measure(struct run *run, mpz_t population, struct box *bounds);

/* Bring the cells up to date. A failure changes nothing. */
hl_status run_store(struct run *run);

/*
 * Call when the run may be left alone for a while, with the status of what it last did. It stores
 * and releases an engine that holds much memory. If that fails, it gets there another way, or else
 * goes back to an earlier generation and fails.
 */
hl_status run_rest(struct run *run, hl_status status);

/* Drop the engine, stored or not. Call before changing the pattern's cells or generation. */
void run_unload(struct run *run);

/* The same, and forget what was learnt. Call before changing the pattern in any other way. */
void run_forget(struct run *run);

#endif
