/*
 * On a torus a longer step needs a wider margin. That is nearly free when the board is sparse or
 * regular, and ruinous when it is busy. So the length keeps doubling, or halving, for as long as
 * the work per generation falls, and then turns round. Each turn makes the rounds longer, which
 * also gives repeats the steady stride that they need in order to show.
 */
#include "step/strider.h"

#include "step/edges.h"

#include <math.h>

enum {
    FIRST_STEP_LOG2 = 4,
};

/* A fall in cost that is worth hurrying after. Halving it would be 1. */
static const double STEEP_FALL = 0.5;

void strider_init(struct strider *strider, const struct cells *cells)
{
    *strider = (struct strider){
        .step_log2 = FIRST_STEP_LOG2, .direction = 1, .round_steps = 1, .last_cost = INFINITY};
    tree_anchor_init(&strider->anchor, cells);
    box_init(&strider->bounds);
    mpz_init(strider->step);
}

void strider_destroy(struct strider *strider)
{
    tree_anchor_destroy(&strider->anchor);
    box_destroy(&strider->bounds);
    mpz_clear(strider->step);
}

static void start_round(struct strider *strider)
{
    if (strider->step_log2 == 0)
        strider->direction = 1;
    strider->step_log2 += (unsigned)strider->direction;
    strider->steps_done = strider->work = 0;
}

static void record_step(struct strider *strider, uint64_t work)
{
    strider->work += work + 1;
    if (++strider->steps_done < strider->round_steps)
        return;
    double cost = log2((double)strider->work / (double)strider->steps_done) - strider->step_log2;
    if (cost >= strider->last_cost) {
        strider->direction = -strider->direction;
        strider->round_steps *= 4;
    } else if (cost < strider->last_cost - STEEP_FALL && strider->round_steps > 1) {
        strider->round_steps /= 2;
    }
    strider->last_cost = cost;
    start_round(strider);
}

hl_status strider_plan(struct strider *strider, struct motion *motion, const mpz_t remaining,
                       struct repeat *repeat)
{
    const struct grid *grid = &motion->pattern->grid;
    TRY(cells_bounds(&motion->pattern->cells, &strider->bounds));
    TRY(tree_anchor_watch(&strider->anchor, motion, &strider->bounds, repeat));
    unsigned step_log2 = strider->step_log2;
    if (grid->kind != GRID_TORUS) {
        unsigned long clearance = (unsigned long)edges_clearance(grid, &strider->bounds);
        unsigned longest_log2 = 63 - (unsigned)__builtin_clzl(clearance | 1);
        step_log2 = strider->step_log2 = step_log2 < longest_log2 ? step_log2 : longest_log2;
    }
    mpz_set_ui(strider->step, 0);
    mpz_setbit(strider->step, motion_is_odd(motion) ? 0 : step_log2);
    if (mpz_cmp(strider->step, remaining) > 0)
        mpz_set(strider->step, remaining);
    return HL_OK;
}

/* Counted rather than timed, so that the same run takes the same steps. */
static uint64_t work_so_far(const struct motion *motion)
{
    return 2 * motion->control->stats.results_computed + motion->pattern->cells.tree->squares_made;
}

hl_status strider_step(struct strider *strider, struct motion *motion, mpz_t remaining)
{
    const struct grid *grid = &motion->pattern->grid;
    uint64_t work_before = work_so_far(motion);
    hl_status status = edges_step(motion, strider->step, edges_clearance(grid, &strider->bounds));
    if (status != HL_OK) {
        strider->step_log2 -= strider->step_log2 > 0;
        strider->steps_done = strider->work = 0;
        strider->last_cost = INFINITY;
        return status;
    }
    motion_count(motion, remaining, strider->step);
    if (mpz_sizeinbase(strider->step, 2) <= strider->step_log2)
        return HL_OK;
    if (grid->kind == GRID_TORUS)
        record_step(strider, work_so_far(motion) - work_before);
    else
        strider->step_log2++;
    return HL_OK;
}
