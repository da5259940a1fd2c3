/*
 * On the plane, one leap for the whole count is fastest, but has no state in between to save. So it
 * gets a few seconds, and then gives way to a ladder of doubling steps. Those start at multiples of
 * their own length, so they need the very results that the leap would, and find its work cached.
 *
 * On a torus a longer step needs a wider margin. That is nearly free when the board is sparse or
 * regular, and ruinous when it is busy. So the length keeps doubling, or halving, for as long as
 * the work per generation falls, and then turns round. Each turn makes the rounds longer, which
 * also gives repeats the steady stride that they need in order to show.
 *
 * On other grids a step is as long as the pattern is far from the edges.
 */
#include "step/strider.h"

#include "base/clock.h"
#include "step/edges.h"

#include <math.h>

enum {
    FIRST_STEP_LOG2 = 4,
};

/* A fall in cost that is worth hurrying after. Halving it would be 1. */
static const double STEEP_FALL = 0.5;

static const double LEAP_SECONDS = 2;

/* A ladder's step doubles while it takes under this long, or this share of the ladder so far. */
static const double QUICK_STEP_SECONDS = 0.5;
static const double QUICK_STEP_SHARE = 1.0 / 16;

void strider_init(struct strider *strider, const struct pattern *pattern)
{
    *strider = (struct strider){.step_log2 = FIRST_STEP_LOG2,
                                .leaping = pattern->grid.kind == GRID_INFINITE,
                                .direction = 1,
                                .round_steps = 1,
                                .last_cost = INFINITY};
    tree_anchor_init(&strider->anchor, &pattern->cells);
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

static void record_rung(struct strider *strider, double seconds)
{
    strider->seconds += seconds;
    bool quick = seconds < QUICK_STEP_SECONDS || seconds < strider->seconds * QUICK_STEP_SHARE;
    if (++strider->steps_done % 2 == 0 && quick) {
        strider->step_log2++;
        strider->steps_done /= 2;
    }
}

hl_status strider_plan(struct strider *strider, struct motion *motion, const mpz_t remaining,
                       struct repeat *repeat)
{
    const struct grid *grid = &motion->pattern->grid;
    if (grid->kind != GRID_INFINITE) {
        TRY(cells_bounds(&motion->pattern->cells, &strider->bounds));
        TRY(tree_anchor_watch(&strider->anchor, motion, &strider->bounds, repeat));
    }
    if (grid->kind != GRID_INFINITE && grid->kind != GRID_TORUS) {
        unsigned long clearance = (unsigned long)edges_clearance(grid, &strider->bounds);
        unsigned longest_log2 = 63 - (unsigned)__builtin_clzl(clearance | 1);
        if (strider->step_log2 > longest_log2)
            strider->step_log2 = longest_log2;
    }
    mpz_set_ui(strider->step, 0);
    mpz_setbit(strider->step, motion_is_odd(motion) ? 0 : strider->step_log2);
    if ((strider->leaping && !motion_is_odd(motion)) || mpz_cmp(strider->step, remaining) > 0)
        mpz_set(strider->step, remaining);
    return HL_OK;
}

/* Counted rather than timed, so that the same run takes the same steps. */
static uint64_t work_so_far(const struct motion *motion)
{
    return 2 * motion->control->stats.results_computed + motion->pattern->cells.tree->squares_made;
}

static hl_status take_step(struct strider *strider, struct motion *motion)
{
    struct pattern *pattern = motion->pattern;
    if (pattern->grid.kind != GRID_INFINITE)
        return edges_step(motion, strider->step, edges_clearance(&pattern->grid, &strider->bounds));
    double deadline =
        control_shorten_deadline(motion->control, strider->leaping ? LEAP_SECONDS : INFINITY);
    hl_status status =
        hashlife_step(motion->hashlife, &pattern->cells, strider->step, motion_is_odd(motion));
    motion->control->deadline = deadline;
    return status;
}

static void shorten(struct strider *strider)
{
    if (!strider->leaping && strider->step_log2 > 0)
        strider->step_log2--;
    strider->leaping = false;
    strider->steps_done = strider->work = 0;
    strider->last_cost = INFINITY;
}

hl_status strider_step(struct strider *strider, struct motion *motion, mpz_t remaining)
{
    enum grid_kind kind = motion->pattern->grid.kind;
    uint64_t work_before = work_so_far(motion);
    double start = clock_seconds();
    hl_status status = take_step(strider, motion);
    if (status != HL_OK) {
        shorten(strider);
        return status;
    }
    motion_count(motion, remaining, strider->step);
    if (strider->leaping || mpz_sizeinbase(strider->step, 2) <= strider->step_log2)
        return HL_OK;
    if (kind == GRID_INFINITE)
        record_rung(strider, clock_seconds() - start);
    else if (kind == GRID_TORUS)
        record_step(strider, work_so_far(motion) - work_before);
    else
        strider->step_log2++;
    return HL_OK;
}
