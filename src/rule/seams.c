/* How a grid's edges join. Here (u, v) counts from the grid's top left cell. */
#include "rule/grid.h"

#include <assert.h>

struct place {
    int64_t u, v;
};

static int64_t reduce(int64_t value, int64_t size)
{
    return (value % size + size) % size;
}

/* -1 before the grid, 0 inside it and 1 past it. */
static int64_t overstep(int64_t value, int64_t size)
{
    return (value >= size) - (value < 0);
}

/* The cell that a cell of the ring stands for. */
static struct place source_of(const struct grid *grid, struct place ring)
{
    int64_t across = overstep(ring.u, grid->width);
    int64_t down = overstep(ring.v, grid->height);
    if (across && down && (grid->kind == GRID_CROSS || grid->kind == GRID_SPHERE))
        return (struct place){ring.u - across, ring.v - down};
    if (grid->kind == GRID_SPHERE)
        return (struct place){ring.v - down, ring.u - across};

    struct place source = ring;
    if (down)
        source.u = grid->twist_x ? -1 - grid->shift_x - ring.u : ring.u + down * grid->shift_x;
    if (across)
        source.v = grid->twist_y ? -1 - grid->shift_y - ring.v : ring.v + across * grid->shift_y;
    return (struct place){reduce(source.u, grid->width), reduce(source.v, grid->height)};
}

/* The seam for the ring's cells from `first` to `last`, whose sources lie in one unbroken line. */
static struct seam seam_between(const struct grid *grid, struct place first, struct place last,
                                hl_symmetry symmetry)
{
    int64_t left = -(grid->width / 2);
    int64_t top = -(grid->height / 2);
    struct place a = source_of(grid, first);
    struct place b = source_of(grid, last);
    int64_t image_x = symmetry == HL_TRANSPOSE ? top + a.v : left + a.u;
    int64_t image_y = symmetry == HL_TRANSPOSE ? left + a.u : top + a.v;
    return (struct seam){
        .min_x = left + (a.u < b.u ? a.u : b.u),
        .min_y = top + (a.v < b.v ? a.v : b.v),
        .max_x = left + (a.u < b.u ? b.u : a.u),
        .max_y = top + (a.v < b.v ? b.v : a.v),
        .symmetry = symmetry,
        .dx = left + first.u - (symmetry == HL_FLIP_X ? -image_x : image_x),
        .dy = top + first.v - (symmetry == HL_FLIP_Y ? -image_y : image_y),
    };
}

static struct place along(struct place start, bool horizontal, int64_t distance)
{
    *(horizontal ? &start.u : &start.v) += distance;
    return start;
}

/* One side of the ring, without its corners: two seams if a shift wraps it round, else one. */
static size_t side_seams(const struct grid *grid, struct place start, bool horizontal,
                         struct seam *seams)
{
    int64_t length = horizontal ? grid->width : grid->height;
    struct place end = along(start, horizontal, length - 1);
    if (grid->kind == GRID_SPHERE) {
        seams[0] = seam_between(grid, start, end, HL_TRANSPOSE);
        return 1;
    }
    bool twist = horizontal ? grid->twist_x : grid->twist_y;
    hl_symmetry flip = horizontal ? HL_FLIP_X : HL_FLIP_Y;
    hl_symmetry symmetry = twist ? flip : HL_IDENTITY;
    struct place source = source_of(grid, start);
    int64_t offset = horizontal ? source.u : source.v;
    int64_t unbroken = twist ? offset + 1 : length - offset;
    seams[0] = seam_between(grid, start, along(start, horizontal, unbroken - 1), symmetry);
    if (unbroken == length)
        return 1;
    seams[1] = seam_between(grid, along(start, horizontal, unbroken), end, symmetry);
    return 2;
}

size_t grid_seams(const struct grid *grid, struct seam seams[GRID_MAX_SEAMS])
{
    if (grid->kind == GRID_WALLED)
        return 0;
    assert(grid_is_finite(grid));
    size_t count = side_seams(grid, (struct place){0, -1}, true, seams);
    count += side_seams(grid, (struct place){0, grid->height}, true, seams + count);
    count += side_seams(grid, (struct place){-1, 0}, false, seams + count);
    count += side_seams(grid, (struct place){grid->width, 0}, false, seams + count);
    for (unsigned i = 0; i < 4; i++) {
        struct place corner = {i & 1 ? grid->width : -1, i & 2 ? grid->height : -1};
        seams[count++] = seam_between(grid, corner, corner, HL_IDENTITY);
    }
    return count;
}
