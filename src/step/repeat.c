#include "step/repeat.h"

#include "step/edges.h"

void repeat_init(struct repeat *repeat)
{
    mpz_inits(repeat->period, repeat->move[AXIS_X], repeat->move[AXIS_Y], NULL);
}

void repeat_destroy(struct repeat *repeat)
{
    mpz_clears(repeat->period, repeat->move[AXIS_X], repeat->move[AXIS_Y], NULL);
}

hl_status repeat_skip(const struct repeat *repeat, struct motion *motion, mpz_t remaining)
{
    mpz_t periods;
    mpz_t move[2];
    mpz_inits(periods, move[AXIS_X], move[AXIS_Y], NULL);
    mpz_fdiv_q(periods, remaining, repeat->period);
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        mpz_mul(move[axis], repeat->move[axis], periods);
    hl_status status = edges_translate(&motion->pattern->cells, &motion->pattern->grid, move);
    if (status == HL_OK) {
        mpz_mul(periods, periods, repeat->period);
        motion_count(motion, remaining, periods);
        motion->control->stats.repeats_skipped++;
    }
    mpz_clears(periods, move[AXIS_X], move[AXIS_Y], NULL);
    return status;
}

void anchor_init(struct anchor *anchor)
{
    *anchor = (struct anchor){0};
    mpz_init(anchor->generation);
}

void anchor_destroy(struct anchor *anchor)
{
    mpz_clear(anchor->generation);
}

void anchor_move(struct anchor *anchor, const mpz_t generation)
{
    mpz_set(anchor->generation, generation);
    anchor->comparisons = 1;
    /* Growing by half finds a short period after a long transient sooner than doubling does. */
    anchor->patience += anchor->patience / 2 + 2;
}

void repeat_found(struct repeat *repeat, const struct anchor *anchor, const struct motion *motion)
{
    mpz_sub(repeat->period, motion->pattern->generation, anchor->generation);
    if (motion->alternates && mpz_odd_p(repeat->period))
        mpz_set_ui(repeat->period, 0);
}

void tree_anchor_init(struct tree_anchor *anchor, const struct cells *cells)
{
    anchor_init(&anchor->when);
    cells_open_copy(&anchor->cells, cells);
    cells_erase(&anchor->cells);
    box_init(&anchor->bounds);
}

void tree_anchor_destroy(struct tree_anchor *anchor)
{
    anchor_destroy(&anchor->when);
    cells_close(&anchor->cells);
    box_destroy(&anchor->bounds);
}

/* Whether `bounds` is the anchor's box, moved in a way that the grid does not notice. */
static bool find_move(const struct tree_anchor *anchor, const struct box *bounds,
                      const struct grid *grid, mpz_t move[2])
{
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        mpz_sub(move[axis], bounds->max[axis], anchor->bounds.max[axis]);
        mpz_add(move[axis], move[axis], anchor->bounds.min[axis]);
        if (mpz_cmp(move[axis], bounds->min[axis]) != 0)
            return false;
        mpz_sub(move[axis], move[axis], anchor->bounds.min[axis]);
        if (mpz_sgn(move[axis]) != 0 && grid->kind != GRID_TORUS && grid_side(grid, axis) != 0)
            return false;
    }
    return true;
}

/* Shifting makes a whole new tree, so the populations, which are mostly cached, go first. */
static hl_status equals_moved(const struct tree_anchor *anchor, const struct cells *cells,
                              mpz_t move[2], bool *equal)
{
    *equal = cells_equal(cells, &anchor->cells);
    if (mpz_sgn(move[AXIS_X]) == 0 && mpz_sgn(move[AXIS_Y]) == 0)
        return HL_OK;
    mpz_t populations[2];
    struct cells moved;
    mpz_inits(populations[0], populations[1], NULL);
    cells_open_copy(&moved, &anchor->cells);
    hl_status status = cells_population(cells, populations[0]);
    if (status == HL_OK)
        status = cells_population(&moved, populations[1]);
    if (status == HL_OK && mpz_cmp(populations[0], populations[1]) == 0) {
        status = cells_shift(&moved, move[AXIS_X], move[AXIS_Y]);
        *equal = cells_equal(cells, &moved);
    }
    cells_close(&moved);
    mpz_clears(populations[0], populations[1], NULL);
    return status;
}

hl_status tree_anchor_watch(struct tree_anchor *anchor, struct motion *motion,
                            const struct box *bounds, struct repeat *repeat)
{
    struct pattern *pattern = motion->pattern;
    if (repeat_is_known(repeat))
        return HL_OK;
    bool equal = false;
    if (anchor_is_set(&anchor->when) && find_move(anchor, bounds, &pattern->grid, repeat->move))
        TRY(equals_moved(anchor, &pattern->cells, repeat->move, &equal));
    if (equal)
        repeat_found(repeat, &anchor->when, motion);
    if (!repeat_is_known(repeat) && anchor_is_due(&anchor->when)) {
        anchor_move(&anchor->when, pattern->generation);
        cells_assign(&anchor->cells, &pattern->cells);
        box_assign(&anchor->bounds, 0, 0, -1, -1);
        box_include(&anchor->bounds, bounds);
    }
    return HL_OK;
}
