#include "step/control.h"

#include "base/clock.h"
#include "base/number.h"
#include "tree/tree.h"

#include <math.h>
#include <stdlib.h>

static const double REPORT_SECONDS = 0.05;

/* Either may be far beyond the range of a double. */
static double ratio(const mpz_t part, const mpz_t whole)
{
    long part_exponent;
    long whole_exponent;
    double fraction = mpz_get_d_2exp(&part_exponent, part) / mpz_get_d_2exp(&whole_exponent, whole);
    return ldexp(fraction, (int)(part_exponent - whole_exponent));
}

static double share_done(const struct course *course, const mpz_t step, double share_of_step)
{
    mpz_t done;
    mpz_t length;
    mpz_inits(done, length, NULL);
    mpz_sub(done, course->generation, course->start);
    mpz_sub(length, course->end, course->start);
    double share = mpz_sgn(length) ? ratio(done, length) + share_of_step * ratio(step, length) : 1;
    mpz_clears(done, length, NULL);
    return share < 1 ? share : 1;
}

static bool report(const struct control *control, const struct forest *forest, const mpz_t step,
                   double share)
{
    char *generation = number_to_text(control->course->generation);
    hl_progress progress = {generation, share_done(control->course, step, share),
                            forest->memory.used_bytes};
    bool go_on = !generation || control->on_progress(&progress, control->progress_context);
    free(generation);
    return go_on;
}

hl_status control_poll(struct control *control, struct forest *forest, const mpz_t step,
                       double share)
{
    double now = clock_seconds();
    bool stop = atomic_load(&control->cancelled) && atomic_exchange(&control->cancelled, false);
    if (!stop && control->on_progress && control->course) {
        if (control->course->next_report != 0 && now >= control->course->next_report)
            stop = !report(control, forest, step, share);
        if (now >= control->course->next_report)
            control->course->next_report = now + REPORT_SECONDS;
    }
    control->asked_to_stop = stop;
    if (stop || (control->deadline != 0 && now > control->deadline) ||
        (control->pace_deadline != 0 && now > control->pace_deadline + share * control->allowance))
        return FAIL(&forest->failure, HL_ERR_CANCELLED, "stopped early");
    return HL_OK;
}

double control_shorten_deadline(struct control *control, double seconds)
{
    double deadline = control->deadline;
    double sooner = clock_seconds() + seconds;
    if (deadline == 0 || sooner < deadline)
        control->deadline = sooner;
    return deadline;
}

bool control_was_too_slow(const struct control *control, hl_status status)
{
    return status == HL_ERR_CANCELLED && !control->asked_to_stop &&
           (control->deadline == 0 || clock_seconds() <= control->deadline);
}
