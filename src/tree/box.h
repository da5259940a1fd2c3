/* Inclusive boxes with coordinates of any size. */
#ifndef HL_TREE_BOX_H
#define HL_TREE_BOX_H

#include <gmp.h>
#include <hashlife.h>

enum axis {
    AXIS_X,
    AXIS_Y,
};

/* Move `point` as `symmetry` does. A mirrored coordinate c becomes `mirror` - c. */
static inline void symmetry_apply(hl_symmetry symmetry, long mirror, long point[2])
{
    long across = point[symmetry & HL_TRANSPOSE ? AXIS_Y : AXIS_X];
    long down = point[symmetry & HL_TRANSPOSE ? AXIS_X : AXIS_Y];
    point[AXIS_X] = symmetry & HL_FLIP_X ? mirror - across : across;
    point[AXIS_Y] = symmetry & HL_FLIP_Y ? mirror - down : down;
}

/* Empty when a minimum exceeds its maximum. */
struct box {
    mpz_t min[2], max[2];
};

/* Starts empty. */
void box_init(struct box *box);
void box_destroy(struct box *box);

void box_assign(struct box *box, long min_x, long min_y, long max_x, long max_y);
bool box_is_empty(const struct box *box);

/* The number of cells along `axis` of a box that is not empty. */
void box_side(const struct box *box, enum axis axis, mpz_t side);

/* Grow `box` to cover `other` too. */
void box_include(struct box *box, const struct box *other);

#endif
