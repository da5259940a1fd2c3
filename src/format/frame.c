#include "format/frame.h"

#include "format/limits.h"

enum {
    /* Coordinates in such a root fit in 64 bits, and it holds any box that starts at (0, 0). */
    MAX_NEAR_LEVEL = 62,
};

static hl_status measure(struct frame *frame, mpz_t scratch[2])
{
    struct cells *cells = &frame->cells;
    TRY(cells_bounds(cells, &frame->box));
    if (cells_are_empty(cells))
        return HL_OK;
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        box_side(&frame->box, axis, scratch[axis]);
        if (mpz_cmp_si(scratch[axis], MAX_EXTENT) > 0)
            return FAIL(&cells->tree->forest->failure, HL_ERR_TOO_LARGE,
                        "the pattern is over " MAX_EXTENT_TEXT " cells across, which is too large "
                        "for this format; write macrocell (.mc) instead");
        frame->size[axis] = mpz_get_si(scratch[axis]);
        mpz_neg(scratch[axis], frame->box.min[axis]);
    }
    bool far = cells->root.level > MAX_NEAR_LEVEL;
    if (far)
        TRY(cells_shift(cells, scratch[AXIS_X], scratch[AXIS_Y]));
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        cells_root_corner(scratch[axis], cells->root.level, axis);
        frame->margin[axis] =
            (far ? 0 : mpz_get_si(frame->box.min[axis])) - mpz_get_si(scratch[axis]);
    }
    return HL_OK;
}

hl_status frame_open(struct frame *frame, const struct cells *cells)
{
    *frame = (struct frame){0};
    cells_open_copy(&frame->cells, cells);
    box_init(&frame->box);
    mpz_t scratch[2];
    mpz_inits(scratch[AXIS_X], scratch[AXIS_Y], NULL);
    hl_status status = measure(frame, scratch);
    mpz_clears(scratch[AXIS_X], scratch[AXIS_Y], NULL);
    return status;
}

void frame_close(struct frame *frame)
{
    box_destroy(&frame->box);
    cells_close(&frame->cells);
}
