/*
 * The plain stepper's speed is steady and known, while the tree's can only be found by trying. So
 * the tree runs on credit: it gains what the plain stepper would have taken, pays what it takes
 * itself, and hands over when the credit is gone. The plain stepper then earns it a new, larger
 * stake, which bounds the time lost to trials by a fixed share of the run.
 */
#include "step/bounded.h"

#include "base/clock.h"

#include <math.h>

static const double TRIAL_SHARE = 0.125;
static const double LEAST_STAKE_SECONDS = 200e-6; /* A few steps of the tree on a small board. */
static const double STAKE_GROWTH = 1.5;

void bounded_init(struct bounded *bounded, const struct motion *motion)
{
    *bounded = (struct bounded){.finite = grid_is_finite(&motion->pattern->grid)};
    repeat_init(&bounded->repeat);
    strider_init(&bounded->strider, &motion->pattern->cells);
    if (!bounded->finite)
        return;
    struct plain *plain = &bounded->plain;
    plain_init(plain, motion);
    bounded->board_fits =
        board_bytes(&plain->board) < (double)motion->pattern->forest->memory.limit_bytes * 0.6;
    bounded->credit = plain->transfer_seconds / 2;
    bounded->on_board = bounded->credit < LEAST_STAKE_SECONDS / 2;
    bounded->stake = fmax(LEAST_STAKE_SECONDS, plain->transfer_seconds);
}

void bounded_destroy(struct bounded *bounded)
{
    repeat_destroy(&bounded->repeat);
    strider_destroy(&bounded->strider);
    if (bounded->finite)
        plain_destroy(&bounded->plain);
}

/* One step. With `on_credit`, one that runs out of credit or memory just ends the tree's turn. */
static hl_status take_tree_turn(struct bounded *bounded, struct motion *motion, mpz_t remaining,
                                bool on_credit)
{
    struct control *control = motion->control;
    struct strider *strider = &bounded->strider;
    bool repeat_was_known = repeat_is_known(&bounded->repeat);
    double start = clock_seconds();
    TRY(strider_plan(strider, motion, remaining, &bounded->repeat));
    if (repeat_is_known(&bounded->repeat) != repeat_was_known)
        return HL_OK;
    if (!on_credit) {
        hl_status status = strider_step(strider, motion, remaining);
        return status == HL_ERR_MEMORY && mpz_cmp_ui(strider->step, 1) > 0 ? HL_OK : status;
    }

    double generations = mpz_sizeinbase(strider->step, 2) > 64 ? 0x1p64 : mpz_get_d(strider->step);
    double earned = generations * bounded->plain.generation_seconds;
    double deadline = control_shorten_deadline(control, bounded->credit + earned);
    hl_status status = strider_step(strider, motion, remaining);
    control->deadline = deadline;
    if (status == HL_ERR_CANCELLED && control->asked_to_stop)
        return status;
    double balance = bounded->credit + earned - (clock_seconds() - start);
    /* Winnings are capped, so that a board which comes alive is handed over soon. */
    bounded->credit = fmin(balance, 2 * fmax(bounded->stake, earned));
    bounded->on_board = status != HL_OK || balance < 0;
    if (bounded->on_board)
        bounded->credit = 0;
    return status == HL_ERR_CANCELLED || status == HL_ERR_MEMORY ? HL_OK : status;
}

static hl_status take_plain_turn(struct bounded *bounded, struct motion *motion, mpz_t remaining)
{
    struct plain *plain = &bounded->plain;
    hl_status status = plain_prepare(plain);
    bounded->board_fits = status != HL_ERR_UNSUPPORTED;
    if (status != HL_OK)
        return bounded->board_fits ? status : HL_OK;
    double price = bounded->stake + plain->transfer_seconds;
    double start = clock_seconds();
    TRY(plain_advance(plain, motion, remaining, (price - bounded->credit) / TRIAL_SHARE,
                      &bounded->repeat));
    bounded->credit += (clock_seconds() - start) * TRIAL_SHARE;
    if (bounded->credit >= price) {
        bounded->on_board = false;
        bounded->credit = bounded->stake;
        bounded->stake *= STAKE_GROWTH;
    }
    return HL_OK;
}

static hl_status take_turn(struct bounded *bounded, struct motion *motion, mpz_t remaining)
{
    hl_method method = motion->control->method;
    if (method == HL_METHOD_PLAIN)
        return plain_advance(&bounded->plain, motion, remaining, INFINITY, &bounded->repeat);
    bool may_choose = method == HL_METHOD_AUTO && bounded->board_fits;
    if (may_choose && bounded->on_board)
        return take_plain_turn(bounded, motion, remaining);
    return take_tree_turn(bounded, motion, remaining, may_choose);
}

hl_status bounded_advance(struct bounded *bounded, struct motion *motion, mpz_t remaining)
{
    if (motion->control->method == HL_METHOD_PLAIN)
        TRY(plain_prepare(&bounded->plain));
    for (;;) {
        TRY(repeat_skip(&bounded->repeat, motion, remaining));
        if (mpz_sgn(remaining) == 0)
            return HL_OK;
        TRY(control_poll(motion->control, motion->pattern->forest, remaining, 0));
        TRY(take_turn(bounded, motion, remaining));
    }
}
