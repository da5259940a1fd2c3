/*
 * On the plane, one leap for the whole count is fastest, but has no state in between to save. So it
 * gets a few seconds, and then gives way to a ladder of doubling steps. Those start at multiples of
 * their own length, so they need the very results that the leap would, and find its work cached.
 *
 * On a torus a longer step needs a wider margin. That is ruinous when the board is busy, and nearly
 * free when it is sparse or regular, though perhaps only from some great length on. So ever longer
 * rounds at the best length, which give repeats the steady stride that they need to show, pay for
 * trials of half that length and then of ever greater ones.
 *
 * On other grids a step is as long as the pattern is far from the edges.
 */
#include "step/strider.h"

#include "base/clock.h"
#include "step/edges.h"

#include <math.h>

enum {
    FIRST_STEP_LOG2 = 4,
    SHORT_STEPS_PER_COLLECTION = 4096, /* Far more than it takes to fill the cache again. */
    VAST_STEP_LOG2 = 33,
    ROUND_WORK_PER_TRIAL_WORK = 8,
};

static const double LEAP_SECONDS = 2;

/* A ladder's step doubles while it takes under this long, or this share of the ladder so far. */
static const double QUICK_STEP_SECONDS = 0.5;
static const double QUICK_STEP_SHARE = 1.0 / 16;

void strider_init(struct strider *strider, const struct pattern *pattern)
{
    *strider = (struct strider){.step_log2 = FIRST_STEP_LOG2,
                                .leaping = pattern->grid.kind == GRID_INFINITE,
                                .best_log2 = FIRST_STEP_LOG2,
                                .round_steps = 1};
    tree_anchor_init(&strider->anchor, &pattern->cells);
    box_init(&strider->bounds);
    mpz_inits(strider->step, strider->origin, NULL);
}

void strider_destroy(struct strider *strider)
{
    tree_anchor_destroy(&strider->anchor);
    box_destroy(&strider->bounds);
    mpz_clears(strider->step, strider->origin, NULL);
}

static void set_length(struct strider *strider, unsigned step_log2, bool exploring)
{
    strider->step_log2 = step_log2;
    strider->exploring = exploring;
    strider->steps_done = strider->work = 0;
}

static void end_round(struct strider *strider, double cost)
{
    strider->best_cost = cost;
    strider->trial_work = (int64_t)(strider->work / ROUND_WORK_PER_TRIAL_WORK);
    strider->round_steps *= 2;
    set_length(strider, strider->best_log2 > 0 ? strider->best_log2 - 1 : 1, true);
}

static void end_trial(struct strider *strider, double cost)
{
    bool was_shorter = strider->step_log2 < strider->best_log2;
    bool better = cost < strider->best_cost;
    if (better) {
        strider->best_log2 = strider->step_log2;
        strider->best_cost = cost;
    } else {
        strider->trial_work -= (int64_t)strider->work;
    }
    /* Past the size of any grid, a margin costs only as much more as it has more levels. */
    unsigned rise = better && strider->step_log2 > VAST_STEP_LOG2 ? strider->step_log2 / 2 : 1;
    if (was_shorter && !better)
        set_length(strider, strider->best_log2 + 1, true);
    else if (!was_shorter && (better || strider->trial_work > 0))
        set_length(strider, strider->step_log2 + rise, true);
    else
        set_length(strider, strider->best_log2, false);
}

static void record_step(struct strider *strider, uint64_t work)
{
    /* Two half steps, so that the generation stays a multiple of the best length. */
    uint64_t trial_steps = strider->step_log2 < strider->best_log2 ? 2 : 1;
    strider->work += work + 1;
    if (++strider->steps_done < (strider->exploring ? trial_steps : strider->round_steps))
        return;
    double cost = log2((double)strider->work / (double)strider->steps_done) - strider->step_log2;
    (strider->exploring ? end_trial : end_round)(strider, cost);
}

static void record_rung(struct strider *strider, double seconds)
{
    strider->seconds += seconds;
    bool quick = seconds < QUICK_STEP_SECONDS || seconds < strider->seconds * QUICK_STEP_SHARE;
    strider->step_log2 += quick;
}

/*
 * Results that are cached serve only steps that start at a multiple of their length. So with far to
 * go, as after a turn of the plain stepper, take the shorter steps that lead back to one.
 */
static unsigned aligned_rung(struct strider *strider, const mpz_t generation, const mpz_t remaining)
{
    if (mpz_sizeinbase(remaining, 2) <= strider->step_log2 + 1)
        return strider->step_log2;
    mpz_sub(strider->step, generation, strider->origin);
    mp_bitcnt_t aligned_log2 = mpz_scan1(strider->step, 0);
    return aligned_log2 < strider->step_log2 ? (unsigned)aligned_log2 : strider->step_log2;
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
    if (strider->leaping)
        mpz_set(strider->origin, motion->pattern->generation);
    unsigned step_log2 = grid->kind == GRID_INFINITE
                             ? aligned_rung(strider, motion->pattern->generation, remaining)
                             : strider->step_log2;
    mpz_set_ui(strider->step, 0);
    mpz_setbit(strider->step, motion_is_odd(motion) ? 0 : step_log2);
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
    hl_status status = hashlife_step(motion->hashlife, &pattern->cells,
                                     hashlife_level_for(&pattern->cells, strider->step),
                                     strider->step, motion_is_odd(motion));
    motion->control->deadline = deadline;
    return status;
}

static void shorten(struct strider *strider)
{
    if (!strider->exploring && !strider->leaping && strider->step_log2 > 0)
        strider->best_log2 = strider->step_log2 - 1;
    strider->leaping = false;
    set_length(strider, strider->best_log2, false);
}

hl_status strider_step(struct strider *strider, struct motion *motion, mpz_t remaining)
{
    enum grid_kind kind = motion->pattern->grid.kind;
    uint64_t work_before = work_so_far(motion);
    double start = clock_seconds();
    hl_status status = take_step(strider, motion);
    if (status != HL_OK) {
        if (strider->leaping || status == HL_ERR_MEMORY ||
            control_was_too_slow(motion->control, status))
            shorten(strider);
        return status;
    }
    motion_count(motion, remaining, strider->step);
    if (mpz_cmp_ui(strider->step, KERNEL_MAX_GENERATIONS) < 0 &&
        ++strider->short_steps % SHORT_STEPS_PER_COLLECTION == 0)
        motion_drop_garbage(motion);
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
