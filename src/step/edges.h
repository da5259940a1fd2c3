/*
 * Bounded grids on the tree. HashLife knows only the infinite plane, so a grid is surrounded with
 * what its cells would see across the edges, advanced, and cropped.
 *
 * All of these may collect, and change nothing when they fail.
 */
#ifndef HL_STEP_EDGES_H
#define HL_STEP_EDGES_H

#include "step/motion.h"

/* The free cells between `bounds` and the nearest edge. */
long edges_clearance(const struct grid *grid, const struct box *bounds);

/*
 * Advance the pattern's cells, which have `clearance`. Only on a torus or tube may `generations`
 * exceed both that and 1.
 */
hl_status edges_step(struct motion *motion, const mpz_t generations, long clearance);

/* Move `cells` round a torus or tube, or along an infinite axis of any grid. */
hl_status edges_translate(struct cells *cells, const struct grid *grid, mpz_t move[2]);

#endif
