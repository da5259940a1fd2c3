/*
 * One step for the whole count is fastest, but has no state in between to save. So it gets a few
 * seconds, and then gives way to a ladder of doubling steps. Those start at multiples of their own
 * length, so they need the very results that the single step would, and find its work cached.
 */
#include "step/plane.h"

#include "base/clock.h"

enum {
    FIRST_STEP_LOG2 = 4,
};

static const double SINGLE_STEP_SECONDS = 2;
static const double SALVAGE_SECONDS = 0.25; /* On the ladder, when the single step is stopped. */

/* A step doubles while it takes under this long, or under this share of the ladder so far. */
static const double QUICK_STEP_SECONDS = 0.5;
static const double QUICK_STEP_SHARE = 1.0 / 16;

static hl_status take_step(struct motion *motion, mpz_t remaining, const mpz_t generations)
{
    TRY(hashlife_step(motion->hashlife, &motion->pattern->cells, generations,
                      motion_is_odd(motion)));
    motion_count(motion, remaining, generations);
    return HL_OK;
}

static hl_status climb(struct motion *motion, struct plane_pace *pace, mpz_t remaining)
{
    mpz_t step;
    mpz_init(step);
    hl_status status = HL_OK;
    for (uint64_t done = 0; status == HL_OK && mpz_sgn(remaining) > 0;) {
        mpz_set_ui(step, 0);
        mpz_setbit(step, FIRST_STEP_LOG2 + pace->step_log2);
        if (mpz_cmp(step, remaining) > 0)
            mpz_set(step, remaining);
        double start = clock_seconds();
        status = control_poll(motion->control, motion->pattern->forest, step, 0);
        if (status == HL_OK)
            status = take_step(motion, remaining, step);
        double seconds = clock_seconds() - start;
        pace->seconds += seconds;
        bool quick = seconds < QUICK_STEP_SECONDS || seconds < pace->seconds * QUICK_STEP_SHARE;
        /* `done` is in units of the step. */
        if (status == HL_OK && ++done % 2 == 0 && quick && mpz_cmp(step, remaining) < 0) {
            pace->step_log2++;
            done /= 2;
        }
    }
    mpz_clear(step);
    return status;
}

hl_status plane_advance(struct motion *motion, struct plane_pace *pace, mpz_t remaining)
{
    struct control *control = motion->control;
    if (motion_is_odd(motion) && mpz_sgn(remaining) > 0) {
        mpz_t one;
        TRY(take_step(motion, remaining, mpz_roinit_n(one, (mp_limb_t[]){1}, 1)));
    }
    if (pace->climbing)
        return climb(motion, pace, remaining);

    double deadline = control_shorten_deadline(control, SINGLE_STEP_SECONDS);
    hl_status status = take_step(motion, remaining, remaining);
    control->deadline = deadline;
    if (status != HL_ERR_CANCELLED && status != HL_ERR_MEMORY)
        return status;

    pace->climbing = true;
    bool asked_to_stop = status == HL_ERR_CANCELLED && control->asked_to_stop;
    if (asked_to_stop)
        control_shorten_deadline(control, SALVAGE_SECONDS);
    status = climb(motion, pace, remaining);
    control->deadline = deadline;
    if (asked_to_stop)
        return FAIL(&motion->pattern->forest->failure, HL_ERR_CANCELLED, "stopped early");
    return status;
}
