#include "step/stepper.h"

#include "base/clock.h"
#include "step/race.h"

#include <stdlib.h>

/* On the ladder, after a leap is stopped, so that there is some progress to show. */
static const double SALVAGE_SECONDS = 0.25;

struct stepper {
    struct race race;
    mpz_t remaining;
    struct hoard hoard;
    struct motion motion;
};

static hl_status start_motion(struct motion *motion, struct pattern *pattern,
                              struct control *control)
{
    struct failure *failure = &pattern->forest->failure;
    TRY(transition_compile(motion->by_parity, &pattern->rule, failure));
    motion->pattern = pattern;
    motion->control = control;
    motion->squares_kept = 0;
    motion->alternates = rule_alternates(&pattern->rule);
    motion->hashlife =
        hashlife_new(pattern->cells.tree, motion->by_parity, motion->alternates, control);
    return motion->hashlife ? HL_OK : FAIL_NO_MEMORY(failure);
}

static void release_spare(void *context)
{
    struct stepper *stepper = context;
    hashlife_release_spare(stepper->motion.hashlife);
    plain_release_spare(&stepper->race.plain);
}

hl_status stepper_new(struct pattern *pattern, struct control *control, struct stepper **out)
{
    /* Not cleared, since the circuits are large and mostly unused. */
    struct stepper *stepper = malloc(sizeof *stepper);
    hl_status status = stepper ? start_motion(&stepper->motion, pattern, control)
                               : FAIL_NO_MEMORY(&pattern->forest->failure);
    if (status != HL_OK) {
        free(stepper);
        *out = NULL;
        return status;
    }
    race_init(&stepper->race, &stepper->motion);
    mpz_init(stepper->remaining);
    stepper->hoard = (struct hoard){.release = release_spare, .context = stepper};
    forest_add_hoard(pattern->forest, &stepper->hoard);
    *out = stepper;
    return HL_OK;
}

void stepper_free(struct stepper *stepper)
{
    if (!stepper)
        return;
    forest_remove_hoard(stepper->motion.pattern->forest, &stepper->hoard);
    hashlife_free(stepper->motion.hashlife);
    race_destroy(&stepper->race);
    mpz_clear(stepper->remaining);
    free(stepper);
}

static hl_status salvage(struct stepper *stepper)
{
    struct control *control = stepper->motion.control;
    struct course *course = control->course;
    double deadline = control_shorten_deadline(control, SALVAGE_SECONDS);
    control->course = NULL;
    race_advance(&stepper->race, &stepper->motion, stepper->remaining);
    control->course = course;
    control->deadline = deadline;
    control->asked_to_stop = true;
    return FAIL(&stepper->motion.pattern->forest->failure, HL_ERR_CANCELLED, "stopped early");
}

hl_status stepper_advance_lazily(struct stepper *stepper, const mpz_t generations)
{
    struct motion *motion = &stepper->motion;
    struct race *race = &stepper->race;
    if (motion->control->method == HL_METHOD_PLAIN) {
        if (!race->plain.finite)
            return FAIL(&motion->pattern->forest->failure, HL_ERR_UNSUPPORTED,
                        "the plain stepper needs a finite grid, such as a torus");
        TRY(plain_load(&race->plain, motion));
    }
    bool was_leaping = race->strider.leaping;
    motion->pattern->positioned |= mpz_sgn(generations) > 0;
    mpz_set(stepper->remaining, generations);
    hl_status status = race_advance(race, motion, stepper->remaining);
    bool lost_leap =
        was_leaping && !race->strider.leaping && race->strider.seconds < SALVAGE_SECONDS;
    if (status == HL_ERR_CANCELLED && motion->control->asked_to_stop && lost_leap)
        return salvage(stepper);
    return status;
}

hl_status stepper_settle(struct stepper *stepper, hl_status status)
{
    struct race *race = &stepper->race;
    if (!race->plain.ahead)
        return status;
    TRY(race_settle(race, &stepper->motion, status == HL_OK));
    race_charge(race, true, race->plain.transfer_seconds / 2);
    return status;
}

hl_status stepper_advance(struct stepper *stepper, const mpz_t generations)
{
    return stepper_settle(stepper, stepper_advance_lazily(stepper, generations));
}

hl_status stepper_measure(struct stepper *stepper, mpz_t population, struct box *bounds)
{
    struct plain *plain = &stepper->race.plain;
    bool on_sheet = plain->ahead && !plain->finite;
    if (plain->finite) {
        TRY(stepper_settle(stepper, HL_OK));
        return cells_measure(&stepper->motion.pattern->cells, population, bounds);
    }
    double start = clock_seconds();
    if (on_sheet)
        sheet_measure(&plain->sheet, population, bounds);
    else
        TRY(cells_measure(&stepper->motion.pattern->cells, population, bounds));
    race_charge(&stepper->race, on_sheet, clock_seconds() - start);
    return HL_OK;
}
