#include "analysis/repeat.h"

#include "analysis/recurrence.h"

struct shape {
    struct cells cells;
    struct box box;
    mpz_t move[2]; /* What takes the latest state viewed to its standard place. */
};

/* Whether moving along `axis` commutes with running. */
static bool can_slide(const struct grid *grid, enum axis axis)
{
    return grid_side(grid, axis) == 0 || grid->kind == GRID_TORUS;
}

static hl_status view_shape(struct timeline *timeline, void *context, uint64_t *hash)
{
    struct shape *shape = context;
    const struct grid *grid = &timeline->now.grid;
    cells_assign(&shape->cells, &timeline->now.cells);
    TRY(cells_bounds(&shape->cells, &shape->box));
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        mpz_set_si(shape->move[axis], can_slide(grid, axis) ? grid_start(grid, axis) : 0);
        if (can_slide(grid, axis))
            mpz_sub(shape->move[axis], shape->move[axis], shape->box.min[axis]);
    }
    TRY(cells_shift(&shape->cells, shape->move[AXIS_X], shape->move[AXIS_Y]));
    return cells_digest(&shape->cells, hash);
}

/* What slides round a torus is back in place after as many periods as the torus has cells. */
static void go_round(struct certificate *certificate, const struct grid *grid)
{
    mpz_t *move = certificate->displacement;
    bool slides = false;
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        if (grid_side(grid, axis) != 0) {
            slides |= mpz_sgn(move[axis]) != 0;
            mpz_set_ui(move[axis], 0);
        }
    }
    for (enum axis axis = AXIS_X; axis <= AXIS_Y && slides; axis++) {
        if (grid_side(grid, axis) != 0) {
            mpz_mul_si(certificate->period, certificate->period, grid_side(grid, axis));
            mpz_mul_si(move[!axis], move[!axis], grid_side(grid, axis));
        }
    }
}

static hl_status describe_repeat(struct timeline *timeline, struct shape *shape, int64_t period,
                                 struct certificate *certificate)
{
    uint64_t hash;
    certificate->kind = CERTIFICATE_REPEAT;
    timeline_mark(timeline);
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        mpz_set(certificate->displacement[axis], shape->move[axis]);
    mpz_set_si(certificate->period, period);
    mpz_add(certificate->time, timeline->time, certificate->period);
    TRY(timeline_seek(timeline, certificate->time));
    mpz_sub(certificate->time, certificate->time, certificate->period);
    TRY(view_shape(timeline, shape, &hash));
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        mpz_sub(certificate->displacement[axis], certificate->displacement[axis],
                shape->move[axis]);
    go_round(certificate, &timeline->now.grid);
    return HL_OK;
}

hl_status guess_repeat(struct timeline *timeline, int64_t most_root,
                       struct certificate *certificate, bool *found)
{
    struct shape shape;
    int64_t period;
    cells_open_copy(&shape.cells, &timeline->now.cells);
    box_init(&shape.box);
    mpz_inits(shape.move[AXIS_X], shape.move[AXIS_Y], NULL);
    struct recurrence recurrence = {view_shape, &shape, timeline_beat(timeline), most_root};
    hl_status status = find_recurrence(timeline, &recurrence, &period);
    if (status == HL_OK && period != 0)
        status = describe_repeat(timeline, &shape, period, certificate);
    *found = status == HL_OK && period != 0;
    mpz_clears(shape.move[AXIS_X], shape.move[AXIS_Y], NULL);
    box_destroy(&shape.box);
    cells_close(&shape.cells);
    return status;
}
