/*
 * The plain stepper's speed is steady and known, while the tree's can only be found by trying. So
 * the tree runs on credit: it gains what the plain stepper would have taken, pays what it takes
 * itself, and hands over when the credit is gone. The plain stepper then earns it a new, larger
 * stake, which bounds the time lost to trials by a fixed share of the run.
 */
#include "step/race.h"

#include "base/clock.h"

#include <math.h>

static const double TRIAL_SHARE = 0.125;
static const double FIRST_TRIAL_SHARE = 0.25;
static const double LEAST_STAKE_SECONDS = 200e-6; /* A few steps of the tree on a small pattern. */
static const double STAKE_GROWTH = 1.5;
static const double ESTIMATE_SECONDS = 1e-3; /* How long an estimate holds for short steps. */

enum {
    FORESEEN_GENERATIONS = 4096, /* A board may well repeat before more than this. */
    ENDLESS_BITS = 40,           /* No plain stepper will get through a count this long. */
};

void race_init(struct race *race, const struct motion *motion)
{
    struct plain *plain = &race->plain;
    repeat_init(&race->repeat);
    strider_init(&race->strider, motion->pattern);
    plain_init(plain, motion);
    race->credit = LEAST_STAKE_SECONDS;
    race->plain_leads = race->started = false;
    race->tree_seconds = race->next_estimate = 0;
    race->stake = fmax(LEAST_STAKE_SECONDS, plain->transfer_seconds);
}

void race_destroy(struct race *race)
{
    repeat_destroy(&race->repeat);
    strider_destroy(&race->strider);
    plain_destroy(&race->plain);
}

static hl_status step_alone(struct race *race, struct motion *motion, mpz_t remaining)
{
    struct strider *strider = &race->strider;
    /* On the plane, shorter steps would only put off a lack of memory, at great cost. */
    bool may_shorten = motion->pattern->grid.kind == GRID_INFINITE
                           ? strider->leaping
                           : mpz_cmp_ui(strider->step, 1) > 0;
    hl_status status = strider_step(strider, motion, remaining);
    return control_was_too_slow(motion->control, status) || (status == HL_ERR_MEMORY && may_shorten)
               ? HL_OK
               : status;
}

static hl_status step_on_credit(struct race *race, struct motion *motion, mpz_t remaining,
                                double start)
{
    struct control *control = motion->control;
    struct strider *strider = &race->strider;
    bool leaping = strider->leaping;
    double earned = mpz_get_d(strider->step) * race->plain.generation_seconds;
    if (mpz_cmp(strider->step, remaining) == 0)
        earned += race->plain.showing_seconds;
    /* The tree starts slowly, while it learns. A leap is stopped only once it is well behind. */
    double advance = leaping ? earned * TRIAL_SHARE : earned;
    control->pace_deadline = start + race->credit + advance;
    control->allowance = earned - advance;
    hl_status status = strider_step(strider, motion, remaining);
    control->pace_deadline = 0;
    if (status != HL_OK && status != HL_ERR_MEMORY && !control_was_too_slow(control, status))
        return status;
    if (status != HL_OK) {
        /* After a leap, the ladder first turns its cached work into generations. */
        race->plain_leads = !leaping;
        race->credit = leaping ? fmax(race->stake, race->plain.transfer_seconds) : 0;
        return HL_OK;
    }
    double now = clock_seconds();
    double balance = race->credit + earned - (now - start);
    /* Winnings are capped, so that a pattern which comes alive is handed over soon. */
    race->tree_seconds += now - start;
    double most = 2 * fmax(fmax(race->stake, earned), race->tree_seconds * TRIAL_SHARE);
    race->credit = fmax(0, fmin(balance, most));
    race->plain_leads = balance < 0;
    return HL_OK;
}

static hl_status take_tree_turn(struct race *race, struct motion *motion, mpz_t remaining,
                                bool racing)
{
    TRY(race_settle(race, motion, true));
    bool repeat_was_known = repeat_is_known(&race->repeat);
    double start = clock_seconds();
    TRY(strider_plan(&race->strider, motion, remaining, &race->repeat));
    if (repeat_is_known(&race->repeat) != repeat_was_known)
        return HL_OK;
    racing &= mpz_sizeinbase(race->strider.step, 2) <= ENDLESS_BITS;
    bool may_have_grown = start > race->next_estimate || race->plain.size == 0;
    if (racing && !race->plain.finite && may_have_grown) {
        TRY(plain_estimate(&race->plain, motion));
        start = clock_seconds();
        race->next_estimate = start + ESTIMATE_SECONDS;
    }
    if (mpz_cmp_ui(race->strider.step, KERNEL_MAX_GENERATIONS) > 0)
        race->next_estimate = 0;
    if (racing && isfinite(race->plain.generation_seconds))
        return step_on_credit(race, motion, remaining, start);
    return step_alone(race, motion, remaining);
}

static hl_status take_plain_turn(struct race *race, struct motion *motion, mpz_t remaining)
{
    struct plain *plain = &race->plain;
    if (!plain_is_loaded(plain, motion)) {
        /* The pattern may have grown, or been replaced, since the tree lost. */
        double before = plain->generation_seconds;
        TRY(plain_estimate(plain, motion));
        race->plain_leads = plain->generation_seconds <= 2 * before;
        if (!race->plain_leads)
            return HL_OK;
    }
    hl_status status = plain_load(plain, motion);
    if (status == HL_ERR_MEMORY || status == HL_ERR_UNSUPPORTED) {
        plain_retire(plain);
        return HL_OK;
    }
    TRY(status);
    double price = race->stake + plain->transfer_seconds;
    double start = clock_seconds();
    TRY(plain_advance(plain, motion, remaining, (price - race->credit) / TRIAL_SHARE,
                      &race->repeat));
    race->credit += (clock_seconds() - start) * TRIAL_SHARE;
    if (plain->sheet.stuck)
        return race_settle(race, motion, true);
    if (race->credit >= price) {
        race->plain_leads = false;
        race->credit = race->stake;
        race->stake *= STAKE_GROWTH;
    }
    return HL_OK;
}

static hl_status take_turn(struct race *race, struct motion *motion, mpz_t remaining)
{
    const struct control *control = motion->control;
    if (control->method == HL_METHOD_PLAIN) {
        TRY(plain_load(&race->plain, motion));
        return plain_advance(&race->plain, motion, remaining, INFINITY, &race->repeat);
    }
    bool racing = control->method == HL_METHOD_AUTO && !cells_are_empty(&motion->pattern->cells);
    if (racing && isfinite(race->plain.generation_seconds) &&
        (race->plain_leads || control->favour_plain))
        return take_plain_turn(race, motion, remaining);
    return take_tree_turn(race, motion, remaining, racing);
}

/* A first trial is best made at once, on a share of the run to come, so that it has most to win. */
static void stake_first_trial(struct race *race, const mpz_t remaining)
{
    double generations = mpz_cmp_ui(remaining, FORESEEN_GENERATIONS) < 0 ? mpz_get_d(remaining)
                                                                         : FORESEEN_GENERATIONS;
    race->credit = race->plain.transfer_seconds +
                   generations * race->plain.generation_seconds * FIRST_TRIAL_SHARE;
    race->plain_leads = race->credit < LEAST_STAKE_SECONDS;
    race->started = true;
}

hl_status race_advance(struct race *race, struct motion *motion, mpz_t remaining)
{
    struct repeat *repeat = &race->repeat;
    if (!race->started && race->plain.finite && isfinite(race->plain.generation_seconds) &&
        mpz_sgn(remaining) > 0)
        stake_first_trial(race, remaining);
    while (mpz_sgn(remaining) > 0) {
        TRY(control_poll(motion->control, motion->pattern->forest, remaining, 0));
        if (repeat_is_known(repeat) && mpz_cmp(remaining, repeat->period) >= 0) {
            TRY(race_settle(race, motion, true));
            if (repeat_is_known(repeat))
                TRY(repeat_skip(repeat, motion, remaining));
        } else {
            TRY(take_turn(race, motion, remaining));
        }
    }
    return HL_OK;
}

hl_status race_settle(struct race *race, struct motion *motion, bool may_redo)
{
    if (!race->plain.ahead)
        return HL_OK;
    mpz_t lost;
    mpz_init_set(lost, motion->pattern->generation);
    hl_status status = plain_settle(&race->plain, motion, &race->repeat);
    if (status == HL_ERR_MEMORY && may_redo && motion->control->method == HL_METHOD_AUTO) {
        mpz_sub(lost, lost, motion->pattern->generation);
        motion->control->method = HL_METHOD_HASHLIFE;
        status = race_advance(race, motion, lost);
        motion->control->method = HL_METHOD_AUTO;
    }
    mpz_clear(lost);
    return status;
}

void race_charge(struct race *race, bool plain, double seconds)
{
    /* It rises slowly, or one interruption could keep the tree in the lead for good. */
    double *showing = &race->plain.showing_seconds;
    if (plain)
        *showing = fmin(seconds, *showing * 1.25 + race->plain.generation_seconds);
    race->credit += plain ? seconds * TRIAL_SHARE : -fmin(seconds, race->credit);
}
