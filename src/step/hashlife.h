/* HashLife proper: one step, of any number of generations, on the infinite plane. */
#ifndef HL_STEP_HASHLIFE_H
#define HL_STEP_HASHLIFE_H

#include "step/control.h"
#include "tree/cells.h"

struct hashlife;

/* `by_parity` is the tree's rule, and must outlive the result. NULL if out of memory. */
struct hashlife *hashlife_new(struct tree *tree, const struct transition by_parity[2],
                              bool alternates, struct control *control);
void hashlife_free(struct hashlife *hashlife);

/* Release working memory, unless it is in use. */
void hashlife_release_spare(struct hashlife *hashlife);

/* The least level of a square whose centre nothing can leave, even at the speed of light. */
unsigned hashlife_level_for(const struct cells *cells, const mpz_t generations);

/*
 * Advance `cells`, and keep the centre of the square of `level` that holds them. That level is at
 * least the one for no cells. With `odd`, take the rule's step from an odd generation, and
 * `generations` must be 1.
 *
 * May collect. After a failure the cells are unchanged, but full results that were found stay
 * cached.
 */
hl_status hashlife_step(struct hashlife *hashlife, struct cells *cells, unsigned level,
                        const mpz_t generations, bool odd);

#endif
